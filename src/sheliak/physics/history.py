"""Where pawns lately were, so that a query can meet them as a remote player saw them."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from math import dist

from sheliak.core import Actor, Vec3

from .colliders import Colliders
from .kernels import layout as at
from .movement import TELEPORT_SPEED, Movement

_Stances = dict[Movement, tuple[Vec3, float]]


class History:
    """It holds the last `ticks` records. They may skip ticks, as a replica's frames do."""

    def __init__(self, colliders: Colliders, ticks: int, dt: float) -> None:
        self._colliders = colliders
        self._dt = dt
        self._ticks: deque[int] = deque(maxlen=ticks)
        self._stances: deque[_Stances] = deque(maxlen=ticks)

    def record(self, tick: int) -> None:
        self._ticks.append(tick)
        self._stances.append(
            {m: (m.actor.position, m._row[at.CROUCHED]) for m in self._colliders.movements}
        )

    @contextmanager
    def at(self, tick: float, viewer: Actor) -> Iterator[None]:
        """Put every pawn but the viewer back. Only ask questions meanwhile."""
        moved = []
        try:
            for movement, (position, crouched) in self._stances_at(tick):
                if movement.actor is not viewer and movement.attached:
                    row = movement._row
                    moved.append((movement, movement.actor.position, row[: at.SOLID].tolist()))
                    row[at.X], row[at.Y], row[at.Z] = movement.actor.position = position
                    row[at.CROUCHED] = crouched
            yield
        finally:
            for movement, position, state in moved:
                movement.actor.position = position
                for column in (at.X, at.Y, at.Z, at.CROUCHED):
                    movement._row[column] = state[column]

    def _stances_at(self, tick: float) -> Iterator[tuple[Movement, tuple[Vec3, float]]]:
        ticks = self._ticks
        later = bisect_left(ticks, tick)
        if later == len(ticks):
            return
        if later == 0 or ticks[later] == tick:
            yield from self._stances[later].items()
            return
        before, span = self._stances[later - 1], ticks[later] - ticks[later - 1]
        share, farthest = (tick - ticks[later - 1]) / span, TELEPORT_SPEED * span * self._dt
        for movement, (end, crouched) in self._stances[later].items():
            start = before[movement][0] if movement in before else end
            place = start.lerp(end, share) if dist(start, end) <= farthest else end
            yield movement, (place, crouched)
