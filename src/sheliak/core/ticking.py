"""The order of work within a tick: by stage, then by creation, after any prerequisites."""

import logging
from collections.abc import Callable, Iterator
from enum import IntEnum, auto
from heapq import heappop, heappush
from itertools import chain

from .errors import SheliakError
from .handles import Handle

log = logging.getLogger("sheliak.ticking")


class TickStage(IntEnum):
    COMMANDS = auto()
    TIMERS = auto()
    ABILITIES = auto()
    MOVEMENT = auto()
    INTERACTIONS = auto()
    ANIMATION = auto()
    HITS = auto()
    PERCEPTION = auto()
    TREES = auto()
    END = auto()


class TickCycleError(SheliakError):
    """Two things would each have to tick before the other."""


class TickEntry:
    """A place in the tick. Closing it gives the place up."""

    __slots__ = ("_dependants", "_prerequisites", "_rank", "_ticker", "_unmet", "call", "name")

    def __init__(
        self, ticker: "Ticker", call: Callable[[float], object], name: str, rank: tuple[int, int]
    ) -> None:
        self.call: Callable[[float], object] | None = call
        self.name = name
        self._ticker = ticker
        self._rank = rank
        # Each with the number of open handles that ask for it.
        self._prerequisites: dict[TickEntry, int] = {}
        self._dependants: dict[TickEntry, None] = {}
        self._unmet = 0

    @property
    def closed(self) -> bool:
        return self.call is None

    @property
    def prerequisites(self) -> tuple["TickEntry", ...]:
        return tuple(self._prerequisites)

    def after(self, other: "TickEntry") -> Handle:
        """Tick after `other`, even if it is in a later stage, until the handle closes."""
        if self.closed or other.closed:
            return Handle()
        could_cycle = other is self or (self._dependants and other._prerequisites)
        if could_cycle and (path := self._dependants_up_to(other)):
            names = " -> ".join(entry.name for entry in (self, *reversed(path)))
            raise TickCycleError(f"tick prerequisites would form a cycle: {names}")
        self._prerequisites[other] = self._prerequisites.get(other, 0) + 1
        other._dependants[self] = None
        self._ticker._order = None
        return Handle(lambda: self._drop(other))

    def close(self) -> None:
        if self.call is None:
            return
        self.call = None
        for other in self._prerequisites:
            del other._dependants[self]
        for other in self._dependants:
            del other._prerequisites[self]
        self._prerequisites.clear()
        self._dependants.clear()
        del self._ticker._stages[self._rank[0]][self]
        self._ticker._order = None

    def _drop(self, other: "TickEntry") -> None:
        count = self._prerequisites.get(other, 0)
        if count > 1:
            self._prerequisites[other] = count - 1
        elif count:
            del self._prerequisites[other], other._dependants[self]
            self._ticker._order = None

    def _dependants_up_to(self, goal: "TickEntry") -> list["TickEntry"]:
        paths, seen = [[self]], {self}
        for path in paths:
            if path[-1] is goal:
                return path
            for step in path[-1]._dependants:
                if step not in seen:
                    seen.add(step)
                    paths.append([*path, step])
        return []


class Ticker:
    def __init__(self) -> None:
        self._stages: dict[int, dict[TickEntry, None]] = {stage: {} for stage in TickStage}
        self._order: list[TickEntry] | None = None
        self._count = 0

    def __len__(self) -> int:
        return sum(map(len, self._stages.values()))

    def __iter__(self) -> Iterator[TickEntry]:
        """The entries, by stage and then by creation."""
        return chain.from_iterable(self._stages.values())

    def add(self, stage: TickStage, call: Callable[[float], object], name: str = "") -> TickEntry:
        """Call with the tick's length in seconds, from the next tick on."""
        self._count += 1
        rank = (stage, self._count)
        entry = TickEntry(self, call, name or getattr(call, "__qualname__", "a tick"), rank)
        self._stages[stage][entry] = None
        self._order = None
        return entry

    def run(self, dt: float) -> None:
        """Run one tick. An entry that raises is logged, and the rest still run."""
        if self._order is None:
            self._order = self._sorted()
        for entry in self._order:
            if (call := entry.call) is not None:
                try:
                    call(dt)
                except Exception:
                    log.exception("%s failed in its tick", entry.name)

    def clear(self) -> None:
        for entry in tuple(self):
            entry.close()

    def _sorted(self) -> list[TickEntry]:
        """One pass in rank order. An entry that must wait goes in as soon as it is freed."""
        entries = list(self)
        for entry in entries:
            entry._unmet = len(entry._prerequisites) + 1  # The 1 is for its turn in the pass.
        order = []
        freed: list[tuple[tuple[int, int], TickEntry]] = []
        for entry in entries:
            entry._unmet -= 1
            ready = None if entry._unmet else entry
            while ready is not None:
                order.append(ready)
                for dependant in ready._dependants:
                    dependant._unmet -= 1
                    if not dependant._unmet:
                        heappush(freed, (dependant._rank, dependant))
                ready = heappop(freed)[1] if freed else None
        return order
