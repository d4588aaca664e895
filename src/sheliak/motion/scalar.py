"""Single rotations and points as tuples: for one body, these are ten times faster than NumPy.

Naming core.kernels here makes an edit to this file renew their cache.
"""

from math import cos, exp, pi, sin, sqrt

from ..core import Triple

Quat = tuple[float, float, float, float]
"""(w, x, y, z)."""

_HALF_DEGREE = pi / 360


def multiply(a: Quat, b: Quat) -> Quat:
    aw, ax, ay, az = a
    bw, bx, by, bz = b
    return (
        aw * bw - ax * bx - ay * by - az * bz,
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
    )


def inverse(q: Quat) -> Quat:
    return q[0], -q[1], -q[2], -q[3]


def place(origin: Triple, rotation: Quat, offset: Triple) -> Triple:
    """Where `offset` lies, in a frame with this origin and rotation."""
    w, x, y, z = rotation
    a, b, c = offset
    i, j, k = y * c - z * b, z * a - x * c, x * b - y * a
    return (
        origin[0] + a + 2.0 * (w * i + y * k - z * j),
        origin[1] + b + 2.0 * (w * j + z * i - x * k),
        origin[2] + c + 2.0 * (w * k + x * j - y * i),
    )


def rotate(rotation: Quat, vector: Triple) -> Triple:
    return place((0.0, 0.0, 0.0), rotation, vector)


def turn(yaw: float, pitch: float, roll: float = 0.0) -> Quat:
    """Roll, then pitch, then yaw: the pitch is about the turned body's own right."""
    yaw, pitch = yaw * _HALF_DEGREE, pitch * _HALF_DEGREE
    cy, sy, cp, sp = cos(yaw), sin(yaw), cos(pitch), sin(pitch)
    level = (cy * cp, cy * sp, sy * sp, sy * cp)
    if not roll:
        return level
    return multiply(level, (cos(roll * _HALF_DEGREE), 0.0, sin(roll * _HALF_DEGREE), 0.0))


def tilt(yaw: float, pitch: float, roll: float) -> Quat:
    """Yaw, then roll, then pitch: the pitch is about the model's right, whatever the yaw."""
    yaw, pitch, roll = yaw * _HALF_DEGREE, pitch * _HALF_DEGREE, roll * _HALF_DEGREE
    cy, sy, cp, sp, cr, sr = cos(yaw), sin(yaw), cos(pitch), sin(pitch), cos(roll), sin(roll)
    w, x, y, z = cp * cr, sp * cr, cp * sr, sp * sr
    return w * cy - z * sy, x * cy + y * sy, y * cy - x * sy, w * sy + z * cy


def nlerp(a: Quat, b: Quat, weight: float) -> Quat:
    aw, ax, ay, az = a
    bw, bx, by, bz = b
    keep = 1.0 - weight
    if aw * bw + ax * bx + ay * by + az * bz < 0.0:
        weight = -weight
    w, x = aw * keep + bw * weight, ax * keep + bx * weight
    y, z = ay * keep + by * weight, az * keep + bz * weight
    scale = 1.0 / sqrt(w * w + x * x + y * y + z * z)
    return w * scale, x * scale, y * scale, z * scale


def lerp(a: Triple, b: Triple, weight: float) -> Triple:
    x, y, z = a
    return x + (b[0] - x) * weight, y + (b[1] - y) * weight, z + (b[2] - z) * weight


def from_axes(right: Triple, forward: Triple, up: Triple) -> Quat:
    """The rotation that takes X, Y and Z to these unit vectors."""
    xx, xy, xz = right
    yx, yy, yz = forward
    zx, zy, zz = up
    if xx + yy + zz > 0.0:
        w, x, y, z = 1.0 + xx + yy + zz, yz - zy, zx - xz, xy - yx
    elif xx >= yy and xx >= zz:
        w, x, y, z = yz - zy, 1.0 + xx - yy - zz, xy + yx, zx + xz
    elif yy >= zz:
        w, x, y, z = zx - xz, xy + yx, 1.0 - xx + yy - zz, yz + zy
    else:
        w, x, y, z = xy - yx, zx + xz, yz + zy, 1.0 - xx - yy + zz
    scale = 1.0 / sqrt(w * w + x * x + y * y + z * z)
    return w * scale, x * scale, y * scale, z * scale


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return low if value < low else high if value > high else value


def smoothstep(value: float) -> float:
    return 0.0 if value <= 0.0 else 1.0 if value >= 1.0 else value * value * (3.0 - 2.0 * value)


class Spring:
    """A value that follows a target without overshoot, alike at any frame rate."""

    __slots__ = ("rate", "speed", "value")

    def __init__(self, rate: float) -> None:
        self.rate = rate
        """It has all but arrived after 5 / `rate` seconds."""
        self.value = 0.0
        self.speed = 0.0

    def follow(self, target: float, dt: float) -> float:
        gap, speed = self.value - target, self.speed
        if -1e-4 < gap < 1e-4 and -1e-3 < speed < 1e-3:
            self.value, self.speed = target, 0.0
            return target
        rate = self.rate
        drift, decay = (speed + gap * rate) * dt, exp(-rate * dt)
        self.speed = (speed - drift * rate) * decay
        self.value = value = target + (gap + drift) * decay
        return value

    def knock(self, peak: float) -> None:
        """Push it so that, from rest, it would get as far as `peak`."""
        self.speed += peak * self.rate * exp(1.0)
