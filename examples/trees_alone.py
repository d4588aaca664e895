"""A behaviour tree in your own loop: a dog dozes, except while the postman is there."""

from sheliak.ai import BlackboardSchema, Condition, Key, Selector, Tree, TreeRunner, TreeTask
from sheliak.core import Clock


class Doze(TreeTask):
    async def run(self, agent):
        say(agent, "lies down")
        try:
            await agent.wait(60)  # A sleeping task costs nothing.
        finally:
            say(agent, "gets up")  # This runs when the task is interrupted, too.


class Bark(TreeTask):
    at: Key

    async def run(self, agent):
        while True:
            say(agent, f"barks at {agent.blackboard[self.at]}")
            await agent.wait(1)


def say(agent, text):
    print(f"{agent.clock.now:4.1f} s  {agent.actor} {text}")


# With abort="both", setting the key interrupts the doze, and clearing it ends the barking.
bark = Bark(at="Stranger", conditions=[Condition(key="Stranger", abort="both")])
tree = Tree(
    blackboard=BlackboardSchema.of(Stranger="actor"), root=Selector(children=[bark, Doze()])
)

clock = Clock(30)
dog = TreeRunner(tree, "Rex", clock)
for stranger, seconds in [(None, 2), ("the postman", 2.5), (None, 2)]:
    dog.blackboard["Stranger"] = stranger
    for _ in range(round(seconds * 30)):
        clock.advance()
dog.close()
