"""Tasks that take a bot through the mission, or after its partner."""

from typing import Annotated

from sheliak.ai import Agent, KeyOf, TreeTask
from sheliak.core import Actor, Triple, Vec3, direction_of
from sheliak.gameplay import Usable

from ..band import is_downed
from ..level import Mission
from .inputs import GRAPPLE, JUMP, USE
from .pilot import BEAT, Metres, NinjaPilot, Seconds, level_line
from .routes import best_hook, landing_of
from .watching import ActorKey

Place = Annotated[str, KeyOf("actor", "vector")]


def place_in(agent: Agent, key: str) -> Vec3 | None:
    value = agent.blackboard[key]
    return value.position if isinstance(value, Actor) else value and Vec3(*value)


async def walk(pilot: NinjaPilot, goal: Triple, accept: float) -> bool:
    if (pilot.position - goal).length <= accept:
        return True
    return pilot.navigator.go_to(goal, accept) and bool(await pilot.navigator.finished.wait())


class RunTo(TreeTask):
    """Runs to a key's place, whoever may hear."""

    goal: Place
    accept: Metres = 0.2

    async def run(self, agent: Agent) -> bool:
        pilot, goal = agent.actor.get(NinjaPilot), place_in(agent, self.goal)
        with pilot.errand():
            pilot.sneaking = False
            return goal is not None and await walk(pilot, goal, self.accept)


class PursueGoal(TreeTask):
    """Walks toward the mission's next goal, and works it if it is a lever or the like."""

    seconds: Seconds = 2.0
    """It ends after this long on the way, so that the tree can look for a better way."""
    lead: Metres = 9.0
    """It creeps while it is this far ahead of its partner."""

    async def run(self, agent: Agent) -> bool:
        pilot = agent.actor.get(NinjaPilot)
        goal = pilot.game.state.actor.get(Mission).current
        if goal is None:
            return False
        usable = goal.actor.find(Usable)
        reach = 0.5 if usable is None else usable.reach * 0.7
        until = agent.clock.now + self.seconds
        with pilot.errand():
            while not goal.done and (agent.clock.now < until or pilot.holding):
                if (near := Usable.nearest(pilot.body)) and near is usable:
                    pilot.halt()
                    # Letting go now and then makes a new press, if a blow cut the last one short.
                    idle = near.user is None and not pilot.holding
                    pilot.holding = (USE,) if idle or near.user == pilot.body.id else ()
                elif pilot.head_for(goal.position, reach):
                    pilot.holding = ()
                    pilot.sneaking = True if self._is_ahead(pilot, goal.position) else None
                else:
                    return False
                await agent.wait(2 * BEAT)
        return True

    def _is_ahead(self, pilot: NinjaPilot, goal: Vec3) -> bool:
        mine = (goal - pilot.position).length
        pawns = (p.pawn for p in pilot.partners if p.pawn and not is_downed(p.pawn))
        return any((goal - pawn.position).length > mine + self.lead for pawn in pawns)


class Follow(TreeTask):
    """Keeps near a partner, and out of their way."""

    leader: ActorKey
    near: Metres = 2.5
    far: Metres = 4.0
    """It sets off once they are this far away."""
    room: Metres = 1.3
    seconds: Seconds = 2.0

    async def run(self, agent: Agent) -> bool:
        pilot = agent.actor.get(NinjaPilot)
        until = agent.clock.now + self.seconds
        with pilot.errand():
            while (leader := agent.blackboard[self.leader]) and agent.clock.now < until:
                gap = pilot.distance_to(leader)
                if gap < self.room:
                    pilot.navigator.drift(*level_line(leader.position, pilot.position)[:2])
                elif gap < self.far and pilot.navigator.goal is None:
                    pilot.halt()
                elif not pilot.head_for(leader.position, self.near):
                    return False
                await agent.wait(BEAT)
        return True


class Revive(TreeTask):
    """Runs to a downed partner and helps them up."""

    fallen: ActorKey

    async def run(self, agent: Agent) -> bool:
        pilot = agent.actor.get(NinjaPilot)
        with pilot.errand():
            while (fallen := agent.blackboard[self.fallen]) and is_downed(fallen):
                if pilot.ninja.fallen_id == fallen.id:
                    pilot.halt()
                    stalled = pilot.holding and not pilot.ninja.revive_progress
                    pilot.holding = () if stalled else (USE,)
                elif not pilot.head_for(fallen.position, 1.0):
                    return False
                await agent.wait(2 * BEAT)
        return True


class TakeHook(TreeTask):
    """Goes by an anchor if that is a shorter way to a key's place, or the only one."""

    goal: Place
    cost: Metres = 8.0
    """What a pull counts as, in metres of walking."""
    patience: Seconds = 2.0

    async def run(self, agent: Agent) -> bool:
        pilot, goal = agent.actor.get(NinjaPilot), place_in(agent, self.goal)
        if goal is None or not pilot.movement.grounded:
            return False
        if (way := best_hook(pilot, goal, self.cost)) is None:
            return False
        anchor, stand = way
        with pilot.errand():
            if await walk(pilot, stand, 0.6) and await self._swing(agent, pilot, anchor):
                return True
        pilot.spared[anchor] = agent.clock.now + 10 * self.patience
        return False

    async def _swing(self, agent: Agent, pilot: NinjaPilot, anchor: Actor) -> bool:
        pilot.halt()
        until = agent.clock.now + 2 * self.patience
        while agent.clock.now < until:
            if pilot.movement.grounded and (landing_of(anchor) - pilot.position).length < 2.0:
                return True
            pilot.look_at(anchor.position)
            if pilot.ninja.anchor_id == anchor.id and pilot.can(GRAPPLE):
                pilot.tap(GRAPPLE)
            await agent.wait(BEAT)
        return False


class Scramble(TreeTask):
    """With no path to a key's place, gets as near as it can and double-jumps at it."""

    goal: Place
    highest: Metres = 2.2
    """Under a place that is higher than this, it waits."""
    farthest: Metres = 6.0

    async def run(self, agent: Agent) -> bool:
        pilot, goal = agent.actor.get(NinjaPilot), place_in(agent, self.goal)
        if goal is None:
            return False
        with pilot.errand():
            if pilot.navmesh.nearest(pilot.position, 0.6) is None:
                # Off the navmesh, as on a crate, any direction leads back to it.
                pilot.charge = direction_of(agent.random.uniform(0.0, 360.0))
                await agent.wait(0.4)
                return True
            path = pilot.navmesh.find_path(pilot.position, goal, partial=True)
            if path and pilot.head_for(path[-1], 0.8):
                while pilot.navigator.moving:
                    await agent.wait(3 * BEAT)
                    if pilot.navmesh.reachable(pilot.position, goal):
                        return True
            line = level_line(pilot.position, goal)
            if goal.z - pilot.position.z > self.highest or line.length > self.farthest:
                return False
            pilot.sneaking, pilot.charge = False, line.unit()
            for _ in range(2):
                pilot.tap(JUMP)
                await agent.wait(0.33)
            return True
