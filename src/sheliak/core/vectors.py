"""Points and directions. Z is up; yaw 0 faces +Y and grows to the left; pitch grows upward."""

from math import atan2, cos, degrees, hypot, radians, sin
from typing import NamedTuple

Triple = tuple[float, float, float]


class Vec3(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    def __add__(self, other: Triple) -> "Vec3":  # type: ignore[override]
        return _new(Vec3, (self[0] + other[0], self[1] + other[1], self[2] + other[2]))

    def __sub__(self, other: Triple) -> "Vec3":
        return _new(Vec3, (self[0] - other[0], self[1] - other[1], self[2] - other[2]))

    def __mul__(self, factor: float) -> "Vec3":  # type: ignore[override]
        return _new(Vec3, (self[0] * factor, self[1] * factor, self[2] * factor))

    def __rmul__(self, factor: float) -> "Vec3":  # type: ignore[override]
        return self * factor

    def __neg__(self) -> "Vec3":
        return self * -1.0

    @property
    def length(self) -> float:
        return hypot(*self)

    def unit(self) -> "Vec3":
        """This direction at length 1; zero stays zero."""
        x, y, z = self
        if not (length := hypot(x, y, z)):
            return self
        scale = 1.0 / length
        return _new(Vec3, (x * scale, y * scale, z * scale))

    def dot(self, other: Triple) -> float:
        return self[0] * other[0] + self[1] * other[1] + self[2] * other[2]

    def cross(self, other: Triple) -> "Vec3":
        x, y, z = self
        a, b, c = other
        return _new(Vec3, (y * c - z * b, z * a - x * c, x * b - y * a))

    def lerp(self, other: Triple, weight: float) -> "Vec3":
        x, y, z = self
        a, b, c = other
        return _new(Vec3, (x + (a - x) * weight, y + (b - y) * weight, z + (c - z) * weight))


# Half the cost of the generated constructor.
_new = tuple.__new__


def direction_of(yaw: float, pitch: float = 0.0) -> Vec3:
    """The unit vector that a view with these angles looks along."""
    yaw, pitch = radians(yaw), radians(pitch)
    flat = cos(pitch)
    return _new(Vec3, (-sin(yaw) * flat, cos(yaw) * flat, sin(pitch)))


def angles_of(direction: Triple) -> tuple[float, float]:
    """The yaw and pitch that look along `direction`."""
    x, y, z = direction
    return degrees(atan2(-x, y)), degrees(atan2(z, hypot(x, y)))


def wrap_angle(angle: float) -> float:
    """The same angle, from -180 up to 180."""
    return (angle + 180.0) % 360.0 - 180.0
