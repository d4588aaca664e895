"""What the HUD can say of one ability or one effect of the viewer's."""

from collections.abc import Callable
from math import inf
from typing import Any

from sheliak.abilities import AbilitySystem
from sheliak.core import SheliakError
from sheliak.core.tags import lineage

ABILITY_KEYS = ("remaining", "fraction", "cost", "affordable", "ready", "active")
EFFECT_KEYS = ("remaining", "fraction", "stacks")


def split_path(path: str, keys: tuple[str, ...]) -> tuple[str, list[str]]:
    """The tag that a path starts with, and the keys that follow it."""
    parts = path.split(".")
    end = next((index for index, part in enumerate(parts) if part in keys), len(parts))
    return ".".join(parts[:end]), parts[end:]


def read_ability(system: AbilitySystem, path: str) -> Any:
    return _read(_ability, system, *split_path(path, ABILITY_KEYS))


def read_effect(system: AbilitySystem, path: str) -> Any:
    return _read(_effect, system, *split_path(path, EFFECT_KEYS))


def _read(
    row: Callable[[AbilitySystem, str], Any], system: AbilitySystem, tag: str, keys: list[str]
) -> Any:
    value = row(system, tag.lower())
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _ability(system: AbilitySystem, input: str) -> dict[str, Any] | None:
    grant = next((g for g in system.grants if g.input and g.input.lower() == input), None)
    if grant is None:
        return None
    try:
        cost, affordable = grant.cost, grant.affordable
    except SheliakError:  # It depends on a value that only its caller has.
        cost, affordable = {}, True
    left = system.cooldown_remaining(grant)
    return {
        "remaining": left,
        "fraction": left / system.cooldown_duration(grant) if left else 0.0,
        "cost": cost,
        "affordable": affordable,
        "ready": affordable and len(cost) == len(grant.ability.cost) and bool(grant.check()),
        "active": grant.active is not None,
    }


def _effect(system: AbilitySystem, tag: str) -> dict[str, Any] | None:
    found = [
        active
        for active in system.effects
        if not active.suspended and any(tag in lineage(t) for t in active.effect.granted_tags)
    ]
    if not found:
        return None
    last = max(found, key=lambda active: active.remaining)
    timed = last.remaining != inf
    return {
        "remaining": last.remaining if timed else None,
        "fraction": last.remaining / last.duration if timed else 1.0,
        "stacks": sum(active.stacks for active in found),
    }
