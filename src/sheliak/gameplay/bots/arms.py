"""Which weapon suits a range, judged from the weapons' own numbers."""

from functools import cached_property
from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent, KeyOf, Service
from sheliak.core import Tag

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


class Rating:
    """What a weapon is worth, to the metre."""

    __slots__ = ("_weapon", "_worths", "reach")

    def __init__(self, weapon: Weapon) -> None:
        self._weapon = weapon
        self._worths: dict[int, float] = {}
        enough = _TELLING * weapon.damage_per_second(1.0)
        spent = (d for d in range(2, _LONGEST_REACH) if weapon.damage_per_second(d) < enough)
        self.reach = next(spent, _LONGEST_REACH)

    def at(self, distance: int) -> float:
        if (worth := self._worths.get(distance)) is None:
            worth = self._worths[distance] = worth_at(self._weapon, distance)
        return worth


class Ratings:
    """A scene's memory of what its weapons are worth."""

    def __init__(self) -> None:
        self._by_id: dict[str, Rating | None] = {}

    def of(self, item: Item) -> Rating | None:
        """None if it is no weapon."""
        if (key := item.id) not in self._by_id or not key:
            self._by_id[key] = None if item.weapon is None else Rating(item.weapon)
        return self._by_id[key]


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
        target, range_key, slots, usual_range, no_reload_within = self._settings
        known_range = board[range_key]
        distance = round(usual_range if known_range is None else known_range)
        fighting = board[target] is not None
        pressed = fighting and distance <= no_reload_within
        if (ratings := pilot.scene.find(Ratings)) is None:
            pilot.scene.provide(Ratings, ratings := Ratings())
        best, most, in_hand = 0, 0.0, 0.0
        for slot, item in enumerate(bar.slots[:slots]):
            if item is None or (rating := ratings.of(item.definition)) is None:
                continue
            counters = item.counters
            fires = counters.has(tags.MAGAZINE) or (not pressed and counters.has(tags.SPARE))
            worth = rating.at(distance) if fires else 0.0
            if slot == bar.active:
                in_hand, pilot.reach = worth, rating.reach
            if worth > most:
                best, most = slot, worth
        if most <= in_hand or (fighting and most <= in_hand * self.margin):
            return
        if not in_hand or agent.clock.now >= pilot.switched_at + self.patience:
            pilot.switched_at = agent.clock.now
            pilot.tap(self.slot_inputs[best])

    @cached_property
    def _settings(self) -> tuple[str, str, int, float, float]:
        """Its fields in one read."""
        slots = len(self.slot_inputs)
        return self.target, self.range, slots, self.usual_range, self.no_reload_within
