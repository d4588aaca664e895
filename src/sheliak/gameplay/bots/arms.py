"""Which weapon suits a range, judged from the weapons' own numbers."""

from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent, KeyOf, Service
from sheliak.core import Scene, Tag

from .. import tags
from ..items.definitions import Item
from ..items.weapon import Weapon
from .pilot import Pilot

_TRIGGER_RATE = 5.0
"""Shots a second, from a weapon that needs a pull for each."""
_EXCHANGE_SECONDS = 1.0
_RELOAD_SECONDS = 2.0
_LONGEST_REACH = 100
_TELLING = 0.6
"""A weapon reaches as far as it does this share of its point-blank damage."""


def worth_at(weapon: Weapon, distance: float) -> float:
    """Its damage in a short exchange, whose first shot takes no time, less a share for reloads."""
    rate = weapon.rounds_per_minute / 60.0
    per_shot = weapon.damage_per_second(distance) / rate
    rate = rate if weapon.automatic else min(rate, _TRIGGER_RATE)
    lasts = weapon.magazine / rate
    return per_shot * (1.0 + _EXCHANGE_SECONDS * rate) * lasts / (lasts + _RELOAD_SECONDS)


class Ratings:
    """A scene's memory of what its weapons are worth, to the metre."""

    def __init__(self) -> None:
        self._rates: dict[tuple[str, int], float] = {}
        self._reaches: dict[str, float] = {}

    @classmethod
    def of(cls, scene: Scene) -> "Ratings":
        if (found := scene.find(cls)) is None:
            scene.provide(cls, found := cls())
        return found

    def rate(self, item: Item, weapon: Weapon, distance: int) -> float:
        if (rate := self._rates.get((item.id, distance))) is None or not item.id:
            rate = self._rates[item.id, distance] = worth_at(weapon, distance)
        return rate

    def reach(self, item: Item, weapon: Weapon) -> float:
        if (reach := self._reaches.get(item.id)) is None or not item.id:
            enough = _TELLING * weapon.damage_per_second(1.0)
            spent = (d for d in range(2, _LONGEST_REACH) if weapon.damage_per_second(d) < enough)
            reach = self._reaches[item.id] = next(spent, _LONGEST_REACH)
        return reach


class ChooseWeapon(Service):
    """Draws the weapon that would do most damage at the present range."""

    target: Annotated[str, KeyOf("actor")]
    range: Annotated[str, KeyOf("float")]
    slot_inputs: Annotated[tuple[Tag, ...], Field(min_length=1, max_length=10)]
    usual_range: Annotated[float, Field(gt=0, le=10_000)] = 16.0
    """What it prepares for while it knows of no enemy."""
    margin: Annotated[float, Field(ge=1, le=100)] = 1.3
    """With a target in sight, another weapon must be this many times as good."""
    patience: Annotated[float, Field(ge=0, le=600)] = 2.0
    """The least time between switches, unless the weapon in hand cannot fire."""
    no_reload_within: Annotated[float, Field(ge=0, le=10_000)] = 12.0
    """With a target this near, it draws a loaded weapon instead of reloading."""

    def run(self, agent: Agent) -> None:
        pilot, board = agent.actor.get(Pilot), agent.blackboard
        if pilot.pawn is None or (bar := pilot.bar) is None:
            return
        known_range = board[self.range]
        distance = round(self.usual_range if known_range is None else known_range)
        fighting = board[self.target] is not None
        pressed = fighting and distance <= self.no_reload_within
        ratings, best, most, in_hand = Ratings.of(pilot.scene), 0, 0.0, 0.0
        for slot, item in enumerate(bar.slots[: len(self.slot_inputs)]):
            if item is None or (weapon := item.definition.weapon) is None:
                continue
            worth = ratings.rate(item.definition, weapon, distance)
            counters = item.counters
            if tags.MAGAZINE not in counters and (pressed or tags.SPARE not in counters):
                worth = 0.0
            if slot == bar.active:
                in_hand, pilot.reach = worth, ratings.reach(item.definition, weapon)
            if worth > most:
                best, most = slot, worth
        if most <= in_hand * (self.margin if fighting else 1.0):
            return
        if not in_hand or agent.clock.now >= pilot.switched_at + self.patience:
            pilot.switched_at = agent.clock.now
            pilot.tap(self.slot_inputs[best])
