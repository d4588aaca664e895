"""Tree tasks for a fight."""

from math import dist, hypot
from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent, KeyOf, Service, TreeTask
from sheliak.core import Tag

from .. import tags
from .pilot import Pilot
from .travel import place_of

_Seconds = Annotated[float, Field(gt=0, le=600)]
_GLANCE = 0.1
_FACING = 25.0
_KEEP_AIMING = 0.8


class Press(TreeTask):
    """Taps an input, as a human would a key."""

    input: Tag

    def run(self, agent: Agent) -> bool:
        agent.actor.get(Pilot).tap(self.input)
        return True


class Attack(TreeTask):
    """Aims at the target and, after the bot's reaction time, fires bursts until it is lost."""

    target: Annotated[str, KeyOf("actor")]
    burst: tuple[_Seconds, _Seconds] = (0.5, 1.1)
    pause: tuple[_Seconds, _Seconds] = (0.2, 0.4)
    aim_beyond: Annotated[float, Field(ge=0)] = 18.0
    """Aims down the sights at a target this far away."""

    async def run(self, agent: Agent) -> bool:
        pilot, board, random = agent.actor.get(Pilot), agent.blackboard, agent.random
        engaged = False
        try:
            while (enemy := board[self.target]) and (known := pilot.senses.target(enemy)):
                pilot.track(known)
                engaged = True
                away = dist(pilot.pawn.position, known.position) if pilot.pawn else 0.0
                pilot.aiming = away > self.aim_beyond * (_KEEP_AIMING if pilot.aiming else 1.0)
                seen_for = agent.clock.now - (known.visible_since or 0.0)
                if seen_for < pilot.skill.reaction_time - 1e-6:
                    await agent.wait(min(pilot.skill.reaction_time - seen_for, 2 * _GLANCE))
                    continue
                automatic = _holds_automatic(pilot)
                until = agent.clock.now + (random.uniform(*self.burst) if automatic else _GLANCE)
                pilot.firing = True
                while agent.clock.now < until and board[self.target] is enemy:
                    await agent.wait(min(until - agent.clock.now, 2 * _GLANCE))
                pilot.firing = False
                await agent.wait(random.uniform(*self.pause) if automatic else _GLANCE)
            return engaged
        finally:
            pilot.firing = pilot.aiming = False
            pilot.track(None)


def _holds_automatic(pilot: Pilot) -> bool:
    item = pilot.bar.item if pilot.bar else None
    return item is None or item.definition.weapon is None or item.definition.weapon.automatic


class StrikeWhenClose(Service):
    """Taps an input, such as melee, while it faces a target that is within reach."""

    target: Annotated[str, KeyOf("actor")]
    input: Tag
    reach: Annotated[float, Field(gt=0, le=1000)] = 1.8

    def run(self, agent: Agent) -> None:
        pilot = agent.actor.get(Pilot)
        known = pilot.senses.target(agent.blackboard[self.target])
        if known is None or pilot.pawn is None:
            return
        near = dist(pilot.pawn.position, known.position) <= self.reach
        if near and pilot.off_aim < _FACING and pilot.has_reacted_to(known):
            pilot.tap(self.input)


class Strafe(TreeTask):
    """Weaves from side to side, closing in or backing off to keep a range that suits its weapon."""

    target: Annotated[str, KeyOf("actor", "vector")]
    near: Annotated[float, Field(ge=0)] = 6.0
    far: Annotated[float, Field(ge=0)] = 16.0
    seconds: tuple[_Seconds, _Seconds] = (0.5, 1.2)
    """How long it keeps to one side."""
    dodge_inputs: tuple[Tag, ...] = (tags.JUMP,)

    async def run(self, agent: Agent) -> bool:
        pilot, random = agent.actor.get(Pilot), agent.random
        navigator, side, change_at = pilot.navigator, random.choice((-1.0, 1.0)), 0.0
        blocked = 0
        try:
            while (enemy := place_of(pilot, agent.blackboard[self.target])) and pilot.pawn:
                x, y, _ = enemy - pilot.pawn.position
                distance = hypot(x, y) or 1.0
                blocked = blocked + 1 if navigator.blocked else 0
                if blocked or agent.clock.now >= change_at:
                    side, change_at = -side, agent.clock.now + random.uniform(*self.seconds)
                    if self.dodge_inputs and not blocked and random.random() < pilot.skill.agility:
                        pilot.tap(random.choice(self.dodge_inputs))
                if blocked > 1 and navigator.go_to(enemy):
                    # Hemmed in on both sides, as in a corridor: the only way is through.
                    await agent.wait(0.6)
                    blocked = 0
                    continue
                far = min(self.far, pilot.reach)
                near = min(self.near, 0.4 * far)
                closing = 1.2 if distance > far else -0.8 if distance < near else 0.15
                if blocked > 1:
                    closing = random.uniform(-3.0, 3.0)
                scale = 1.0 / (distance * hypot(closing, 1.0))
                navigator.drift((x * closing + y * side) * scale, (y * closing - x * side) * scale)
                await agent.wait(2 * _GLANCE)
            return False
        finally:
            navigator.stop()
