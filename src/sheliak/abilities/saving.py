"""Writes a world as JSON. Running abilities are left out, with all that they own or hold."""

import json
from math import inf
from typing import TYPE_CHECKING, Any

import msgspec

from ..core import SheliakError
from .active_effect import ActiveEffect
from .global_effects import GlobalEffect
from .save_format import (
    FORMAT,
    KIND,
    SavedAttribute,
    SavedCooldown,
    SavedEffect,
    SavedGlobal,
    SavedGrant,
    SavedRandom,
    SavedSystem,
    SavedWorld,
)
from .snapshots import plain_bound, source_id
from .system import AbilitySystem

if TYPE_CHECKING:
    from .world import World


def save_world(world: "World", extras: Any) -> str:
    if world.closed or not world.scene.authority:
        raise SheliakError("only an open world with authority can be saved")
    clock, catalog = world.scene.clock, world._plans.catalog
    indices = {system: index for index, system in enumerate(world.systems)}
    lasting = [entry for entry in world._globals.entries if not entry._transient]
    saved = SavedWorld(
        kind=KIND,
        format=FORMAT,
        tick_rate=clock.tick_rate,
        tick=clock.tick,
        remainder=world._remainder,
        systems=[_system(system, indices, lasting) for system in indices],
        random=SavedRandom(**world.scene.random.save()),
        globals=[SavedGlobal(catalog.register(e.plan.effect), e.level, e.values) for e in lasting],
        sections=world._sections.save(),
        extras=extras,
    )
    return write_json(saved)


def write_json(saved: msgspec.Struct) -> str:
    try:
        data = msgspec.to_builtins(saved, enc_hook=_plain)
        return json.dumps(data, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError, RecursionError) as error:
        raise SheliakError(f"a save holds only finite, plain data: {error}") from None


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, float):
        return float(value)
    raise TypeError(f"{value!r} is a {type(value).__name__}")


def _system(
    system: AbilitySystem, indices: dict[AbilitySystem, int], lasting: list[GlobalEffect]
) -> SavedSystem:
    table = system.relationships
    saved = SavedSystem(
        name=system.name,
        player=system.is_player,
        embodied=system._embodied,
        relationships=None if table is None else system.world._plans.catalog.register(table),
        attributes={
            value.name: SavedAttribute(value.base, plain_bound(value.low), plain_bound(value.high))
            for value in system._values
        },
        tags=_loose_tags(system),
        grants=[
            SavedGrant(grant._plan.name, grant.level, grant.input, source_id(grant.source))
            for grant in system.grants
            if not grant._transient
        ],
        sections=system._sections.save(),
    )
    for active in system.effects:
        origins = [
            entry
            for entry in system.world._globals.entries
            if system in entry.applications and entry.applications[system].active is active
        ]
        held = active._held_stacks + sum(entry._transient for entry in origins)
        if active._plan.is_cooldown:
            saved.cooldowns.append(SavedCooldown(active.name, active.duration, active.remaining))
        elif active.stacks > held:
            effect = _effect(active, indices)
            effect.stacks = active.stacks - held
            effect.from_globals = [lasting.index(e) for e in origins if not e._transient]
            saved.effects.append(effect)
    return saved


def _loose_tags(system: AbilitySystem) -> dict[str, int]:
    """The tags that no effect and no running ability accounts for."""
    owned = [tag.lower() for active in system.effects for tag in active._tags_held]
    owned += [tag.lower() for use in system.running for tag in use._tags]
    counts = {tag: n - owned.count(tag.lower()) for tag, n in system.tags.as_dict().items()}
    return {tag: count for tag, count in counts.items() if count > 0}


def _effect(active: ActiveEffect, indices: dict[AbilitySystem, int]) -> SavedEffect:
    context, terms = active.context, active._terms
    timed = active.ends_at != inf
    return SavedEffect(
        effect=active.name,
        amounts=[modifier.amount for modifier in terms.modifiers],
        duration=terms.duration if timed else None,
        remaining=active.remaining if timed else None,
        period=terms.period or None,
        next_tick=active._next_tick - context.target.scene.clock.now if terms.period else None,
        level=context.level,
        source=None if context.source is None else indices.get(context.source),
        source_gone=context.source is not None and context.source not in indices,
        suspended=active.suspended,
        values=dict(context.values),
        context=dict(context.context),
    )
