"""One lasting effect on one target: its stacks, its timer and what it grants."""

from math import inf
from typing import TYPE_CHECKING

from ..core import Cue, HandleGroup, SheliakError, Timer
from .attribute_values import LiveModifier, refresh_together, saturated, stacked
from .context import EffectContext
from .effect import Effect
from .executing import make_changes, run_executions
from .fields import MAX_SECONDS, MIN_PERIOD
from .guards import count_tags
from .plans import EffectPlan

if TYPE_CHECKING:
    from .system import AbilitySystem

# Sums of seconds are inexact: a tick this near the expiry is due at it.
_SLACK = 1e-7


class Terms:
    """The numbers of one application. Making them changes nothing, so they may fail freely."""

    __slots__ = ("duration", "modifiers", "period")

    def __init__(self, duration: float, period: float, modifiers: list[LiveModifier]) -> None:
        self.duration = duration
        self.period = period
        self.modifiers = modifiers

    @classmethod
    def work_out(cls, plan: EffectPlan, context: EffectContext) -> "Terms":
        duration = inf if plan.duration is None else min(plan.duration(context), MAX_SECONDS)
        period = 0.0
        if plan.period is not None:
            period = min(plan.period(context), MAX_SECONDS)
            if not period >= MIN_PERIOD:
                raise SheliakError(f"{plan.label} needs a period of {MIN_PERIOD} s or more")
        modifiers = []
        for name, operation, formula, follows in plan.modifiers:
            value = context.target._values.slot(name)
            modifier = LiveModifier(value, operation, saturated(formula(context)))
            if follows is not None:
                modifier.leader, modifier.rule = follows.find(context), follows
            modifiers.append(modifier)
        terms = cls(duration, period, modifiers)
        terms.refuse_cycles()
        return terms

    def refuse_cycles(self) -> None:
        """Link the followers for a moment, since a cycle may lie within this one effect."""
        linked = []
        try:
            for modifier in () if self.period else self.modifiers:
                if modifier.leader is not None:
                    modifier.value.refuse_cycle(modifier.leader)
                    modifier.attach()
                    linked.append(modifier)
        finally:
            for modifier in linked:
                modifier.detach()


class ActiveEffect:
    """Closing it removes the effect, with all its stacks."""

    __slots__ = (
        "_cues",
        "_granted",
        "_grants",
        "_held_stacks",
        "_next_tick",
        "_plan",
        "_tags_held",
        "_terms",
        "_timer",
        "closed",
        "context",
        "ends_at",
        "number",
        "stacks",
    )

    def __init__(self, plan: EffectPlan, context: EffectContext, terms: Terms, number: int) -> None:
        now = context.target.scene.clock.now
        self.context = context
        self.number = number
        """Rises with each application on this target."""
        self.stacks = 1
        self.ends_at = now + terms.duration
        self.closed = False
        self._plan = plan
        self._terms = terms
        self._next_tick = now + terms.period if terms.period else inf
        self._timer: Timer | None = None
        self._granted = False
        self._tags_held: list[str] = []
        self._grants: HandleGroup | None = None
        self._cues: list[Cue] = []
        self._held_stacks = 0
        """How many stacks running abilities hold, which a save leaves out."""

    def __repr__(self) -> str:
        return f"<{self.context} ×{self.stacks}>"

    @property
    def effect(self) -> Effect:
        return self._plan.effect

    @property
    def name(self) -> str:
        return self._plan.name

    @property
    def source(self) -> "AbilitySystem | None":
        return self.context.source

    @property
    def duration(self) -> float:
        return self._terms.duration

    @property
    def remaining(self) -> float:
        """Seconds until it expires, or infinity."""
        return 0.0 if self.closed else max(self.ends_at - self.context.target.scene.clock.now, 0.0)

    @property
    def suspended(self) -> bool:
        """Whether its ongoing requirements fail."""
        return not (self._granted or self.closed)

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        target = self.context.target
        if self._timer is not None:
            self._timer.close()
        target._effects.forget(self)
        self._detach()
        self._set_granted(False)
        while self._cues:
            target._cues.remove(self._cues.pop(0))

    def remove_stacks(self, count: int = 1) -> None:
        if count >= self.stacks:
            self.close()
        elif count > 0 and not self.closed:
            self._set_stacks(self.stacks - count)

    def _begin(self, granted: bool, *, cues: bool = True) -> None:
        context = self.context
        self._attach()
        self._schedule()
        if cues and self._plan.cues:
            for tag in self._plan.cues:
                added = context.target._cues.send_for(context, tag, "added")
                if self.closed:
                    context.target._cues.remove(added)
                    return
                self._cues.append(added)
        self._set_granted(granted and not self.closed)

    def _renew(self, context: EffectContext, terms: Terms, number: int, stacks: int) -> None:
        """Take a new application's numbers, and restart what the stacking policy says."""
        stacking = self._plan.effect.stacking
        assert stacking is not None
        now = context.target.scene.clock.now
        self._detach()
        self.context, self._terms, self.number, self.stacks = context, terms, number, stacks
        self._attach()
        if stacking.restart_duration:
            self.ends_at = now + terms.duration
        if stacking.restart_period and terms.period:
            self._next_tick = now + terms.period
        self._schedule()
        self._refresh()
        if stacking.restart_period:
            self._opening_tick()

    def _attach(self) -> None:
        if not self._terms.period:
            for modifier in self._terms.modifiers:
                modifier.stacks, modifier.enabled = self.stacks, self._granted
                modifier.attach()

    def _detach(self) -> None:
        if not self._terms.period:
            for modifier in self._terms.modifiers:
                modifier.detach()

    def _refresh(self) -> None:
        if self._terms.modifiers and not self._terms.period:
            refresh_together([modifier.value for modifier in self._terms.modifiers])

    def _set_stacks(self, stacks: int) -> None:
        self.stacks = stacks
        for modifier in self._terms.modifiers:
            modifier.stacks = stacks
        self._refresh()

    def _set_granted(self, granted: bool) -> None:
        """Give or take back modifiers, tags and abilities. A listener may reverse it midway."""
        if granted == self._granted:
            return
        self._granted = granted
        plan, target = self._plan, self.context.target
        for modifier in self._terms.modifiers:
            modifier.enabled = granted
        self._refresh()
        held, tags = self._tags_held, plan.granted_tags
        while self._granted and len(held) < len(tags):
            held.append(tags[len(held)])
            count_tags(target.tags, (held[-1],), 1)
        while held and not self._granted:
            count_tags(target.tags, (held.pop(),), -1)
        if not self._granted:
            grants, self._grants = self._grants, None
            if grants is not None:
                grants.close()
        elif plan.effect.abilities and not target._effects.restoring:
            self._grant_abilities(wake=True)

    def _grant_abilities(self, *, wake: bool) -> None:
        target = self.context.target
        if self._grants is not None or not self._granted or target.closed:
            return
        grants = self._grants = HandleGroup()
        for ability in self._plan.effect.abilities if target.scene.authority else ():
            grant = grants.add(target._abilities.add(ability, self.context.level, None, self))
            grant._transient = True
            if wake:
                target._abilities.wake(grant)
            if self._grants is not grants:
                return

    def _opening_tick(self) -> None:
        if self._terms.period and self._plan.effect.tick_on_apply:
            self._tick()

    def _tick(self) -> None:
        context = self.context
        if not self._granted or not context.target.scene.authority:
            return
        context.stacks = self.stacks
        changes = []
        for modifier in self._terms.modifiers:
            if modifier.rule and modifier.leader and modifier.leader.holders:
                modifier.amount = saturated(modifier.rule.scale(modifier.leader.current))
            amount = stacked(modifier.operation, modifier.amount, self.stacks)
            changes.append((modifier.value.name, modifier.operation, amount))
        if run_executions(self._plan, context, changes):
            make_changes(self._plan, context, changes)
        else:
            self.close()

    def _schedule(self) -> None:
        if self._timer is not None:
            self._timer.close()
        due = min(self._next_tick, self.ends_at)
        if due != inf:
            self._timer = self.context.target.scene.clock.call_at(due, self._on_due)

    def _on_due(self) -> None:
        if self._next_tick <= self.ends_at + _SLACK:
            self._next_tick += self._terms.period
            self._schedule()
            self._tick()
            return
        stacking = self._plan.effect.stacking
        if stacking is None or stacking.expiry == "clear" or self.stacks == 1:
            self.close()
            return
        self.ends_at += self._terms.duration
        self._schedule()
        self._set_stacks(self.stacks - 1)
