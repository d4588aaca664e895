"""Why a tag is held: by which effects and abilities."""

from collections.abc import Iterator

from sheliak.abilities import AbilitySystem
from sheliak.abilities.active_effect import ActiveEffect
from sheliak.core import tag_matches

from .answer import Answer, said, short, time_left
from .context import Context
from .subjects import name_of_system


def why_tag(context: Context, system: AbilitySystem, tag: str) -> Answer:
    count = system.tags.count(tag)
    if not count:
        return said("not_held", f"{tag} is not held", _suspended(context, system, tag), tag=tag)
    times = "" if count == 1 else f" {count} times"
    return said(
        "held", f"{tag} is held{times}", holders(context, system, tag), tag=tag, count=count
    )


def holders(context: Context, system: AbilitySystem, tag: str) -> Iterator[Answer]:
    """What gives the tag, or a descendant."""
    left, places = system.tags.count(tag), context.places
    for active in system.effects:
        for held in active._tags_held:
            if tag_matches(held, tag):
                left -= 1
                yield effect_part(context, active, "from_effect", f"{held} comes", "granted_tags")
    for use in system.running:
        for held in use._tags:
            if tag_matches(held, tag):
                left -= 1
                name = use.grant.name
                place = places.of_definition(use.grant.ability, "owned_tags")
                text = f"{held} is held while the ability {short(name)} runs"
                yield said("from_ability", text, place=place, ability=name)
    if left > 0:
        text = f"code added {'it' if left == 1 else left} directly, with no effect or ability"
        callers = context.tag_callers.get(system, {}).items()
        found = (at for held, at in callers if tag_matches(held, tag) and held in system.tags)
        caller = next(found, None)
        yield said("from_code", text, place=caller and places.of_file(*caller), count=left)


def effect_part(
    context: Context,
    active: ActiveEffect,
    code: str,
    opening: str,
    *path: str | int,
    **facts: object,
) -> Answer:
    """`opening`, then which effect, from whom, with how many stacks and for how long."""
    name, source = active.context.name, name_of_system(active.source, context.game)
    origin = f"the effect {short(name)}, applied by {source}"
    stacks = "" if active.stacks == 1 else f", {active.stacks} stacks"
    return said(
        code,
        f"{opening} from {'a cooldown' if active._plan.is_cooldown else origin}"
        f"{stacks}, {time_left(active.remaining)}",
        (),
        context.places.of_definition(active.effect, *path),
        effect=name,
        source=source,
        stacks=active.stacks,
        remaining=active.remaining,
        **facts,
    )


def _suspended(context: Context, system: AbilitySystem, tag: str) -> Iterator[Answer]:
    for active in system.effects:
        if active.suspended and any(tag_matches(one, tag) for one in active._plan.granted_tags):
            opening = "but for ongoing_requires, it would come"
            yield effect_part(context, active, "suspended", opening, "ongoing_requires")
