"""Starts for a level that names none."""

from collections.abc import Callable
from functools import partial
from math import atan2, degrees, dist
from random import Random

from sheliak.ai.navigation import AgentSize, NavMesh, bake_navmesh
from sheliak.core import Vec3, direction_of
from sheliak.geometry import Mesh

from .placements import Start

_SAMPLES = 400
_SPREAD = 12
"""Starts that are anyone's, all over the level."""
_A_TEAM = 4
_APART = 2.0
_YAWS = range(0, 360, 45)


def choose_starts(
    collision: Mesh, above: float, progress: Callable[[float], object] | None
) -> tuple[Start, ...]:
    """On the main floor, clear of walls: teams 1 and 2 at its two ends, and others spread out."""
    navmesh, random = bake_navmesh(collision, AgentSize(), progress), Random(0)
    regions = navmesh.regions()
    regions = [region for region in regions if region[1].z > above] or regions
    # A building's roof is as large as its floor, so of the large regions take the lowest.
    large = [point for area, point in regions if area >= 0.6 * regions[0][0]]
    anchor = min(large, key=lambda point: point.z)
    samples = (navmesh.random_point(random, anchor) for _ in range(_SAMPLES))
    points = [point for point in samples if point is not None] or [anchor]
    roomy = [p for p in points if all(_clear(navmesh, p, yaw, 0.8) for yaw in _YAWS)]
    points = roomy if len(roomy) >= _SAMPLES // 10 else points

    first = max(points, key=lambda point: dist(point, points[0]))
    second = max(points, key=lambda point: dist(point, first))
    teams: dict[Vec3, int | None] = {}
    for _ in range(_A_TEAM):
        for team, end in ((1, first), (2, second)):
            if free := [p for p in points if all(dist(p, taken) >= _APART for taken in teams)]:
                teams[min(free, key=partial(dist, end))] = team
    for _ in range(_SPREAD):
        gap, point = max((min(dist(p, taken) for taken in teams), p) for p in points)
        if gap >= _APART:
            teams[point] = None
    middle = first.lerp(second, 0.5)
    return tuple(
        Start(position=point[:], yaw=_outlook(navmesh, point, middle), team=team)
        for point, team in teams.items()
    )


def _clear(navmesh: NavMesh, point: Vec3, yaw: float, metres: float) -> bool:
    return navmesh.walkable_line(point, point + direction_of(yaw) * metres)


def _outlook(navmesh: NavMesh, point: Vec3, middle: Vec3) -> float:
    """The way with the most room; of equals, that nearest the middle of the level."""
    inward = degrees(atan2(point.x - middle.x, middle.y - point.y))

    def merit(yaw: int) -> tuple[int, float]:
        room = sum(_clear(navmesh, point, yaw, metres) for metres in (2, 4, 8))
        return room, -abs((yaw - inward + 180) % 360 - 180)

    return float(max(_YAWS, key=merit))
