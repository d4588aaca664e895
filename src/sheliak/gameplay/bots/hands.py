"""What a `Pilot` and a `Driver` share, so that one tree serves bots and AI pawns alike."""

from math import dist

from sheliak.ai import Agent, TreeTask
from sheliak.ai.navigation import Navigator
from sheliak.core import Actor, SheliakError, Triple

from ..controllers import Controller
from .driver import Driver
from .pilot import Pilot
from .travel import Metres

GLANCE = 0.2
_MOVED = 1.0
"""A goal that has moved this far needs a new path."""


def hands_of(controller: Actor) -> Pilot | Driver:
    if (hands := controller.find(Pilot) or controller.find(Driver)) is None:
        raise SheliakError(f"{controller} needs a Pilot or a Driver")
    return hands


def head_for(navigator: Navigator, place: Triple, accept: float) -> bool:
    """Keep walking to a place that may move. False if no path leads there."""
    bound = navigator.goal
    if bound is not None and dist(bound, place) <= _MOVED:
        return True
    return navigator.go_to(place, accept)


class FollowGoal(TreeTask):
    """Goes to what `game.set_goal` gave, and stays by it. Fails with no goal, or no path."""

    accept: Metres = 0.6

    async def run(self, agent: Agent) -> bool:
        hands, controller = hands_of(agent.actor), agent.actor.get(Controller)
        if (pawn := hands.pawn) is None:
            return False
        navigator = hands.navigator
        try:
            while (goal := controller.goal) is not None:
                if isinstance(goal, Actor) and goal.destroyed:
                    controller.goal = None
                    break
                place = goal.position if isinstance(goal, Actor) else goal
                far = dist(pawn.position, place) > self.accept
                if far and not head_for(navigator, place, self.accept):
                    break
                await agent.wait(GLANCE)
            return False
        finally:
            navigator.stop()
