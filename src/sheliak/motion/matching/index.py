"""An exact nearest-row search that looks at few of the rows."""

from collections.abc import Iterator
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from ...core import SheliakError
from ...geometry.transforms import Floats
from .searching import (
    BRANCH_LEAVES,
    LARGEST,
    LEAF_ROWS,
    WIDTH,
    Ints,
    Singles,
    Tree,
    search_many_poses,
    search_poses,
)

_BRANCH_ROWS = BRANCH_LEAVES * LEAF_ROWS


class SearchIndex:
    """Rows are turned to their principal axes and sorted into leaves, and leaves into branches.

    Each has a box round it. A search opens the nearest boxes first, and stops when none that is
    left could hold a nearer row. All that is in single precision, and only makes a shortlist: a
    cost is the squared distance to the float32 row, in double precision. Ties go to the first row.
    """

    def __init__(
        self, rows: ArrayLike, *, usable: ArrayLike | None = None, masks: ArrayLike | None = None
    ) -> None:
        """Only `usable` rows are found. A search can require bits of a row's mask."""
        given = np.asarray(rows, np.float64)
        if given.ndim != 2 or not 1 <= given.shape[1] <= WIDTH:
            raise SheliakError(f"an index needs rows of 1 to {WIDTH} numbers, not {given.shape}")
        if not (np.abs(given) < LARGEST).all():
            raise SheliakError(f"an index needs finite numbers, below {LARGEST:g}")
        self._rows = np.ascontiguousarray(given, np.float32)
        self._shape = given.shape[1:]
        self._usable = np.broadcast_to(True if usable is None else usable, len(given)).astype(bool)
        self._masks = np.broadcast_to(0 if masks is None else masks, len(given)).astype(np.int64)
        if not self._usable.any():
            raise SheliakError("an index needs at least one usable row")
        self.tree = self._grow()

    def search(self, query: ArrayLike, required: int = 0) -> tuple[int, float]:
        """The nearest row and its cost."""
        point = np.array(query, np.float64)
        if point.shape == self._shape:
            found = search_poses(self.tree, point, required, inf, 0, 0)
            if found[0] >= 0:
                return found
        raise self._refusal(point, required)

    def search_many(self, queries: ArrayLike, required: int = 0) -> tuple[Ints, Floats]:
        points = np.array(queries, np.float64, order="C")
        if points.shape[1:] != self._shape:
            raise SheliakError(f"queries need {self._shape[0]} numbers each, not {points.shape}")
        rows, costs = np.empty(len(points), np.int64), np.empty(len(points))
        search_many_poses(self.tree, points, required, rows, costs)
        if (rows < 0).any():
            raise self._refusal(points[rows.argmin()], required)
        return rows, costs

    def search_exhaustive(self, query: ArrayLike, required: int = 0) -> tuple[int, float]:
        """The slow, obvious way to the same answer."""
        point = np.asarray(query, np.float64)
        allowed = self._usable & (self._masks & required == required)
        if point.shape != self._shape or not (np.abs(point) < LARGEST).all() or not allowed.any():
            raise self._refusal(point, required)
        costs = np.where(allowed, 0.0, inf)
        for column, value in zip(self._rows.T, point, strict=True):
            costs += (column.astype(np.float64) - value) ** 2
        return int(costs.argmin()), float(costs.min())

    def _refusal(self, point: Floats, required: int) -> SheliakError:
        if point.shape != self._shape:
            return SheliakError(f"a query needs {self._shape[0]} numbers, not {point.shape}")
        if not (np.abs(point) < LARGEST).all():
            return SheliakError(f"a query needs finite numbers, below {LARGEST:g}")
        return SheliakError(f"no usable row has the bits {required:#b}")

    def _grow(self) -> Tree:
        width = self._shape[0]
        centre = self._rows[self._usable].mean(0, np.float64)
        centred = self._rows - centre
        spread = centred[self._usable]
        # Not `@`, whose threads spin for far longer than this takes when the cores are busy.
        basis = np.zeros((width + 1, WIDTH))
        basis[:width, :width] = np.linalg.eigh(np.einsum("ni,nj->ij", spread, spread))[1][:, ::-1]
        basis[width, :width] = centre
        points = np.einsum("ni,ij->nj", centred, basis[:width]).astype(np.float32)
        # A branch's rows share a mask. Its last leaves are filled up with its last row.
        groups = []
        for mask in np.unique(self._masks[self._usable]):
            members = np.flatnonzero(self._usable & (self._masks == mask))
            order = np.concatenate(list(_sorted_into_leaves(points, members)))
            groups.append(np.pad(order, (0, -len(order) % _BRANCH_ROWS), "edge"))
        ids = np.concatenate(groups).astype(np.int64)
        rows = points[ids]
        branches, leaves = _boxes(rows, _BRANCH_ROWS), _boxes(rows, LEAF_ROWS)
        radius = float(np.linalg.norm(spread, axis=1).max())
        masks = self._masks[ids[::_BRANCH_ROWS]]
        return basis, branches, leaves, rows, ids, masks, self._rows, radius


def _sorted_into_leaves(points: Singles, members: Ints) -> Iterator[Ints]:
    """Halve along the axis of most spread, keeping branches and leaves whole."""
    if len(members) <= LEAF_ROWS:
        yield members
        return
    own = points[members]
    own -= np.einsum("ij->j", own) / len(own)
    order = members[own[:, np.einsum("ij,ij->j", own, own).argmax()].argsort(kind="stable")]
    unit = _BRANCH_ROWS if len(members) > _BRANCH_ROWS else LEAF_ROWS
    half = -(-len(members) // unit) // 2 * unit
    yield from _sorted_into_leaves(points, order[:half])
    yield from _sorted_into_leaves(points, order[half:])


def _boxes(rows: Singles, size: int) -> Singles:
    groups = rows.reshape(-1, size, WIDTH)
    return np.stack((groups.min(1), groups.max(1)), 1)
