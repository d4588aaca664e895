"""Which weapon suits a range, judged from the weapons' own numbers."""

from math import degrees, exp
from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent, KeyOf, Service
from sheliak.core import Scene, Tag

from .. import tags
from ..items.definitions import Item
from ..items.weapon import Weapon
from .pilot import Pilot

_TARGET_RADIUS = 0.5
_TRIGGER_RATE = 5.0
"""Shots a second, from a weapon that needs a pull for each."""
_WARM = 3.0
"""The heat at which spread is judged."""
_LONGEST_REACH = 100


def share_landed(weapon: Weapon, distance: float, aim_error: float = 0.0) -> float:
    """Roughly how much of a shot's damage reaches a pawn at this distance."""
    if distance > weapon.range:
        return 0.0
    size = degrees(_TARGET_RADIUS / max(distance, _TARGET_RADIUS))
    variance = aim_error**2 + (weapon.cone(_WARM) / 4) ** 2
    hits = 1.0 - exp(-size * size / (2 * variance)) if variance else 1.0
    return hits * weapon.falloff(distance)


def damage_rate(weapon: Weapon, distance: float, aim_error: float) -> float:
    """Damage a second, counting the first shot as free: it is what decides a close fight."""
    rate = weapon.rounds_per_minute / 60.0
    shots = 1.0 + (rate if weapon.automatic else min(rate, _TRIGGER_RATE))
    return shots * weapon.pellets * weapon.damage * share_landed(weapon, distance, aim_error)


def reach_of(weapon: Weapon) -> float:
    """The distance up to which most of a well-aimed shot tells."""
    spent = (far for far in range(2, _LONGEST_REACH) if share_landed(weapon, far) < 0.6)
    return float(next(spent, _LONGEST_REACH))


class Ratings:
    """A scene's memory of what its weapons are worth, to the metre."""

    def __init__(self) -> None:
        self._rates: dict[tuple[str, int, float], float] = {}
        self._reaches: dict[str, float] = {}

    @classmethod
    def of(cls, scene: Scene) -> "Ratings":
        if (found := scene.find(cls)) is None:
            scene.provide(cls, found := cls())
        return found

    def rate(self, item: Item, weapon: Weapon, distance: int, aim_error: float) -> float:
        key = (item.id, distance, aim_error)
        if (rate := self._rates.get(key)) is None or not item.id:
            rate = self._rates[key] = damage_rate(weapon, distance, aim_error)
        return rate

    def reach(self, item: Item, weapon: Weapon) -> float:
        if (reach := self._reaches.get(item.id)) is None or not item.id:
            reach = self._reaches[item.id] = reach_of(weapon)
        return reach


class ChooseWeapon(Service):
    """Draws the weapon that would do most damage at the present range."""

    target: Annotated[str, KeyOf("actor")]
    range: Annotated[str, KeyOf("float")]
    slot_inputs: Annotated[tuple[Tag, ...], Field(min_length=1, max_length=10)]
    usual_range: Annotated[float, Field(gt=0, le=10_000)] = 16.0
    """What it prepares for while it knows of no enemy."""
    margin: Annotated[float, Field(ge=1, le=100)] = 1.3
    """While it knows of one, another weapon must be this many times as good."""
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
        pressed = board[self.target] is not None and distance <= self.no_reload_within
        ratings, best, most, in_hand = Ratings.of(pilot.scene), 0, 0.0, 0.0
        for slot, item in enumerate(bar.slots[: len(self.slot_inputs)]):
            if item is None or (weapon := item.definition.weapon) is None:
                continue
            worth = ratings.rate(item.definition, weapon, distance, pilot.skill.aim_error)
            counters = item.counters
            if tags.MAGAZINE not in counters and (pressed or tags.SPARE not in counters):
                worth = 0.0
            if slot == bar.active:
                in_hand, pilot.reach = worth, ratings.reach(item.definition, weapon)
            if worth > most:
                best, most = slot, worth
        if most <= in_hand * (1.0 if known_range is None else self.margin):
            return
        if not in_hand or agent.clock.now >= pilot.switched_at + self.patience:
            pilot.switched_at = agent.clock.now
            pilot.tap(self.slot_inputs[best])
