"""How a team's bots share out the objectives, and hold one."""

from math import cos, dist, sin, tau
from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent, KeyOf, Service, TreeTask, navigation
from sheliak.core import Actor, Tag, Vec3, first_of

from ..health import is_alive
from .objective import Objective, Objectives
from .pilot import Pilot
from .travel import place_of

_Metres = Annotated[float, Field(gt=0, le=10_000)]
_LOYALTY = 1.35
_INSIDE = 2.5
"""Finishing a capture counts for this much more than starting one."""
_GUARDING = 0.1
"""The worth of a point that is held and quiet."""
_INNER = 0.7
"""The share of a zone's radius that a bot keeps within."""
_SHORTEST_STEP = 1.5
_LOOK = 0.4


class ChooseObjective(Service):
    """Claims the objective that most needs this bot: near, not its team's, and little claimed."""

    objective: Annotated[str, KeyOf("actor")]
    """Unset where there are none."""
    close: Annotated[str, KeyOf("bool")]
    """It is within `close_within` of its objective."""
    close_within: _Metres = 14.0
    half_worth_at: _Metres = 35.0
    safe_beyond: _Metres = 12.0
    """It stays on a point that its team holds while it knows of an enemy nearer than this."""

    def run(self, agent: Agent) -> None:
        pilot, board = agent.actor.get(Pilot), agent.blackboard
        pawn, objectives = pilot.pawn, Objectives.of(pilot.scene).all
        if pawn is None or not (objectives or board[self.objective]):
            return
        best, most = None, 0.0
        for objective in objectives:
            claimed = pawn in objective.claims
            objective.claims[:] = [
                other
                for other in objective.claims
                if other is not pawn and not other.destroyed and is_alive(other)
            ]
            worth = self._worth(objective, pilot, pawn) * (_LOYALTY if claimed else 1.0)
            if worth > most:
                best, most = objective, worth
        if best is not None:
            best.claims.append(pawn)
        board[self.objective] = best and best.actor
        away = best and dist(best.actor.position, pawn.position)
        board[self.close] = away is not None and away <= self.close_within

    def _worth(self, objective: Objective, pilot: Pilot, pawn: Actor) -> float:
        team, place, occupants = pawn.team, objective.actor.position, objective.zone.occupants
        need, inside = objective.urgency.get(team or 0, 1.0), pawn in occupants
        if objective.actor.team != team:
            need *= _INSIDE if inside else 1.0
        elif need <= 1.0:
            enemies = pilot.senses.targets if inside else ()
            if not any(dist(known.position, place) < self.safe_beyond for known in enemies):
                need *= _GUARDING
        # Teammates who stand there count too, since a human makes no claim.
        others = dict.fromkeys((*objective.claims, *occupants))
        company = sum(other.team == team and other is not pawn for other in others)
        return need / ((1.0 + company) * (1.0 + dist(pawn.position, place) / self.half_worth_at))


class HoldObjective(TreeTask):
    """Goes to the objective in a key, and keeps moving about inside it until the key changes."""

    objective: Annotated[str, KeyOf("actor")]
    watch: Annotated[str, KeyOf("actor", "vector")] | None = None
    """Where to look, once inside or when hurt."""
    dodge_inputs: tuple[Tag, ...] = ()

    async def run(self, agent: Agent) -> bool:
        pilot, board = agent.actor.get(Pilot), agent.blackboard
        actor, pawn = board[self.objective], pilot.pawn
        objective = actor.find(Objective) if isinstance(actor, Actor) else None
        if objective is None or pawn is None:
            return False
        navigator, zone = pilot.navigator, objective.zone
        try:
            while board[self.objective] is actor and objective.attached:
                inside = pawn in zone.occupants
                if navigator.goal is None:
                    if not navigator.go_to(_next_place(agent, objective, pawn), 0.7):
                        return False
                    if inside and self.dodge_inputs and agent.random.random() < pilot.skill.agility:
                        pilot.tap(agent.random.choice(self.dodge_inputs))
                self._look(agent, pilot, inside=inside)
                which, arrived = await first_of(navigator.finished.wait(), agent.wait(_LOOK))
                if which == 0 and not arrived:
                    return False
                if which == 0 and not pilot.firing and not pilot.senses.targets:
                    await agent.wait(agent.random.uniform(0.2, 0.8))
            return True
        finally:
            navigator.stop()
            pilot.look_at = None

    def _look(self, agent: Agent, pilot: Pilot, *, inside: bool) -> None:
        wary = inside or any("damage" in known.stimuli for known in pilot.senses.targets)
        place = place_of(pilot, agent.blackboard[self.watch]) if wary and self.watch else None
        pilot.look_at = place and (place.x, place.y, place.z + pilot.eye_height)


def _next_place(agent: Agent, objective: Objective, pawn: Actor) -> Vec3:
    """Somewhere well inside the zone, and a few steps away if there is room."""
    navmesh = pawn.scene.get(navigation.Navigation).navmesh
    place = centre = objective.actor.position
    for _ in range(4):
        angle = agent.random.uniform(0.0, tau)
        out = objective.zone.radius * _INNER * agent.random.uniform(0.5, 1.0)
        spot = Vec3(centre.x + out * cos(angle), centre.y + out * sin(angle), centre.z)
        if (found := navmesh.nearest(spot, 0.5)) is not None:
            place = found
            if dist(place, pawn.position) >= _SHORTEST_STEP:
                break
    return place
