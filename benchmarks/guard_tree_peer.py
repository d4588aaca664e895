"""The guards' tree with stand-ins for its leaves, for Sheliak and for py_trees.

Both are made from the shipped data, so they have its shape and its conditions. A leaf that takes
time lasts the same in both, and does nothing: what is left is the cost of the tree.
"""

import inspect
from math import dist
from random import Random
from typing import ClassVar

import py_trees
from py_trees.common import Status

from sheliak import ai
from sheliak.core import Vec3

TICK_RATE = 10
"""Our agents think ten times a second, so py_trees is ticked no more often than that."""
LASTS = {"Patrol": 5.0, "GoTo": 3.0, "LookAround": 2.5, "SizeUpPlayer": 2.0}
WAKES_EVERY_TICK = {"GoTo", "SizeUpPlayer", "FindPlayer", "AttackWhileInSight"}
"""As the real tasks do."""
REACH = 1.7


def changes(seed, ticks):
    """For each tick, what a guard's senses write. Something happens every four seconds or so."""
    random, stream, doing, left = Random(seed), [], "quiet", 0
    for _ in range(ticks):
        writes = []
        if left == 0:
            writes += {"see": [("CanSeePlayer", False)], "smoke": [("IsSmokeBombed", False)]}.get(
                doing, []
            )
            events = ["quiet"] if doing != "quiet" else ["see"] * 5 + ["hear"] * 4 + ["smoke"]
            doing = random.choice(events)
            left, away = random.randint(5, 120 if doing == "quiet" else 60), random.uniform(2, 9)
            if doing == "see":
                writes += [("CanSeePlayer", True), ("CanHearPlayer", False)]
            elif doing == "hear":
                writes += [("LastKnownPos", Vec3(away)), ("CanHearPlayer", True)]
                left = 1
            elif doing == "smoke":
                writes += [(key, False) for key in ("CanHearPlayer", "IsSpotted", "IsAlerted")]
                writes.append(("IsSmokeBombed", True))
        if doing == "see":
            away = max(1.0, away + random.uniform(-0.5, 0.2))
            writes.append(("LastKnownPos", Vec3(away)))
        left -= 1
        stream.append(writes)
    return stream


def _ticks(node):
    """How long a leaf's stand-in lasts."""
    if not inspect.iscoroutinefunction(node.run):
        return 0
    return round(LASTS.get(type(node).__name__, 1e5) * TICK_RATE)


def _in_reach(place):
    return place is not None and dist(place, (0.0, 0.0, 0.0)) <= REACH


class InReach(ai.Condition):
    polled: ClassVar[bool] = True

    def check(self, agent):
        return _in_reach(agent.blackboard["LastKnownPos"])


class Instant(ai.TreeTask):
    state: str | None = None

    def run(self, agent):
        if self.state is not None:
            agent.actor.append((agent.clock.tick, self.state))


class Lasting(ai.TreeTask):
    ticks: int
    step: int

    async def run(self, agent):
        end = agent.clock.tick + self.ticks
        while agent.clock.tick < end:
            await agent.wait(self.step / TICK_RATE)


def ours(node):
    conditions = tuple(c if c.key else InReach(abort=c.abort) for c in node.conditions)
    if isinstance(node, ai.Sequence | ai.Selector):
        return type(node)(children=tuple(map(ours, node.children)), conditions=conditions)
    if isinstance(node, ai.Succeed):
        return ai.Succeed(child=ours(node.child), conditions=conditions)
    if isinstance(node, ai.SetKey):
        return node
    if ticks := _ticks(node):
        step = 1 if type(node).__name__ in WAKES_EVERY_TICK else ticks
        return Lasting(ticks=ticks, step=step, conditions=conditions)
    return Instant(state=getattr(node, "state", None), conditions=conditions)


class _Leaf(py_trees.behaviour.Behaviour):
    def __init__(self, agent, node):
        super().__init__(type(node).__name__)
        self.agent, self.ticks, self.state = agent, _ticks(node), getattr(node, "state", None)
        self.write = (node.key, bool(node.value)) if isinstance(node, ai.SetKey) else None

    def initialise(self):
        self.end = self.agent.tick + self.ticks
        if self.state is not None:
            self.agent.states.append((self.agent.tick, self.state))
        if self.write is not None:
            setattr(self.agent.board, *self.write)

    def update(self):
        return Status.RUNNING if self.agent.tick < self.end else Status.SUCCESS


class PeerAgent:
    def __init__(self, tree):
        self.board = py_trees.blackboard.Client(namespace=f"guard{id(self)}")
        for name, spec in tree.blackboard.keys.items():
            self.board.register_key(name, py_trees.common.Access.WRITE)
            setattr(self.board, name, spec.default)
        self.tick, self.states = 0, []
        self.root = self._build(tree.root)

    def _build(self, node):
        if isinstance(node, ai.Sequence | ai.Selector):
            # With no memory, a selector tries its first children again: that is how they interrupt.
            kind = getattr(py_trees.composites, type(node).__name__)
            children = [self._build(child) for child in node.children]
            built = kind(node.name, memory=isinstance(node, ai.Sequence), children=children)
        elif isinstance(node, ai.Succeed):
            built = py_trees.decorators.FailureIsSuccess("Succeed", self._build(node.child))
        else:
            built = _Leaf(self, node)
        if not node.conditions:
            return built
        keys, board = [condition.key for condition in node.conditions], self.board

        def holds():
            return all(
                getattr(board, key) if key else _in_reach(board.LastKnownPos) for key in keys
            )

        return py_trees.decorators.EternalGuard("If", built, holds)
