"""Vectors and quaternions as tuples, for kernels."""

from math import atan2, cos, sin, sqrt

from ...core import Triple
from ...core.kernels import subkernel

Quat = tuple[float, float, float, float]


@subkernel
def plus(a: Triple, b: Triple, times: float) -> Triple:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


@subkernel
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@subkernel
def towards(start: Triple, end: Triple) -> tuple[Triple, float]:
    """The direction from one point to another, and the distance."""
    x, y, z = end[0] - start[0], end[1] - start[1], end[2] - start[2]
    length = sqrt(x * x + y * y + z * z + 1e-24)
    return (x / length, y / length, z / length), length


@subkernel
def multiply(a: Quat, b: Quat) -> Quat:
    return (
        a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
        a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
        a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
        a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0],
    )


@subkernel
def inverse(q: Quat) -> Quat:
    return q[0], -q[1], -q[2], -q[3]


@subkernel
def unit(q: Quat) -> Quat:
    scale = 1 / sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] + 1e-300)
    return q[0] * scale, q[1] * scale, q[2] * scale, q[3] * scale


@subkernel
def rotate(q: Quat, v: Triple) -> Triple:
    w, x, y, z = q
    a, b, c = 2 * (y * v[2] - z * v[1]), 2 * (z * v[0] - x * v[2]), 2 * (x * v[1] - y * v[0])
    return v[0] + w * a + y * c - z * b, v[1] + w * b + z * a - x * c, v[2] + w * c + x * b - y * a


@subkernel
def swing(a: Triple, b: Triple) -> Quat:
    """The shortest turn from one direction to another."""
    x, y, z = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
    return unit((1 + 1e-12 + dot(a, b), x, y, z))


@subkernel
def turn_between(start: Quat, end: Quat) -> Triple:
    """The short turn that follows `start` to make `end`, as its axis times its angle."""
    w, x, y, z = multiply(end, inverse(start))
    size = sqrt(x * x + y * y + z * z + 1e-24)
    scale = 2 * atan2(size, abs(w)) / (size if w >= 0 else -size)
    return x * scale, y * scale, z * scale


@subkernel
def from_turn(turn: Triple) -> Quat:
    angle = sqrt(dot(turn, turn) + 1e-24)
    scale = sin(angle / 2) / angle
    return cos(angle / 2), turn[0] * scale, turn[1] * scale, turn[2] * scale
