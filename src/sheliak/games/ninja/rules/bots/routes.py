"""Measuring ways across the level, on foot and by hook."""

from itertools import pairwise
from math import inf

from sheliak.ai.navigation import NavMesh
from sheliak.core import Actor, Tracer, Triple, Vec3

from ..band import GrappleAnchor
from .pilot import NinjaPilot

_BACK_FROM_THE_WALL = (4.0, 6.5, 2.5)
_DEPTHS = (3.0, 6.0, 0.0)
_SNAP = 1.5
_EYE = Vec3(z=1.4)


def length_of(navmesh: NavMesh, start: Triple, end: Triple) -> float:
    """Of the walk between two places; infinite if there is none."""
    path = navmesh.find_path(start, end)
    return inf if path is None else sum((b - a).length for a, b in pairwise(path))


def distance_from(route: list[Vec3], point: Vec3) -> float:
    nearest = (point - route[0]).length
    for start, end in pairwise(route):
        leg = end - start
        along = (point - start).dot(leg) / (leg.dot(leg) or 1.0)
        nearest = min(nearest, (start.lerp(end, min(1.0, max(0.0, along))) - point).length)
    return nearest


def landing_of(anchor: Actor) -> Vec3:
    return anchor.get(GrappleAnchor).landing_spot


def best_hook(pilot: NinjaPilot, goal: Vec3, cost: float) -> tuple[Actor, Vec3] | None:
    """An anchor, and where to throw from, if that beats walking. A pull counts as `cost` metres."""
    navmesh = pilot.navmesh
    best, way = length_of(navmesh, pilot.position, goal), None
    if best < cost:
        return None
    anchors = [a for a in pilot.scene.actors.values() if a.find(GrappleAnchor)]
    left = {
        a: cost + length_of(navmesh, landing_of(a), goal) for a in anchors if not pilot.spares(a)
    }
    last = {a: _stands_for(navmesh, a) for a in left if left[a] < best}
    ways = [(anchor, stand, left[anchor]) for anchor in last for stand in last[anchor]]
    if best == inf and not any(navmesh.reachable(pilot.position, stand) for _, stand, _ in ways):
        # A high roof may take two pulls.
        for first, onward in [(anchor, tuple(ways)) for anchor in left if anchor not in last]:
            top = landing_of(first)
            rest = min((length_of(navmesh, top, s) + after for _, s, after in onward), default=inf)
            ways += [(first, stand, cost + rest) for stand in _stands_for(navmesh, first)]
    for anchor, stand, after in ways:
        if after < best and (total := length_of(navmesh, pilot.position, stand) + after) < best:
            best, way = total, (anchor, stand)
    return way


def _stands_for(navmesh: NavMesh, anchor: Actor) -> list[Vec3]:
    """Places in front of an anchor, from which a hook reaches it."""
    found = (
        navmesh.nearest(anchor.position - anchor.forward * back - Vec3(z=depth), _SNAP)
        for back in _BACK_FROM_THE_WALL
        for depth in _DEPTHS
    )
    tracer, edge = anchor.scene.get(Tracer), anchor.get(GrappleAnchor).approach
    return [place for place in found if place and tracer.clear_line(place + _EYE, edge)]
