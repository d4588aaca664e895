"""Measuring ways across the level, on foot and by hook."""

from itertools import pairwise
from math import inf

from sheliak.ai.navigation import NavMesh
from sheliak.core import Actor, Triple, Vec3

from ..band import GrappleAnchor

_BACK_FROM_THE_WALL = (4.0, 6.5, 2.5)
_DEPTHS = (3.0, 6.0, 0.0)
_SNAP = 1.5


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


def stands_for(navmesh: NavMesh, anchor: Actor) -> list[Vec3]:
    """Places in front of an anchor, from which a hook might reach it."""
    found = (
        navmesh.nearest(anchor.position - anchor.forward * back - Vec3(z=depth), _SNAP)
        for back in _BACK_FROM_THE_WALL
        for depth in _DEPTHS
    )
    return [place for place in found if place is not None]
