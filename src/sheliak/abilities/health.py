"""Damage and Healing: scratch attributes that are folded into Health, and so always read zero."""

from collections.abc import Mapping
from math import isfinite
from typing import TYPE_CHECKING, Any

from .attribute_values import saturated
from .context import EffectContext
from .effect import Effect
from .guards import emit, log

if TYPE_CHECKING:
    from .system import AbilitySystem


class HealthChange:
    """Damage or healing. A filter sees `amount` as asked; listeners see what was really taken."""

    __slots__ = ("amount", "context", "effect", "key", "requested", "source", "target")

    def __init__(self, cause: EffectContext, amount: float) -> None:
        self.target: AbilitySystem = cause.target
        self.source: AbilitySystem | None = cause.source
        self.effect: Effect | None = cause.effect
        self.context: Mapping[str, Any] = cause.context
        self.key = cause.key
        self.amount = self.requested = amount

    def __repr__(self) -> str:
        return f"<{self.amount:g} to the health of {self.target}, from {self.source}>"


def fold_damage(cause: EffectContext, amount: float) -> float:
    """Take `amount` from Health, which stops at its minimum or at zero. Give what was taken."""
    target = cause.target
    health = target._health
    if amount <= 0.0 or not health.holders:
        return 0.0
    world = target.world
    change = HealthChange(cause, amount)
    for listener in world._damage_filters.listeners:
        if (call := listener.call) is not None:
            try:
                allowed: Any = call(change)
                if not isfinite(allowed):
                    raise ValueError(f"it let {allowed} through")
            except Exception:
                log.exception("a damage filter failed on %s", cause)
                continue
            if allowed <= 0.0:
                return 0.0
            change.amount = allowed
    before = health.base
    after = before - change.amount
    if health.low is None and after < 0.0:
        after = min(before, 0.0)
    after = health.clamp(after)
    if after >= before:
        return 0.0
    if after != before - change.amount:
        change.amount = before - after
    health.set_base(after)
    if target.damaged.listeners:
        emit(target.damaged, change)
    if world.damaged.listeners:
        emit(world.damaged, change)
    return change.amount


def fold_healing(cause: EffectContext, amount: float) -> float:
    target = cause.target
    health = target._health
    before = health.base
    after = health.clamp(saturated(before + amount))
    if after <= before or not health.holders:
        return 0.0
    change = HealthChange(cause, amount)
    if after != before + amount:
        change.amount = after - before
    health.set_base(after)
    emit(target.healed, change)
    emit(target.world.healed, change)
    return change.amount
