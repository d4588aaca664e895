"""Phases: tagged abilities of the game state, of which only a line of ancestors runs at once."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from pydantic import Field

from ..content import Bundle, Ref
from ..core import Handle, SheliakError, Signal, Tag, forever, tag_matches
from .ability import Ability
from .activation import Activation
from .effect import OR_CLASS, Effect
from .fields import MAX_SECONDS, SHORT
from .grants import Grant
from .system import AbilitySystem

log = logging.getLogger("sheliak.phases")

_MAX_TRANSITIONS = 1000


class Phase(Ability):
    """When its logic returns, the phase ends and `next` starts."""

    asset_type: ClassVar[str] = "phases"

    tag: Tag
    duration: Annotated[float, Field(gt=0, le=MAX_SECONDS)] | None = None
    """Counted from the end of the steps. With neither this nor `next`, it runs until ended."""
    next: Annotated[Ref["Phase"], Bundle.EQUIPPED] | None = None
    global_effects: Annotated[tuple[Annotated[Effect, OR_CLASS], ...], SHORT] = ()
    """Every player has these while the phase runs."""
    predicted: bool = False
    needs_avatar: bool = False

    async def run(self, use: Activation) -> None:
        await use.run_steps(self.steps)
        if self.duration is not None:
            await use.phases.countdown(use, self.duration)
        elif self.next is None:
            await forever()


@dataclass(eq=False, slots=True)
class _Run:
    phase: Phase
    on_end: Callable[[Phase], object] | None
    grant: Grant | None = None
    use: Activation | None = None
    ends_at: float | None = None
    ousted: bool = False


class Phases:
    """Transitions are queued, so any callback, observer or phase may ask for another."""

    def __init__(
        self, system: AbilitySystem, resolve: Callable[["Ref[Any]"], Any] | None = None
    ) -> None:
        if system._phases is not None:
            raise SheliakError(f"{system} has its Phases already")
        self.system = system
        self.closed = False
        self._resolve = resolve
        self._runs: list[_Run] = []
        self._queue: deque[_Run | str] = deque()
        self._busy = False
        self._started: Signal[str] = Signal()
        self._ended: Signal[str] = Signal()
        self._links = (system.activated.connect(self._on_start), system.ended.connect(self._on_end))
        self._starting: _Run | None = None
        system._phases = self
        system.world._phases = system.world._phases or self

    @property
    def active(self) -> tuple[str, ...]:
        """The tags of the running phases, ancestors first."""
        return tuple(run.phase.tag for run in self._runs)

    def is_active(self, tag: str, *, exact: bool = False) -> bool:
        """Whether this phase runs, or one of its descendants."""
        return any(_matches(active, tag, not exact) for active in self.active)

    def ends_at(self, tag: str) -> float | None:
        """When the phase's countdown ends, if it has one running."""
        return next((r.ends_at for r in self._runs if _matches(r.phase.tag, tag, False)), None)

    def remaining(self, tag: str) -> float | None:
        ends_at = self.ends_at(tag)
        return None if ends_at is None else max(ends_at - self.system.scene.clock.now, 0.0)

    def start(
        self,
        phase: "Phase | type[Phase] | Ref[Phase]",
        on_end: Callable[[Phase], object] | None = None,
    ) -> None:
        """End every running phase that is not an ancestor of this one, then start it."""
        if isinstance(phase, Ref):
            if self._resolve is None:
                raise SheliakError(f"give Phases a resolve function, to find {phase.id!r}")
            phase = self._resolve(phase)
        self._request(_Run(self.system.world._plans.catalog.instance(phase, Phase), on_end))

    def end(self, tag: str) -> None:
        """End a phase and its descendants. Its `next` does not start."""
        self._request(tag)

    async def countdown(self, use: Activation, seconds: float) -> None:
        """Wait, from a phase's logic, in a way that `remaining` can report."""
        runs = [run for run in self._runs if run.use is use]
        for run in runs:
            run.ends_at = use.scene.clock.now + seconds
        await use.wait(seconds)
        for run in runs:
            run.ends_at = None

    def when_started(
        self, tag: str, call: Callable[[str], object], descendants: bool = False
    ) -> Handle:
        """Call with the phase's tag; at once, too, for each matching phase that runs now."""
        running = [active for active in self.active if _matches(active, tag, descendants)]
        handle = _observe(self._started, tag, call, descendants)
        for active in running:
            _call(call, active)
        return handle

    def when_ended(
        self, tag: str, call: Callable[[str], object], descendants: bool = False
    ) -> Handle:
        return _observe(self._ended, tag, call, descendants)

    def close(self) -> None:
        """Stop every phase, and tell no callback or observer."""
        if self.closed:
            return
        self.closed = True
        self._queue.clear()
        for link in self._links:
            link.close()
        self._started.clear()
        self._ended.clear()
        while self._runs:
            self._release(self._runs[-1])
        self.system._phases = None
        if self.system.world._phases is self:
            self.system.world._phases = None

    def _request(self, request: _Run | str) -> None:
        if not self.closed:
            self._queue.append(request)
            self._drain()

    def _drain(self) -> None:
        if self._busy:
            return
        self._busy = True
        try:
            for _ in range(_MAX_TRANSITIONS):
                if not self._queue or not self._make_way(self._queue[0]):
                    return
                if self._queue and isinstance(request := self._queue.popleft(), _Run):
                    self._begin(request)
            self._queue.clear()
            log.error("phases keep starting each other without waiting; stopped at %s", self.active)
        finally:
            self._busy = False

    def _make_way(self, request: _Run | str) -> bool:
        """End phases, deepest first. False if one must first reach an `await` of its own."""
        for run in reversed(tuple(self._runs)):
            if _ends(request, run.phase.tag) and run.use is not None:
                run.ousted = True
                run.use.cancel(force=True)
                if not run.use.closed:
                    return False
        return True

    def _begin(self, run: _Run) -> None:
        self._starting = run
        grant = run.grant = self.system._abilities.add(run.phase, 1, None, None)
        grant._transient = True
        outcome = grant.activate()
        self._starting = None
        if not outcome:
            grant.close()
            log.warning("%s could not start: %s: %s", run.phase.tag, outcome.reason, outcome.detail)

    def _on_start(self, use: Activation) -> None:
        run = self._starting
        if run is None or use.grant is not run.grant:
            return
        run.use, tag = use, run.phase.tag
        self._runs.append(run)
        use.grant_tags(tag)
        for effect in run.phase.global_effects:
            try:
                use.hold(self.system.world.apply_global(effect))
            except SheliakError as error:
                log.error("%s could not apply a global effect: %s", tag, error)
        self._announce("Phase.Started", self._started, tag)

    def _on_end(self, use: Activation) -> None:
        run = next((run for run in self._runs if run.use is use), None)
        if run is None:
            return
        busy, self._busy = self._busy, True
        try:
            self._release(run)
            if run.on_end is not None:
                _call(run.on_end, run.phase)
            self._announce("Phase.Ended", self._ended, run.phase.tag)
            # A phase that someone asked for goes before the one that would follow by default.
            chosen = any(type(r) is _Run and _ends(r, run.phase.tag) for r in self._queue)
            if run.phase.next is not None and not (chosen or run.ousted or use.cancelled):
                _call(self.start, run.phase.next)
        finally:
            self._busy = busy
        self._drain()

    def _release(self, run: _Run) -> None:
        self._runs.remove(run)
        if run.grant is not None:
            run.grant.close()

    def _announce(self, message: str, observers: Signal[str], tag: str) -> None:
        log.debug("%s: %s at %.2f s", message, tag, self.system.scene.clock.now)
        # Observers are fixed first: one that joins during the message has had its late call.
        listeners = observers.listeners
        self.system.scene.messages.send(message, phase=tag)
        for listener in listeners:
            if listener.call is not None:
                _call(listener.call, tag)


def _ends(request: _Run | str, tag: str) -> bool:
    if isinstance(request, str):
        return tag_matches(tag, request)
    return not tag_matches(request.phase.tag, tag) or request.phase.tag.lower() == tag.lower()


def _matches(active: str, tag: str, descendants: bool) -> bool:
    return tag_matches(active, tag) if descendants else active.lower() == tag.lower()


def _observe(
    signal: Signal[str], tag: str, call: Callable[[str], object], descendants: bool
) -> Handle:
    return signal.connect(lambda phase: _matches(phase, tag, descendants) and call(phase))


def _call(call: Callable[[Any], object], value: Any) -> None:
    try:
        call(value)
    except Exception:
        log.exception("a callback failed on the phase %s", getattr(value, "tag", value))
