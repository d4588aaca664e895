"""One agent's stay in one node: all the state that a running tree has."""

from typing import TYPE_CHECKING

from sheliak.core import Closable, Task

from .node import Step
from .plan import Plan

if TYPE_CHECKING:
    from .runner import TreeRunner


def task_succeeded(task: Task) -> bool:
    return task.error is None and (task.result is None or bool(task.result))


class Visit:
    __slots__ = (
        "active",
        "beside",
        "child",
        "due",
        "index",
        "marks",
        "parent",
        "paused",
        "plan",
        "runner",
        "work",
    )

    def __init__(self, runner: "TreeRunner", plan: Plan, parent: "Visit | None") -> None:
        self.runner = runner
        self.plan = plan
        self.parent = parent
        self.child: Visit | None = None
        self.beside: Visit | None = None
        """A parallel's background branch."""
        self.active = True
        self.paused = False
        self.index = 0
        """The child that it is on, or the rounds that it has done."""
        self.marks = 0
        """The node's own note. A selector has a bit for each interrupt that last held."""
        self.work: Closable | None = None
        """Closed on leaving, however that comes about."""
        self.due: list[float] | None = None
        """When each service next runs."""

    @property
    def task_name(self) -> str:
        return f"the task {self.plan.name} of {self.runner.agent.actor}"

    def pause(self) -> None:
        """Begin again at the next think."""
        self.paused = self.runner._pausing = True

    def succeed(self) -> None:
        self.runner._finish(self, True, "succeeded")

    def time_out(self) -> None:
        self.runner._finish(self, False, "ran out of time")

    def __call__(self, task: Task) -> None:
        """Its task has ended: go on, unless the task never slept or was aborted."""
        if self.work is task:
            succeeded = task_succeeded(task)
            self.runner._finish(self, succeeded, "succeeded" if succeeded else "failed")

    def pass_over(self) -> None:
        """Move a selector to its next child, noting how the conditions of the last one stand."""
        for bit, watched in self.plan.watched_by_child[self.index]:
            self._mark(bit, self.runner._holds(watched))
        self.index += 1

    def abort_step(self) -> Step:
        """What its conditions now call for: failure, an earlier child, or None for no change."""
        runner, plan = self.runner, self.plan
        for guard in plan.guards:
            if not runner._holds((guard,)):
                runner._reason = f"{plan.name} aborted: no longer {guard.describe()}"
                return False
        for bit, (child, watched, route) in enumerate(plan.interrupts):
            if child >= self.index:
                break
            held, holds = self.marks >> bit & 1, runner._holds(watched)
            if holds == held:
                continue
            self._mark(bit, holds)
            if holds and all(map(runner._can_start, route)):
                causes = " and ".join(condition.describe() for condition in watched)
                runner._reason = f"{route[-1].name} took over: {causes}"
                self.index = child
                return plan.children[child]
        return None

    def _mark(self, bit: int, value: bool) -> None:
        self.marks = self.marks & ~(1 << bit) | value << bit
