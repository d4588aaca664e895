"""Why an ability can or cannot start."""

import linecache
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

from sheliak.abilities import AbilitySystem, Cost
from sheliak.abilities.activation import Activation
from sheliak.abilities.fields import INPUT_BLOCKED
from sheliak.abilities.grants import Grant
from sheliak.abilities.outcomes import Failure, Outcome
from sheliak.abilities.paying import _SLACK, TagCost, _context
from sheliak.core import SheliakError, did_you_mean
from sheliak.gameplay.items.abilities import ItemCost, ItemCounterCost
from sheliak.gameplay.items.inventory import Inventory, ItemInstance

from .answer import Answer, Place, number, said, short, time_left
from .context import Context
from .granting import binding, bound_to, grant_origin, possible_grants
from .subjects import Subject
from .tags import holders


def find_grants(system: AbilitySystem, name: str) -> tuple[Grant, ...]:
    """By id, short name, tag or input tag."""
    wanted = name.lower()
    named = [g for g in system.grants if wanted in (g.name.lower(), short(g.name).lower())]
    tagged = [grant for grant in system.grants if wanted in grant._plan.keys]
    return tuple(named or tagged or bound_to(system, wanted))


def why_grant(context: Context, subject: Subject, grant: Grant) -> Answer:
    name = short(grant.name)
    with _returns_of("can_activate") as refusals:
        outcome = grant.check()
    bound, origin = binding(context, subject, grant), grant_origin(context, subject, grant)
    place = context.places.of_definition(grant.ability)
    if grant.active is not None:
        return said("running", f"{name} is running", (bound, origin), place, ability=grant.name)
    found = [] if outcome else obstacles(context, outcome)
    if outcome.reason is Failure.CUSTOM and refusals:
        file, line = refusals[-1]
        source = linecache.getline(file, line).strip()
        at = context.places.of_file(file, line)
        found[0] = said("custom", f"{found[0].text}, at: {source}", place=at)
    if grant.input and INPUT_BLOCKED in grant.system.tags:
        sources = holders(context, grant.system, INPUT_BLOCKED)
        found.append(said("input_blocked", f"{INPUT_BLOCKED} stops all input", sources))
    if found:
        code, text = found[0].code, f"{name} cannot start"
    elif bound.code == "no_binding":
        code, text = bound.code, f"{name} could start, but nothing is bound to it"
    else:
        code, text = "can_start", f"{name} can start"
    return said(code, text, (*found, bound, origin), place, ability=grant.name)


@contextmanager
def _returns_of(function: str) -> Iterator[list[tuple[str, int]]]:
    """The lines at which functions of this name return. A profiler at work is left alone."""
    lines: list[tuple[str, int]] = []

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code.co_name == function:
            lines.append((frame.f_code.co_filename, frame.f_lineno))

    free = sys.getprofile() is None
    if free:
        sys.setprofile(note)
    try:
        yield lines
    finally:
        if free:
            sys.setprofile(None)


def why_absent(context: Context, subject: Subject, system: AbilitySystem, name: str) -> Answer:
    catalog, wanted = context.places.catalog, name.lower()
    if wanted.startswith("input.") and wanted in (tag.lower() for tag in catalog.tags):
        inputs = sorted({grant.input for grant in system.grants if grant.input})
        text = f"none of {subject.name}'s abilities is bound to {name}"
        known = said("inputs", f"its inputs are {', '.join(inputs) or 'none'}", inputs=inputs)
        return said("no_binding", text, (known,), input=name)
    ids = catalog.ids("abilities")
    matching = [one for one in ids if wanted in (one.lower(), short(one).lower())]
    if not matching:
        hint = did_you_mean(name, [*(short(g.name) for g in system.grants), *map(short, ids)])
        raise SheliakError(f"there is no ability {name!r:.80}{hint}")
    ability = next((one for one in matching if one in context.game.library.loaded), matching[0])
    sets = list(possible_grants(context, ability))
    unlisted = said("unlisted", "no ability set of this experience lists it")
    text = f"{short(ability)} is not granted to {subject.name}"
    return said(
        "not_granted", text, sets or [unlisted], context.places.of(ability), ability=ability
    )


def obstacles(context: Context, outcome: Outcome) -> list[Answer]:
    """The check that failed, and then what else would stop it. Call it while that still holds."""
    grant, reason = outcome.grant, outcome.reason
    assert reason is not None
    found: list[Answer] = []
    if reason in (Failure.COOLDOWN, Failure.COST, Failure.TAGS):
        found = [*_cooldown(context, grant), *_costs(context, grant), *_tags(context, grant)]
    if any(one.code == reason.value for one in found):
        return found
    places, detail = context.places, outcome.detail
    place = places.of_definition(grant.ability)
    if reason is Failure.GROUP:
        detail = f"it is {grant.ability.group}, and the blocking ability {short(detail)} is running"
        place = places.of_definition(grant.ability, "group")
    elif reason is Failure.CUSTOM:
        detail = f"{type(grant.ability).__name__}.can_activate said no"
        code = getattr(type(grant.ability).can_activate, "__code__", None)
        place = code and places.of_file(code.co_filename, code.co_firstlineno)
    elif reason is Failure.OWNER:
        detail = "it needs a pawn, and there is none"
    elif reason is Failure.ERROR:
        detail = f"its checks raised {detail}"
    elif reason is Failure.COST:
        detail = f"it cannot pay {detail}"
    return [said(reason.value, detail, place=place), *found]


def _cooldown(context: Context, grant: Grant) -> Iterator[Answer]:
    system, tag = grant.system, grant._plan.cooldown_tag
    if not system.tags.has(tag, exact=True):
        return
    place = context.places.of_definition(grant.ability, "cooldown")
    active = system._cooldown(grant)
    if active is None or not active._plan.is_cooldown:
        sources = holders(context, system, tag)
        yield said("cooldown", f"its cooldown's tag {tag} is held", sources, place, tag=tag)
        return
    left, whole = active.remaining, active.duration
    others = [g for g in system.grants if g is not grant and g._plan.cooldown_tag == tag]
    shared = f", shared with {', '.join(short(g.name) for g in others)}" if others else ""
    text = f"it is cooling down: {time_left(left)} of {number(whole)}{shared}"
    yield said("cooldown", text, place=place, tag=tag, remaining=left, duration=whole)


def _costs(context: Context, grant: Grant) -> Iterator[Answer]:
    use, places = Activation(grant, None, None, 0), context.places
    for name, formula in grant._plan.cost:
        try:
            needs = formula(_context(use))
        except SheliakError:
            continue  # It depends on an event's values, which only a real attempt has.
        value = grant.system._values.find(name)
        has = 0.0 if value is None else value.current
        if value is not None and value.low is not None:
            has = min(has, value.base - value.clamp(float("-inf")))
        if value is None or has < needs - _SLACK:
            yield _shortfall(name, needs, has, places.of_definition(grant.ability, "cost", name))
    for index, cost in enumerate(grant._plan.costs):
        place = places.of_definition(grant.ability, "costs", index)
        try:
            if cost.can_pay(use):
                continue
        except Exception:
            continue  # Likewise.
        if measured := _measure(cost, use):
            yield _shortfall(*measured, place)
        else:
            kind = type(cost).__name__
            yield said("cost", f"{kind}.can_pay said no", place=place, of=kind)


def _measure(cost: Cost, use: Activation) -> tuple[str, float, float] | None:
    if isinstance(cost, TagCost):
        return cost.tag, cost.amount, use.system.tags.count(cost.tag, exact=True)
    if isinstance(cost, ItemCost):
        bag = use.avatar.find(Inventory)
        return short(cost.item.id), cost.amount, 0 if bag is None else bag.count(cost.item)
    if isinstance(cost, ItemCounterCost) and isinstance(use.source, ItemInstance):
        return cost.counter, cost.amount, use.source.counters.count(cost.counter)
    return None


def _shortfall(what: str, needs: float, has: float, place: Place | None) -> Answer:
    text = (
        f"it costs {number(needs)} {what}, with {number(has)} to spend: {number(needs - has)} short"
    )
    return said("cost", text, place=place, of=what, needs=needs, has=has, short=needs - has)


def _tags(context: Context, grant: Grant) -> Iterator[Answer]:
    system, rules = grant.system, grant._rules
    for tag in rules.required:
        if tag not in system.tags:
            place = _rule_place(context, grant, "required_tags", (tag,))
            yield said("tags", f"it needs the tag {tag}, which is not held", (), place, needs=tag)
    for tag in rules.blocked:
        if tag in system.tags:
            place = _rule_place(context, grant, "blocked_tags", (tag,))
            sources = holders(context, system, tag)
            yield said("tags", f"it is blocked by the tag {tag}", sources, place, blocked_by=tag)
    for use in system.running:
        hit = [tag for tag in use._blocks if tag in grant._plan.keys]
        if hit and use.grant is not grant:
            text = f"it is blocked while the ability {short(use.grant.name)} runs"
            place = _rule_place(context, use.grant, "block_tags", hit)
            yield said("tags", text, place=place, blocked_by=use.grant.name)


def _rule_place(context: Context, grant: Grant, field: str, tags: Iterable[str]) -> Place | None:
    """In the ability itself, or in the row of the relationships that adds it."""
    wanted, table = {tag.lower() for tag in tags}, grant.system.relationships

    def names(part: object) -> bool:
        return any(tag.lower() in wanted for tag in getattr(part, field))

    if table is not None and not names(grant.ability):
        for index, row in enumerate(table.rows):
            if row.tag.lower() in grant._plan.keys and names(row):
                return context.places.of_definition(table, "rows", index, field)
    return context.places.of_definition(grant.ability, field)
