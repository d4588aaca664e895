"""Many rays against the level in one call."""

from math import inf

import numpy as np
from numpy.typing import NDArray

from sheliak.core.kernels import kernel

from .rays import _to_level
from .vectors import Floats, Ints, length, read, sub


@kernel("b1(f8[:, ::1], i8[::1], f8[:, ::1], f8[:, ::1], f8[::1])")
def scan_lines(
    faces: Floats, cells: Ints, platforms: Floats, lines: Floats, shares: NDArray[np.float64]
) -> bool:
    """Note how much of each line, from 0 to 1, is clear. Returns whether all were finite."""
    for line in range(len(lines)):
        start = read(lines, line, 0)
        way = sub(read(lines, line, 3), start)
        if not length(way) < inf:
            return False
        shares[line] = _to_level(faces, cells, platforms, start, way, 1.0)[0]
    return True
