"""The part of each tick that all viewers share, captured once and encoded once for a baseline."""

from collections import Counter, deque
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np

from sheliak.core import Actor, Cue, HandleGroup, Message
from sheliak.gameplay.game import Game

from ..frames import EVERYONE, Audiences, Event, encode
from .bounds import squeeze
from .capture import NOTHING_PUBLIC, Public, capture_public
from .integers import load_coder, pack
from .motion import load_writer, write_motion
from .news import Items, joined, write_items
from .patches import diff_records
from .phrases import Phrasebook

if TYPE_CHECKING:
    from .feed import Feed

NEWS_SECONDS = 30
"""How long events wait for a viewer that has not acknowledged them."""
# A cue that only plays once is repeated in at least this many frames, and at most that many;
# in between, for as long as such cues take under so many numbers.
_FEWEST_REPEATS, _MOST_REPEATS, _CUE_ALLOWANCE = 2, 15, 100
# With so many actors on the move, frames that repeat several captures' news are thrifty: the
# commonest cues go once, and only one frame in so many reaches back past the last two captures.
_CROWD, _FULL_EVERY = 24, 4
_COMMON_SHARE, _CUES_COUNTED = 0.02, 1000

_decode = msgspec.msgpack.Decoder().decode


class _News(NamedTuple):
    whole: Items
    rare: Items
    """Without the commonest of the cues that may be dropped."""
    lasting: Items
    """Without the cues that may be dropped."""


class Broadcast:
    """Hears a match's cues and events until it is closed. Call `capture` after each step."""

    def __init__(self, game: Game) -> None:
        load_coder()
        load_writer()
        self.scene = game.scene
        self.latest = NOTHING_PUBLIC
        self.feeds: list[Feed] = []
        self.news: deque[_News] = deque(maxlen=NEWS_SECONDS * self.scene.clock.tick_rate)
        self.lasting = tuple(self.scene.cues.lasting)
        """The cues that were on at the last capture."""
        self._book = Phrasebook()
        self._audiences = Audiences(self.scene)
        self._cues: list[Cue] = []
        self._cue_counts: Counter[str] = Counter()
        self._events: list[Event] = []
        self._private_events: dict[int, list[tuple[int, Event]]] = {}
        self._written: dict[tuple[int, int, bool], tuple[Any, ...]] = {}
        self._handles = HandleGroup()
        self._handles.add(self.scene.cues.tap.connect(self._cues.append))
        self._handles.add(self.scene.messages.tap.connect(self._note))

    def capture(self) -> None:
        """Copy the match as it stands, with all that happened since the last capture."""
        if self.feeds:
            self._capture()
        else:
            self.news.clear()
        self.lasting = tuple(self.scene.cues.lasting)
        for gathered in (self._cues, self._events, self._private_events, self._written):
            gathered.clear()

    def _capture(self) -> None:
        events = write_items((), self._events, self._book)
        lasting = [cue for cue in self._cues if cue.event != "executed"]
        choices = (self._cues, self._rare_cues(), lasting)
        news = _News(*(joined(write_items(cues, (), self._book), events) for cues in choices))
        self.latest = capture_public(self.scene, self.latest, self._book)
        self.news.append(news)
        owned: dict[int | None, list[Actor]] = {}
        for actor in self.scene.actors.values():
            owned.setdefault(actor.owner, []).append(actor)
        for feed in self.feeds:
            if feed.player is None:
                feed.gather([], [])
            else:
                me = feed.player.id
                feed.gather(owned.get(me, []), self._private_events.get(me, []))

    def _rare_cues(self) -> list[Cue]:
        counts = self._cue_counts
        if counts.total() > _CUES_COUNTED:
            counts = self._cue_counts = +Counter({tag: n // 2 for tag, n in counts.items()})
        counts.update(cue.tag for cue in self._cues)
        most = _COMMON_SHARE * max(counts.total(), _CUES_COUNTED // 2)
        return [cue for cue in self._cues if cue.event != "executed" or counts[cue.tag] < most]

    def write(self, baseline: Public, captures: int, *, steady: bool) -> tuple[Any, ...]:
        """The shared fields of a `Delta`, with the news of so many of the latest captures.

        A `steady` viewer was sent the last frames and will be sent the next, so this one may
        leave to those what they repeat.
        """
        key = (baseline.number, captures, steady)
        if key not in self._written:
            self._written[key] = self._write(baseline, captures, steady)
        return self._written[key]

    def close(self) -> None:
        self._handles.close()
        self.feeds.clear()

    def _write(self, baseline: Public, captures: int, steady: bool) -> tuple[Any, ...]:
        latest, tick_rate = self.latest, self.scene.clock.tick_rate
        motion = write_motion(baseline.motion, latest.motion, tick_rate)
        thrifty = steady and int(motion[0]) >= _CROWD and captures > _FEWEST_REPEATS + 1
        brief = thrifty and latest.number % _FULL_EVERY != 0
        chosen = self._choose_news(_FEWEST_REPEATS if brief else captures, thrifty=thrifty)
        numbers, extras = [-len(chosen) if brief else len(chosen)], []
        for items in reversed(chosen):
            numbers += items.numbers
            extras += items.extras
        changes = diff_records(baseline.records, latest.records)
        structure = encode((latest.phrases[len(baseline.phrases) :], changes, extras))
        return (
            latest.number,
            latest.number - baseline.number if baseline.number else 0,
            latest.motion.tick - baseline.motion.tick,
            tick_rate,
            pack(np.concatenate((motion, numbers))),
            squeeze(structure, baseline.dictionary),
        )

    def _choose_news(self, captures: int, *, thrifty: bool) -> list[Items]:
        """Newest first."""
        chosen, spent = [], 0
        for age, news in enumerate(islice(reversed(self.news), captures)):
            spent += len(news.whole.numbers) - len(news.lasting.numbers)
            if age < _FEWEST_REPEATS:
                chosen.append(news.rare if age and thrifty else news.whole)
            else:
                fresh = not thrifty and age < _MOST_REPEATS and spent <= _CUE_ALLOWANCE
                chosen.append(news.whole if fresh else news.lasting)
        return chosen

    def _note(self, message: Message) -> None:
        audience = self._audiences.of(message) if self.feeds else None
        if audience is None:
            return
        event = Event(message.event, _decode(encode(message.fields)))
        if audience == EVERYONE:
            self._events.append(event)
        else:
            self._private_events.setdefault(audience, []).append((len(self._events), event))
