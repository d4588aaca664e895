"""Moves saved state into systems that already live, as a match's do.

Such a system has what its game granted it, with handles that must stay good. So what is there
already is kept, and only the difference is added or taken away.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import Any

from msgspec.structs import replace

from ..content import Definition
from ..core import SheliakError
from .ability import Ability
from .active_effect import ActiveEffect
from .attribute_sets import Attribute
from .catalog import Finder
from .effect import Effect
from .guards import log
from .loading import _restore_effect, check_effect
from .save_format import SavedEffect, SavedSystem
from .saving import _system
from .system import AbilitySystem
from .world import World


class Transfer:
    """`resolve` finds a definition by its id or class name."""

    def __init__(self, world: World, resolve: Callable[[str], Any]) -> None:
        self._world = world
        self._finder = Finder(resolve, world._plans.catalog)

    def name_parts_of(self, assets: Iterable[Definition]) -> None:
        for asset in assets:
            self._world.register(asset)

    def capture(self, system: AbilitySystem, everyone: Sequence[AbilitySystem]) -> SavedSystem:
        """Leaves out what belongs to something else: a global effect, a held tag, an item's grant.

        An effect's source is its place in `everyone`.
        """
        catalog = self._world._plans.catalog
        lasting = [entry for entry in self._world._globals.entries if not entry._transient]
        saved = _system(system, {one: place for place, one in enumerate(everyone)}, lasting)
        plans = [*(a._plan for a in system.effects), *(g._plan for g in system.grants)]
        names = {
            plan.name: catalog.register(getattr(plan, "effect", None) or plan.ability)  # type: ignore[attr-defined]
            for plan in plans
        }

        def named(name: str) -> bool:
            if "@" in names[name]:
                log.warning("%s is not saved: it is neither an asset nor a class", name)
            return "@" not in names[name]

        saved.effects = [
            replace(effect, effect=names[effect.effect])
            for effect in saved.effects
            if not effect.from_globals and named(effect.effect)
        ]
        saved.grants = [
            replace(grant, ability=names[grant.ability])
            for grant in saved.grants
            if grant.source is None and named(grant.ability)
        ]
        saved.tags = _unheld(system, saved.tags)
        saved.name, saved.relationships = "", None
        return saved

    def check(self, saved: SavedSystem, sources: int) -> None:
        """Raise at anything that would stop `restore` halfway."""
        for effect in saved.effects:
            plan = self._world._plans.effect(self._finder.find(effect.effect, Effect))
            check_effect(plan, effect, sources, 0)
        for grant in saved.grants:
            self._finder.find(grant.ability, Ability)
        with World() as trial:
            trial.add()._values.define(_attributes(saved))

    def restore_attributes(self, system: AbilitySystem, saved: SavedSystem) -> None:
        missing = {n: a for n, a in _attributes(saved).items() if n not in system}
        if missing:
            system._values.define(missing)
        # Twice, since a value is clamped by a bound that may come after it.
        for name, attribute in (*saved.attributes.items(), *saved.attributes.items()):
            system.set_base(name, attribute.base)

    def restore_effects(
        self,
        system: AbilitySystem,
        saved: SavedSystem,
        everyone: Sequence[AbilitySystem | None],
        *,
        exact: bool,
    ) -> None:
        """With `exact`, endless effects that the save lacks are removed too."""
        wanted = list(saved.effects)
        for active in self._own_effects(system):
            name = self._world._plans.catalog.register(active.effect)
            twin = next((e for e in wanted if (e.effect, e.stacks) == (name, active.stacks)), None)
            if active.ends_at != inf:
                active.close()
            elif twin is not None:
                wanted.remove(twin)
            elif exact and "@" not in name:
                active.close()
        for effect in wanted:
            self._add_effect(system, effect, everyone)
        for cooldown in saved.cooldowns:
            active = system._effects.start_cooldown(cooldown.tag, cooldown.remaining, 0)
            active._terms.duration = cooldown.duration
        now = self.capture(system, ()).tags
        for tag in dict.fromkeys((*saved.tags, *(now if exact else ()))):
            system.tags.add(tag, saved.tags.get(tag, 0) - now.get(tag, 0))
        system._effects.review()

    def restore_grants(self, system: AbilitySystem, saved: SavedSystem, *, exact: bool) -> None:
        wanted = Counter((grant.ability, grant.level, grant.input) for grant in saved.grants)
        for grant in system.grants:
            name = self._world._plans.catalog.register(grant.ability)
            if grant._transient or grant.source is not None or "@" in name:
                continue
            if wanted[name, grant.level, grant.input]:
                wanted[name, grant.level, grant.input] -= 1
            elif exact:
                grant.close()
        for name, level, input_tag in wanted.elements():
            system.grant(self._finder.find(name, Ability), level, input_tag)

    def restore_sections(self, system: AbilitySystem, saved: SavedSystem) -> None:
        sections = system._sections
        for name, data in saved.sections.items():
            if name in sections._attached:
                sections._attached[name].restore(data)
            else:
                sections.unclaimed[name] = data

    def _own_effects(self, system: AbilitySystem) -> list[ActiveEffect]:
        applied = (entry.applications.get(system) for entry in self._world._globals.entries)
        shared = [application.active for application in applied if application is not None]
        return [a for a in system.effects if not a._held_stacks and a not in shared]

    def _add_effect(
        self, system: AbilitySystem, saved: SavedEffect, everyone: Sequence[AbilitySystem | None]
    ) -> None:
        source = None if saved.source is None else everyone[saved.source]
        gone = saved.source_gone or (saved.source is not None and source is None)
        placed = replace(saved, source=None if source is None else 0, source_gone=gone)
        try:
            _restore_effect(system, placed, self._finder, [source or system])
        except SheliakError as error:
            log.warning("%s was not restored: %s", saved.effect, error)


def _attributes(saved: SavedSystem) -> dict[str, Attribute]:
    known = {name.lower() for name in saved.attributes}

    def bound(value: float | str | None) -> float | str | None:
        return None if isinstance(value, str) and value.lower() not in known else value

    try:
        return {
            name: Attribute(value=entry.base, min=bound(entry.min), max=bound(entry.max))
            for name, entry in saved.attributes.items()
        }
    except ValueError:
        raise SheliakError("the bounds of its attributes are damaged") from None


def _unheld(system: AbilitySystem, loose: dict[str, int]) -> dict[str, int]:
    """A tag that a handle holds is its holder's: restored, nothing would ever take it back."""
    counts = {tag: count - system.tags.granted(tag) for tag, count in loose.items()}
    return {tag: count for tag, count in counts.items() if count > 0}
