"""Triangles to columns of solid fragments, and those to the open spans between them."""

from math import floor, inf

import numpy as np

from sheliak.core.kernels import kernel, subkernel

from ..layout import Floats, Ints

# A fragment is the part of a triangle in one column. `FACING` is 1 (up) or -1 (down) if the
# triangle covers the column's middle.
COLUMN, LOW, HIGH, FLAT, FACING = range(5)
# A span is the room above a solid. `BURIED` ones are inside a closed solid.
FLOOR, CEILING, WALKABLE, BURIED = range(1, 5)

_TOUCH = 1e-6
# A little off the middle, where no edge of a tidy level passes.
_MIDDLE_X, _MIDDLE_Y = 0.500137, 0.500291


@subkernel
def _clip(source: Floats, count: int, result: Floats, y: float, sign: float) -> int:
    """Keep the part of a polygon on one side of a row's edge."""
    kept = 0
    for i in range(count):
        j = (i + 1) % count
        here, there = (source[i, 1] - y) * sign, (source[j, 1] - y) * sign
        if here >= 0.0:
            for axis in range(3):
                result[kept, axis] = source[i, axis]
            kept += 1
        if here * there < 0.0:
            share = here / (here - there)
            for axis in range(3):
                result[kept, axis] = source[i, axis] + (source[j, axis] - source[i, axis]) * share
            kept += 1
    return kept


@subkernel
def _cells_under(polygon: Floats, count: int, axis: int) -> tuple[int, int]:
    """The range of cells that it enters; touching one is not entering it."""
    low, high = inf, -inf
    for i in range(count):
        low, high = min(low, polygon[i, axis]), max(high, polygon[i, axis])
    first = floor(low + _TOUCH)
    return first, max(first, floor(high - _TOUCH)) + 1


@subkernel
def _heights_in(polygon: Floats, count: int, x: int) -> tuple[float, float]:
    low, high = inf, -inf
    for i in range(count):
        j = (i + 1) % count
        ax, az, bx, bz = polygon[i, 0], polygon[i, 2], polygon[j, 0], polygon[j, 2]
        if ax > bx:
            ax, az, bx, bz = bx, bz, ax, az
        if bx < x - 2.0 * _TOUCH or ax > x + 1.0:
            continue
        if bx - ax > _TOUCH:
            rise = (bz - az) / (bx - ax)
            az, bz = az + rise * max(x - ax, 0.0), bz - rise * max(bx - x - 1.0, 0.0)
        low, high = min(low, min(az, bz)), max(high, max(az, bz))
    return low, high


@subkernel
def _facing(triangle: Floats, x: float, y: float) -> float:
    turns = 0
    for i in range(3):
        j = (i + 1) % 3
        ax, ay = triangle[i, 0] - x, triangle[i, 1] - y
        cross = ax * (triangle[j, 1] - y) - ay * (triangle[j, 0] - x)
        turns += 1 if cross > 0.0 else -1 if cross < 0.0 else 0
    return 1.0 if turns == 3 else -1.0 if turns == -3 else 0.0


@kernel("i8(f8[:, :, ::1], f8[::1], i8, f8[:, ::1])")
def voxelise(triangles: Floats, flat: Floats, columns: int, fragments: Floats) -> int:
    """Fill `fragments`, and return how many there are, or -1 if they do not fit."""
    half, strip = np.empty((8, 3)), np.empty((8, 3))
    total = 0
    for index in range(len(triangles)):
        triangle = triangles[index]
        first_row, end_row = _cells_under(triangle, len(triangle), 1)
        for y in range(first_row, end_row):
            count = _clip(triangle, len(triangle), half, y - 2.0 * _TOUCH, 1.0)
            count = _clip(half, count, strip, y + 1.0, -1.0)
            if count == 0:
                continue
            first, end = _cells_under(strip, count, 0)
            if total + end - first > len(fragments):
                return -1
            for x in range(first, end):
                fragments[total, COLUMN] = y * columns + x
                fragments[total, LOW], fragments[total, HIGH] = _heights_in(strip, count, x)
                fragments[total, FLAT] = flat[index]
                fragments[total, FACING] = _facing(triangle, x + _MIDDLE_X, y + _MIDDLE_Y)
                total += 1
    return total


@kernel("i8(f8[:, ::1], i8[::1], f8, f8, f8[:, ::1])")
def find_spans(fragments: Floats, order: Ints, height: float, climb: float, spans: Floats) -> int:
    """Merge each column's fragments, taken from the lowest up, wherever no agent fits between."""
    total = start = 0
    while start < len(order):
        column = fragments[order[start], COLUMN]
        end, solids_above = start, 0.0
        while end < len(order) and fragments[order[end], COLUMN] == column:
            solids_above += fragments[order[end], FACING]
            end += 1
        top = flat_top = -inf
        has_underside = False
        for i in range(start, end):
            fragment = order[i]
            top = max(top, fragments[fragment, HIGH])
            if fragments[fragment, FLAT]:
                flat_top = max(flat_top, fragments[fragment, HIGH])
            solids_above -= fragments[fragment, FACING]
            has_underside = has_underside or fragments[fragment, FACING] < 0.0
            ceiling = fragments[order[i + 1], LOW] if i + 1 < end else inf
            if ceiling - top >= height:
                spans[total, COLUMN] = column
                spans[total, FLOOR], spans[total, CEILING] = top, ceiling
                spans[total, WALKABLE] = top - flat_top <= climb
                spans[total, BURIED] = has_underside and solids_above > 0.0
                total += 1
        start = end
    return total
