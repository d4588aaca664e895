"""What is worked out once for each definition, so that using it is quick."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ..core import SheliakError
from ..core.tags import lineage
from .ability import Ability, Relationships, Trigger
from .catalog import Catalog
from .effect import OPERATIONS, Effect
from .fields import COOLDOWN
from .magnitudes import Formula, FromAttribute, formula

# A game may make an effect for each hit; those must not pile up.
_MAX_PLANS = 4096


def ancestry(tags: tuple[str, ...]) -> frozenset[str]:
    """The tags and their ancestors, in lower case. Only for membership tests."""
    return frozenset(key for tag in tags for key in lineage(tag))


def lowered(tags: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(tag.lower() for tag in tags)


class ModifierPlan(NamedTuple):
    attribute: str
    operation: int
    formula: Formula
    follows: FromAttribute | None


class EffectPlan:
    def __init__(self, effect: Effect, catalog: Catalog, name: str = "") -> None:
        self.effect = effect
        self.instant = effect.duration is None
        self.label = effect.id or type(effect).__name__
        # Only what lasts is ever saved, and naming may take a digest.
        self.name = name or (self.label if self.instant else catalog.register(effect))
        self.duration = (
            None
            if effect.duration is None or isinstance(effect.duration, str)
            else formula(effect.duration)
        )
        self.period = None if effect.period is None else formula(effect.period)
        self.granted_tags = () if self.instant else tuple(effect.granted_tags)
        self.keys = ancestry((*effect.tags, *self.granted_tags))
        self.removes = lowered(effect.removes)
        self.immunity = lowered(effect.immunity)
        self.cues = tuple(effect.cues)
        self.executions = tuple(effect.executions)
        self.requires = effect.application_requires
        self.conditional = not (effect.ongoing_requires is None and effect.removed_when is None)
        self.is_cooldown = False
        self.warned = False
        self.modifiers = tuple(
            ModifierPlan(
                modifier.attribute,
                operation,
                formula(amount),
                amount if isinstance(amount, FromAttribute) and not amount.snapshot else None,
            )
            for modifier in effect.modifiers
            for operation, field in enumerate(OPERATIONS)
            if (amount := getattr(modifier, field)) is not None
        )


@dataclass(frozen=True, slots=True)
class Rules:
    """An ability's tags once a relationship table has added to them."""

    required: tuple[str, ...]
    blocked: tuple[str, ...]
    cancels: tuple[str, ...]
    blocks: tuple[str, ...]


class AbilityPlan:
    def __init__(self, ability: Ability, catalog: Catalog) -> None:
        self.ability = ability
        self.name = catalog.register(ability)
        self.label = ability.id or (self.name if "#" in self.name else type(ability).__name__)
        self.keys = ancestry(ability.tags)
        self.owned_tags = tuple(ability.owned_tags)
        self.cooldown = formula(ability.cooldown) if ability.cooldown else None
        self.cooldown_tag = ability.cooldown_tag or _own_cooldown_tag(self.name)
        self.cooldown_key = self.cooldown_tag.lower()
        self.cost = tuple((name, formula(amount)) for name, amount in ability.cost.items())
        self.costs = tuple(ability.costs)
        self.exclusive = ability.group != "independent"
        self.blocking = ability.group == "blocking"
        self.replaceable = ability.group == "replaceable"
        self.while_held = ability.policy == "while_held"
        self.on_spawn = ability.policy == "on_spawn"
        self.needs_avatar = ability.needs_avatar
        self.has_check = type(ability).can_activate is not Ability.can_activate
        self.triggers = tuple(
            Trigger(event=trigger) if isinstance(trigger, str) else trigger
            for trigger in ability.triggers
        )
        self._last_rules: tuple[object, Rules] | None = None

    def rules(self, table: Relationships | None) -> Rules:
        # Kept by its rows, since a reload changes a table in place.
        rows = () if table is None else table.rows
        if self._last_rules is None or self._last_rules[0] is not rows:
            self._last_rules = rows, self._work_out_rules(table)
        return self._last_rules[1]

    def _work_out_rules(self, table: Relationships | None) -> Rules:
        rows = [row for row in (table.rows if table else ()) if row.tag.lower() in self.keys]

        def combined(field: str) -> tuple[str, ...]:
            tags = [tag for part in (self.ability, *rows) for tag in getattr(part, field)]
            return tuple(dict.fromkeys(tags))

        return Rules(
            combined("required_tags"),
            combined("blocked_tags"),
            lowered(combined("cancel_tags")),
            lowered(combined("block_tags")),
        )


def _own_cooldown_tag(name: str) -> str:
    words = [word for word in re.split(r"[:/#.@]", name) if word]
    return ".".join([COOLDOWN, *(re.sub(r"\W", lambda c: f"_{ord(c[0]):x}", w) for w in words)])


class Plans:
    """One world's plans. Each holds its definition, so an identity is never used again."""

    def __init__(self) -> None:
        self.catalog = Catalog()
        self._effects: dict[int, EffectPlan] = {}
        self._abilities: dict[int, AbilityPlan] = {}
        self._cooldowns: dict[str, EffectPlan] = {}

    def effect(self, given: Effect | type[Effect]) -> EffectPlan:
        plan = self._effects.get(id(given))
        if plan is None:
            if len(self._effects) >= _MAX_PLANS:
                self._effects.clear()
            plan = EffectPlan(self.catalog.instance(given, Effect), self.catalog)
            self._effects[id(given)] = plan
        return plan

    def ability(self, given: Ability | type[Ability]) -> AbilityPlan:
        plan = self._abilities.get(id(given))
        if plan is None:
            if len(self._abilities) >= _MAX_PLANS:
                self._abilities.clear()
            ability = self.catalog.instance(given, Ability)
            for field in ("tags", "owned_tags", "required_tags", "blocked_tags", "triggers"):
                if isinstance(getattr(ability, field), str):
                    raise SheliakError(f"{type(ability).__name__}.{field} must be a tuple of tags")
            plan = self._abilities[id(given)] = AbilityPlan(ability, self.catalog)
        return plan

    def cooldown(self, tag: str) -> EffectPlan:
        """The timed effect that grants a cooldown's tag."""
        plan = self._cooldowns.get(tag)
        if plan is None:
            effect = Effect.model_construct(id=tag, duration="infinite", granted_tags=(tag,))
            plan = self._cooldowns[tag] = EffectPlan(effect, self.catalog, tag)
            plan.is_cooldown = True
        return plan

    def clear(self) -> None:
        self.catalog.clear()
        self._effects.clear()
        self._abilities.clear()
        self._cooldowns.clear()
