"""A baked navmesh and its queries."""

from math import isfinite
from random import Random

import numpy as np
from numpy.typing import NDArray

from sheliak.core import SheliakError, Triple, Vec3

from . import layout
from .agent_size import AgentSize
from .carving import carve
from .layout import Floats, Ints, Surface, Tables
from .paths import find_corners
from .probes import locate, scatter, walkable_line
from .search import PLUG_WIDTH

REACH = 2.0
"""How far from the mesh the ends of a query may be."""

_NO_PLUGS = np.empty((0, PLUG_WIDTH))
_EVERYWHERE = 1e9
_DRAWING_ERROR = 0.05


class NavMesh:
    """Made by `bake_navmesh`. It never changes, so scenes and threads may share it.

    A point that is not finite is nowhere: queries about it give None or False.
    """

    def __init__(self, surface: Surface, agent: AgentSize) -> None:
        self.agent = agent
        self._surface = surface
        polygons, links, floors = surface
        buckets, x, y, columns, rows = _buckets(polygons, agent.cell * layout.BUCKET_CELLS)
        self._tables: Tables = (polygons, links, floors, buckets, x, y, agent.cell, columns, rows)
        self._height = agent.height
        self._boxes: list[list[float]] = polygons[:, :4].tolist()
        self._islands: list[int] = polygons[:, layout.ISLAND].astype(int).tolist()
        self._drops: dict[int, list[int]] = {}
        for link in np.flatnonzero(links[:, layout.SIDE] == layout.DROP):
            source = int(np.searchsorted(polygons[:, layout.END_LINK], link, "right"))
            target = int(links[link, layout.TARGET])
            self._drops.setdefault(self._islands[source], []).append(self._islands[target])
        self._ranges: dict[int, NDArray[np.bool_]] = {}

    def __len__(self) -> int:
        """The number of polygons."""
        return len(self._boxes)

    def without(self, low: Triple, high: Triple) -> "NavMesh":
        """A new mesh, in which the agent keeps clear of the box between these corners."""
        if not all(
            abs(a) + abs(b) < _EVERYWHERE and a <= b for a, b in zip(low, high, strict=True)
        ):
            raise SheliakError(f"a box needs finite corners, lowest first, not {low} and {high}")
        return NavMesh(carve(self._surface, self.agent, (low, high)), self.agent)

    def nearest(self, point: Triple, reach: float = REACH) -> Vec3 | None:
        """The nearest point of the mesh within `reach`, with a liking for floor that is below."""
        if not reach >= 0.0:
            raise SheliakError(f"a reach must be 0 or more, not {reach}")
        polygon, x, y, z = locate(self._tables, *point, min(reach, _EVERYWHERE))
        return Vec3(x, y, z) if polygon >= 0 else None

    def reachable(self, a: Triple, b: Triple) -> bool:
        """Whether a path leads from `a` to `b`. Drops lead one way only."""
        return self._leads(locate(self._tables, *a, REACH)[0], locate(self._tables, *b, REACH)[0])

    def find_path(self, start: Triple, end: Triple, *, partial: bool = False) -> list[Vec3] | None:
        """The corners of a path, with both ends. A `partial` one gets as near as it can."""
        tables = self._tables
        first, x, y, _ = locate(tables, *start, REACH)
        last, to_x, to_y, to_z = locate(tables, *end, REACH)
        if not self._leads(first, last):
            if not partial or first < 0 or not isfinite(sum(end)):
                return None
            last, (to_x, to_y, to_z) = -1, end
        corners = find_corners(tables, first, x, y, last, to_x, to_y, to_z, _NO_PLUGS, 0.0)
        return [tuple.__new__(Vec3, corner[:3]) for corner in corners.tolist()]

    def walkable_line(self, a: Triple, b: Triple) -> bool:
        """Whether a straight walk from `a` gets to `b`, past no wall or ledge.

        `b`'s height need only be within the agent's height of the floor there.
        """
        return walkable_line(self._tables, *a, *b, REACH, self._height)

    def random_point(
        self,
        rng: Random,
        reachable_from: Triple,
        near: Triple | None = None,
        radius: float | None = None,
    ) -> Vec3 | None:
        """A point that a path leads to, evenly by area; None if there is none.

        With a `radius`, it is that near to `near` (or else `reachable_from`), seen from above.
        """
        if radius is None and near is not None:
            raise SheliakError("a random point near another needs a radius")
        if radius is not None and not (isfinite(radius) and radius >= 0.0):
            raise SheliakError(f"a radius must be finite and not negative, not {radius}")
        start = locate(self._tables, *reachable_from, REACH)[0]
        if start < 0:
            return None
        x, y, _ = reachable_from if near is None else near
        islands = self._range(self._islands[start])
        reach = _EVERYWHERE if radius is None else radius
        found, x, y, z = scatter(self._tables, islands, x, y, reach, rng.getrandbits(32))
        return Vec3(x, y, z) if found else None

    def regions(self) -> list[tuple[float, Vec3]]:
        """The parts that no walk joins, largest first: each one's area, and a point in it."""
        areas: dict[int, float] = {}
        widest: dict[int, tuple[float, int]] = {}
        for polygon, (x0, y0, x1, y1) in enumerate(self._boxes):
            island, area = self._islands[polygon], (x1 - x0) * (y1 - y0)
            areas[island] = areas.get(island, 0.0) + area
            widest[island] = max(widest.get(island, (0.0, 0)), (area, polygon))
        found = []
        for island, (_, polygon) in widest.items():
            (x0, y0, x1, y1), floors = self._boxes[polygon], self._floors(polygon)
            z = float(floors[len(floors) // 2, floors.shape[1] // 2])
            found.append((areas[island], Vec3((x0 + x1) / 2, (y0 + y1) / 2, z)))
        return sorted(found, reverse=True)

    def triangles(self) -> Floats:
        """N × 3 × 3 points that follow the floor, for debug drawing."""
        cell = self.agent.cell
        quads: list[list[Triple]] = []
        for polygon, (x, y, _, _) in enumerate(self._boxes):
            patches = [(x, y, self._floors(polygon))]
            while patches:
                x, y, z = patches.pop()
                rows, columns = z.shape
                fit = np.linspace(
                    np.linspace(z[0, 0], z[0, -1], columns),
                    np.linspace(z[-1, 0], z[-1, -1], columns),
                    rows,
                )
                if np.abs(fit - z).max() <= _DRAWING_ERROR:
                    x1, y1 = x + columns * cell, y + rows * cell
                    quads.append(
                        [(x, y, z[0, 0]), (x1, y, z[0, -1]), (x1, y1, z[-1, -1]), (x, y1, z[-1, 0])]
                    )
                elif rows > columns:
                    patches += [(x, y, z[: rows // 2]), (x, y + rows // 2 * cell, z[rows // 2 :])]
                else:
                    half = columns // 2
                    patches += [(x, y, z[:, :half]), (x + half * cell, y, z[:, half:])]
        return np.array(quads)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)

    def _floors(self, polygon: int) -> Floats:
        polygons, _, floors = self._tables[:3]
        first, columns = polygons[polygon, [layout.FIRST_FLOOR, layout.COLUMNS]].astype(int)
        _, y0, _, y1 = self._boxes[polygon]
        return floors[first : first + columns * round((y1 - y0) / self.agent.cell)].reshape(
            -1, columns
        )

    def _leads(self, start: int, end: int) -> bool:
        if start < 0 or end < 0:
            return False
        a, b = self._islands[start], self._islands[end]
        return a == b or bool(self._range(a)[b])

    def _range(self, island: int) -> NDArray[np.bool_]:
        """Which islands paths from this one lead to."""
        if (known := self._ranges.get(island)) is None:
            islands = np.zeros(max(self._islands) + 1, np.bool_)
            islands[island], frontier = True, [island]
            while frontier:
                for below in self._drops.get(frontier.pop(), ()):
                    if not islands[below]:
                        islands[below] = True
                        frontier.append(below)
            known = self._ranges[island] = islands
        return known


def _buckets(polygons: Floats, size: float) -> tuple[Ints, float, float, int, int]:
    """A coarse grid: where each square's list of polygons starts, and then the lists."""
    origin = polygons[:, :2].min(axis=0)
    lows = ((polygons[:, :2] - origin) // size).astype(int)
    highs = ((polygons[:, 2:4] - origin) // size).astype(int) + 1
    columns, rows = highs.max(axis=0).tolist()
    lists: list[list[int]] = [[] for _ in range(columns * rows)]
    for polygon, (x0, y0, x1, y1) in enumerate(np.hstack((lows, highs)).tolist()):
        for row in range(y0, y1):
            for column in range(x0, x1):
                lists[row * columns + column].append(polygon)
    starts = np.cumsum([len(lists) + 1, *map(len, lists)])
    entries = [polygon for members in lists for polygon in members]
    return np.append(starts, entries), float(origin[0]), float(origin[1]), columns, rows
