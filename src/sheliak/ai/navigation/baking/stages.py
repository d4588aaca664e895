"""A bake, from triangles to linked polygons."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, cos, radians, tan

import numpy as np
from numpy.typing import NDArray

from sheliak.core import SheliakError

from .. import layout
from ..agent_size import AgentSize
from ..layout import Floats, Ints, Surface
from .cells import STEP_X, STEP_Y, connect, find_landing, measure_clearance, partition
from .voxels import BURIED, COLUMN, FLOOR, LOW, WALKABLE, find_spans, voxelise

MAX_COLUMNS = 4_000_000
MAX_FRAGMENTS = 16_000_000
MIN_ISLAND_CELLS = 4
DROP_SPACING = 2.0
# A step or a doorway of exactly the agent's size must pass.
_SLACK = 1e-4
_TOO_BIG = "the level is too big for a navmesh: {}; raise the agent's cell_size or radius"


@dataclass
class _Field:
    """The open spans of a grid of columns."""

    origin: Floats
    columns: int
    spans: Floats
    starts: Ints
    """Each column's first span."""

    def __post_init__(self) -> None:
        self.y, self.x = np.divmod(self.spans[:, COLUMN].astype(np.int64), self.columns)


def build_surface(corners: Floats, agent: AgentSize, report: Callable[[float], object]) -> Surface:
    field = _voxelise(corners, agent)
    report(0.4)
    neighbours = _connect(field, agent)
    clearance = np.empty(len(neighbours))
    measure_clearance(neighbours, clearance)
    kept = clearance >= agent.radius / agent.cell + _SLACK
    report(0.6)
    owners = _partition(neighbours, kept, clearance)
    islands = _islands(neighbours, owners)
    owners, islands = _without_false_islands(field, owners, islands)
    report(0.8)
    if not len(islands):
        raise SheliakError(
            "the level has no floor that this agent can stand on; floors must face up "
            f"(counter-clockwise from above) and be wider than {2 * agent.radius:g} m"
        )
    polygons, floors = _polygons(field, owners, agent.cell)
    polygons[:, layout.ISLAND] = islands
    rows = np.concatenate(_links(field, neighbours, owners, agent))
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    bounds = np.searchsorted(rows[:, 0], np.arange(len(polygons) + 1))
    polygons[:, layout.FIRST_LINK], polygons[:, layout.END_LINK] = bounds[:-1], bounds[1:]
    return Surface(polygons, np.ascontiguousarray(rows[:, 1:]), floors)


def _voxelise(corners: Floats, agent: AgentSize) -> _Field:
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    normals /= np.maximum(areas, 1e-30)[:, None]
    flat = (normals[:, 2] >= cos(radians(agent.slope)) - 1e-6).astype(np.float64)
    triangles = corners.copy()
    plan = triangles[:, :, :2]
    plan /= agent.cell
    # An empty border, so that every span has four columns around it.
    origin = np.floor(plan.min(axis=(0, 1))) - 2.0
    plan -= origin
    columns, rows = (int(size) + 3 for size in plan.max(axis=(0, 1)))
    if columns * rows > MAX_COLUMNS:
        cause = f"{columns:,} × {rows:,} cells, and the limit is {MAX_COLUMNS:,}"
        raise SheliakError(_TOO_BIG.format(cause))
    # A wall on the line between two columns belongs to the one behind it.
    walls = np.abs(normals[:, 2]) < 1e-6
    plan[walls] -= normals[walls, None, :2] * 1e-4

    capacity = min(6 * columns * rows + 8 * len(triangles), MAX_FRAGMENTS)
    while (count := voxelise(triangles, flat, columns, fragments := np.empty((capacity, 5)))) < 0:
        if capacity == MAX_FRAGMENTS:
            raise SheliakError(_TOO_BIG.format(f"over {MAX_FRAGMENTS:,} voxels of surface"))
        capacity = min(4 * capacity, MAX_FRAGMENTS)
    order = np.lexsort((fragments[:count, LOW], fragments[:count, COLUMN]))
    spans = np.empty((count, 5))
    count = find_spans(fragments, order, agent.height - _SLACK, agent.climb + _SLACK, spans)
    starts = np.searchsorted(spans[:count, COLUMN], np.arange(columns * rows + 1))
    return _Field(origin, columns, spans[:count], starts)


def _connect(field: _Field, agent: AgentSize) -> Ints:
    rise = agent.cell * tan(radians(agent.slope))
    step = min(max(agent.climb, rise) + _SLACK, agent.height - 2.0 * _SLACK)

    def join() -> Ints:
        neighbours = np.full((len(field.spans), 4), -1, np.int64)
        connect(field.spans, field.starts, field.columns, agent.height - _SLACK, step, neighbours)
        return neighbours

    # Steps that come too fast to stand on are a cliff.
    neighbours, floors = join(), field.spans[:, FLOOR]
    around = np.where(neighbours >= 0, floors[neighbours], floors[:, None])
    steep = (np.abs(around[:, :2] - around[:, 2:]) > step + rise + _SLACK).any(axis=1)
    field.spans[steep, WALKABLE] = 0.0
    return join()


def _partition(neighbours: Ints, kept: NDArray[np.bool_], clearance: Floats) -> Ints:
    """Each cell's polygon, or -1. Open ground is claimed first, which keeps polygons large."""
    neighbours[~(kept[neighbours] & kept[:, None])] = -1
    cells = np.flatnonzero(kept)
    owners = np.full(len(kept), -1, np.int64)
    partition(neighbours, cells[np.argsort(-clearance[cells], kind="stable")], owners)
    return owners


def _crossings(neighbours: Ints, owners: Ints, side: int) -> Ints:
    """The cells from which a step to that side enters another polygon."""
    beyond = neighbours[:, side]
    return np.flatnonzero((owners >= 0) & (beyond >= 0) & (owners[beyond] != owners))


def _islands(neighbours: Ints, owners: Ints) -> Ints:
    """For each polygon, the lowest polygon that it is joined to."""
    roots = list(range(owners.max(initial=-1) + 1))

    def root(polygon: int) -> int:
        while roots[polygon] != polygon:
            roots[polygon] = roots[roots[polygon]]
            polygon = roots[polygon]
        return polygon

    for side in (layout.EAST, layout.NORTH):
        cells = _crossings(neighbours, owners, side)
        for pair in np.unique(
            owners[cells] * len(roots) + owners[neighbours[cells, side]]
        ).tolist():
            a, b = root(pair // len(roots)), root(pair % len(roots))
            roots[max(a, b)] = min(a, b)
    return np.array([root(polygon) for polygon in range(len(roots))], np.int64)


def _without_false_islands(field: _Field, owners: Ints, islands: Ints) -> tuple[Ints, Ints]:
    """Drop specks, and floor that is sealed inside a solid; number what is left afresh."""
    cells = np.flatnonzero(owners >= 0)
    of_cell = islands[owners[cells]]
    sizes = np.bincount(of_cell, minlength=len(islands))
    buried = np.bincount(of_cell, field.spans[cells, BURIED], minlength=len(islands))
    real = ((sizes >= MIN_ISLAND_CELLS) & (buried < 0.99 * sizes))[islands]
    numbers = np.append(np.where(real, np.cumsum(real) - 1, -1), -1)
    return numbers[owners], np.unique(islands[real], return_inverse=True)[1]


def _polygons(field: _Field, owners: Ints, cell: float) -> tuple[Floats, Floats]:
    cells = np.flatnonzero(owners >= 0)
    # Spans are in row order already, so this lays each polygon's cells out in rows.
    cells = cells[np.argsort(owners[cells], kind="stable")]
    bounds = np.searchsorted(owners[cells], np.arange(owners.max() + 2))
    first, last = cells[bounds[:-1]], cells[bounds[1:] - 1]
    polygons = np.zeros((len(first), layout.POLYGON_WIDTH))
    box = np.column_stack((field.x[first], field.y[first], field.x[last] + 1, field.y[last] + 1))
    polygons[:, :4] = (box + np.tile(field.origin, 2)) * cell
    polygons[:, layout.FIRST_FLOOR] = bounds[:-1]
    polygons[:, layout.COLUMNS] = box[:, 2] - box[:, 0]
    return polygons, field.spans[cells, FLOOR]


def _runs(field: _Field, cells: Ints, side: int, keys: Ints) -> list[Ints]:
    """Split cells on polygons' sides into unbroken rows that share a key."""
    if not len(cells):
        return []
    along = (field.y if STEP_X[side] else field.x)[cells]
    order = np.lexsort((along, keys))
    breaks = (np.diff(keys[order]) != 0) | (np.diff(along[order]) != 1)
    return np.split(cells[order], np.flatnonzero(breaks) + 1)


def _links(field: _Field, neighbours: Ints, owners: Ints, agent: AgentSize) -> list[Floats]:
    """Tables of links, each row led by the polygon that it leaves."""
    tables = []
    for side in range(4):
        cells = _crossings(neighbours, owners, side)
        keys = owners[cells] * len(owners) + owners[neighbours[cells, side]]
        runs = _runs(field, cells, side, keys)
        a = np.array([run[0] for run in runs], np.int64)
        b = np.array([run[-1] for run in runs], np.int64)
        ends = (
            field.x[a] + (side == layout.EAST),
            field.y[a] + (side == layout.NORTH),
            field.x[b] + (side != layout.WEST),
            field.y[b] + (side != layout.SOUTH),
        )
        portals = (np.column_stack(ends) + np.tile(field.origin, 2)) * agent.cell
        targets = owners[neighbours[a, side]]
        tables.append(np.column_stack((owners[a], portals, targets, np.full(len(a), side))))
    if agent.max_drop > agent.climb:
        tables += [_drops(field, neighbours, owners, agent, side) for side in range(4)]
    return tables


def _drops(field: _Field, neighbours: Ints, owners: Ints, agent: AgentSize, side: int) -> Floats:
    ahead = STEP_X[side] + STEP_Y[side] * field.columns
    across = field.columns if STEP_X[side] else 1
    radius = ceil(agent.radius / agent.cell - _SLACK)
    size = (agent.height - _SLACK, agent.climb + _SLACK, agent.max_drop + _SLACK)
    landings = np.full(len(owners), -1, np.int64)
    for cell in np.flatnonzero((owners >= 0) & (neighbours[:, side] < 0)).tolist():
        landings[cell] = find_landing(
            field.spans, field.starts, owners, cell, ahead, across, radius, *size
        )
    cells = np.flatnonzero(landings >= 0)
    spacing = ceil(DROP_SPACING / agent.cell)
    runs = _runs(field, cells, side, owners[cells])
    a = np.array([c for run in runs for c in run[(len(run) - 1) % spacing // 2 :: spacing]], int)
    b = landings[a]
    ends = np.column_stack((field.x[a], field.y[a], field.x[b], field.y[b])) + 0.5
    ends = (ends + np.tile(field.origin, 2)) * agent.cell
    return np.column_stack((owners[a], ends, owners[b], np.full(len(a), layout.DROP)))
