"""What every node of a tree has: a name, conditions that guard it and services that attend it."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from sheliak.content import Definition

from .agent import Agent
from .blackboard import BlackboardSchema
from .keys import Key, Location, as_kind

if TYPE_CHECKING:
    from .plan import Plan
    from .visit import Visit

MAX_ATTACHMENTS = 32
Seconds = Annotated[float, Field(ge=0, le=1e6)]
Step: TypeAlias = "Plan | bool | None"
"""What a node asks for next: a child to run, its own result, or None to sleep."""


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


Abort = Annotated[Literal["none", "self", "lower_priority", "both"], BeforeValidator(_lower)]


class TreePart(Definition):
    """A node, condition or service."""

    def _misfits(self, schema: BlackboardSchema) -> Iterator[tuple[Location, str]]:
        """What does not suit this blackboard, given that the keys it names exist."""
        return iter(())


class Condition(TreePart):
    """Lets a node start. With only `key`, it asks whether that key is set.

    A subclass overrides `check`. Its `Key` fields are the keys that it watches.
    """

    polled: ClassVar[bool] = False
    """Recheck at every think, as happens anyway if it aborts and names no key."""

    key: Key | None = None
    is_set: bool | None = None
    equals: Any = None
    above: float | None = None
    below: float | None = None
    abort: Abort = "none"
    """`self` ends its branch on turning false; `lower_priority` interrupts on turning true."""

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if self.key is None and type(self).check is Condition.check:
            raise ValueError("a condition needs a key")
        compares = (self.equals, self.above, self.below) != (None, None, None)
        if self.is_set is not None and compares:
            raise ValueError("is_set cannot be combined with equals, above or below")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError(f"nothing is above {self.above:g} and below {self.below:g}")
        return self

    def check(self, agent: Agent) -> bool:
        key, wanted, equals, above, below = self._terms
        value = agent.blackboard[key]
        if wanted is not None:
            return (value is not None and value is not False) is wanted
        return (
            value is not None
            and (equals is None or value == equals)
            and (above is None or value > above)
            and (below is None or value < below)
        )

    @cached_property
    def _terms(self) -> tuple[str, bool | None, Any, float | None, float | None]:
        """Its fields in one read. The second is whether the key must be set, if that is all."""
        equals = tuple(self.equals) if type(self.equals) is list else self.equals
        compares = (equals, self.above, self.below) != (None, None, None)
        wanted = None if compares else self.is_set is not False
        return self.key or "", wanted, equals, self.above, self.below

    def _reads_value(self) -> bool:
        compares = (self.equals, self.above, self.below) != (None, None, None)
        return compares or type(self).check is not Condition.check

    def describe(self) -> str:
        """The condition in words, for the log."""
        if type(self).check is not Condition.check:
            return type(self).__name__
        return self._words

    @cached_property
    def _words(self) -> str:
        tests = (("=", self.equals), (">", self.above), ("<", self.below))
        words = " and ".join(f"{sign} {value!r}" for sign, value in tests if value is not None)
        return f"{self.key} {words or ('is unset' if self.is_set is False else 'is set')}"

    def _misfits(self, schema: BlackboardSchema) -> Iterator[tuple[Location, str]]:
        if self.key is None or type(self).check is not Condition.check:
            return
        kind = schema.keys[schema.spelling(self.key)].kind
        for field in ("above", "below"):
            if getattr(self, field) is not None and kind not in ("int", "float"):
                yield (field,), f"{field} needs a number, but the key {self.key!r} is {kind}"
        if problem := constant_misfit(schema, self.key, self.equals):
            yield ("equals",), problem


def constant_misfit(schema: BlackboardSchema, key: str, value: Any) -> str:
    """Why the key could never hold this value from data, or "" if it could."""
    kind = schema.keys[schema.spelling(key)].kind
    if kind == "actor" and value is not None:
        return f"the key {key!r} holds an actor, not {value!r:.80}"
    try:
        as_kind(kind, value)
    except ValueError as error:
        return f"the key {key!r} {error}"
    return ""


class Service(TreePart):
    """Runs as its node starts, then repeats while the node runs, at most once a think."""

    interval: Seconds = 0.5
    deviation: Seconds = 0.0

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if type(self).run is Service.run:
            raise ValueError('a service needs type = "...", naming a subclass that defines run')
        return self

    def run(self, agent: Agent) -> None:
        raise NotImplementedError


class Node(TreePart):
    """A part of a tree that runs, and then succeeds or fails. Subclass `TreeTask` to add one."""

    name: Annotated[str, Field(max_length=100)] = ""
    conditions: Annotated[tuple[Condition, ...], Field(max_length=MAX_ATTACHMENTS)] = ()
    services: Annotated[tuple[Service, ...], Field(max_length=MAX_ATTACHMENTS)] = ()

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if type(self)._begin is Node._begin:
            raise ValueError('a node needs a type, such as type = "Sequence"')
        return self

    def _children(self) -> tuple["Node", ...]:
        return ()

    def _openers(self) -> int:
        """How many of its first children could be the first to run."""
        return 1

    def _begin(self, visit: "Visit") -> Step:
        """Called on entering, and at the think after `visit.pause()`."""
        raise NotImplementedError

    def _resume(self, visit: "Visit", succeeded: bool) -> Step:
        """Called with the result of the child that it asked for."""
        return succeeded
