"""Nodes that change how one child runs."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from sheliak.core import Handle

from .node import Node, Seconds, Step

if TYPE_CHECKING:
    from .visit import Visit


class Decorator(Node):
    child: Node

    def _children(self) -> tuple[Node, ...]:
        return (self.child,)

    def _begin(self, visit: "Visit") -> Step:
        return visit.plan.children[0]


class Inverter(Decorator):
    """Turns success into failure, and failure into success."""

    def _resume(self, visit: "Visit", succeeded: bool) -> Step:
        return not succeeded


class Succeed(Decorator):
    """Succeeds however its child ends."""

    def _resume(self, visit: "Visit", succeeded: bool) -> Step:
        return True


class Repeat(Decorator):
    """Runs its child `times` times, or for ever, and fails when the child does.

    After a round that took no time, the next waits for a think, so a loop never spins.
    """

    times: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    ignore_failure: bool = False

    def _begin(self, visit: "Visit") -> Step:
        visit.marks = visit.runner.agent.clock.tick
        return visit.plan.children[0]

    def _resume(self, visit: "Visit", succeeded: bool) -> Step:
        if not (succeeded or self.ignore_failure):
            return False
        visit.index += 1
        if visit.index == self.times:
            return True
        if visit.marks != visit.runner.agent.clock.tick:
            return self._begin(visit)
        visit.pause()
        return None


class Cooldown(Decorator):
    """Fails for `seconds` after its child has ended or been aborted."""

    seconds: Seconds

    def _begin(self, visit: "Visit") -> Step:
        runner, child = visit.runner, visit.plan.children[0]
        # A child that its conditions keep from starting has not been used.
        if runner._is_cooling(visit.plan) or not runner._holds(child.conditions):
            return False
        visit.work = Handle(lambda: runner._cool(visit.plan, self.seconds))
        return child


class TimeLimit(Decorator):
    """Aborts its child, and fails, if the child is still running after `seconds`."""

    seconds: Seconds

    def _begin(self, visit: "Visit") -> Step:
        visit.work = visit.runner.agent.clock.call_later(self.seconds, visit.time_out)
        return visit.plan.children[0]
