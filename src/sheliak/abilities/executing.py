"""Changes to base values: what an instant effect does once, and a periodic one on each tick."""

from math import isfinite

from .attribute_values import saturated
from .context import Change, EffectContext
from .effect import ADD, MULTIPLY, OVERRIDE, PERCENT
from .guards import log
from .health import fold_damage, fold_healing
from .plans import EffectPlan


def run_executions(plan: EffectPlan, context: EffectContext, changes: list[Change]) -> bool:
    """Add the executions' results to `changes`. If one fails, none of them may be made."""
    context._changes = changes
    for execution in plan.executions:
        try:
            execution.execute(context)
        except Exception as error:
            name = type(execution).__name__
            log.error("%s failed in %s: %r", name, plan.label, error, exc_info=error)
            return False
    return True


def make_changes(plan: EffectPlan, context: EffectContext, changes: list[Change]) -> None:
    """Change base values in order, fold Damage and Healing into Health, and send the cues."""
    target = context.target
    values, journal = target._values, target._journal
    acting = None if journal is None else journal.acting
    damage = healing = 0.0
    for name, operation, amount in changes:
        value = values.by_name.get(name)
        if value is None or not value.holders:
            value = values.find(name)
            if value is None:
                warn_missing(plan, context, name)
                continue
        if not value.scratch:
            if journal is None:
                value.set_base(_changed(value.base, operation, amount))
            else:
                journal.change_base(acting, value, _changed(value.base, operation, amount))
        elif value.name == "Damage":
            damage = _changed(damage, operation, amount)
        else:
            healing = _changed(healing, operation, amount)
    magnitude = changes[0][2] if changes else 0.0
    if journal is None:
        if healing:
            magnitude = fold_healing(context, healing)
        if damage:
            magnitude = fold_damage(context, damage)
    if plan.cues and target.scene.cues.watched:
        for tag in plan.cues:
            target._cues.send_for(context, tag, "executed", magnitude)


def warn_missing(plan: EffectPlan, context: EffectContext, name: str) -> None:
    # Not an error: a blast may well reach something that has no mana.
    if not plan.warned:
        plan.warned = True
        log.warning("%s: %s", context, context.target._values.lack(name))


def _changed(base: float, operation: int, amount: float) -> float:
    if operation == ADD:
        result = base + amount
    elif operation == PERCENT:
        result = base * max(0.0, 1.0 + amount / 100.0)
    elif operation == MULTIPLY:
        result = base * amount
    else:
        result = amount if operation == OVERRIDE else base + amount
    return result if isfinite(result) else saturated(result)
