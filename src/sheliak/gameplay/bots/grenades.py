"""Throwing grenades, and noticing those that others throw."""

from math import dist, inf, radians
from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent, KeyOf, Service, Target, TreeTask
from sheliak.core import Actor, Tag, Tracer, Vec3

from ..combat import Projectile, SpawnProjectile, live_projectiles, step_of
from .pilot import Pilot

_Metres = Annotated[float, Field(ge=0, le=10_000)]
_Seconds = Annotated[float, Field(ge=0, le=600)]
_STEADY = 1.5
"""It throws once its view is within this many degrees of the arc's."""
_GLANCE = 0.1
_MOST_GLANCES = 10
_LEAD_SECONDS = 0.3
"""It expects a grenade to burst where it will be this much later."""
_KEEP_AWAY = 2.0
"""Having fled, it stays wary out to this many times the distance, so as not to walk back in."""
_FLYING = 10.0
_OFF_FLOOR = Vec3(z=0.1)


class PlanThrow(Service):
    """Marks a group of enemies, or one that has just gone behind cover, if a throw is ready."""

    mark: Annotated[str, KeyOf("vector")]
    input: Tag
    nearest: _Metres = 9.0
    """Any nearer and the blast might reach the thrower."""
    farthest: _Metres = 22.0
    group_within: _Metres = 4.5
    freshness: _Seconds = 2.5
    """It throws at no one whom it last sensed longer ago."""

    def run(self, agent: Agent) -> None:
        pilot, mark = agent.actor.get(Pilot), None
        pawn, targets = pilot.pawn, pilot.senses.targets
        if pilot.stance is not None:
            return
        if pawn and targets and agent.random.random() < pilot.skill.grenade_chance:
            mark = self._opening(pilot, pawn, agent.clock.now)
            if mark is not None and step_of(pawn, self.input, SpawnProjectile) is None:
                mark = None
        agent.blackboard[self.mark] = mark

    def _opening(self, pilot: Pilot, pawn: Actor, now: float) -> Vec3 | None:
        fresh = [known for known in pilot.senses.targets if now - known.time <= self.freshness]
        aways = [dist(pawn.position, known.position) for known in fresh]
        if not fresh or min(aways) < self.nearest:
            return None
        fighting = any(known.visible for known in fresh)
        for known, away in zip(fresh, aways, strict=True):
            if away > self.farthest or (known.visible and not pilot.has_reacted_to(known)):
                continue
            place = known.position
            mates = [o.position for o in fresh if dist(o.position, place) <= self.group_within]
            if len(mates) > 1:
                place = sum(mates, Vec3()) * (1.0 / len(mates))
                return place if dist(pawn.position, place) >= self.nearest else None
            if not fighting and _is_behind_cover(pilot, known):
                return place
        return None


def _is_behind_cover(pilot: Pilot, known: Target) -> bool:
    """Seen a moment ago, or felt or heard where no shot could reach."""
    chest = known.position + Vec3(z=1.0)
    return "sight" in known.stimuli or not pilot.scene.get(Tracer).clear_line(
        pilot.movement.eye, chest
    )


class Throw(TreeTask):
    """Turns to the arc that lands on a key's place and throws. It fails if no arc is clear."""

    mark: Annotated[str, KeyOf("vector")]
    """It is unset afterwards."""
    input: Tag
    follow_through: _Seconds = 0.4
    """How long the view is held after the press, for the arm to let go."""
    roll: _Metres = 1.5
    """It aims this much short, if it can see the spot."""

    async def run(self, agent: Agent) -> bool:
        pilot, board = agent.actor.get(Pilot), agent.blackboard
        pawn, mark = pilot.pawn, board[self.mark]
        try:
            throw = step_of(pawn, self.input, SpawnProjectile) if pawn else None
            if pawn is None or mark is None or throw is None or not pilot.movement.grounded:
                return False
            spot = self._spot(agent, pilot, pawn, mark)
            for glance in range(_MOST_GLANCES):
                before, pilot.stance = pilot.stance, throw.aim_at(pawn, spot)
                if pilot.stance is None or pilot.flying:
                    return False
                settled = before is not None and dist(before, pilot.stance) < _STEADY
                if glance and settled and pilot.off_aim < _STEADY:
                    pilot.tap(self.input)
                    await agent.wait(self.follow_through)
                    return True
                await agent.wait(_GLANCE)
            return False
        finally:
            pilot.stance = board[self.mark] = None

    def _spot(self, agent: Agent, pilot: Pilot, pawn: Actor, mark: Vec3) -> Vec3:
        line = mark - pawn.position
        short = mark - Vec3(line.x, line.y).unit() * self.roll + _OFF_FLOOR
        spot = short if pilot.senses.can_see(short) else mark
        spread, gauss = radians(pilot.skill.aim_error) * line.length, agent.random.gauss
        return spot + Vec3(gauss(0.0, spread), gauss(0.0, spread))


class WatchBlasts(Service):
    """Notes a live grenade that could hurt the bot, a reaction time after it saw or heard it."""

    danger: Annotated[str, KeyOf("vector")]
    heard_within: _Metres = 5.0
    """A grenade this near is heard, wherever the bot is looking."""
    margin: _Metres = 0.5
    """Added to the blast's radius."""

    def run(self, agent: Agent) -> None:
        pilot, board = agent.actor.get(Pilot), agent.blackboard
        pawn, live = pilot.pawn, live_projectiles(pilot.scene)
        if pawn is None or not (live or pilot.noticed):
            return
        now, before, pilot.noticed = agent.clock.now, pilot.noticed, {}
        danger, least = None, 1.0 if board[self.danger] is None else _KEEP_AWAY
        for grenade in live:
            if not ((radius := grenade.blast_radius) and grenade.threatens(pawn)):
                continue
            actor = grenade.actor
            # Its own is no surprise. It starts at the eye, but is no worry while it flies.
            own = actor.owner == pawn.owner
            if own and grenade.velocity.length > _FLYING:
                continue
            if not (own or actor in before or self._notices(pilot, pawn, grenade)):
                continue
            since = pilot.noticed[actor] = -inf if own else before.get(actor, now)
            x, y, _ = grenade.velocity
            place = actor.position + (x * _LEAD_SECONDS, y * _LEAD_SECONDS, 0.0)  # noqa: RUF005
            share = dist(place, pawn.position) / (radius + self.margin)
            if share < least and now - since >= pilot.skill.reaction_time - 1e-6:
                danger, least = place, share
        board[self.danger] = danger

    def _notices(self, pilot: Pilot, pawn: Actor, grenade: Projectile) -> bool:
        place = grenade.actor.position
        earshot = min(self.heard_within, pilot.senses.hearing_range)
        heard = dist(place, pawn.position) <= earshot
        return heard or pilot.senses.can_see(place + _OFF_FLOOR)
