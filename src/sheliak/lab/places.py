"""Whom and where a test means."""

from contextlib import suppress
from math import isfinite

from sheliak.core import Actor, SheliakError, Triple, Vec3
from sheliak.gameplay.players import Player
from sheliak.physics import Movement

__tracebackhide__ = True

Who = Player | Actor
Where = Player | Actor | Triple

_CHEST = 0.6
"""As a share of a body's height."""


def actor_of(who: Who) -> Actor:
    if isinstance(who, Actor):
        return who
    if not isinstance(who, Player):
        raise SheliakError(f"a player or an actor is needed here, not {who!r}")
    if who.pawn is None:
        raise SheliakError(f"{who.nickname} has no pawn at {who.scene.clock.now:.2f} s")
    return who.pawn


def point_of(where: Where) -> Vec3:
    if isinstance(where, Player | Actor):
        return actor_of(where).position
    with suppress(TypeError, ValueError):
        x, y, z = map(float, where)
        if isfinite(x + y + z):
            return Vec3(x, y, z)
    raise SheliakError(f"a place is (x, y, z), a player or an actor, not {where!r}")


def mark_of(where: Where) -> Vec3:
    """The point to look at: a body's chest."""
    if isinstance(where, Player | Actor) and (body := actor_of(where).find(Movement)):
        return body.actor.position + Vec3(0.0, 0.0, body.current_height * _CHEST)
    return point_of(where)
