"""The tasks that a guard does where it stands."""

from math import dist
from typing import Annotated, ClassVar

from pydantic import Field

from sheliak.ai import Agent, Condition, Key, KeyOf, TreeTask
from sheliak.core import MontagePlayer, Tag
from sheliak.gameplay import Driver
from sheliak.motion import Montage

from .guard import State
from .walking import GLANCE, guard_of


class EnterState(TreeTask):
    """Announces a state. If it is a new one, it also sends `cue` and plays `montage`."""

    state: State
    cue: Tag | None = None
    montage: Montage | None = None

    def run(self, agent: Agent) -> None:
        guard, watching = guard_of(agent), agent.blackboard["CanSeePlayer"]
        agent.actor.get(Driver).turn_speed = guard.quick_turn if watching else guard.walk_turn
        if guard.enter(self.state, self.cue) and self.montage is not None:
            guard.actor.get(MontagePlayer).play(self.montage)


class LookAround(TreeTask):
    """Plays a montage to its end. The head turns with it, and sight with the head."""

    montage: Montage
    unless_changed: Key | None = None
    """It gives up, and fails, if this key changes."""

    async def run(self, agent: Agent) -> bool:
        board, key = agent.blackboard, self.unless_changed
        before = key and board[key]
        playing = board["SelfActor"].get(MontagePlayer).play(self.montage)
        try:
            while not playing.closed:
                await (agent.wait(GLANCE) if key else playing.ended.wait())
                if key and board[key] != before:
                    return False
            return True
        finally:
            playing.close()


class InWeaponRange(Condition):
    """Whether a key's place is within the range of the item in the guard's hand."""

    polled: ClassVar[bool] = True

    of: Annotated[str, KeyOf("vector")]

    def check(self, agent: Agent) -> bool:
        guard, place = guard_of(agent), agent.blackboard[self.of]
        return place is not None and dist(guard.actor.position, place) <= guard.weapon_range


class AttackWhileInSight(TreeTask):
    """Faces the target, and uses its weapon's ability whenever that is ready."""

    ability: Tag
    """A tag of the ability, which the item in hand grants."""
    within: Annotated[float, Field(gt=0, le=180)] = 20.0
    """How many degrees off the target it may start."""

    async def run(self, agent: Agent) -> None:
        driver, board = agent.actor.get(Driver), agent.blackboard
        try:
            while board["TargetActor"] is not None:
                driver.look_at = board["TargetActor"]
                grant = driver.abilities.find_grant(self.ability)
                if grant is not None and grant.active is None and driver.off_aim <= self.within:
                    grant.activate(target=board["TargetActor"])
                await agent.wait(GLANCE)
        finally:
            driver.stop()


class StopActing(TreeTask):
    """Cancels the abilities that have a tag."""

    ability: Tag

    def run(self, agent: Agent) -> None:
        agent.actor.get(Driver).abilities.cancel(self.ability)
