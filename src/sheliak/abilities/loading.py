"""Reads a save back. One that cannot be used in full is refused, with the cause."""

import json
from collections.abc import Callable, Mapping
from math import inf, isfinite
from typing import Any

import msgspec

from ..core import RandomStreams, Scene, SheliakError, did_you_mean
from .ability import Ability, Relationships
from .active_effect import Terms
from .attribute_values import LiveModifier, refresh_together
from .catalog import Definitions, Finder
from .context import EffectContext
from .effect import Effect
from .effects import Application
from .plans import EffectPlan
from .save_format import (
    FORMAT,
    KIND,
    MAX_SAVE_BYTES,
    SavedEffect,
    SavedRandom,
    SavedSystem,
    SavedWorld,
)
from .system import AbilitySystem
from .world import World


def load_world(
    text: str | bytes,
    definitions: Definitions,
    scene: Scene | None,
    avatars: Mapping[str, Any],
    resolve_source: Callable[[Any], Any] | None,
) -> World:
    world = None
    try:
        saved = _parse(text)
        names = [system.name for system in saved.systems]
        for name in avatars:
            if name not in names:
                raise SheliakError(f"it has no system named {name!r}{did_you_mean(name, names)}")
        if scene is not None and scene.find(World) is not None:
            raise SheliakError("the scene has a world already")
        world = World(saved.random.seed, saved.tick_rate, scene=scene)
        if scene is None:
            world.scene.clock.set_tick(saved.tick)
        _restore(world, saved, Finder(definitions, world._plans.catalog), resolve_source)
    except BaseException as error:
        if world is not None:
            world.close()
        if isinstance(error, SheliakError):
            raise SheliakError(f"the save cannot be loaded: {error}") from None
        raise
    world.scene.random.restore(msgspec.structs.asdict(saved.random))
    for system in world.systems:
        if system.name in avatars:
            system.avatar = avatars[system.name]
    return world


def _parse(text: str | bytes) -> SavedWorld:
    if len(text) > MAX_SAVE_BYTES:
        raise SheliakError(f"it is larger than {MAX_SAVE_BYTES >> 20} MB")
    data = read_json(text, KIND, FORMAT, "a saved world")
    try:
        saved = msgspec.convert(data, SavedWorld)
    except (msgspec.ValidationError, OverflowError) as error:
        raise SheliakError(f"it is damaged: {error}") from None
    check_random(saved.random)
    return saved


def read_json(text: str | bytes, kind: str, known: int, what: str) -> dict[str, Any]:
    """A stored table, if it is whole, of this kind and of the known format."""
    try:
        if isinstance(text, str):
            text = text.removeprefix("\ufeff")
        data = json.loads(text, parse_constant=_finite, parse_float=_finite)
    except RecursionError:
        raise SheliakError("it nests too deeply") from None
    except ValueError as error:
        raise SheliakError(f"it is cut short, or is not JSON ({error})") from None
    if not isinstance(data, dict) or data.get("kind") != kind:
        raise SheliakError(f"it is not {what}")
    if (version := data.get("format")) != known:
        age = "from a newer version" if isinstance(version, int) and version > known else "unknown"
        raise SheliakError(f"its format, {version!r}, is {age}; this version reads {known}")
    return data


def check_random(saved: SavedRandom) -> None:
    try:
        RandomStreams().restore(msgspec.structs.asdict(saved))
    except (ValueError, TypeError, OverflowError) as error:
        raise SheliakError(f"its random streams are damaged: {error}") from None


def _finite(text: str) -> float:
    number = float(text)
    if not isfinite(number):
        raise SheliakError(f"it holds {text[:30]}, which is not a finite number")
    return number


def _restore(
    world: World, saved: SavedWorld, finder: Finder, resolve_source: Callable[[Any], Any] | None
) -> None:
    world.extras, world._remainder = saved.extras, saved.remainder
    world._sections.unclaimed = saved.sections
    systems = [_restore_system(world, entry, finder) for entry in saved.systems]
    for entry in saved.globals:
        plan = world._plans.effect(finder.find(entry.effect, Effect))
        reached = world._globals.add(plan, entry.level, entry.values).applications
        reached.update({system: Application() for system in systems if system.is_player})
    pairs = list(zip(systems, saved.systems, strict=True))
    for system, state in pairs:
        for effect in state.effects:
            _restore_effect(system, effect, finder, systems)
    # Bounds come last: a base is clamped only once its bound has all its modifiers again.
    for system, state in pairs:
        values = system._values
        for name, attribute in state.attributes.items():
            values.slot(name).bound_by(values.bound(attribute.min), values.bound(attribute.max))
        refresh_together(list(values))
    for system, state in pairs:
        for active in system.effects:
            active._grant_abilities(wake=False)
        system._effects.restoring = False
        system._effects.review()
        for grant in state.grants:
            source: Any = grant.source
            if source is not None and resolve_source is not None:
                source = resolve_source(source)
            elif source is not None:
                source = _Source(source)
            ability = finder.find(grant.ability, Ability)
            system._abilities.add(ability, grant.level, grant.input, source)


class _Source(msgspec.Struct, frozen=True):
    """Stands in for a grant's source, so that saving again keeps its id."""

    id: int | str


def _restore_system(world: World, saved: SavedSystem, finder: Finder) -> AbilitySystem:
    system = world.add(player=saved.player, name=saved.name)
    system._embodied = saved.embodied
    system._effects.restoring = True
    system._sections.unclaimed = saved.sections
    system._values.define({name: entry.base for name, entry in saved.attributes.items()})
    if saved.relationships is not None:
        system.relationships = finder.find(saved.relationships, Relationships)
    for tag, count in saved.tags.items():
        system.tags.add(tag, count)
    for cooldown in saved.cooldowns:
        active = system._effects.start_cooldown(cooldown.tag, cooldown.remaining, 0)
        active._terms.duration = cooldown.duration
    return system


def check_effect(plan: EffectPlan, saved: SavedEffect, systems: int, origins: int) -> None:
    periodic = plan.period is not None
    if plan.instant or len(saved.amounts) != len(plan.modifiers) or periodic != bool(saved.period):
        raise SheliakError(f"the effect {saved.effect!r} has changed its form since it was saved")
    if (
        (saved.source or 0) >= systems
        or any(index >= origins for index in saved.from_globals)
        or (saved.duration is None) != (saved.remaining is None)
        or periodic != (saved.next_tick is not None)
    ):
        raise SheliakError(f"its record of the effect {saved.effect!r} is damaged")


def _restore_effect(
    system: AbilitySystem, saved: SavedEffect, finder: Finder, systems: list[AbilitySystem]
) -> None:
    world = system.world
    plan, origins = world._plans.effect(finder.find(saved.effect, Effect)), world._globals.entries
    check_effect(plan, saved, len(systems), len(origins))
    source = None if saved.source is None else systems[saved.source]
    context = EffectContext(
        plan.label, plan.effect, source, system, saved.level, saved.values, saved.context, 0
    )
    modifiers = []
    for (name, operation, _, follows), amount in zip(plan.modifiers, saved.amounts, strict=True):
        modifiers.append(modifier := LiveModifier(system._values.slot(name), operation, amount))
        if follows is not None and not (follows.of == "source" and saved.source_gone):
            holder = source if follows.of == "source" and source else system
            modifier.leader, modifier.rule = holder._values.slot(follows.attribute), follows
    terms = Terms(saved.duration or inf, saved.period or 0.0, modifiers)
    terms.refuse_cycles()
    active = system._effects.make(plan, context, terms)
    active.stacks = saved.stacks
    if saved.remaining is not None:
        active.ends_at = world.now + saved.remaining
    if saved.next_tick is not None:
        active._next_tick = world.now + saved.next_tick
    system._effects.begin(active, granted=not saved.suspended)
    for index in saved.from_globals:
        origins[index].applications[system] = Application(None, active, active.remove_stacks)
