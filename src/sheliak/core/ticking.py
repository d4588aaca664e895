"""The order of work within a tick: by stage, then by creation, after any prerequisites."""

import logging
from collections.abc import Callable
from enum import IntEnum, auto
from heapq import heapify, heappop, heappush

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


class TickCycleError(SheliakError):
    """Two things would each have to tick before the other."""


class TickEntry:
    """A place in the tick. Closing it gives the place up."""

    __slots__ = ("_dependants", "_prerequisites", "_rank", "_ticker", "call", "name")

    def __init__(
        self, ticker: "Ticker", call: Callable[[float], object], name: str, rank: tuple[int, int]
    ) -> None:
        self.call: Callable[[float], object] | None = call
        self.name = name
        self._ticker = ticker
        self._rank = rank
        self._prerequisites: list[TickEntry] = []
        self._dependants: list[TickEntry] = []

    @property
    def closed(self) -> bool:
        return self.call is None

    def after(self, other: "TickEntry") -> Handle:
        """Tick after `other`, even if it is in a later stage, until the handle closes."""
        if self.closed or other.closed:
            return Handle()
        if path := other._path_to(self):
            names = " -> ".join(entry.name for entry in (self, *path))
            raise TickCycleError(f"tick prerequisites would form a cycle: {names}")
        self._prerequisites.append(other)
        other._dependants.append(self)
        self._ticker._order = None
        return Handle(lambda: self._drop(other))

    def close(self) -> None:
        if self.call is None:
            return
        self.call = None
        for other in tuple(self._prerequisites):
            self._drop(other)
        for other in tuple(self._dependants):
            other._drop(self)
        del self._ticker._entries[self._rank]
        self._ticker._order = None

    def _drop(self, other: "TickEntry") -> None:
        if other in self._prerequisites:
            self._prerequisites.remove(other)
            other._dependants.remove(self)
            self._ticker._order = None

    def _path_to(self, goal: "TickEntry") -> list["TickEntry"]:
        paths, seen = [[self]], {self}
        for path in paths:
            if path[-1] is goal:
                return path
            for step in path[-1]._prerequisites:
                if step not in seen:
                    seen.add(step)
                    paths.append([*path, step])
        return []


class Ticker:
    def __init__(self) -> None:
        self._entries: dict[tuple[int, int], TickEntry] = {}
        self._order: list[TickEntry] | None = None
        self._count = 0

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, stage: TickStage, call: Callable[[float], object], name: str = "") -> TickEntry:
        """Call with the tick's length in seconds, from the next tick on."""
        self._count += 1
        rank = (stage, self._count)
        entry = TickEntry(self, call, name or getattr(call, "__qualname__", "a tick"), rank)
        self._entries[rank] = entry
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
        for entry in tuple(self._entries.values()):
            entry.close()

    def _sorted(self) -> list[TickEntry]:
        unmet = {rank: len(entry._prerequisites) for rank, entry in self._entries.items()}
        ready = [rank for rank, count in unmet.items() if not count]
        heapify(ready)
        order = []
        while ready:
            entry = self._entries[heappop(ready)]
            order.append(entry)
            for dependant in entry._dependants:
                unmet[dependant._rank] -= 1
                if not unmet[dependant._rank]:
                    heappush(ready, dependant._rank)
        return order
