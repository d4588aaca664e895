"""One viewer's share of a broadcast: the public part, and what only that viewer may know."""

from collections import deque
from typing import Any, NamedTuple

from sheliak.core import Actor, SheliakError
from sheliak.gameplay.players import Player

from ..frames import Event, Frame, encode
from .bounds import squeeze
from .broadcast import Broadcast
from .capture import NOTHING_PUBLIC, Public
from .news import write_items
from .patches import Record, diff_records
from .phrases import Phrasebook
from .private import capture_private
from .reading import open_delta, read_delta
from .rounding import rounded_cue

# Deflating takes longer than all the rest, and does nothing for a moving pawn's exact numbers.
_LEFT_PLAIN = 160


class View(NamedTuple):
    """All that a viewer knows at one capture."""

    public: Public
    private: dict[int, Record]
    phrases: tuple[bytes, ...]
    """Those of its private news."""


NO_VIEW = View(NOTHING_PUBLIC, {}, ())


class Feed:
    """It starts with the next capture, and keeps news until told that the viewer has it."""

    def __init__(self, broadcast: Broadcast, player: Player | None) -> None:
        self.player = player
        self.view = NO_VIEW
        self._broadcast = broadcast
        self._heard = broadcast.latest.number
        self._acknowledged = 0
        self._book = Phrasebook()
        self._accepted: deque[tuple[int, int, int | str]] = deque()
        self._events: deque[tuple[int, int, list[int], list[Any]]] = deque()
        self._lasting = deque((self._heard + 1, rounded_cue(cue)) for cue in broadcast.lasting)
        self.overrun = False
        """Whether news has been lost, as the viewer left it waiting too long."""
        broadcast.feeds.append(self)

    def gather(self, owned: list[Actor], events: list[tuple[int, Event]]) -> None:
        """Each event comes with how many public ones were before it."""
        public, player = self._broadcast.latest, self.player
        number, book = public.number, self._book
        self._acknowledged = 0
        if player is not None and player.attached and player.controller is not None:
            self._acknowledged = player.controller.sequence
            for key, name in player.abilities.take_accepted():
                self._accepted.append((number, key, book.number(name.encode()) or name))
        for place, event in events:
            items = write_items((), (event,), book)
            self._events.append((number, place, items.numbers, items.extras))
        private = capture_private(owned, self.view.private, number, self._acknowledged)
        self.view = View(public, private, book.phrases)
        if number - self._heard > len(self._broadcast.news):
            self.overrun = True
            self.heard(number - len(self._broadcast.news))

    def heard(self, number: int) -> None:
        """The viewer has the news up to this capture."""
        self._heard = max(self._heard, number)
        for waiting in (self._accepted, self._events, self._lasting):
            while waiting and waiting[0][0] <= number:
                waiting.popleft()

    def write(self, baseline: View, *, steady: bool = False) -> bytes:
        """The latest capture as a `Delta`. See `Broadcast.write`."""
        public = self.view.public
        if not public.number:
            raise SheliakError("there is no frame yet: capture the broadcast first")
        parts: list[object] = [
            None if self.player is None else self.player.id,
            self._acknowledged,
            diff_records(baseline.private, self.view.private),
        ]
        phrases = self.view.phrases[len(baseline.phrases) :]
        if phrases or self._accepted or self._events or self._lasting:
            parts.append(phrases)
            for waiting in (self._accepted, self._events, self._lasting):
                parts.append([(public.number - entry[0], *entry[1:]) for entry in waiting])
        own = encode(parts)
        own = b"\0" + own if len(own) < _LEFT_PLAIN else squeeze(own)
        shared = self._broadcast.write(baseline.public, public.number - self._heard, steady=steady)
        return encode((*shared, own))

    def frame(self) -> Frame:
        """The latest capture, with only its own news."""
        keyframe = open_delta(self.write(NO_VIEW))
        return read_delta(keyframe, {}, keyframe.number - 1)[1]

    def close(self) -> None:
        if self in self._broadcast.feeds:
            self._broadcast.feeds.remove(self)
