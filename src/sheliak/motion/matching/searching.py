"""The kernels of the exact search. `SearchIndex` describes the tree that they walk."""

from collections.abc import Callable
from math import inf, sqrt
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import f4, f8, i8
from numpy.typing import NDArray

from ...core.kernels import kernel, subkernel
from ...geometry.transforms import Floats

WIDTH = 32
LEAF_ROWS = 16
BRANCH_LEAVES = 16
LARGEST = 1e15
"""Squares of larger numbers would overflow single precision."""

Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Tree = tuple[Floats, Singles, Singles, Singles, Ints, Ints, Singles, float]
_BOXES, _ROWS, _INTS = f4[:, :, ::1], f4[:, ::1], i8[::1]
TREE = numba.types.Tuple((f8[:, ::1], _BOXES, _BOXES, _ROWS, _INTS, _INTS, _ROWS, f8))

# Single precision is out by a few parts in ten million. A shortlist allows for far more.
_SLACK = 1e-5
_F = TypeVar("_F", bound=Callable[..., Any])


def _roughly(function: _F) -> _F:
    """A subkernel that may add in any order, and so uses vector instructions."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(_F, numba.njit(fastmath={"reassoc", "contract"}, **options)(function))


@_roughly
def _to_boxes(boxes: Singles, first: int, point: Singles, out: Singles) -> None:
    for place in range(len(out)):
        box, total = np.uint64(first + place), np.float32(0)
        for axis in range(len(point)):
            low, high, value = boxes[box, 0, axis], boxes[box, 1, axis], point[axis]
            inside = value if value > low else low
            gap = value - (inside if inside < high else high)
            total += gap * gap
        out[place] = total


@_roughly
def _to_rows(rows: Singles, first: int, point: Singles, out: Singles) -> None:
    for place in range(len(out)):
        row, total = np.uint64(first + place), np.float32(0)
        for axis in range(len(point)):
            gap = rows[row, axis] - point[axis]
            total += gap * gap
        out[place] = total


@subkernel
def exact_cost(rows: Singles, row: int, query: Floats) -> float:
    total = 0.0
    for axis in range(len(query)):
        gap = rows[row, axis] - query[axis]
        total += gap * gap
    return total


@subkernel
def _take_least(bounds: Singles, limit: float) -> int:
    """The place of the least bound, which is then struck out; -1 if none is within the limit."""
    least, found = np.float32(inf), -1
    for place in range(len(bounds)):
        if bounds[place] < least:
            least, found = bounds[place], place
    if found < 0 or least > limit:
        return -1
    bounds[found] = inf
    return found


@kernel(numba.types.Tuple((i8, f8))(TREE, f8[::1], i8, f8, i8, i8))
def search_poses(
    tree: Tree, query: Floats, required: int, ceiling: float, skip_start: int, skip_stop: int
) -> tuple[int, float]:
    """The nearest row that costs less than `ceiling` and is not skipped, or -1."""
    basis, branches, leaves, rows, ids, masks, exact, radius = tree
    scratch = np.zeros(WIDTH + LEAF_ROWS + BRANCH_LEAVES + len(branches), np.float32)
    point, costs = scratch[:WIDTH], scratch[WIDTH : WIDTH + LEAF_ROWS]
    leaf_bounds = scratch[WIDTH + LEAF_ROWS : WIDTH + LEAF_ROWS + BRANCH_LEAVES]
    branch_bounds = scratch[WIDTH + LEAF_ROWS + BRANCH_LEAVES :]
    length = 0.0
    for axis in range(len(query)):
        centred = query[axis] - basis[len(query), axis]
        length += centred * centred
        for column in range(len(point)):
            point[column] += np.float32(centred * basis[axis, column])
    if not length < LARGEST * LARGEST * WIDTH:
        return -1, inf
    slack = _SLACK * (sqrt(length) + radius) + 1e-15

    _to_boxes(branches, np.int64(0), point, branch_bounds)  # type: ignore[arg-type]
    for branch in range(len(branches)):
        if masks[branch] & required != required:
            branch_bounds[branch] = inf
    best, best_cost, limit = -1, ceiling, (sqrt(ceiling) + slack) ** 2
    for _ in range(len(branch_bounds)):
        branch = _take_least(branch_bounds, limit)
        if branch < 0:
            break
        _to_boxes(leaves, branch * BRANCH_LEAVES, point, leaf_bounds)
        for _ in range(len(leaf_bounds)):
            leaf = _take_least(leaf_bounds, limit)
            if leaf < 0:
                break
            first = (branch * BRANCH_LEAVES + leaf) * LEAF_ROWS
            _to_rows(rows, first, point, costs)
            for _ in range(len(costs)):
                place = _take_least(costs, limit)
                if place < 0:
                    break
                row = ids[first + place]
                if skip_start <= row < skip_stop:
                    continue
                cost = exact_cost(exact, row, query)
                if cost < best_cost or (cost == best_cost and row < best):
                    best, best_cost, limit = row, cost, (sqrt(cost) + slack) ** 2
    return best, best_cost


@kernel(numba.void(TREE, f8[:, ::1], i8, _INTS, f8[::1]))
def search_many_poses(
    tree: Tree, queries: Floats, required: int, rows: Ints, costs: Floats
) -> None:
    for place in range(len(queries)):
        rows[place], costs[place] = search_poses(tree, queries[place], required, inf, 0, 0)
