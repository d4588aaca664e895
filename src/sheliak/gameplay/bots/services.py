"""Services that keep a bot's blackboard up to date."""

from functools import cached_property
from math import dist, inf
from typing import Annotated

from sheliak.ai import Agent, KeyOf, Service

from .. import tags
from .pilot import Pilot


class PickTarget(Service):
    """Picks the nearest enemy in sight, and notes where one was last sensed by any sense."""

    target: Annotated[str, KeyOf("actor")]
    """Set only while an enemy is in sight."""
    lead: Annotated[str, KeyOf("vector")]
    range: Annotated[str, KeyOf("float")] | None = None
    """How far away the lead is."""
    loyalty: float = 0.6
    """The present target counts as this much of its distance, so that the choice is steady."""

    def run(self, agent: Agent) -> None:
        pilot, board = agent.actor.get(Pilot), agent.blackboard
        if pilot.pawn is None:
            return
        target, lead, range_key, loyalty = self._settings
        here, current = pilot.pawn.position, board[target]
        best, least, in_sight = None, inf, False
        for known in pilot.senses.targets:
            if known.visible:
                rank = dist(here, known.position)
                if known.actor is current:
                    rank *= loyalty
                if rank < least or not in_sight:
                    best, least, in_sight = known, rank, True
            elif not in_sight:
                # What hurts comes first, then what is near and recent.
                rank = agent.clock.now - known.time
                if "damage" not in known.stimuli:
                    rank = 10.0 + dist(here, known.position) + 5.0 * rank
                if rank < least:
                    best, least = known, rank
        if (chosen := best.actor if best is not None and in_sight else None) is not current:
            board[target] = chosen
        board[lead] = None if best is None else best.position
        if range_key is not None:
            board[range_key] = None if best is None else dist(here, best.position)

    @cached_property
    def _settings(self) -> tuple[str, str, str | None, float]:
        """Its fields in one read."""
        return self.target, self.lead, self.range, self.loyalty


class WatchSelf(Service):
    """Notes the bot's health and ammunition, each from 0 to 1."""

    health: Annotated[str, KeyOf("float")]
    magazine: Annotated[str, KeyOf("float")]
    """Reads as full when there is nothing to reload with."""
    dry: Annotated[str, KeyOf("bool")] | None = None
    """The weapon in hand has no rounds at all."""

    def run(self, agent: Agent) -> None:
        pilot, board = agent.actor.get(Pilot), agent.blackboard
        if pilot.pawn is None:
            return
        board[self.health] = pilot.health.fraction if pilot.health else 1.0
        item = pilot.bar.item if pilot.bar else None
        if item is None or (weapon := item.definition.weapon) is None:
            board[self.magazine], dry = 1.0, False
        else:
            rounds, spare = item.counters.count(tags.MAGAZINE), tags.SPARE in item.counters
            board[self.magazine] = rounds / weapon.magazine if spare else 1.0
            dry = not (rounds or spare)
        if self.dry is not None:
            board[self.dry] = dry
