"""Tasks that write down what happens to them, and a game loop of a few lines."""

from random import Random

from sheliak.ai import BlackboardSchema, Condition, Service, Tree, TreeRunner, TreeTask
from sheliak.core import Clock, forever

KEYS = BlackboardSchema.of(A="bool", B="bool", Count=0, Health=1.0, Target="actor", Mood="text")


class Do(TreeTask):
    """Takes no time. The agent's actor is the list that it writes to."""

    result: bool = True

    def run(self, agent):
        agent.actor.append(self.name)
        return self.result


class Work(TreeTask):
    seconds: float | None = None
    result: bool = True

    async def run(self, agent):
        agent.actor.append(f"+{self.name}")
        try:
            await (forever() if self.seconds is None else agent.wait(self.seconds))
        finally:
            agent.actor.append(f"-{self.name}")
        return self.result


class Note(Service):
    def run(self, agent):
        agent.actor.append(agent.clock.tick)


def when(key, abort="none", **test):
    return (Condition(key=key, abort=abort, **test),)


class Loop:
    """Thinks fall on ticks 1, 4, 7 and so on."""

    def __init__(self, root, seed=0, **keys):
        self.clock, self.log = Clock(30), []
        tree = Tree(blackboard=KEYS, root=root)
        self.runner = TreeRunner(tree, self.log, self.clock, Random(seed), phase=1)
        self.board = self.runner.blackboard
        for key, value in keys.items():
            self.board[key] = value

    def run(self, ticks):
        """Advance, and return what was written since the last call."""
        for _ in range(ticks):
            self.clock.advance()
        written = self.log[:]
        self.log.clear()
        return written
