"""Tasks that deal with a guard who has not noticed the bot."""

from itertools import product
from math import copysign
from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent, Service, TreeTask
from sheliak.core import Actor, Vec3, angles_of, direction_of
from sheliak.gameplay.combat import SpawnProjectile, step_of
from sheliak.physics import Movement

from .exposure import frontness, is_unaware, overlooks, state_of
from .inputs import COMBO, NOISE_MAKER, SMOKE, TAKEDOWN
from .pilot import BEAT, Metres, NinjaPilot, Seconds, level_line, stands
from .watching import ActorKey, Spot

_Degrees = Annotated[float, Field(ge=0, le=180)]
_BEHIND = -0.3


class PlanLure(Service):
    """Notes where a noise maker would turn a roaming guard away from the bot."""

    guards: tuple[ActorKey, ...]
    leader: ActorKey
    """With one, it lures nobody."""
    bait: Spot
    nearest: Metres = 2.5
    radii: tuple[Metres, ...] = (4.0, 7.0, 10.0)
    """How far from the guard it may land."""
    turns: tuple[_Degrees, ...] = (180.0, 140.0, 100.0, 75.0, 55.0)
    """How far round the guard from the bot it may land, best first."""

    def run(self, agent: Agent) -> None:
        pilot, board = agent.actor.get(NinjaPilot), agent.blackboard
        guards = [] if board[self.leader] else [board[key] for key in self.guards]
        spots = (self._spot_for(pilot, guard) for guard in guards if guard and stands(guard))
        board[self.bait] = next(filter(None, spots), None)

    def _spot_for(self, pilot: NinjaPilot, guard: Actor) -> Vec3 | None:
        if state_of(guard) != "Roam" or frontness(guard, pilot.position) < _BEHIND:
            return None
        throw = step_of(pilot.body, NOISE_MAKER, SpawnProjectile)
        if throw is None or pilot.distance_to(guard) < self.nearest:
            return None
        bearing = angles_of(level_line(guard.position, pilot.position))[0]
        for turn, radius, side in product(self.turns, self.radii, (1.0, -1.0)):
            spot = guard.position + direction_of(bearing + turn * side) * radius
            if throw.aim_at(pilot.body, spot) and pilot.navmesh.walkable_line(guard.position, spot):
                return spot
        return None


class Lure(TreeTask):
    """Throws a noise maker at a key's place."""

    bait: Spot
    seconds: Seconds = 1.8
    """How long it then keeps still."""

    async def run(self, agent: Agent) -> bool:
        pilot, spot = agent.actor.get(NinjaPilot), agent.blackboard[self.bait]
        throw = step_of(pilot.body, NOISE_MAKER, SpawnProjectile)
        if throw is None or spot is None or not (view := throw.aim_at(pilot.body, spot)):
            return False
        with pilot.errand():
            pilot.sneaking, pilot.view = True, view
            while not pilot.on_target:
                await agent.wait(BEAT)
            pilot.tap(NOISE_MAKER)
            await agent.wait(self.seconds)
        return True


class Lurk(TreeTask):
    """Crouches where it is until a guard no longer looks over the way ahead."""

    sentry: ActorKey
    exposed: Spot
    leader: ActorKey
    patience: Seconds = 4.0
    deviation: Seconds = 2.5
    boldness: Seconds = 3.0
    """Once out of patience, it walks on regardless for this long."""
    leash: Metres = 14.0
    """It stays hidden for as long as its leader is this near, so as not to give them away."""

    async def run(self, agent: Agent) -> bool:
        pilot, board = agent.actor.get(NinjaPilot), agent.blackboard
        guard, spot = board[self.sentry], Vec3(*board[self.exposed])
        until = agent.clock.now + agent.vary(self.patience, self.deviation)
        with pilot.errand():
            pilot.sneaking = True
            while guard and stands(guard) and is_unaware(guard) and overlooks(guard, spot):
                leader = board[self.leader]
                led = leader is not None and pilot.distance_to(leader) < self.leash
                if agent.clock.now > until and not led:
                    pilot.bold_until = agent.clock.now + self.boldness
                    break
                pilot.look_at(guard.get(Movement).eye)
                await agent.wait(2 * BEAT)
        board[self.sentry] = None
        return True


class LieLow(TreeTask):
    """Crouches where it is."""

    seconds: Seconds = 1.0

    async def run(self, agent: Agent) -> bool:
        pilot = agent.actor.get(NinjaPilot)
        with pilot.errand():
            pilot.sneaking = True
            await agent.wait(self.seconds)
        return True


class Stalk(TreeTask):
    """Creeps round behind a guard and takes them down."""

    mark: ActorKey
    creep_within: Metres = 5.5
    berth: Metres = 2.5
    """How wide it passes a guard's side."""
    patience: Seconds = 12.0
    """After this long it gives up, and leaves that guard alone for as long again."""

    async def run(self, agent: Agent) -> bool:
        pilot, guard = agent.actor.get(NinjaPilot), agent.blackboard[self.mark]
        until, tries = agent.clock.now + self.patience, 0
        with pilot.errand():
            pilot.mark = guard
            while agent.clock.now < until:
                if not stands(guard) or agent.blackboard[self.mark] is not guard:
                    return True
                gap = pilot.distance_to(guard)
                pilot.sneaking = gap < self.creep_within and state_of(guard) != "SmokeBombed"
                pilot.look_at(guard.get(Movement).eye)
                if pilot.ninja.victim_id == guard.id:
                    tries += 1
                    # A wall can leave no room for a takedown.
                    pilot.tap(TAKEDOWN if tries < 25 else COMBO)
                if not pilot.head_for(self._approach(pilot, guard), 0.3):
                    break
                await agent.wait(BEAT)
        pilot.spared[guard] = agent.clock.now + self.patience
        return False

    def _approach(self, pilot: NinjaPilot, guard: Actor) -> Vec3:
        ahead, place = guard.forward, guard.position
        if frontness(guard, pilot.position) < _BEHIND:
            wanted = place - ahead * 0.9
        else:
            right = Vec3(ahead.y, -ahead.x, 0.0)
            side = copysign(self.berth, right.dot(pilot.position - place))
            wanted = place + right * side - ahead * 1.8
        return wanted if pilot.navmesh.walkable_line(place, wanted) else place


class ThrowSmoke(TreeTask):
    """Drops a smoke bomb, and waits for it to spread."""

    seconds: Seconds = 0.6

    async def run(self, agent: Agent) -> bool:
        pilot = agent.actor.get(NinjaPilot)
        await agent.wait(pilot.skill.reaction_time)
        pilot.tap(SMOKE)
        await agent.wait(self.seconds)
        return True
