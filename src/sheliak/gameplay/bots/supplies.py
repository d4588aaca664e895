"""Going for weapons, rounds and health.

A bot knows where the pickups stand, as a player learns a map, but must see one to know it is gone.
"""

from math import hypot
from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent, KeyOf, Service, TreeTask
from sheliak.core import Actor, Vec3

from .. import tags
from ..combat import Pickup, pickups_in
from ..items.inventory import Inventory
from .pilot import Pilot
from .travel import walk

_Metres = Annotated[float, Field(ge=0, le=10_000)]
_CLIMB = 3.0
"""A metre of height counts as this many of walking."""
_LOYALTY = 0.7
_LOW_MAGAZINES = 2
_AFLOAT = Vec3(z=0.7)


class FindSupplies(Service):
    """Picks the pickup that is nearest for how much the bot needs it."""

    supply: Annotated[str, KeyOf("actor")]
    heals: Annotated[str, KeyOf("bool")] | None = None
    items_within: _Metres = 14.0
    """For what it does not carry, or has few rounds for."""
    health_within: _Metres = 32.0
    """At no health; less in step with the health that it has."""
    hurt_below: Annotated[float, Field(ge=0, le=1)] = 0.7

    def run(self, agent: Agent) -> None:
        pilot, board = agent.actor.get(Pilot), agent.blackboard
        if (pawn := pilot.pawn) is None:
            return
        health = pilot.health.fraction if pilot.health else 1.0
        for_health = self.health_within * (1.0 - health) if health < self.hurt_below else 0.0
        (x, y, z), now, current = pawn.position, agent.clock.now, board[self.supply]
        best, least, for_items = None, 1.0, self.items_within
        farthest = max(for_health, for_items)
        for pickup in pickups_in(pilot.scene):
            actor = pickup.actor
            to_x, to_y, to_z = actor.position
            away = hypot(to_x - x, to_y - y) + _CLIMB * abs(to_z - z)
            away *= _LOYALTY if actor is current else 1.0
            if away >= least * farthest:
                continue
            within = for_health if pickup.heals else for_items
            if away >= least * within or pilot.bare_until.get(actor, 0.0) > now:
                continue
            if not pickup.available and pilot.senses.can_see(actor.position + _AFLOAT):
                pilot.bare_until[actor] = now + pickup.respawn / 2
            elif _is_worth_a_walk(pickup, pawn):
                best, least = pickup, away / within
        board[self.supply] = best and best.actor
        if self.heals is not None:
            board[self.heals] = best is not None and best.heals


def _is_worth_a_walk(pickup: Pickup, pawn: Actor) -> bool:
    item, inventory = pickup.item, pawn.find(Inventory)
    if item is not None and item.weapon is not None and inventory is not None:
        for stack in inventory.items:
            plenty = stack.counters.count(tags.SPARE) >= _LOW_MAGAZINES * item.weapon.magazine
            if plenty and stack.definition is item:
                return False
    return pickup.wanted_by(pawn)


class Fetch(TreeTask):
    """Walks onto the pickup in a key, and unsets the key. It does not try that one again soon."""

    supply: Annotated[str, KeyOf("actor")]

    async def run(self, agent: Agent) -> bool:
        pilot, actor = agent.actor.get(Pilot), agent.blackboard[self.supply]
        pickup = actor.find(Pickup) if isinstance(actor, Actor) else None
        if pickup is None or pilot.pawn is None:
            return False
        arrived = await walk(pilot, actor.position, 0.5)
        pilot.bare_until[actor] = agent.clock.now + pickup.respawn
        agent.blackboard[self.supply] = None
        return arrived
