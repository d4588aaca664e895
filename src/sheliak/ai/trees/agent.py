"""What tasks, services and conditions are given to work with."""

from dataclasses import dataclass
from random import Random
from typing import Any

from sheliak.core import Clock, Wait
from sheliak.core.tasks import Sleep

from .blackboard import Blackboard


@dataclass(slots=True, eq=False)
class Agent:
    """One runner of a tree. Nodes are shared, so whatever is the agent's own lives here."""

    actor: Any
    """The object that the tree drives: a `Brain`'s actor, or anything of your own."""
    blackboard: Blackboard
    clock: Clock
    random: Random

    def wait(self, seconds: float = 0.0) -> Wait[None]:
        """Sleep for `seconds`, and at least until the next tick."""
        return Sleep(self.clock, seconds)

    def vary(self, value: float, deviation: float) -> float:
        """`value`, give or take up to `deviation`."""
        return value + self.random.uniform(-deviation, deviation) if deviation else value
