"""An ability set that a system holds, kept so that it can follow an edit of the set."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from ..content.grafting import same
from ..core import Handle, HandleGroup
from .ability_sets import AbilitySet, EffectEntry
from .attribute_sets import Attribute
from .grants import Grant

if TYPE_CHECKING:
    from .system import AbilitySystem


class GrantedSet:
    def __init__(self, system: "AbilitySystem", definition: AbilitySet, source: Any) -> None:
        self.definition = definition
        self.handles = HandleGroup()
        self._system = system
        self._source = source
        self._attributes: list[Any] = []
        self._attribute_handles = self.handles.add(HandleGroup())
        self._effects: list[tuple[EffectEntry, Handle]] = []
        self._grants: list[Grant] = []
        system._abilities.sets.append(self)

    def close(self) -> None:
        self._system._abilities.sets.remove(self)
        self.handles.close()

    def give(self) -> list[Grant]:
        """Returns the grants, which are yet to be woken."""
        self._define_attributes()
        for applied in self.definition.effects:
            self._apply(applied)
        for entry in self.definition.abilities:
            self._add(entry)
        return self._grants

    def follow(self, changed: Collection[str]) -> None:
        """Give and take what the set now differs by. `changed` are the edited assets' ids."""
        self._follow_attributes()
        self._follow_effects(changed)
        self._follow_abilities()

    def _define_attributes(self) -> None:
        self._attributes = [part.attributes for part in self.definition.attributes]
        for part in self.definition.attributes:
            self._attribute_handles.add(self._system.add_attributes(part))

    def _apply(self, entry: EffectEntry) -> None:
        applied = self._system.apply(entry.effect, self._system, entry.level)
        self._effects.append((entry, self.handles.add(Handle(applied.close))))

    def _add(self, entry: Any) -> Grant:
        grant = self._system._abilities.add(entry.ability, entry.level, entry.input, self._source)
        self._grants.append(self.handles.add(grant))
        return grant

    def _follow_attributes(self) -> None:
        if same(self._attributes, [part.attributes for part in self.definition.attributes]):
            return
        values, before = self._system._values, _by_name(self._attributes)
        untouched = {name for name, old in before.items() if values.get(name).base == old.value}
        # The new come first, so that an attribute in both is never without a holder.
        with self._attribute_handles.move():
            self._define_attributes()
        after = _by_name(self._attributes)
        for name, new in after.items():
            if name in before and (before[name].min, before[name].max) != (new.min, new.max):
                values.get(name).bound_by(values.bound(new.min), values.bound(new.max))
        # One that is bounded by another, as health is, comes after it.
        for name, new in sorted(after.items(), key=lambda item: isinstance(item[1].max, str)):
            value = values.get(name)
            if not value.scratch:
                value.set_base(new.value if name in untouched else value.base)

    def _follow_effects(self, changed: Collection[str]) -> None:
        left, self._effects, new = self._effects, [], []
        for entry in self.definition.effects:
            twin = next((old for old in left if same(old[0], entry, changed)), None)
            if twin is not None and entry.effect.id not in changed:
                left = [old for old in left if old is not twin]
                self._effects.append(twin)
            elif entry.effect.duration is not None:
                new.append(entry)
        for _, applied in left:
            applied.close()
        for entry in new:
            self._apply(entry)

    def _follow_abilities(self) -> None:
        plans, left, self._grants, new = self._system.world._plans, self._grants, [], []
        for entry in self.definition.abilities:
            name = plans.ability(entry.ability).name
            twin = next((g for g in left if (g._plan.name, g.input) == (name, entry.input)), None)
            if twin is None:
                new.append(entry)
            else:
                left.remove(twin)
                twin.level = entry.level
                self._grants.append(twin)
        for grant in left:
            grant.close()
        for grant in [self._add(entry) for entry in new]:
            self._system._abilities.wake(grant)


def _by_name(tables: list[Any]) -> dict[str, Attribute]:
    return {
        name: entry if isinstance(entry, Attribute) else Attribute(value=entry)
        for table in tables
        for name, entry in table.items()
    }
