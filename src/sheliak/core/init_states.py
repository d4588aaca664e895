"""Init states: how components that depend on each other get ready, in whatever order parts come."""

import logging
from collections.abc import Callable
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from .clock import Timer
from .components import Component
from .handles import Handle
from .signals import Signal
from .tasks import Wait

if TYPE_CHECKING:
    from .actors import Actor

log = logging.getLogger("sheliak.init")

STALL_SECONDS = 5.0


class InitState(IntEnum):
    SPAWNED = 1
    DATA_AVAILABLE = 2
    DATA_INITIALIZED = 3
    GAMEPLAY_READY = 4

    @property
    def label(self) -> str:
        """As events spell it: `DataAvailable`."""
        return _LABELS[self]


_LABELS = {state: state.name.title().replace("_", "") for state in InitState}
_NEXT = {state - 1: state for state in InitState}


class Peer(NamedTuple):
    """A wait for another component of the same actor to reach a state."""

    component: str
    state: InitState

    def __str__(self) -> str:
        return f"{self.component} at {self.state.label}"


class InitComponent(Component):
    """A component that climbs the init states."""

    def missing_for(self, state: InitState) -> str | Peer | None:
        """What keeps it from `state`: in words, or a `Peer`. None if nothing does.

        A `Peer` may be returned whether or not it has got there.
        """
        return None

    def on_init_state(self, state: InitState) -> None:
        """Called once for each state, in order."""


class InitChain:
    """One actor's init states. Call `retry` whenever something that they wait for changes."""

    def __init__(self, actor: "Actor") -> None:
        self._actor = actor
        self._members: dict[str, InitComponent] = {}
        self._states: dict[str, int] = {}
        self._changed: Signal[tuple[str, InitState]] = Signal()
        self._stall_timer: Timer | None = None
        self._reported_cycle = ""
        self._climbing = False
        self._dirty = False

    def reached(self, component: str, state: InitState) -> bool:
        return self._states.get(component, 0) >= state

    def first_below(self, state: InitState) -> Peer | None:
        """The first component that has not reached `state`, if any."""
        for name, reached in self._states.items():
            if reached < state:
                return Peer(name, state)
        return None

    def when(self, component: str, state: InitState, call: Callable[[], object]) -> Handle:
        """Call when the component reaches the state, or at once if it has."""
        if self.reached(component, state):
            call()
            return Handle()
        return self._changed.connect(lambda change: change == (component, state) and call())

    def wait(self, component: str, state: InitState) -> Wait[None]:
        return Wait(lambda resume: self.when(component, state, lambda: resume(None)))

    def waiting(self) -> list[str]:
        """Who waits for what, a line each."""
        return [
            f"{name} waits for {need} to reach {_NEXT[self._states[name]].label}"
            for name in self._members
            if (need := self._need(name)) is not None
        ]

    def retry(self) -> None:
        self._dirty = True
        if self._climbing or not (self._members or self._stall_timer):
            return
        self._climbing = True
        try:
            while self._dirty:
                self._dirty = False
                for name in tuple(self._members):
                    self._climb(name)
        finally:
            self._climbing = False
        self._watch_for_stalls()

    def _need(self, name: str) -> str | Peer | None:
        state = _NEXT.get(self._states[name])
        if state is None or state is InitState.SPAWNED:
            return None
        need = self._members[name].missing_for(state)
        return None if isinstance(need, Peer) and self.reached(*need) else need

    def _climb(self, name: str) -> None:
        scene = self._actor.scene
        while name in self._members and self._states[name] in _NEXT and self._need(name) is None:
            state = self._states[name] = _NEXT[self._states[name]]
            self._dirty, label = True, _LABELS[state]
            log.debug("%s of %s reached %s", name, self._actor, label)
            scene.messages.send("Init.State", actor=self._actor.id, component=name, state=label)
            self._members[name].on_init_state(state)
            self._changed.emit((name, state))

    def _watch_for_stalls(self) -> None:
        if self.first_below(InitState.GAMEPLAY_READY) is None:
            self._stop_timer()
            return
        if self._stall_timer is None:
            clock = self._actor.scene.clock
            self._stall_timer = clock.call_later(STALL_SECONDS, self._report_stall)
        cycle = self._cycle()
        if cycle and cycle != self._reported_cycle:
            self._report(f"a cycle of waits ({cycle})")
        self._reported_cycle = cycle

    def _cycle(self) -> str:
        for start in self._members:
            path = [start]
            while isinstance(need := self._need(path[-1]), Peer) and need[0] in self._members:
                if need.component in path:
                    return " -> ".join([*path[path.index(need.component) :], need.component])
                path.append(need.component)
        return ""

    def _report_stall(self) -> None:
        self._report(f"not ready after {STALL_SECONDS:g} s")

    def _report(self, cause: str) -> None:
        waiting = self.waiting()
        log.warning("%s: %s: %s", self._actor, cause, "; ".join(waiting))
        messages = self._actor.scene.messages
        messages.send("Init.Stalled", actor=self._actor.id, cause=cause, waiting=waiting)

    def _stop_timer(self) -> None:
        if self._stall_timer is not None:
            self._stall_timer.close()
            self._stall_timer = None

    def _add(self, component: InitComponent) -> None:
        self._members[component.name] = component
        self._states[component.name] = 0

    def _remove(self, component: InitComponent) -> None:
        self._members.pop(component.name, None)
        self._states.pop(component.name, None)

    def _close(self) -> None:
        self._members.clear()
        self._stop_timer()
        self._changed.clear()
