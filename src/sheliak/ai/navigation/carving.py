"""Cutting boxes out of a baked surface, as for shut gates."""

from math import ceil, floor

import numpy as np

from sheliak.core import SheliakError, Triple

from .agent_size import AgentSize
from .layout import (
    COLUMNS,
    DROP,
    EAST,
    END_LINK,
    FIRST_FLOOR,
    FIRST_LINK,
    ISLAND,
    LINK_WIDTH,
    NORTH,
    SIDE,
    SOUTH,
    TARGET,
    WEST,
    Floats,
    Ints,
    Surface,
)

Box = tuple[Triple, Triple]
"""Its lowest and highest corners."""
_Rectangle = tuple[int, int, int, int]
"""In cells: the low x and y, then the high."""
_Part = tuple[int, _Rectangle]
"""A new polygon's number, and its outline."""

_SLACK = 1e-6


def carve(surface: Surface, agent: AgentSize, box: Box) -> Surface:
    """The surface less every cell where the agent would touch the box."""
    (x0, y0, bottom), (x1, y1, top) = box
    cell, radius = agent.cell, agent.radius - _SLACK
    hole = (
        floor((x0 - radius) / cell),
        floor((y0 - radius) / cell),
        ceil((x1 + radius) / cell),
        ceil((y1 + radius) / cell),
    )
    lowest, highest = bottom - agent.height, top - agent.climb
    parts: list[list[_Part]] = []
    rows: list[list[float]] = []
    floors: list[Floats] = []
    used = 0
    for polygon in surface.polygons:
        left, near, _, far = whole = _in_cells(polygon[:4], cell)
        first, columns = int(polygon[FIRST_FLOOR]), int(polygon[COLUMNS])
        heights = surface.floors[first : first + columns * (far - near)].reshape(-1, columns)
        outlines = [whole]
        a, b, c, d = cut = _overlap(whole, hole)
        if a < c and b < d:
            under = heights[b - near : d - near, a - left : c - left]
            if ((lowest < under) & (under < highest)).any():
                outlines = _around(whole, cut)
        parts.append(list(enumerate(outlines, len(rows))))
        for a, b, c, d in outlines:
            floors.append(heights[b - near : d - near, a - left : c - left].ravel())
            rows.append([a * cell, b * cell, c * cell, d * cell, 0, 0, used, c - a, 0])
            used += len(floors[-1])
    if not rows:
        raise SheliakError(f"the box from {box[0]} to {box[1]} covers the whole navmesh")

    links = _relink(surface, parts, cell, hole, highest)
    polygons = np.array(rows)
    bounds = np.searchsorted(links[:, 0], np.arange(len(polygons) + 1))
    polygons[:, FIRST_LINK], polygons[:, END_LINK] = bounds[:-1], bounds[1:]
    polygons[:, ISLAND] = _islands(len(polygons), links)
    return Surface(polygons, np.ascontiguousarray(links[:, 1:]), np.concatenate(floors))


def _in_cells(metres: Floats, cell: float) -> _Rectangle:
    a, b, c, d = (round(value / cell) for value in metres.tolist())
    return a, b, c, d


def _overlap(a: _Rectangle, b: _Rectangle) -> _Rectangle:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def _around(whole: _Rectangle, cut: _Rectangle) -> list[_Rectangle]:
    (left, near, right, far), (a, b, c, d) = whole, cut
    outlines = [(left, near, right, b), (left, d, right, far), (left, b, a, d), (c, b, right, d)]
    return [(x0, y0, x1, y1) for x0, y0, x1, y1 in outlines if x0 < x1 and y0 < y1]


def _portal(source: _Rectangle, target: _Rectangle, side: int) -> _Rectangle | None:
    """Where one side of `source` meets `target`."""
    x0, y0, x1, y1 = source
    edges = {EAST: (x1, y0, x1, y1), NORTH: (x0, y1, x1, y1), WEST: (x0, y0, x0, y1)}
    a, b, c, d = shared = _overlap(edges.get(side, (x0, y0, x1, y0)), target)
    return shared if a <= c and b <= d and (a, b) != (c, d) else None


def _relink(
    surface: Surface, parts: list[list[_Part]], cell: float, hole: _Rectangle, highest: float
) -> Floats:
    """Links, each led by the polygon that it leaves, and in their order."""
    rows: list[list[float]] = []

    def join(sources: list[_Part], targets: list[_Part], side: int, within: _Rectangle) -> None:
        for source, outline in sources:
            for target, other in targets:
                if source != target and (portal := _portal(outline, _overlap(other, within), side)):
                    rows.append([source, *(end * cell for end in portal), target, side])

    for polygon, own in zip(surface.polygons, parts, strict=True):
        for link in surface.links[int(polygon[FIRST_LINK]) : int(polygon[END_LINK])]:
            side, targets = int(link[SIDE]), parts[int(link[TARGET])]
            if side != DROP:
                join(own, targets, side, _in_cells(link[:4], cell))
                continue
            ax, ay, bx, by = (floor(value / cell) for value in link[:4].tolist())
            a, b, c, d = _overlap(
                hole, (min(ax, bx), min(ay, by), max(ax, bx) + 1, max(ay, by) + 1)
            )
            if not (a < c and b < d and surface.floors[int(polygon[FIRST_FLOOR])] < highest):
                rows += [
                    [source, *link[:4], target, DROP]
                    for source in _holding(own, ax, ay)
                    for target in _holding(targets, bx, by)
                ]
        for side in (EAST, NORTH, WEST, SOUTH) if len(own) > 1 else ():
            join(own, own, side, _in_cells(polygon[:4], cell))
    links = np.array(rows, np.float64).reshape(-1, LINK_WIDTH + 1)
    return links[np.argsort(links[:, 0], kind="stable")]


def _holding(parts: list[_Part], x: int, y: int) -> list[int]:
    return [number for number, (a, b, c, d) in parts if a <= x < c and b <= y < d]


def _islands(count: int, links: Floats) -> Ints:
    roots = list(range(count))

    def root(polygon: int) -> int:
        while roots[polygon] != polygon:
            roots[polygon] = roots[roots[polygon]]
            polygon = roots[polygon]
        return polygon

    for source, target in links[links[:, 1 + SIDE] != DROP][:, [0, 1 + TARGET]].astype(int):
        a, b = root(source), root(target)
        roots[max(a, b)] = min(a, b)
    return np.unique([root(polygon) for polygon in range(count)], return_inverse=True)[1]
