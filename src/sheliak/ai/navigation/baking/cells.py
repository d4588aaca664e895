"""Walkable spans as a graph of cells, and its partition into rectangles.

`neighbours[cell, side]` is the cell that an agent steps to on that side, or -1.
"""

from math import hypot, inf

import numpy as np

from sheliak.core.kernels import kernel, subkernel

from ..layout import Floats, Ints
from .voxels import CEILING, COLUMN, FLOOR, WALKABLE

STEP_X = (1, 0, -1, 0)
STEP_Y = (0, 1, 0, -1)


@kernel("void(f8[:, ::1], i8[::1], i8, f8, f8, i8[:, ::1])")
def connect(
    spans: Floats, starts: Ints, columns: int, height: float, step: float, neighbours: Ints
) -> None:
    """Join spans that are within a step of each other and share enough headroom."""
    for cell in range(len(spans)):
        if not spans[cell, WALKABLE]:
            continue
        floor, ceiling = spans[cell, FLOOR], spans[cell, CEILING]
        for side in range(4):
            column = int(spans[cell, COLUMN]) + STEP_X[side] + STEP_Y[side] * columns
            for other in range(starts[column], starts[column + 1]):
                room = min(ceiling, spans[other, CEILING]) - max(floor, spans[other, FLOOR])
                near = abs(spans[other, FLOOR] - floor) <= step
                if spans[other, WALKABLE] and near and room >= height:
                    neighbours[cell, side] = other


@kernel("void(i8[:, ::1], f8[::1])")
def measure_clearance(neighbours: Ints, clearance: Floats) -> None:
    """How far each cell's middle is from a wall or ledge, spreading inwards from them."""
    count = len(neighbours)
    # The offset to the nearest cell that cannot be entered.
    offsets = np.empty((count, 2), np.int64)
    queue = np.empty(count, np.int64)
    end = 0
    for cell in range(count):
        clearance[cell] = inf
        for side in range(4):
            if neighbours[cell, side] < 0:
                clearance[cell] = 0.5
                offsets[cell, 0], offsets[cell, 1] = STEP_X[side], STEP_Y[side]
        if clearance[cell] < inf:
            queue[end] = cell
            end += 1
    done = 0
    while done < end:
        cell = queue[done]
        done += 1
        for side in range(4):
            other = neighbours[cell, side]
            if other < 0:
                continue
            x, y = offsets[cell, 0] - STEP_X[side], offsets[cell, 1] - STEP_Y[side]
            gap = hypot(max(abs(x) - 0.5, 0.0), max(abs(y) - 0.5, 0.0))
            if gap < clearance[other]:
                if clearance[other] == inf:
                    queue[end] = other
                    end += 1
                clearance[other] = gap
                offsets[other, 0], offsets[other, 1] = x, y


@subkernel
def _grow(neighbours: Ints, owners: Ints, start: int, side: int, length: int) -> bool:
    """Take the row of cells beyond one side, if all are free and joined to each other."""
    along = (side + 1) % 4
    cell, previous = start, -1
    for _ in range(length):
        beyond = neighbours[cell, side]
        if beyond < 0 or owners[beyond] >= 0:
            return False
        if previous >= 0 and neighbours[previous, along] != beyond:
            return False
        cell, previous = neighbours[cell, along], beyond
    cell = start
    for _ in range(length):
        owners[neighbours[cell, side]] = owners[start]
        cell = neighbours[cell, along]
    return True


@kernel("i8(i8[:, ::1], i8[::1], i8[::1])")
def partition(neighbours: Ints, seeds: Ints, owners: Ints) -> int:
    """Grow a rectangle from each seed that is still free, and return how many there are."""
    # Each side's first cell, going anticlockwise.
    corners = np.empty(4, np.int64)
    lengths = np.empty(2, np.int64)
    count = 0
    for seed in seeds:
        if owners[seed] >= 0:
            continue
        owners[seed] = count
        count += 1
        for side in range(4):
            corners[side], lengths[side % 2] = seed, 1
        growing = 0b1111
        while growing:
            for side in range(4):
                if not growing & (1 << side):
                    continue
                if _grow(neighbours, owners, corners[side], side, lengths[side % 2]):
                    following = (side + 1) % 4
                    corners[side] = neighbours[corners[side], side]
                    corners[following] = neighbours[corners[following], side]
                    lengths[following % 2] += 1
                else:
                    growing &= ~(1 << side)
    return count


@kernel("i8(f8[:, ::1], i8[::1], i8[::1], i8, i8, i8, i8, f8, f8, f8)")
def find_landing(
    spans: Floats,
    starts: Ints,
    owners: Ints,
    cell: int,
    ahead: int,
    across: int,
    radius: int,
    height: float,
    climb: float,
    max_drop: float,
) -> int:
    """The cell where an agent lands if it walks straight off the mesh from `cell`, or -1.

    `ahead` and `across` are steps between columns.
    """
    floor = spans[cell, FLOOR]
    # The last row with anything to stand on up here: a body falls only once it is clear of that.
    lip = 0
    for distance in range(1, 4 * radius + 5):
        landing = -1
        for offset in range(-radius, radius + 1):
            column = int(spans[cell, COLUMN]) + distance * ahead + offset * across
            if not 0 <= column < len(starts) - 1:
                return -1
            below = -1
            for span in range(starts[column], starts[column + 1]):
                if spans[span, FLOOR] <= floor + climb:
                    below = span
            if below < 0 or spans[below, CEILING] < floor + height:
                return -1
            if offset == 0 and owners[below] >= 0:
                landing = below
            if spans[below, FLOOR] >= floor - climb:
                lip = distance
        if landing >= 0:
            if not climb < floor - spans[landing, FLOOR] <= max_drop:
                return -1
            if distance > lip + radius:
                return landing
    return -1
