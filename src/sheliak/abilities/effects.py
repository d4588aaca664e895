"""The effects on one system: applying, stacking, immunity and requirements."""

import logging
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from ..core import Handle
from .active_effect import ActiveEffect, Terms
from .context import EffectContext
from .executing import make_changes, run_executions, warn_missing
from .fields import EMPTY
from .guards import emit, log
from .outcomes import Refusal
from .plans import EffectPlan

if TYPE_CHECKING:
    from .system import AbilitySystem

_MAX_REVIEWS = 32


class Application(Handle):
    """What came of applying an effect. It is false if the effect was refused.

    Closing it takes back what this application added: the effect, or one stack of it.
    """

    __slots__ = ("active", "reason")

    def __init__(
        self,
        reason: Refusal | None = None,
        active: ActiveEffect | None = None,
        undo: Callable[[], object] | None = None,
    ) -> None:
        self._undo = undo
        self.reason = reason
        self.active = active
        """The lasting effect, if there is one."""

    def __bool__(self) -> bool:
        return self.reason is None

    def __repr__(self) -> str:
        return f"<refused: {self.reason}>" if self.reason else "<applied>"

    def _mark_held(self) -> None:
        active, undo = self.active, self._undo
        if active is None or undo is None:
            return

        def release() -> None:
            active._held_stacks -= 1
            undo()

        active._held_stacks += 1
        self._undo = release

    @property
    def closed(self) -> bool:
        if self._undo is None or self.active is None:
            return True
        # A prediction lives on in the server's copy, which closing must still hide.
        return self.active.closed and self.active.context.target.scene.authority


class Effects:
    __slots__ = (
        "_conditional",
        "_immunities",
        "_reviews",
        "_system",
        "_watch",
        "active",
        "count",
        "restoring",
    )

    def __init__(self, system: "AbilitySystem") -> None:
        self._system = system
        self.active: list[ActiveEffect] = []
        """In the order of their latest application."""
        self.count = 0
        self._immunities: list[ActiveEffect] = []
        self._conditional: list[ActiveEffect] = []
        self._watch: Handle | None = None
        self._reviews = 0
        self.restoring = False
        """While a save loads, tags are incomplete and nothing may react to them."""

    def apply(self, plan: EffectPlan, context: EffectContext, *, warn: bool = True) -> Application:
        application = self._apply(plan, context, warn)
        if plan.effect.cancel_tags and application and self._system._journal is None:
            self._system.cancel(*plan.effect.cancel_tags)
        return application

    def _apply(self, plan: EffectPlan, context: EffectContext, warn: bool) -> Application:
        system = self._system
        if system.closed:
            return self._refuse(context, Refusal.REMOVED)
        for guard in self._immunities:
            if guard._granted and not plan.keys.isdisjoint(guard._plan.immunity):
                emit(system.immune, context)
                return self._refuse(context, Refusal.IMMUNE)
        if plan.requires is not None and not plan.requires.matches(system.tags):
            return self._refuse(context, Refusal.REQUIREMENTS)
        if not plan.instant:
            return self._apply_lasting(plan, context, warn)
        changes = []
        for name, operation, formula, _ in plan.modifiers:
            changes.append((name, operation, formula(context)))
        if plan.executions and not run_executions(plan, context, changes):
            return self._refuse(context, Refusal.ERROR)
        if plan.removes:
            self._remove_others(plan, None)
        make_changes(plan, context, changes)
        return Application()

    def start_cooldown(self, tag: str, seconds: float, key: int) -> ActiveEffect:
        system = self._system
        plan = system.world._plans.cooldown(tag)
        context = EffectContext(tag, plan.effect, system, system, 1, EMPTY, EMPTY, key)
        active = self.make(plan, context, Terms(seconds, 0.0, []))
        self.begin(active)
        return active

    def make(self, plan: EffectPlan, context: EffectContext, terms: Terms) -> ActiveEffect:
        self.count += 1
        return ActiveEffect(plan, context, terms, self.count)

    def begin(
        self, active: ActiveEffect, *, granted: bool | None = None, cues: bool = True
    ) -> None:
        plan, tags = active._plan, self._system.tags
        self.active.append(active)
        if plan.immunity:
            self._immunities.append(active)
        if granted is None:
            ongoing = plan.effect.ongoing_requires
            granted = ongoing is None or ongoing.matches(tags)
        active._begin(granted, cues=cues)
        if plan.conditional and not active.closed:
            self._conditional.append(active)
            if self._watch is None:
                self._watch = tags.changed.connect(self.review)

    def forget(self, active: ActiveEffect) -> None:
        self.active.remove(active)
        if active._plan.immunity:
            self._immunities.remove(active)
        if active in self._conditional:
            self._conditional.remove(active)
            if not self._conditional and self._watch is not None:
                self._watch.close()
                self._watch = None

    def remove(self, matches: Callable[[ActiveEffect], bool]) -> int:
        found = [active for active in self.active if matches(active)]
        for active in found:
            active.close()
        return len(found)

    def review(self, _tag: str = "") -> None:
        """Suspend, resume or remove effects until their requirements agree with the tags."""
        if self.restoring:
            return
        self._reviews += 1
        if self._reviews > 1:
            return
        tags = self._system.tags
        try:
            for _ in range(_MAX_REVIEWS):
                self._reviews = 1
                for active in tuple(self._conditional):
                    ongoing, removal = active.effect.ongoing_requires, active.effect.removed_when
                    if removal is not None and removal.matches(tags):
                        active.close()
                    elif ongoing is not None and not active.closed:
                        active._set_granted(ongoing.matches(tags))
                if self._reviews == 1:
                    return
            self._remove_restless()
        finally:
            self._reviews = 0

    def _remove_restless(self) -> None:
        """Remove the effects that keep switching, such as one that suspends itself."""
        restless = []
        for active in tuple(self._conditional) * 2:
            ongoing = active.effect.ongoing_requires
            if (
                ongoing
                and not active.closed
                and ongoing.matches(self._system.tags) != active._granted
            ):
                active._set_granted(not active._granted)
                restless.append(active)
        names = ", ".join(dict.fromkeys(active._plan.label for active in restless))
        log.error("removed effects whose ongoing requirements never settle: %s", names)
        for active in restless:
            active.close()

    def _apply_lasting(self, plan: EffectPlan, context: EffectContext, warn: bool) -> Application:
        system, effect = self._system, plan.effect
        if effect.removed_when is not None and effect.removed_when.matches(system.tags):
            return self._refuse(context, Refusal.REQUIREMENTS)
        # The caller may use its tables again.
        context.values, context.context = _kept(context.values), _kept(context.context)
        terms = Terms.work_out(plan, context)
        if not terms.duration > 0.0:
            return self._refuse(context, Refusal.NO_DURATION)
        for modifier in terms.modifiers if warn else ():
            if not modifier.value.holders:
                warn_missing(plan, context, modifier.value.name)
        if system._journal is not None:
            return system._journal.predict_effect(plan, context, terms)
        if plan.removes:
            self._remove_others(plan, self.stack_of(plan, context))
        stack = self.stack_of(plan, context)
        if stack is not None:
            return self._restack(stack, context, terms)
        if system.closed:
            return self._refuse(context, Refusal.REMOVED)
        active = self.make(plan, context, terms)
        self.begin(active)
        if plan.conditional:
            self.review()
        active._opening_tick()
        return Application(None, active, active.remove_stacks)

    def stack_of(self, plan: EffectPlan, context: EffectContext) -> ActiveEffect | None:
        stacking = plan.effect.stacking
        if stacking is not None:
            for active in self.active:
                same = active._plan.name == plan.name
                if same and (stacking.by == "target" or active.source is context.source):
                    return active
        return None

    def _restack(self, stack: ActiveEffect, context: EffectContext, terms: Terms) -> Application:
        effect = stack.effect
        assert effect.stacking is not None
        full = stack.stacks >= effect.stacking.limit
        if not full or effect.stacking.at_limit == "refresh":
            self.count += 1
            self.active.remove(stack)
            self.active.append(stack)
            stack._renew(context, terms, self.count, stack.stacks + (not full))
        if not full:
            return Application(None, stack, stack.remove_stacks)
        if effect.stacking.at_limit == "clear":
            stack.close()
        for extra in effect.overflow:
            self._system._apply(
                extra, context.source, context.level, context.values, context.context, context.key
            )
        if effect.stacking.at_limit == "refresh":
            return Application(None, stack)
        return self._refuse(context, Refusal.STACK_FULL)

    def _remove_others(self, plan: EffectPlan, spare: ActiveEffect | None) -> None:
        if self._system._journal is None:
            self.remove(lambda a: a is not spare and not a._plan.keys.isdisjoint(plan.removes))

    def _refuse(self, context: EffectContext, reason: Refusal) -> Application:
        if log.isEnabledFor(logging.DEBUG):
            log.debug("%s was refused: %s", context, reason)
        return Application(reason)


def _kept(table: Mapping[str, Any]) -> Mapping[str, Any]:
    return dict(table) if table else EMPTY
