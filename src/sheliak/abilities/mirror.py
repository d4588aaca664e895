"""Makes a replica's system follow the server's snapshots, underneath its own predictions.

The replica's clock is ahead of any snapshot. So effects are mirrored with the tick they end on and
expire by that clock, and the tags of an activation that the replica ran itself are left out.
"""

from collections.abc import Callable, Mapping
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from ..core import SheliakError
from .ability import Ability
from .active_effect import ActiveEffect, Terms
from .attribute_values import AttributeValue, LiveModifier, refresh_together
from .catalog import Definitions, Finder
from .context import EffectContext
from .effect import Effect, Stacking
from .fields import EMPTY
from .guards import count_tags, log
from .plans import EffectPlan
from .snapshots import source_id

if TYPE_CHECKING:
    from .prediction import Entry, Journal
    from .system import AbilitySystem

Data = Mapping[str, Any]
_STATE = ("attributes", "tags", "bases", "effects", "running")


class Swap(NamedTuple):
    """Grants as a prediction expects them to become, as when another weapon is drawn."""

    without: tuple[Any, ...]
    """The ids of the sources whose grants go."""
    grants: tuple[tuple[str, str | None, float, Any], ...]
    """The name, input, level and source's id of each that comes."""


class Mirror:
    def __init__(self, system: "AbilitySystem", journal: "Journal") -> None:
        self._system = system
        self.journal = journal
        self._data: Data | None = None
        self._values: dict[str, AttributeValue] = {}
        self._tags: dict[str, int] = {}
        self._effects: dict[int, tuple[Data, ActiveEffect]] = {}
        self._grants: dict[int, str] = {}
        self._provisional: dict[tuple[str, str | None, Any], int] = {}
        self._resolve: Definitions = ()
        self._resolve_source: Callable[[Any], Any] | None = None

    @property
    def started(self) -> bool:
        return self._data is not None

    def knows(self, value: AttributeValue) -> bool:
        return value.name in self._values

    def runs(self, number: int, key: int) -> bool:
        """Whether the server runs this activation of a grant."""
        running = () if self._data is None else self._data.get("running", ())
        return any((entry[0], entry[1]) == (number, key) for entry in running)

    def shift_tag(self, tag: str, by: int) -> None:
        """Predict a change to a count that the server owns."""
        if self._data is not None:
            self._tags[tag.lower()] = self._tags.get(tag.lower(), 0) + by
        count_tags(self._system.tags, (tag,), by)

    def apply(
        self, data: Data, resolve: Definitions, resolve_source: Callable[[Any], Any] | None
    ) -> None:
        self._resolve, self._resolve_source = resolve, resolve_source
        old, self._data = self._data, data
        included = self.journal.take_included(data.get("key", 0))
        self.mirror_grants()
        same = old is not None and all(old.get(part) == data.get(part) for part in _STATE)
        if included or not same or self.journal.predictions:
            self.refresh(included)
        self.end_finished()

    def refresh(self, included: "list[Entry] | None" = None) -> None:
        """Bring the system to the last snapshot plus the journal, with no step in between."""
        data = self._data
        if data is None:
            return
        leaving = [entry.effect for entry in included or () if entry.effect is not None]
        arriving = self._mirror_effects(data, leaving)
        leaving = [active for active in leaving if not active.closed]
        self._hand_over_cues(leaving)
        # Swap all modifiers before anything is recomputed; add all tags before removing any.
        touched = self._mirror_bases(data)
        for active in leaving:
            for modifier in active._terms.modifiers:
                modifier.enabled = False
                touched.append(modifier.value)
        for active in arriving:
            self._system._effects.begin(active, granted=False, cues=False)
            for modifier in active._terms.modifiers:
                modifier.enabled = True
        refresh_together(touched)
        for active in arriving:
            if not active.closed:
                active._set_granted(True)
        changes = self._tag_changes(data)
        for tag, by in changes:
            if by > 0:
                count_tags(self._system.tags, (tag,), by)
        for active in leaving:
            active.close()
        for tag, by in changes:
            if by < 0:
                count_tags(self._system.tags, (tag,), by)

    def end_finished(self) -> None:
        """End and forget the confirmed activations that the server no longer runs."""
        data, predictions = self._data, self.journal.predictions
        if data is None or not predictions:
            return
        for prediction in tuple(predictions):
            use = prediction.use
            seen = prediction.confirmed and prediction.key <= data.get("key", 0)
            if seen and not self.runs(use.grant.number, prediction.key):
                use.cancel(force=True)
                if prediction in predictions:
                    predictions.remove(prediction)

    def mirror_grants(self) -> None:
        abilities, resolve, resolve_source = (
            self._system._abilities,
            self._resolve,
            self._resolve_source,
        )
        listed = self._expected_grants()
        wanted = {entry[0]: entry[1] for entry in listed}
        if wanted != self._grants:
            self._renumber(listed, wanted)
        for number, name in self._grants.items():
            if wanted.get(number) != name and number in abilities.grants:
                abilities.grants[number].close()
        finder = None
        for number, name, input, level, source in listed:
            grant = abilities.grants.get(number)
            if self._grants.get(number) != name:
                if grant is not None:
                    grant.close()
                finder = finder or Finder(resolve, self._system.world._plans.catalog)
                try:
                    grant = abilities.add(finder.find(name, Ability), level, input, None, number)
                except SheliakError as error:
                    log.warning("%s cannot be predicted: %s", name, error)
                    continue
            if grant is not None:
                grant.level = level
                # The source may reach the replica in a later frame than its grant.
                if grant.source is None and source is not None and resolve_source is not None:
                    grant.source = resolve_source(source)
        self._grants = wanted

    def _expected_grants(self) -> Any:
        """The server's, after the last predicted swap. One that is only expected is below 0."""
        listed = () if self._data is None else self._data.get("grants", ())
        swap = next((entry.swap for entry in reversed(self.journal.entries) if entry.swap), None)
        if swap is None:
            self._provisional.clear()
            return listed
        kept = [entry for entry in listed if entry[4] not in swap.without]
        granted = [(entry[1], entry[4]) for entry in kept]
        for name, input, level, source in swap.grants:
            if (name, source) not in granted:
                numbers = self._provisional
                number = numbers.setdefault((name, input, source), -1 - len(numbers))
                kept.append((number, name, input, level, source))
        return kept

    def _renumber(self, listed: Any, wanted: dict[int, str]) -> None:
        """An expected grant and the server's are the same one, so what it runs goes on."""
        grants = self._system._abilities.grants
        for old in [number for number in self._grants if number not in wanted and number in grants]:
            grant = grants[old]
            same = (self._grants[old], grant.input, source_id(grant.source))
            for new, name, input, _, source in listed:
                if min(old, new) < 0 and new not in grants and (name, input, source) == same:
                    grant.number, grants[new] = new, grants.pop(old)
                    self._grants[new] = self._grants.pop(old)
                    self._system._abilities.elsewhere.pop(old, None)
                    break

    def _mirror_bases(self, data: Data) -> list[AttributeValue]:
        values = self._system._values
        bases = data.get("bases")
        if bases is None:
            bases = {name: (current, None, None) for name, current in data["attributes"].items()}
        for name in [name for name in self._values if name not in bases]:
            values.release([self._values.pop(name)])
        for name, (base, low, high) in bases.items():
            value = self._values.get(name)
            if value is None:
                value = self._values[name] = values.slot(name)
                value.name = name
                value.holders += 1
            bounds = values.bound(low), values.bound(high)
            if bounds != (value.low, value.high):
                value.bound_by(*bounds)
            value.base = base
        for entry in self.journal.entries:
            if entry.base is not None and self.knows(entry.base):
                entry.base.base += entry.amount
        return list(self._values.values())

    def _mirror_effects(self, data: Data, leaving: list[ActiveEffect]) -> list[ActiveEffect]:
        """Make the effects that are new or changed, and add the stale ones to `leaving`."""
        dismissed = [entry.dismissed for entry in self.journal.entries if entry.dismissed]
        old, self._effects = self._effects, {}
        arriving = []
        for entry in data.get("effects", ()):
            if (entry.get("key", 0), entry["name"]) in dismissed:
                continue
            known = old.get(entry["number"])
            if known is not None and known[0] == entry:
                self._effects[entry["number"]] = old.pop(entry["number"])
            elif (active := self._make_effect(entry)) is not None:
                self._effects[entry["number"]] = entry, active
                arriving.append(active)
        leaving.extend(active for _, active in old.values())
        return arriving

    def _make_effect(self, entry: Data) -> ActiveEffect | None:
        system, name = self._system, entry["name"]
        clock = system.scene.clock
        ends_at = entry.get("end_tick", inf) / clock.tick_rate
        duration, stacks = entry.get("duration", inf), entry.get("stacks", 1)
        drop_one = entry.get("drop_one", False)
        while ends_at != inf and clock.tick_at(ends_at) <= clock.tick:
            if not drop_one or stacks == 1:
                return None
            ends_at, stacks = ends_at + duration, stacks - 1
        effect = Effect.model_construct(
            id=name,
            duration="infinite",
            granted_tags=tuple(entry.get("tags", ())),
            stacking=Stacking(expiry="drop_one") if drop_one else None,
        )
        modifiers = [
            LiveModifier(system._values.slot(attribute), operation, amount)
            for attribute, operation, amount in entry.get("modifiers", ())
        ]
        active = system._effects.make(
            EffectPlan(effect, system.world._plans.catalog, name),
            EffectContext(name, effect, None, system, 1, EMPTY, EMPTY, entry.get("key", 0)),
            Terms(duration, 0.0, modifiers),
        )
        active.ends_at, active.stacks = ends_at, stacks
        return active

    def _hand_over_cues(self, leaving: list[ActiveEffect]) -> None:
        """Pass a cue that a prediction added to the mirrored effect that takes its place."""
        for active in leaving:
            for _, heir in self._effects.values() if active._cues else ():
                if heir.name == active.name and heir not in leaving and not heir.closed:
                    same = heir.context.key == active.context.key
                    if same or active.effect.stacking is not None or not active.effect.cues:
                        heir._cues += active._cues
                        active._cues = []
                        break

    def _tag_changes(self, data: Data) -> list[tuple[str, int]]:
        """How to get from the mirrored tags to those that nothing else here stands for."""
        abilities = self._system._abilities
        spelling = {tag.lower(): tag for tag in data["tags"]}
        counts = {tag.lower(): count for tag, count in data["tags"].items()}
        covered = [tag for entry in data.get("effects", ()) for tag in entry.get("tags", ())]
        own = [(p.use.grant.number, p.key) for p in self.journal.predictions]
        abilities.elsewhere.clear()
        for number, key, tags in data.get("running", ()):
            if (number, key) in own:
                covered += tags
            elif number in abilities.grants:
                abilities.elsewhere[number] = abilities.grants[number]
        for tag in covered:
            counts[tag.lower()] = counts.get(tag.lower(), 0) - 1
        for entry in self.journal.entries:
            if entry.tag:
                counts[entry.tag.lower()] = counts.get(entry.tag.lower(), 0) + int(entry.amount)
        old, self._tags = self._tags, {key: count for key, count in counts.items() if count > 0}
        changes = [(key, self._tags.get(key, 0) - old.get(key, 0)) for key in old | self._tags]
        return [(spelling.get(key, key), by) for key, by in changes if by]
