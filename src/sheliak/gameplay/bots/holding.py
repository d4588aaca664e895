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
_HOLDING = 3.0
"""Finishing a capture or a defence counts for this much more than starting one."""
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
        claimed = board[self.objective]
        for objective in objectives:
            objective.claims[:] = [
                other
                for other in objective.claims
                if other is not pawn and not other.destroyed and is_alive(other)
            ]
        bound = [other for objective in objectives for other in objective.claims]
        best, most = None, 0.0
        for objective in objectives:
            # A teammate who stands there with no claim, as a human does, counts as one.
            idlers = (o for o in objective.zone.occupants if o is not pawn and o not in bound)
            company = sum(other.team == pawn.team for other in (*objective.claims, *idlers))
            need = self._need(objective, pilot, pawn, claimed=objective.actor is claimed)
            away = dist(pawn.position, objective.actor.position)
            if (worth := need / ((1.0 + company) * (1.0 + away / self.half_worth_at))) > most:
                best, most = objective, worth
        if best is not None:
            best.claims.append(pawn)
        board[self.objective] = best and best.actor
        board[self.close] = (
            best is not None and dist(best.actor.position, pawn.position) <= self.close_within
        )

    def _need(self, objective: Objective, pilot: Pilot, pawn: Actor, *, claimed: bool) -> float:
        need = objective.urgency.get(pawn.team or 0, 1.0)
        holding = claimed and pawn in objective.zone.occupants
        if objective.actor.team == pawn.team and need <= 1.0:
            place, enemies = objective.actor.position, pilot.senses.targets if holding else ()
            if not any(dist(known.position, place) < self.safe_beyond for known in enemies):
                need, holding = need * _GUARDING, False
        return need * (_HOLDING if holding else _LOYALTY if claimed else 1.0)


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
