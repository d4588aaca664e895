"""Tasks that deal with a guard who has not noticed the bot."""

from math import copysign
from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent, TreeTask
from sheliak.core import Actor, Tracer, Vec3, angles_of, direction_of
from sheliak.physics import Movement

from .inputs import COMBO, NOISE_MAKER, SMOKE, TAKEDOWN
from .pilot import BEAT, Metres, NinjaPilot, Seconds, level_line, stands
from .watching import ActorKey, state_of

_Degrees = Annotated[float, Field(ge=0, le=180)]


def frontness(guard: Actor, pilot: NinjaPilot) -> float:
    """1 straight in front of the guard, and -1 straight behind."""
    return guard.forward.dot(level_line(guard.position, pilot.position).unit())


class Lure(TreeTask):
    """Throws a noise maker past a roaming guard who faces the bot, to turn their back."""

    mark: ActorKey
    nearest: Metres = 4.0
    wide: _Degrees = 14.0
    """How far to one side of the guard it throws."""
    pitch: _Degrees = 22.0
    seconds: Seconds = 1.3
    """How long it then keeps still."""

    async def run(self, agent: Agent) -> bool:
        pilot, guard = agent.actor.get(NinjaPilot), agent.blackboard[self.mark]
        if state_of(guard) != "Roam" or not pilot.sees(guard) or frontness(guard, pilot) < -0.2:
            return False
        if pilot.distance_to(guard) < self.nearest or not pilot.can(NOISE_MAKER):
            return False
        line, eye = level_line(pilot.position, guard.position), pilot.movement.eye
        tracer = pilot.scene.get(Tracer)
        for side in (self.wide, -self.wide, 0.0):
            yaw = angles_of(line)[0] + side
            if tracer.clear_line(eye, eye + direction_of(yaw, 6.0) * (line.length + 1.5)):
                break
        else:
            return False
        with pilot.errand():
            pilot.mark, pilot.sneaking, pilot.view = guard, True, (yaw, self.pitch)
            while not pilot.on_target:
                await agent.wait(BEAT)
            pilot.tap(NOISE_MAKER)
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
        if frontness(guard, pilot) < -0.3:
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
