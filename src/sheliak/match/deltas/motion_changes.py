"""The kernel that writes how a table of motion has changed, which is done for each baseline."""

import numpy as np
from numpy.typing import NDArray

from sheliak.core.kernels import kernel

_Integers = NDArray[np.int64]


@kernel("i8[::1](i8[:, ::1], i8[:, ::1], i8, i8, i8, i8)")
def write_changes(
    before: _Integers, after: _Integers, velocity: int, early: int, late: int, tick_rate: int
) -> _Integers:
    """A row starts with its place. `early` and `late` weigh the two velocities, as in `motion`."""
    rows, columns = after.shape
    moved, count = np.empty(rows, np.int64), 0
    for row in range(rows):
        for column in range(columns):
            if before[row, column] != after[row, column]:
                moved[count] = row
                count += 1
                break
    numbers = np.empty(1 + count * (columns + 1), np.int64)
    numbers[0] = count
    for index in range(count):
        row = moved[index]
        numbers[1 + index] = row - moved[index - 1] - 1 if index else row
        for column in range(columns):
            change = after[row, column] - before[row, column]
            if column < 3:
                speed = velocity + column
                twice = before[row, speed] * early + after[row, speed] * late
                change -= (twice + tick_rate) // (2 * tick_rate)
            numbers[1 + (column + 1) * count + index] = change
    return numbers
