"""Brings a world's grants and sets up to date with edited definitions."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from ..core import Handle, SheliakError
from .ability import Ability
from .catalog import Finder, _inline
from .grants import Grant
from .world import World

Resolve = Callable[[str], Any]


def reload_world(world: World, resolve: Resolve, changed: Collection[str]) -> list[str]:
    """Returns the names of the edited abilities that are running, and so keep the old for now."""
    _forget_plans(world, resolve)
    running = []
    for system in tuple(world.systems):
        for granted in tuple(system._abilities.sets):
            if granted.definition.id and system.scene.authority:
                granted.follow(changed)
        for grant in system.grants:
            grant._rules = grant._plan.rules(system.relationships)
            if _successor(grant, resolve) is None:
                continue
            if grant.active is None:
                _renew(grant, resolve)
            elif grant._plan.name.partition("#")[0] in changed:
                grant.active.hold(Handle(partial(_renew, grant, resolve)))
                running.append(grant.name)
    return list(dict.fromkeys(running))


def _forget_plans(world: World, resolve: Resolve) -> None:
    plans, catalog = world._plans, world._plans.catalog
    known = catalog._names
    catalog._names = {}
    plans._effects.clear()
    plans._abilities.clear()
    for name, definition in known.values():
        if "#" not in name:
            catalog.register(_current(name, resolve) or definition)
    # What a running ability applies must keep the name that saves and replicas know it by.
    for use in (use for system in world.systems for use in system._abilities.running):
        for _, part in _inline(use.ability):
            if id(part) in known:
                catalog._names.setdefault(id(part), known[id(part)])


def _current(name: str, resolve: Resolve) -> Any:
    try:
        return resolve(name) if ":" in name else None
    except SheliakError:
        return None  # Made in Python, with an id of its own.


def _successor(grant: Grant, resolve: Resolve) -> Ability | None:
    if grant.closed or ":" not in grant._plan.name:
        return None
    try:
        found = Finder(resolve, grant.system.world._plans.catalog).find(grant._plan.name, Ability)
    except SheliakError:
        return None
    return None if found is grant.ability else found


def _renew(grant: Grant, resolve: Resolve) -> None:
    if (ability := _successor(grant, resolve)) is not None:
        grant.system._abilities.redefine(grant, ability)
