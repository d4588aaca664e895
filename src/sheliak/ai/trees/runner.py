"""Runs a tree for one agent. This is the only place where nodes are entered and left."""

import logging
from collections.abc import Callable
from math import inf
from random import Random
from typing import Any, NamedTuple

from sheliak.core import Clock, SheliakError, Signal, Timer

from ..pacing import think_period
from .agent import Agent
from .blackboard import Blackboard
from .node import Condition, Step
from .plan import Plan
from .tree import Tree, missing_keys
from .visit import Visit

log = logging.getLogger("sheliak.ai")

# Sums of seconds are inexact.
_SLACK = 1e-9


class BranchChange(NamedTuple):
    path: tuple[str, ...]
    reason: str


class TreeRunner:
    """Starts at its first think, and runs as the clock advances until it is closed.

    It thinks only when there is cause: a watched key has changed, a service is due, or a branch
    waits to start again. `phase` picks which ticks those thinks fall on; by default, at random.
    `think_clock` is for a game loop that wants thinks at another point in its tick than timers.
    """

    __slots__ = (
        "_cooling",
        "_jobs",
        "_pausing",
        "_period",
        "_phase",
        "_polled",
        "_reason",
        "_schedules",
        "_stale",
        "_think_clock",
        "_timer",
        "_visits",
        "_watched",
        "active_path",
        "agent",
        "blackboard",
        "branch_changed",
        "closed",
        "tree",
    )

    def __init__(
        self,
        tree: Tree,
        actor: Any,
        clock: Clock,
        random: Random | None = None,
        *,
        blackboard: Blackboard | None = None,
        phase: int | None = None,
        think_clock: Clock | None = None,
    ) -> None:
        plan, self._watched = tree._compiled
        if blackboard is None:
            blackboard = Blackboard(tree.blackboard)
        elif blackboard.schema is not tree.blackboard:
            if cause := next(missing_keys(tree, blackboard.schema), ""):
                raise SheliakError(cause)
            self._watched = plan.watched_keys(blackboard.schema)
        self.tree = tree
        self.blackboard = blackboard
        self.agent = Agent(actor, blackboard, clock, random or Random(0))
        self.active_path: tuple[str, ...] = ()
        """The names of the running nodes, from the root down, without background branches."""
        self.branch_changed: Signal[BranchChange] = Signal()
        self.closed = False
        self._think_clock = think_clock or clock
        self._period = think_period(clock.tick_rate)
        self._phase = self.agent.random.randrange(self._period) if phase is None else phase
        self._timer: Timer | None = None
        self._cooling: dict[Plan, int] | None = None
        self._jobs: list[Callable[[], object]] | None = None
        self._stale = False
        self._reason = ""
        self._visits = [Visit(self, plan, None)]
        # What spares a think from looking at every visit: those with services, the number that
        # are polled, and whether any may be paused.
        self._schedules: tuple[tuple[Visit, list[float]], ...] = ()
        self._polled = int(plan.polled)
        self._pausing = False
        self._visits[0].pause()
        blackboard._runners += (self,)
        self._think_by(0.0)

    def close(self) -> None:
        """Abort whatever runs. From inside one of its own tasks, that task first reaches a wait."""
        if not self.closed:
            self.closed = True
            board = self.blackboard
            board._runners = tuple(runner for runner in board._runners if runner is not self)
            if self._timer is not None:
                self._timer.close()
            self._run(self._stop)

    # Everything that moves the tree is a job, and jobs never nest.

    def _run(self, job: Callable[[], object]) -> None:
        if self._jobs is not None:
            self._jobs.append(job)
            return
        jobs: list[Callable[[], object]] = []
        self._jobs = jobs
        try:
            while True:
                job()
                if self._reason and not jobs:
                    self._announce()
                if not jobs:
                    break
                job = jobs.pop(0)
        finally:
            self._jobs = None
        if not self.closed:
            self._plan_next_think()

    def _finish(self, visit: Visit, succeeded: bool, how: str) -> None:
        """End a node that was asleep."""

        def job() -> None:
            if visit.active:
                self._reason = f"{visit.plan.name} {how}"
                self._drive(visit, succeeded, recheck=True)

        self._run(job)

    def _start_beside(self, visit: Visit, background: Plan) -> None:
        def job() -> None:
            if visit.active:
                visit.beside = beside = self._enter(background, visit)
                self._drive(beside, background.node._begin(beside))

        self._run(job)

    def _stop(self) -> None:
        self._reason = "stopped"
        self._leave(self._visits[0])

    def _think(self) -> None:
        for visit, due in self._schedules:
            self._serve(visit, due)
        if not (self._stale or self._polled or self._pausing):
            return
        stale, self._stale = self._stale, False
        visits = tuple(self._visits)
        for visit in visits:
            plan = visit.plan
            if not (plan.observes and (stale or plan.polled) and visit.active):
                continue
            if (step := visit.abort_step()) is not None:
                self._leave_children(visit)
                self._drive(visit, step)
        for visit in visits if self._pausing else ():
            if visit.paused and visit.active:
                visit.paused = False
                self._reason = self._reason or "started"
                self._drive(visit, visit.plan.node._begin(visit))

    def _drive(self, visit: Visit, step: Step, *, recheck: bool = False) -> None:
        """Do as a node asks, and then as the next one does, until one sleeps."""
        while step is not None and not self.closed:
            if isinstance(step, bool):
                parent = visit.parent
                assert parent is not None, "the root's holder never ends"
                self._leave(visit)
                visit, step = parent, parent.plan.node._resume(parent, step)
            elif recheck and self._stale:
                # Between thinks, do not start a task in a branch that is about to be aborted.
                recheck = False
                visit, step = self._abort_above(visit) or (visit, step)
            elif step.conditions and not self._holds(step.conditions):
                step = visit.plan.node._resume(visit, False)
            else:
                recheck = False
                visit.child = child = self._enter(step, visit)
                visit, step = child, None if self.closed else step.node._begin(child)

    def _abort_above(self, visit: Visit) -> tuple[Visit, Step] | None:
        if visit.parent is not None and (higher := self._abort_above(visit.parent)):
            return higher
        if (step := visit.abort_step()) is None:
            return None
        self._leave_children(visit)
        return visit, step

    def _enter(self, plan: Plan, parent: Visit) -> Visit:
        visit = Visit(self, plan, parent)
        self._visits.append(visit)
        self._polled += plan.polled
        if plan.services:
            visit.due = [self.agent.clock.now] * len(plan.services)
            self._schedules += ((visit, visit.due),)
            self._serve(visit, visit.due)
        return visit

    def _leave(self, visit: Visit) -> None:
        if visit.child is not None or visit.beside is not None:
            self._leave_children(visit)
        visit.active = False
        self._visits.remove(visit)
        self._polled -= visit.plan.polled
        if visit.due is not None:
            self._schedules = tuple([kept for kept in self._schedules if kept[0] is not visit])
        if visit.parent is not None and visit.parent.child is visit:
            visit.parent.child = None
        work, visit.work = visit.work, None
        if work is not None:
            work.close()

    def _leave_children(self, visit: Visit) -> None:
        if visit.child is not None:
            self._leave(visit.child)
        if visit.beside is not None:
            beside, visit.beside = visit.beside, None
            self._leave(beside)

    def _announce(self) -> None:
        reason, self._reason = self._reason, ""
        path: tuple[str, ...] = ()
        visit = self._visits[0] if self._visits else None
        while visit is not None:
            path, visit = visit.plan.path, visit.child
        if path != self.active_path:
            self.active_path = path
            if log.isEnabledFor(logging.DEBUG):
                log.debug("%s: %s (%s)", self.agent.actor, " > ".join(path) or "idle", reason)
            if not self.branch_changed.listeners:
                return
            try:
                self.branch_changed.emit(BranchChange(path, reason))
            except Exception:
                log.exception("a listener to the tree of %s failed", self.agent.actor)

    # Conditions, services and cooldowns.

    def _holds(self, conditions: tuple[Condition, ...]) -> bool:
        for condition in conditions:
            try:
                if not condition.check(self.agent):
                    return False
            except Exception:
                name = type(condition).__name__
                log.exception("the condition %s of %s failed", name, self.agent.actor)
                return False
        return True

    def _serve(self, visit: Visit, due: list[float]) -> None:
        agent = self.agent
        now = agent.clock.now
        latest, services = now + _SLACK, visit.plan.services
        for index, time in enumerate(due):
            if time > latest or self.closed:
                continue
            service, run, interval, deviation = services[index]
            # From the exact time, so it never drifts; never behind, so it owes no burst.
            time += agent.vary(interval, deviation) if deviation else interval
            due[index] = time if time > now else now
            try:
                run(agent)
            except Exception:
                log.exception("the service %s of %s failed", type(service).__name__, agent.actor)

    def _can_start(self, plan: Plan) -> bool:
        return not self._is_cooling(plan) and self._holds(plan.conditions)

    def _is_cooling(self, plan: Plan) -> bool:
        return self._cooling is not None and self._cooling.get(plan, 0) > self.agent.clock.tick

    def _cool(self, plan: Plan, seconds: float) -> None:
        if self._cooling is None:
            self._cooling = {}
        self._cooling[plan] = self.agent.clock.tick_at(self.agent.clock.now + seconds)

    # When to think.

    def _note_change(self) -> None:
        """A watched key has changed in a way that a condition could tell."""
        self._stale = True
        if self._jobs is None:
            self._think_by(0.0)

    def _plan_next_think(self) -> None:
        if self._pausing:
            self._pausing = any(visit.paused for visit in self._visits)
        if self._stale or self._pausing or self._polled:
            self._think_by(0.0)
        elif self._schedules:
            time = inf
            for _, dues in self._schedules:
                if (due := min(dues)) < time:
                    time = due
            self._think_by(time)

    def _think_by(self, time: float) -> None:
        """Think on this agent's first tick that is still to come and not before `time`."""
        clock, timer = self._think_clock, self._timer
        tick = clock.tick_at(time) if time else 0
        if tick <= clock.tick:
            tick = clock.tick + 1
        time = (tick + (self._phase - tick) % self._period) / clock.tick_rate
        if timer is not None:
            if timer.time <= time:
                return
            timer.close()
        self._timer = clock.call_at(time, self._wake)

    def _wake(self) -> None:
        self._timer = None
        self._run(self._think)
