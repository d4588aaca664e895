"""Committing an ability: its cost and its cooldown are paid in full, or not at all."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from ..core import Tag
from .ability import Cost
from .context import EffectContext
from .fields import EMPTY, MAX_SECONDS, finite
from .guards import count_tags, log
from .outcomes import Failure, Outcome

if TYPE_CHECKING:
    from .activation import Activation

# Three payments of 0.1 must fit in 0.3.
_SLACK = 1e-9


class TagCost(Cost):
    """Spends a counter: the count of a tag that the owner holds."""

    tag: Tag
    amount: Annotated[int, Field(ge=1, le=1_000_000)] = 1

    def can_pay(self, use: "Activation") -> bool:
        return use.system.tags.count(self.tag, exact=True) >= self.amount

    def pay(self, use: "Activation") -> Callable[[], object] | None:
        system = use.system
        if system._journal is not None:
            return system._journal.spend_tag(use, self.tag, self.amount)
        count_tags(system.tags, (self.tag,), -self.amount)
        return lambda: count_tags(system.tags, (self.tag,), self.amount)


def _context(use: "Activation") -> EffectContext:
    system, values = use.system, use._event or EMPTY
    return EffectContext(use.grant.name, None, system, system, use.level, values, EMPTY, use.key)


def cost_amounts(use: "Activation") -> dict[str, float]:
    context = _context(use)
    return {name: formula(context) for name, formula in use.grant._plan.cost}


def check_cost(use: "Activation") -> str:
    """The name of the first thing that cannot be paid, or nothing."""
    plan = use.grant._plan
    if plan.cost:
        context = _context(use)
        for name, formula in plan.cost:
            value = use.system._values.find(name)
            amount = formula(context) - _SLACK
            if value is None or value.current < amount:
                return name
            # A minimum would give back part of the price.
            if value.low is not None and value.clamp(value.base - amount) > value.base - amount:
                return name
    for cost in plan.costs:
        if not cost.can_pay(use):
            return type(cost).__name__
    return ""


def commit(use: "Activation") -> Outcome | None:
    """Returns why it failed, if it did."""
    grant, system = use.grant, use.system
    plan, journal = grant._plan, system._journal
    # A `finally` may still commit, to start the cooldown when the ability ends.
    if use._task is None or (use._stopping and not use._task.closed):
        return Outcome(grant, Failure.REVOKED, "it is not running")
    if plan.cooldown_key in system.tags._exact:
        return grant._fail(Outcome(grant, Failure.COOLDOWN, plan.cooldown_tag))
    refunds: list[Callable[[], object]] = []
    amounts = []
    seconds = 0.0
    try:
        if (plan.cost or plan.costs) and (lacking := check_cost(use)):
            return grant._fail(Outcome(grant, Failure.COST, lacking))
        if plan.cost or plan.cooldown is not None:
            context = _context(use)
            for name, formula in plan.cost:
                amounts.append((system._values.get(name), finite(formula(context), "a cost")))
            if plan.cooldown is not None:
                seconds = min(plan.cooldown(context), MAX_SECONDS)
        for index, cost in enumerate(plan.costs):
            # An earlier cost may have spent what this one needs.
            if index and not cost.can_pay(use):
                _refund(use, refunds)
                return grant._fail(Outcome(grant, Failure.COST, type(cost).__name__))
            if (refund := cost.pay(use)) is not None:
                refunds.append(refund)
    except Exception as error:
        log.error("%s failed as it paid its cost: %r", grant.name, error, exc_info=error)
        _refund(use, refunds)
        return grant._fail(Outcome(grant, Failure.ERROR, repr(error)))
    for value, amount in amounts:
        if journal is None:
            value.set_base(value.base - amount)
        else:
            journal.change_base(use, value, value.base - amount)
    if seconds > 0.0 and not system.closed:
        cooldown = system._effects.start_cooldown(plan.cooldown_tag, seconds, use.key)
        if journal is not None:
            journal.note_effect(use, cooldown)
    if journal is not None:
        for refund in refunds:
            use.on_reject(refund)
    return None


def _refund(use: "Activation", refunds: list[Callable[[], object]]) -> None:
    while refunds:
        try:
            refunds.pop()()
        except Exception:
            log.exception("a refund for %s failed", use.grant.name)
