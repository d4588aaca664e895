"""A grant: one system's right to one ability, and the checks that stand before each use."""

import logging
from typing import TYPE_CHECKING, Any

from ..core import HandleGroup
from .ability import Ability
from .activation import Activation
from .events import Event
from .guards import emit, log
from .outcomes import Failure, Outcome
from .paying import check_cost, cost_amounts
from .plans import AbilityPlan

if TYPE_CHECKING:
    from .system import AbilitySystem

MAX_NESTING = 24


class Grant:
    """It runs once at a time. Closing it ends a running activation and revokes the ability."""

    __slots__ = (
        "_plan",
        "_rules",
        "_transient",
        "_triggers",
        "active",
        "closed",
        "input",
        "level",
        "number",
        "source",
        "system",
    )

    def __init__(
        self,
        system: "AbilitySystem",
        plan: AbilityPlan,
        level: float,
        input: str | None,
        source: Any,
        number: int,
    ) -> None:
        self.system = system
        self.level = level
        self.input = input
        self.source = source
        """What it came from, such as a weapon."""
        self.number = number
        """Unique within the system, and the same in a replica."""
        self.active: Activation | None = None
        self.closed = False
        self._plan = plan
        self._rules = plan.rules(system._relationships)
        self._triggers = HandleGroup()
        self._transient = False

    def __repr__(self) -> str:
        return f"<{self.name} of {self.system}>"

    @property
    def ability(self) -> Ability:
        return self._plan.ability

    @property
    def name(self) -> str:
        """The ability's id, or its class's name."""
        return self._plan.label

    @property
    def cost(self) -> dict[str, float]:
        """What a commit would take from each attribute now."""
        return cost_amounts(Activation(self, None, None, 0))

    @property
    def affordable(self) -> bool:
        """Whether all its costs could be paid now."""
        return not check_cost(Activation(self, None, None, 0))

    def activate(self, target: Any = None, *, key: int = 0, **payload: Any) -> Outcome:
        """Run the ability up to its first wait, if every check passes."""
        return self._activate(target, Event("", payload) if payload else None, key)

    def check(self, target: Any = None, **payload: Any) -> Outcome:
        """Whether it could start now."""
        verdict = self._check(target, Event("", payload), 0)
        return verdict if isinstance(verdict, Outcome) else Outcome(self)

    def cancel(self) -> bool:
        """Cancel it if it runs and may be cancelled."""
        return self.active is not None and self.active.cancel()

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        if self._triggers._members:
            self._triggers.close()
        self.system._abilities.forget(self)
        if self.active is not None:
            self.active.cancel(force=True)

    def _mark_held(self) -> None:
        self._transient = True

    def _activate(self, target: Any, event: Event | None, key: int) -> Outcome:
        system = self.system
        world = system.world
        if system._journal is not None and not (key and self._plan.ability.predicted):
            return self._fail(Outcome(self, Failure.AUTHORITY, "only the server starts it"))
        if world._nesting >= MAX_NESTING:
            log.error("%s was not started: abilities trigger each other without end", self.name)
            return self._fail(Outcome(self, Failure.ERROR, "abilities nest too deeply"))
        world._nesting += 1
        try:
            use = self._check(target, event, key)
            if isinstance(use, Outcome):
                return self._fail(use)
            use._start()
        finally:
            world._nesting -= 1
        return Outcome(self, None, "", use)

    def _check(self, target: Any, event: Event | None, key: int) -> Activation | Outcome:
        system, plan = self.system, self._plan
        abilities = system._abilities
        if self.closed:
            return Outcome(self, Failure.REVOKED, "it is no longer granted")
        if plan.needs_avatar and not system._has_owner():
            return Outcome(self, Failure.OWNER, "there is no avatar")
        if plan.cooldown_key in system.tags._exact:
            return Outcome(self, Failure.COOLDOWN, plan.cooldown_tag)
        use = Activation(self, target, event, key)
        try:
            if (plan.cost or plan.costs) and (lacking := check_cost(use)):
                return Outcome(self, Failure.COST, lacking)
            if obstacle := self._tag_obstacle():
                return Outcome(self, Failure.TAGS, obstacle)
            if plan.has_check and not plan.ability.can_activate(use):
                return Outcome(self, Failure.CUSTOM, "can_activate said no")
        except Exception as error:
            log.error("%s failed in its checks: %r", self.name, error, exc_info=error)
            return Outcome(self, Failure.ERROR, repr(error))
        if plan.exclusive and (blocker := abilities.blocker()):
            return Outcome(self, Failure.GROUP, blocker)
        if self.active is not None or self.number in abilities.elsewhere:
            return Outcome(self, Failure.RUNNING, "it is already running")
        return use

    def _tag_obstacle(self) -> str:
        system, rules = self.system, self._rules
        tags, abilities = system.tags._counts, system._abilities
        for tag in rules.required:
            if tag.lower() not in tags:
                return f"needs {tag}"
        for tag in rules.blocked:
            if tag.lower() in tags:
                return f"blocked by {tag}"
        if keys := self._plan.keys:
            for use in abilities.running:
                if use._blocks and use.grant is not self and not keys.isdisjoint(use._blocks):
                    return f"blocked by {use.grant.name}"
            for other in abilities.elsewhere.values():
                if not keys.isdisjoint(other._rules.blocks):
                    return f"blocked by {other.name}"
        return ""

    def _fail(self, outcome: Outcome) -> Outcome:
        if log.isEnabledFor(logging.DEBUG):
            log.debug("%s: %s: %s", self, outcome.reason, outcome.detail)
        if self.system.failed.listeners:
            emit(self.system.failed, outcome)
        return outcome
