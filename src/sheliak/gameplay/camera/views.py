"""What a camera follows, and what it gives."""

from typing import NamedTuple

from sheliak.core import Triple, Vec3, wrap_angle


class Subject(NamedTuple):
    position: Triple
    """The point between the pawn's feet."""
    yaw: float = 0.0
    """Where the player looks, which need not be where the pawn faces."""
    pitch: float = 0.0
    crouched: float = False
    """True or False. A mode is handed the stack's smoothed value, from 0 to 1."""
    aspect: float = 16 / 9
    """The picture's width over its height."""


class View(NamedTuple):
    position: Vec3
    yaw: float
    pitch: float
    field_of_view: float

    def blend(self, other: "View", weight: float) -> "View":
        """Part of the way to `other`, turning the short way round."""
        return View(
            self.position.lerp(other.position, weight),
            self.yaw + wrap_angle(other.yaw - self.yaw) * weight,
            self.pitch + (other.pitch - self.pitch) * weight,
            self.field_of_view + (other.field_of_view - self.field_of_view) * weight,
        )
