"""Places and directions on the ground, as complex numbers."""

from cmath import phase, rect
from math import degrees, radians

from sheliak.core import Actor, Triple


def place_of(actor: Actor) -> complex:
    x, y, _ = actor.position
    return complex(x, y)


def point_at(place: complex) -> Triple:
    return place.real, place.imag, 0.0


def way_of(yaw: float) -> complex:
    return rect(1.0, radians(yaw + 90.0))


def yaw_of(way: complex) -> float:
    return degrees(phase(way)) - 90.0


def unit(way: complex) -> complex:
    return way / abs(way) if way else way


def ahead(actor: Actor, place: complex) -> float:
    """1 for a place straight in front of an actor, 0 beside it, and -1 behind it."""
    return (unit(place - place_of(actor)) / way_of(actor.yaw)).real
