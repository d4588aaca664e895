"""Kernels that find points and follow lines on a navmesh."""

from math import floor, inf

import numpy as np
from numpy.typing import NDArray

from sheliak.core.kernels import kernel, subkernel

from .layout import (
    AX,
    AY,
    BUCKET_CELLS,
    BX,
    BY,
    COLUMNS,
    EAST,
    END_LINK,
    FIRST_FLOOR,
    FIRST_LINK,
    INSET,
    ISLAND,
    NORTH,
    SIDE,
    SOUTH,
    TABLES,
    TARGET,
    WEST,
    X0,
    X1,
    Y0,
    Y1,
    Floats,
    Tables,
)

# Floors this near in height are one storey.
SAME_FLOOR = 0.25
_SCATTER_TRIES = 64


@subkernel
def clamp_into(
    polygons: Floats, polygon: int, x: float, y: float, inset: float
) -> tuple[float, float]:
    x = min(max(x, polygons[polygon, X0] + inset), polygons[polygon, X1] - inset)
    y = min(max(y, polygons[polygon, Y0] + inset), polygons[polygon, Y1] - inset)
    return x, y


@subkernel
def floor_at(mesh: Tables, polygon: int, x: float, y: float) -> float:
    polygons, cell = mesh[0], mesh[6]
    x, y = clamp_into(polygons, polygon, x, y, INSET)
    column, row = int((x - polygons[polygon, X0]) / cell), int((y - polygons[polygon, Y0]) / cell)
    first = polygons[polygon, FIRST_FLOOR]
    return float(mesh[2][int(first + row * polygons[polygon, COLUMNS]) + column])


@kernel(f"Tuple((i8, f8, f8, f8))({TABLES}, f8, f8, f8, f8)")
def locate(
    mesh: Tables, x: float, y: float, z: float, reach: float
) -> tuple[int, float, float, float]:
    """The polygon and the point that are nearest, within `reach`; or polygon -1.

    Floor below counts as nearer than it is, and floor above as farther: what is in the air
    belongs to the ground under it.
    """
    polygons, _, _, buckets, origin_x, origin_y, cell, columns, rows = mesh
    best, best_x, best_y, best_z, best_score = -1, x, y, z, inf
    if not abs(x) + abs(y) + abs(z) + reach < 1e12:
        return best, x, y, z
    size = cell * BUCKET_CELLS
    # Most points are on the mesh, so look underfoot before looking around.
    for spread in (0.0, reach):
        if spread > 0.0 and best_score <= (0.5 * cell) ** 2:
            break
        first_column = max(floor((x - spread - origin_x) / size), 0)
        end_column = min(floor((x + spread - origin_x) / size) + 1, columns)
        first_row = max(floor((y - spread - origin_y) / size), 0)
        end_row = min(floor((y + spread - origin_y) / size) + 1, rows)
        if first_column >= end_column:
            continue
        for row in range(first_row, end_row):
            bucket = row * columns
            for entry in range(buckets[bucket + first_column], buckets[bucket + end_column]):
                polygon = buckets[entry]
                px, py = clamp_into(polygons, polygon, x, y, 2 * INSET)
                across = (px - x) ** 2 + (py - y) ** 2
                if across >= best_score or across > (spread + 4 * INSET) ** 2:
                    continue
                pz = floor_at(mesh, polygon, px, py)
                rise = max(pz - z - SAME_FLOOR, 0.0) * 2.0 + max(z - pz - SAME_FLOOR, 0.0) * 0.5
                score = across + rise * rise
                if score < best_score and across + (pz - z) ** 2 <= (reach + 4 * INSET) ** 2:
                    best, best_x, best_y, best_z, best_score = polygon, px, py, pz, score
    return best, best_x, best_y, best_z


@subkernel
def cast(mesh: Tables, polygon: int, x: float, y: float, dx: float, dy: float) -> tuple[float, int]:
    """The share of the move (dx, dy) that stays on the mesh, and the polygon where it ends."""
    polygons, links = mesh[0], mesh[1]
    while True:
        share_x = (polygons[polygon, X1 if dx > 0.0 else X0] - x) / dx if dx else inf
        share_y = (polygons[polygon, Y1 if dy > 0.0 else Y0] - y) / dy if dy else inf
        if share_x <= share_y:
            share, side, low, high = share_x, EAST if dx > 0.0 else WEST, AY, BY
            along = y + dy * share
        else:
            share, side, low, high = share_y, NORTH if dy > 0.0 else SOUTH, AX, BX
            along = x + dx * share
        if share >= 1.0:
            return 1.0, polygon
        beyond = -1
        for link in range(int(polygons[polygon, FIRST_LINK]), int(polygons[polygon, END_LINK])):
            if (
                links[link, SIDE] == side
                and links[link, low] - 1e-9 <= along <= links[link, high] + 1e-9
            ):
                beyond = int(links[link, TARGET])
                break
        if beyond < 0:
            return share, polygon
        polygon = beyond


@subkernel
def sees(
    mesh: Tables, polygon: int, x: float, y: float, to_x: float, to_y: float, to_z: float
) -> bool:
    """Whether a straight walk ends at that point, and not on a storey above or below it."""
    share, last = cast(mesh, polygon, x, y, to_x - x, to_y - y)
    return share == 1.0 and abs(floor_at(mesh, last, to_x, to_y) - to_z) <= SAME_FLOOR


@kernel(f"b1({TABLES}, f8, f8, f8, f8, f8, f8, f8, f8)")
def walkable_line(
    mesh: Tables,
    x: float,
    y: float,
    z: float,
    to_x: float,
    to_y: float,
    to_z: float,
    reach: float,
    height: float,
) -> bool:
    polygon = locate(mesh, x, y, z, reach)[0]
    if polygon < 0 or not abs(to_x) + abs(to_y) < 1e12:
        return False
    # Less of an inset than `locate` gives, so that a path's own corners are not moved.
    x, y = clamp_into(mesh[0], polygon, x, y, 0.5 * INSET)
    share, last = cast(mesh, polygon, x, y, to_x - x, to_y - y)
    return share == 1.0 and abs(floor_at(mesh, last, to_x, to_y) - to_z) < height


@subkernel
def _draw(state: int) -> tuple[int, float]:
    """One step of a 48-bit linear congruential generator."""
    state = (state * 0x5DEECE66D + 11) & 0xFFFFFFFFFFFF
    return state, state / 2.0**48


@kernel(f"Tuple((b1, f8, f8, f8))({TABLES}, b1[::1], f8, f8, f8, i8)")
def scatter(
    mesh: Tables, islands: NDArray[np.bool_], x: float, y: float, radius: float, seed: int
) -> tuple[bool, float, float, float]:
    """A random point of these islands within a circle, evenly by area, and whether there is one."""
    polygons = mesh[0]
    # The polygons that reach into the circle, cut to its square, with their running area.
    boxes = np.empty((len(polygons), 6))
    count, area = 0, 0.0
    for polygon in range(len(polygons)):
        x0, x1 = polygons[polygon, X0] - x, polygons[polygon, X1] - x
        y0, y1 = polygons[polygon, Y0] - y, polygons[polygon, Y1] - y
        gap = min(max(x0, 0.0), x1) ** 2 + min(max(y0, 0.0), y1) ** 2
        if gap <= radius * radius and islands[int(polygons[polygon, ISLAND])]:
            x0, y0, x1, y1 = max(x0, -radius), max(y0, -radius), min(x1, radius), min(y1, radius)
            area += (x1 - x0) * (y1 - y0)
            boxes[count, X0], boxes[count, Y0], boxes[count, X1], boxes[count, Y1] = x0, y0, x1, y1
            boxes[count, 4], boxes[count, 5] = area, polygon
            count += 1
    for _ in range(_SCATTER_TRIES if count else 0):
        seed, pick = _draw(seed)
        seed, across = _draw(seed)
        seed, along = _draw(seed)
        box = 0
        while boxes[box, 4] < pick * area:
            box += 1
        dx = boxes[box, X0] + (boxes[box, X1] - boxes[box, X0]) * across
        dy = boxes[box, Y0] + (boxes[box, Y1] - boxes[box, Y0]) * along
        if dx * dx + dy * dy <= radius * radius:
            return True, x + dx, y + dy, floor_at(mesh, int(boxes[box, 5]), x + dx, y + dy)
    return False, x, y, 0.0
