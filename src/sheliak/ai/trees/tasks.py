"""The leaves of a tree, which do the work."""

import logging
from collections.abc import Coroutine, Iterator
from types import CoroutineType
from typing import Any, Self

from pydantic import model_validator

from sheliak.core import Task

from .agent import Agent
from .blackboard import BlackboardSchema
from .keys import Key, Location
from .node import Node, Seconds, Step, constant_misfit
from .visit import Visit, task_succeeded

log = logging.getLogger("sheliak.ai")


class TreeTask(Node):
    """Subclass it and define `run`: `async def` if it takes time, plain `def` if not.

    Return whether it succeeded; returning nothing is success, and an exception is failure. An abort
    runs the coroutine's `finally`. Agents share the task, so keep state in locals or in keys.
    """

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if type(self).run is TreeTask.run:
            raise ValueError(f"the task {type(self).__name__} defines no run method")
        return self

    def run(self, agent: Agent) -> Coroutine[Any, Any, bool | None] | bool | None:
        raise NotImplementedError

    def _begin(self, visit: Visit) -> Step:
        agent = visit.runner.agent
        try:
            outcome = self.run(agent)
        except Exception:
            log.exception("the task %s of %s failed", visit.plan.name, agent.actor)
            return False
        if not isinstance(outcome, CoroutineType):
            return outcome is None or bool(outcome)
        task = Task(outcome, visit.plan.name, visit).start()
        if task.closed:
            return task_succeeded(task)
        visit.work = task
        return None


class Wait(Node):
    """Succeeds after `seconds`, give or take up to `deviation`."""

    seconds: Seconds
    deviation: Seconds = 0.0

    def _begin(self, visit: Visit) -> Step:
        # Most agents are waiting most of the time, and a timer is far smaller than a coroutine.
        agent = visit.runner.agent
        visit.work = agent.clock.call_later(agent.vary(self.seconds, self.deviation), visit.succeed)
        return None


class SetKey(TreeTask):
    """Sets a key to `value`, or to what `from_key` holds; with neither, back to its default."""

    key: Key
    value: Any = None
    from_key: Key | None = None

    def run(self, agent: Agent) -> bool:
        board = agent.blackboard
        if self.from_key is not None:
            board[self.key] = board[self.from_key]
        elif self.value is not None:
            board[self.key] = self.value
        else:
            board.reset(self.key)
        return True

    def _misfits(self, schema: BlackboardSchema) -> Iterator[tuple[Location, str]]:
        if problem := constant_misfit(schema, self.key, self.value):
            yield ("value",), problem
        if self.from_key is None:
            return
        kind, source = (schema.keys[schema.spelling(k)].kind for k in (self.key, self.from_key))
        if self.value is not None:
            yield ("from_key",), "give value or from_key, not both"
        elif kind != source and (kind, source) != ("float", "int"):
            yield ("from_key",), f"{self.from_key!r} is {source}, but {self.key!r} is {kind}"
