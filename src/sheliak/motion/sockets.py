"""Named places on a body, for a match that poses no skeleton."""

from collections.abc import Callable
from math import cos, radians, sin
from typing import Annotated, Any, Literal

from pydantic import Field

from ..core import Component, SheliakError, Sockets, Triple, Vec3, did_you_mean, direction_of
from .montages import Montages
from .scalar import rotate

_STANDARD_HEIGHT = 1.8

Joint = Literal["hips", "chest", "head", "hand_left", "hand_right", "foot_left", "foot_right"]


class BodySockets(Component, Sockets):
    """Offsets that turn with the actor and follow its montages, worked out only when asked for."""

    offsets: dict[str, Triple] = {  # noqa: RUF012 - each component gets its own copy
        "head": (0.0, 0.0, 1.65),
        "chest": (0.0, 0.0, 1.3),
        "muzzle": (0.21, 0.9, 1.41),
        "hand": (0.2, 0.0, 0.79),
        "hip": (0.0, 0.0, 0.99),
    }
    """Right, forward and up from between the feet, standing and looking level."""
    joints: dict[str, Joint] = {  # noqa: RUF012
        "head": "head",
        "chest": "chest",
        "hand": "hand_right",
        "hip": "hips",
    }
    """The joint that carries a socket while a montage with `keyframes` plays."""
    height: Annotated[float, Field(gt=0, le=100)] = _STANDARD_HEIGHT
    """The body's. The other lengths are for one of 1.8 m, and are scaled to it."""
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
        drop, turned = self.crouch_drop * crouched, None
        montages = self.actor.find(Montages) if name in self.joints else None
        showing = montages.showing() if montages else ()
        if showing and any(montage.keyframes for montage, _ in showing):
            # Imported here, since most matches never pose anything.
            from .joint_paths import carried

            (right, forward, up), turned, aim, legs = carried(
                self.joints[name], (right, forward, up), showing
            )
            pitch, drop = pitch * aim, drop * legs
        if drop:
            up = max(up - drop, 0.0)
        if pitch and name in self.aimed:
            forward, up = forward * cos(radians(pitch)), up + forward * sin(radians(pitch))
        yaw = self.actor.yaw
        c, s, size = cos(radians(yaw)), sin(radians(yaw)), self.height / _STANDARD_HEIGHT
        right, forward, up = right * size, forward * size, up * size
        x, y, z = self.actor.position
        position = Vec3(x + right * c - forward * s, y + right * s + forward * c, z + up)
        if turned is None:
            return position, direction_of(yaw, pitch)
        right, forward, up = rotate(turned, direction_of(0.0, pitch))
        return position, Vec3(right * c - forward * s, right * s + forward * c, up)
