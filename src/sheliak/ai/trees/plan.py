"""A tree compiled for running: what is worked out once, and shared by every agent."""

from collections.abc import Iterator
from typing import NamedTuple

from .blackboard import BlackboardSchema
from .composites import Endless, Selector
from .keys import key_fields
from .node import Condition, Node


class Interrupt(NamedTuple):
    """A way for a selector's child to take over from those to its right."""

    child: int
    watched: tuple[Condition, ...]
    """It fires when these come to hold together."""
    route: tuple["Plan", ...]
    """The nodes from the child down to the one that has them. All must be able to start."""


class Plan:
    """A node in its place. A subtree that is used twice has two plans."""

    __slots__ = (
        "children",
        "conditions",
        "guards",
        "interrupts",
        "name",
        "node",
        "observes",
        "path",
        "polled",
        "services",
        "watched_by_child",
    )

    def __init__(self, node: Node, above: tuple[str, ...] = ()) -> None:
        self.node = node
        self.name = node.name or type(node).__name__
        self.path: tuple[str, ...] = above if isinstance(node, Endless) else (*above, self.name)
        self.conditions = node.conditions
        self.services = tuple((s, s.run, s.interval, s.deviation) for s in node.services)
        self.children: tuple[Plan, ...] = tuple(Plan(c, self.path) for c in node._children())
        self.guards = tuple(c for c in node.conditions if c.abort in ("self", "both"))
        self.interrupts: tuple[Interrupt, ...] = ()
        if isinstance(node, Selector):
            self.interrupts = tuple(
                Interrupt(index, watched, route)
                for index, child in enumerate(self.children[:-1])
                for watched, route in child._ways_in()
            )
        self.watched_by_child: list[list[tuple[int, tuple[Condition, ...]]]] = [
            [] for _ in self.children
        ]
        """For each child, its interrupts' numbers and conditions."""
        for number, interrupt in enumerate(self.interrupts):
            self.watched_by_child[interrupt.child].append((number, interrupt.watched))
        self.observes = bool(self.guards or self.interrupts)
        self.polled = any(c.polled or not any(key_fields(c)) for c in self._observed())

    def watched_keys(self, schema: BlackboardSchema) -> dict[str, bool]:
        """The keys whose change could abort something here or below.

        Each gives whether its value matters, and not only whether it is set.
        """
        watched: dict[str, bool] = {}
        plans = [self]
        for plan in plans:
            plans += plan.children
            for condition in plan._observed():
                for _, name, _ in key_fields(condition):
                    key = schema.spelling(name)
                    watched[key] = watched.get(key, False) or condition._reads_value()
        return watched

    def _observed(self) -> Iterator[Condition]:
        yield from self.guards
        for interrupt in self.interrupts:
            yield from interrupt.watched

    def _ways_in(self) -> Iterator[tuple[tuple[Condition, ...], tuple["Plan", ...]]]:
        if watched := tuple(c for c in self.conditions if c.abort in ("lower_priority", "both")):
            yield watched, (self,)
        for child in self.children[: self.node._openers()]:
            for watched, route in child._ways_in():
                yield watched, (self, *route)
