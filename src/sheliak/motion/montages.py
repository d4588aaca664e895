"""The component that plays montages on the clock, and shows the server's in a replica."""

import logging
from collections.abc import Callable
from math import isfinite
from typing import Any

from .. import content
from ..content.inline import find_within, name_within
from ..core import Clock, Component, MontagePlayer, SheliakError, Signal, Timer, replicated
from .montage import Montage

log = logging.getLogger("sheliak.montages")

# The server's copy of a predicted montage starts no further than this from the prediction.
PREDICTION_SECONDS = 1.0
# A replica still emits an event that it learns of this late.
STALE_SECONDS = 0.3

Entry = tuple[str, int, float]
"""A montage's name, the tick that it started on, and its rate."""


class MontagePlayback:
    """One playing of a montage. It holds one timer, for its next event or its end."""

    def __init__(
        self,
        montage: Montage,
        name: str,
        tick: int,
        rate: float,
        clock: Clock,
        on_event: Callable[[str], None],
        on_over: Callable[["MontagePlayback"], None],
    ) -> None:
        self.montage = montage
        self.name = name
        """What a replica finds it by. One that was made in Python has none, and is not sent."""
        self.tick = tick
        self.rate = rate
        self.events: Signal[str] = Signal()
        self.ended: Signal[bool] = Signal()
        self.closed = False
        self._clock = clock
        self._start = tick / clock.tick_rate
        self._ends_at = self._start + montage.seconds / rate
        self._on_event = on_event
        self._on_over = on_over
        self._timer: Timer | None = None
        self._due: list[tuple[float, str]] = []
        for offset, tag in montage._last_first:
            # Someone who joins part of the way through has missed the earlier events.
            if (time := self._start + offset / rate) >= clock.now - STALE_SECONDS:
                self._due.append((time, tag))
        self._schedule()

    @property
    def entry(self) -> Entry:
        return self.name, self.tick, self.rate

    def time_at(self, now: float) -> float:
        """How far into the montage it is, in the montage's own seconds."""
        return min(max((now - self._start) * self.rate, 0.0), self.montage.seconds)

    def shows_at(self, now: float) -> bool:
        """A viewer draws others in the past, when one that has ended was still playing."""
        return not self.closed or self.montage.hold or now < self._ends_at - 1e-9

    def close(self) -> None:
        self._end(completed=False)

    def _schedule(self) -> None:
        time = self._due[-1][0] if self._due else self._ends_at
        self._timer = self._clock.call_at(time, self._advance)

    def _advance(self) -> None:
        if not self._due:
            self._end(completed=True)
            return
        _, tag = self._due.pop()
        # First, so that a listener that fails cannot stall the montage.
        self._schedule()
        self.events.emit(tag)
        self._on_event(tag)

    def _end(self, *, completed: bool) -> None:
        if self.closed:
            return
        self.closed = True
        if self._timer is not None:
            self._timer.close()
        if not (completed and self.montage.hold):
            self._on_over(self)
        try:
            self.ended.emit(completed)
        finally:
            self.events.clear()
            self.ended.clear()


class Montages(Component, MontagePlayer):
    """Plays a montage in each slot. A new one replaces its slot's, and a full one replaces all.

    In a replica, `play` predicts: the server's copy of that playing is recognised and ignored.
    """

    playing: tuple[Entry, ...] = replicated(())

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.event: Signal[str] = Signal()
        """Emits the tag of every montage's events."""
        self._own: list[MontagePlayback] = []
        self._followed: list[MontagePlayback] = []
        self._inline_names: dict[int, tuple[Montage, str]] = {}
        """Each entry keeps its montage alive, so that its id stays its own."""
        self._seen: list[Entry] = []
        self._unconfirmed: list[Entry] = []

    def on_attach(self) -> None:
        if not self.scene.authority:
            self._follow()

    def on_detach(self) -> None:
        self.stop()
        self.event.clear()

    def on_replicated(self, changed: tuple[str, ...]) -> None:
        if self.attached:
            self._follow()

    def play(self, montage: Montage, rate: float = 1.0) -> MontagePlayback:
        if not (isfinite(rate) and rate > 0):
            raise SheliakError(f"a montage's rate must be above 0 and finite, not {rate}")
        playback = self._begin(montage, self.scene.clock.tick, float(rate))
        log.debug("%s plays %s at %g×", self.actor, montage.id or montage.clip, rate)
        replaced = [
            other
            for other in (*self._own, *self._followed)
            if montage.slot in ("full", other.montage.slot) and not self._is_final(other)
        ]
        # In place before the others hear of their end, as they may answer by playing another.
        self._own.append(playback)
        if not self.scene.authority:
            oldest = playback.tick - 4 * PREDICTION_SECONDS * self.scene.clock.tick_rate
            self._unconfirmed = [entry for entry in self._unconfirmed if entry[1] >= oldest]
            self._unconfirmed.append(playback.entry)
        self._publish()
        self._drop(replaced)
        return playback

    def stop(self) -> None:
        """Stop everything, held poses too."""
        self._drop([*self._own, *self._followed])

    def showing(self, now: float | None = None) -> list[tuple[Montage, float]]:
        """Each montage to show, with the time into it. `now` may lie between ticks."""
        if not (self._own or self._followed):
            return []
        now = self.scene.clock.now if now is None else now
        followed = [playback for playback in self._followed if playback.shows_at(now)]
        if len(followed) + len(self._own) < 2:
            return [(p.montage, p.time_at(now)) for p in followed or self._own]
        final = [playback for playback in followed if self._is_final(playback)]
        slots = {p.montage.slot: p for p in final or (*followed, *self._own)}
        return [(p.montage, p.time_at(now)) for _, p in sorted(slots.items())]

    def _is_final(self, playback: MontagePlayback) -> bool:
        """Whether it is a pose, such as death, that the server holds and no prediction may hide."""
        montage = playback.montage
        return montage.hold and montage.slot == "full" and playback in self._followed

    def _begin(self, montage: Montage, tick: int, rate: float) -> MontagePlayback:
        name, clock = montage.id or self._inline_name(montage), self.scene.clock
        return MontagePlayback(montage, name, tick, rate, clock, self.event.emit, self._forget)

    def _inline_name(self, montage: Montage) -> str:
        known = self._inline_names.get(id(montage))
        if known is None:
            library = self.scene.find(content.Library)
            known = montage, "" if library is None else name_within(library, montage)
            if known[1]:
                self._inline_names[id(montage)] = known
        return known[1]

    def _drop(self, playbacks: list[MontagePlayback]) -> None:
        for playback in playbacks:
            self._forget(playback)
        for playback in playbacks:
            playback.close()

    def _forget(self, playback: MontagePlayback) -> None:
        if playback in self._own:
            self._own.remove(playback)
            self._publish()
        elif playback in self._followed:
            self._followed.remove(playback)

    def _publish(self) -> None:
        if self.scene.authority:
            self.playing = tuple([playback.entry for playback in self._own if playback.name])

    def _follow(self) -> None:
        entries = [(str(name), int(tick), float(rate)) for name, tick, rate in self.playing]
        fresh = [entry for entry in entries if entry not in self._seen]
        self._seen = entries
        gone = [playback for playback in self._followed if playback.entry not in entries]
        past = self.scene.clock.now - PREDICTION_SECONDS
        self._drop(
            [p for p in gone if fresh or p.montage.hold or not (p.closed and p.shows_at(past))]
        )
        for name, tick, rate in fresh:
            if self._confirm(name, tick):
                continue
            montage = find_within(self.scene.get(content.Library), name)
            if not isinstance(montage, Montage) or not (isfinite(rate) and rate > 0):
                raise SheliakError(f"{self.actor} cannot play {name!r} at the rate {rate}")
            clock = self.scene.clock
            self._followed.append(
                MontagePlayback(montage, name, tick, rate, clock, self.event.emit, lambda _: None)
            )
            # A prediction that has ended only holds its pose, which a newer montage replaces.
            self._drop(
                [p for p in self._own if p.closed and montage.slot in ("full", p.montage.slot)]
            )

    def _confirm(self, name: str, tick: int) -> bool:
        """Use up the prediction that the server's playing is a copy of, if there is one."""
        reach = PREDICTION_SECONDS * self.scene.clock.tick_rate
        near = [e for e in self._unconfirmed if e[0] == name and abs(e[1] - tick) <= reach]
        if near:
            self._unconfirmed.remove(min(near, key=lambda entry: abs(entry[1] - tick)))
        return bool(near)
