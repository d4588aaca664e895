"""Arithmetic on triples, which compile to plain registers."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from sheliak.core import Triple
from sheliak.core.kernels import subkernel

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

ZERO = (0.0, 0.0, 0.0)
UP = (0.0, 0.0, 1.0)


@subkernel
def add(a: Triple, b: Triple) -> Triple:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@subkernel
def sub(a: Triple, b: Triple) -> Triple:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@subkernel
def scale(a: Triple, factor: float) -> Triple:
    return a[0] * factor, a[1] * factor, a[2] * factor


@subkernel
def along(start: Triple, direction: Triple, far: float) -> Triple:
    return (
        start[0] + direction[0] * far,
        start[1] + direction[1] * far,
        start[2] + direction[2] * far,
    )


@subkernel
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@subkernel
def cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@subkernel
def length(a: Triple) -> float:
    return sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@subkernel
def clamp(value: float, low: float, high: float) -> float:
    """NaN gives `low`."""
    if value > high:
        return high
    return value if value > low else low


@subkernel
def read(rows: Floats, row: int, column: int) -> Triple:
    return rows[row, column], rows[row, column + 1], rows[row, column + 2]


@subkernel
def write(rows: Floats, row: int, column: int, value: Triple) -> None:
    rows[row, column], rows[row, column + 1], rows[row, column + 2] = value
