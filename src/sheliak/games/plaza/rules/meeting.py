"""People on their way to greet each other."""

from cmath import phase, rect
from collections.abc import Sequence
from math import pi, sin, tau
from typing import TYPE_CHECKING

from sheliak.core import Actor

from .greetings import Greeting
from .ground import place_of, unit, way_of

if TYPE_CHECKING:
    from .stroller import Stroller

_RUN_UP = 0.9
"""A ring forms this far out, and then closes."""
_IN_PLACE = 0.55


class Meeting:
    """It lasts until one of them starts an interaction, or their patience ends.

    A `host` is a human, whom the guests come to.
    """

    def __init__(
        self, greeting: Greeting, guests: Sequence["Stroller"], host: Actor | None = None
    ) -> None:
        self.greeting, self.guests, self.host = greeting, tuple(guests), host
        self.closed = False
        self._pawns = [*(guest.body for guest in guests), *([host] if host else [])]
        self._clock = self._pawns[0].scene.clock
        self._until = self._clock.now + greeting.patience
        self._formed = False
        self._middle = sum(map(place_of, self._pawns)) / len(self._pawns)
        self.focus = self._middle
        """What the host should face."""
        for guest in guests:
            guest.attend(self)

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            for guest in self.guests:
                guest.excuse(self)

    def steer(self) -> None:
        if self._clock.now > self._until or any(pawn.destroyed for pawn in self._pawns):
            self.close()
        elif len(self._pawns) > 2:
            self._form_ring()
        else:
            self.focus = sum(map(place_of, self._pawns)) / 2
            for guest, other in zip(self.guests, reversed(self._pawns), strict=False):
                there = place_of(other)
                guest.walker.follow([there], short=self.greeting.spacing, facing=there)

    def _form_ring(self) -> None:
        count = len(self._pawns)
        inner = self.greeting.spacing / (2.0 * sin(pi / count))
        outer = inner + _RUN_UP
        if self.host is not None:
            # The host need not move, so the ring is round a point just in front of them.
            outer = inner + _RUN_UP / 2
            here = place_of(self.host)
            if abs(self.focus - here) < outer:
                self.focus = here + way_of(self.host.yaw) * outer * 2.0
            self._middle = here + unit(self.focus - here) * outer
        ring = sorted(self._pawns, key=lambda pawn: phase(place_of(pawn) - self._middle))
        steps = {pawn: rect(1.0, tau * index / count) for index, pawn in enumerate(ring)}
        anchors = ring if self.host is None else [self.host]
        turn = unit(sum(unit(place_of(pawn) - self._middle) / steps[pawn] for pawn in anchors))
        spots = {pawn: self._middle + turn * steps[pawn] * outer for pawn in ring}
        self._formed |= all(abs(spots[pawn] - place_of(pawn)) < _IN_PLACE for pawn in ring)
        for guest in self.guests:
            if self._formed:
                guest.walker.follow([self._middle], short=inner, facing=self._middle)
            else:
                guest.walker.follow([spots[guest.body]], short=_IN_PLACE * 0.7, facing=self._middle)
