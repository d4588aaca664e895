"""Why an attribute has its value."""

from collections.abc import Iterator
from math import prod

from sheliak.abilities import AbilitySystem
from sheliak.abilities.attribute_values import AttributeValue, LiveModifier, stacked
from sheliak.abilities.effect import ADD, FINAL_ADD, MULTIPLY, OPERATIONS, OVERRIDE, PERCENT

from .answer import Answer, Place, number, said
from .context import Context
from .granting import ability_sets
from .subjects import Subject
from .tags import effect_part

_WORDS = {ADD: "{}", PERCENT: "{}%", MULTIPLY: "× {}", FINAL_ADD: "{} at the end", OVERRIDE: "= {}"}


def why_attribute(context: Context, subject: Subject, system: AbilitySystem, name: str) -> Answer:
    value = system._values.get(name)
    start, place = _definition(context, subject, value.name)
    began = "" if start in (None, value.base) else f"; it began at {number(start or 0.0)}"
    base = said("base", f"its base is {number(value.base)}{began}", place=place, value=value.base)
    parts = [base, *_modifiers(context, system, value), _arithmetic(value), *_bounds(value, place)]
    text = f"{value.name} is {number(value.current)}"
    return said("attribute", text, parts, attribute=value.name, value=value.current)


def _definition(context: Context, subject: Subject, name: str) -> tuple[float | None, Place | None]:
    for given, _ in ability_sets(context, subject):
        for attributes in given.attributes:
            if (entry := attributes.attributes.get(name)) is not None:
                place = context.places.of_definition(attributes, "attributes", name)
                start = entry if isinstance(entry, int | float) else entry.value
                return start, place or context.places.of_definition(given, "attributes")
    return None, None


def _winner(value: AttributeValue) -> LiveModifier | None:
    return next((m for m in value.modifiers[::-1] if m.enabled and m.operation == OVERRIDE), None)


def _modifiers(context: Context, system: AbilitySystem, value: AttributeValue) -> Iterator[Answer]:
    winner = _winner(value)
    for active in system.effects:
        for index, modifier in enumerate(active._terms.modifiers):
            if modifier.value is not value:
                continue
            operation, period = modifier.operation, active._terms.period
            amount = stacked(operation, modifier.amount, active.stacks)
            sign = "+" if amount >= 0 and operation not in (MULTIPLY, OVERRIDE) else ""
            words, code = _WORDS[operation].format(sign + number(amount)), "modifier"
            if modifier.leader is not None:
                words += f" (following {modifier.leader.name})"
            if active.suspended:
                words, code = f"suspended by ongoing_requires: {words}", "suspended"
            elif period:
                words, code = f"{words} to the base every {number(period)} s", "periodic"
            elif winner not in (None, modifier):
                words, code = f"overridden: {words}", "overridden"
            facts = {"operation": OPERATIONS[operation], "amount": amount}
            yield effect_part(context, active, code, words, "modifiers", index, **facts)


def _arithmetic(value: AttributeValue) -> Answer | None:
    live = [modifier for modifier in value.modifiers if modifier.enabled]
    if not live:
        return None
    result = value._modified()
    if _winner(value) is not None:
        return said("arithmetic", f"the latest override wins: {number(result)}", result=result)
    adds, percents, factors, finals = (
        [stacked(kind, m.amount, m.stacks) for m in live if m.operation == kind]
        for kind in (ADD, PERCENT, MULTIPLY, FINAL_ADD)
    )

    def terms(amounts: list[float], unit: str = "") -> str:
        return "".join(f" {'-' if a < 0 else '+'} {number(abs(a))}{unit}" for a in amounts)

    text = number(value.base) + terms(adds)
    if adds and (percents or factors):
        text = f"({text})"
    if percents:
        share = f"100%{terms(percents, '%')}"
        text += f" × max(0, {share})" if sum(percents) < -100 else f" × ({share})"
    text += "".join(f" × {number(factor)}" for factor in factors) + terms(finals)
    sums = {"add": sum(adds), "percent": sum(percents), "multiply": prod(factors)}
    text += f" = {number(result)}"
    return said("arithmetic", text, (), None, result=result, final_add=sum(finals), **sums)


def _bounds(value: AttributeValue, place: Place | None) -> Iterator[Answer]:
    raw = value._modified()
    for side, bound in (("minimum", value.low), ("maximum", value.high)):
        if bound is None or (isinstance(bound, AttributeValue) and not bound.holders):
            continue
        limit = bound.current if isinstance(bound, AttributeValue) else bound
        words = number(limit) + (f" ({bound.name})" if isinstance(bound, AttributeValue) else "")
        if raw < limit if side == "minimum" else raw > limit:
            text = f"{number(raw)} is clamped to its {side}, {words}"
            yield said("clamped", text, place=place, side=side, limit=limit)
        else:
            at = "it is at its" if raw == limit else "its"
            joint = "," if raw == limit else " is"
            yield said("bound", f"{at} {side}{joint} {words}", side=side, limit=limit)
