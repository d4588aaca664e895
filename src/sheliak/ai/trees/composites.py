"""Nodes that choose among several children."""

from typing import TYPE_CHECKING, Annotated, Self

from pydantic import Field, model_validator

from .node import Node, Step

if TYPE_CHECKING:
    from .visit import Visit

MAX_CHILDREN = 256
Children = Annotated[tuple[Node, ...], Field(min_length=1, max_length=MAX_CHILDREN)]


class Sequence(Node):
    """Runs its children from left to right, until one fails."""

    children: Children

    def _children(self) -> tuple[Node, ...]:
        return self.children

    def _begin(self, visit: "Visit") -> Step:
        return visit.plan.children[0]

    def _resume(self, visit: "Visit", succeeded: bool) -> Step:
        visit.index += 1
        if succeeded and visit.index < len(visit.plan.children):
            return visit.plan.children[visit.index]
        return succeeded


class Selector(Node):
    """Runs its children from left to right, until one succeeds."""

    children: Children

    def _children(self) -> tuple[Node, ...]:
        return self.children

    def _openers(self) -> int:
        return len(self.children)

    def _begin(self, visit: "Visit") -> Step:
        return visit.plan.children[0]

    def _resume(self, visit: "Visit", succeeded: bool) -> Step:
        if succeeded or visit.index + 1 == len(visit.plan.children):
            return succeeded
        visit.pass_over()
        return visit.plan.children[visit.index]


class RandomSelector(Node):
    """Tries each child once, in a random order, until one succeeds."""

    children: Children
    weights: tuple[Annotated[float, Field(gt=0, le=1e9)], ...] = ()
    """How likely each child is to be tried next; all the same if left out."""

    @model_validator(mode="after")
    def _one_weight_each(self) -> Self:
        if self.weights and len(self.weights) != len(self.children):
            raise ValueError(f"{len(self.children)} children have {len(self.weights)} weights")
        return self

    def _children(self) -> tuple[Node, ...]:
        return self.children

    def _openers(self) -> int:
        return len(self.children)

    def _begin(self, visit: "Visit") -> Step:
        untried = [index for index in range(len(self.children)) if not visit.marks >> index & 1]
        if not untried:
            return False
        weights = [self.weights[index] for index in untried] if self.weights else None
        (chosen,) = visit.runner.agent.random.choices(untried, weights)
        visit.marks |= 1 << chosen
        return visit.plan.children[chosen]

    def _resume(self, visit: "Visit", succeeded: bool) -> Step:
        return succeeded or self._begin(visit)


class Parallel(Node):
    """Runs `main`, and takes its result. Meanwhile `background` runs, again and again."""

    main: Node
    background: Node

    def _children(self) -> tuple[Node, ...]:
        return self.main, Endless(child=self.background)

    def _begin(self, visit: "Visit") -> Step:
        main, background = visit.plan.children
        visit.runner._start_beside(visit, background)
        return main


class Endless(Node):
    """Holds a root or a background branch, and starts it again at the think after it ends."""

    child: Node

    def _children(self) -> tuple[Node, ...]:
        return (self.child,)

    def _begin(self, visit: "Visit") -> Step:
        return visit.plan.children[0]

    def _resume(self, visit: "Visit", succeeded: bool) -> Step:
        visit.pause()
        return None
