"""Named places on a body, for a match that poses no skeleton."""

from collections.abc import Callable
from math import cos, radians, sin
from typing import Any

from ..core import Component, SheliakError, Sockets, Triple, Vec3, did_you_mean, direction_of


class BodySockets(Component, Sockets):
    """Offsets that turn with the actor, worked out only when asked for."""

    offsets: dict[str, Triple] = {  # noqa: RUF012 - each component gets its own copy
        "head": (0.0, 0.0, 1.65),
        "chest": (0.0, 0.0, 1.3),
        "muzzle": (0.21, 0.9, 1.41),
    }
    """Right, forward and up from between the feet, standing and looking level."""
    aimed: tuple[str, ...] = ("muzzle",)
    """The sockets that swing with the pitch, about the body's middle at their own height."""
    crouch_drop: float = 0.55

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.pitch = 0.0
        self.crouched = False
        self.stance: Callable[[], tuple[float, bool]] | None = None
        """If set, it is asked for the pitch and whether the body crouches."""

    def on_detach(self) -> None:
        self.stance = None

    def socket(self, name: str) -> tuple[Vec3, Vec3]:
        try:
            right, forward, up = self.offsets[name]
        except KeyError:
            hint = did_you_mean(name, self.offsets)
            raise SheliakError(f"{self.actor} has no socket {name!r}{hint}") from None
        pitch, crouched = self.stance() if self.stance else (self.pitch, self.crouched)
        if crouched:
            up = max(up - self.crouch_drop, 0.0)
        if pitch and name in self.aimed:
            forward, up = forward * cos(radians(pitch)), up + forward * sin(radians(pitch))
        yaw = self.actor.yaw
        c, s = cos(radians(yaw)), sin(radians(yaw))
        x, y, z = self.actor.position
        position = Vec3(x + right * c - forward * s, y + right * s + forward * c, z + up)
        return position, direction_of(yaw, pitch)
