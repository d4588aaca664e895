"""Simulated time: a tick count and its timers. Nothing here reads a wall clock."""

import logging
from collections.abc import Callable
from functools import partial
from heapq import heappop, heappush
from math import ceil, isfinite

from .errors import SheliakError
from .handles import Handle
from .tasks import Sleep, Wait

log = logging.getLogger("sheliak.tasks")

MAX_TICK_RATE = 1000
# Sums of seconds are inexact: a time this near a tick, in ticks, is on it.
_SLACK = 1e-6
# Half the cost of calling the class.
_new = object.__new__


class Timer(Handle):
    """A call that is due at `time`. Closing it cancels the call."""

    __slots__ = ("time",)

    def __init__(self, time: float, call: Callable[[], object]) -> None:
        self._undo = call
        self.time = time

    def close(self) -> None:
        self._undo = None


class Clock:
    """A timer fires on the first tick at or after its exact time, earliest first.

    Schedule a repeat from the last exact time, not from `now`, and it never drifts.
    """

    def __init__(self, tick_rate: int = 30) -> None:
        if not 1 <= tick_rate <= MAX_TICK_RATE:
            raise SheliakError(f"a tick rate must be from 1 to {MAX_TICK_RATE}, not {tick_rate}")
        self.tick_rate = tick_rate
        self.dt = 1.0 / tick_rate
        self.tick = 0
        self.now = 0.0
        self._timers: list[tuple[float, int, Timer]] = []
        self._count = 0

    def tick_at(self, time: float) -> int:
        """The first tick at or after `time`."""
        return ceil(time * self.tick_rate - _SLACK)

    def set_tick(self, tick: int) -> None:
        """Move to a tick without firing timers."""
        self.tick = tick
        self.now = tick / self.tick_rate

    def advance(self) -> None:
        """Move on one tick and fire its timers."""
        self.set_tick(self.tick + 1)
        self.fire_timers()

    def fire_timers(self) -> None:
        """Fire all that is due, including timers that those set for now or earlier."""
        timers = self._timers
        limit = self.now + _SLACK * self.dt
        while timers and timers[0][0] <= limit:
            timer = heappop(timers)[2]
            call, timer._undo = timer._undo, None
            if call is not None:
                try:
                    call()
                except Exception:
                    log.exception("the timer %s failed", getattr(call, "__qualname__", call))

    def call_at(self, time: float, call: Callable[[], object]) -> Timer:
        if not isfinite(time):
            raise SheliakError(f"a timer needs a finite time, not {time}")
        timer = _new(Timer)
        timer.time, timer._undo = time, call
        self._count += 1
        heappush(self._timers, (time, self._count, timer))
        return timer

    def call_later(self, seconds: float, call: Callable[[], object]) -> Timer:
        """Call after `seconds`, and never before the next tick."""
        time = self.now + (self.dt if seconds < self.dt else seconds)
        if not isfinite(time):
            raise SheliakError(f"a timer needs a finite time, not {time}")
        timer = _new(Timer)
        timer.time, timer._undo = time, call
        self._count += 1
        heappush(self._timers, (time, self._count, timer))
        return timer

    def wait(self, seconds: float = 0.0) -> Wait[None]:
        """Sleep for `seconds`, and at least until the next tick."""
        return Sleep(self, seconds)

    def wait_until(self, time: float) -> Wait[None]:
        """Sleep until an exact time; go straight on if it has come."""

        # Quoted, or the hints would be built at each call.
        def subscribe(resume: "Callable[[None], None]") -> "Timer | None":
            if self.tick_at(time) > self.tick:
                return self.call_at(time, partial(resume, None))
            resume(None)
            return None

        return Wait(subscribe)

    @property
    def pending_timers(self) -> int:
        return sum(not timer.closed for _, _, timer in self._timers)

    def clear(self) -> None:
        while self._timers:
            self._timers.pop()[2].close()
