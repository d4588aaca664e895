"""A system's state as plain data, for the replicas that follow it."""

from math import inf
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from .active_effect import ActiveEffect
from .attribute_values import AttributeValue

if TYPE_CHECKING:
    from .system import AbilitySystem

_VALUE = attrgetter("name", "holders", "current", "base", "low", "high")
_GRANT = attrgetter("number", "_plan", "input", "level", "source")
_USE = attrgetter("grant.number", "key", "_tags")


def plain_bound(bound: float | AttributeValue | None) -> float | str | None:
    return bound.name if isinstance(bound, AttributeValue) else bound


def take_snapshot(system: "AbilitySystem", owner: bool) -> dict[str, Any]:
    values = list(system._values)
    data: dict[str, Any] = {
        "attributes": {value.name: value.current for value in values},
        "tags": system.tags.as_dict(),
    }
    if owner:
        abilities = system._abilities
        data["key"] = system.prediction_key
        data["bases"] = {v.name: [v.base, plain_bound(v.low), plain_bound(v.high)] for v in values}
        data["effects"] = [_effect(active) for active in system._effects.active]
        data["grants"] = [
            [
                g.number,
                g._plan.name,
                g.input,
                g.level,
                None if g.source is None else source_id(g.source),
            ]
            for g in abilities.grants.values()
        ]
        data["running"] = [[u.grant.number, u.key, list(u._tags)] for u in abilities.running]
    return data


def shared_stamp(system: "AbilitySystem") -> object:
    """Quicker than a snapshot, and equal for as long as its attributes, bases and tags are."""
    return [*map(_VALUE, system._values._by_key.values()), system.tags.as_dict()]


def owner_stamp(system: "AbilitySystem") -> object:
    """The same for its effects, its grants and what is running."""
    abilities = system._abilities
    return [
        *map(_effect, system._effects.active),
        *map(_GRANT, abilities.grants.values()),
        *map(_USE, abilities.running),
    ]


def source_id(source: Any) -> int | str | None:
    found = getattr(source, "id", None)
    return found if isinstance(found, (int, str)) else None


def _effect(active: ActiveEffect) -> dict[str, Any]:
    """An effect with its numbers worked out, so that a replica needs no definition for it."""
    clock, plan, terms = active.context.target.scene.clock, active._plan, active._terms
    entry: dict[str, Any] = {"number": active.number, "name": plan.name}
    if active.ends_at != inf:
        entry["end_tick"] = clock.tick_at(active.ends_at)
        entry["duration"] = terms.duration
        if plan.effect.stacking is not None and plan.effect.stacking.expiry == "drop_one":
            entry["drop_one"] = True
    if active.stacks != 1:
        entry["stacks"] = active.stacks
    if active.context.key:
        entry["key"] = active.context.key
    if active._tags_held:
        entry["tags"] = list(active._tags_held)
    if active._granted and terms.modifiers and not terms.period:
        entry["modifiers"] = [[m.value.name, m.operation, m.amount] for m in terms.modifiers]
    return entry
