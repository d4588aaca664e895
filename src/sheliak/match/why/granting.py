"""Where abilities and attributes are granted, and which keys lead to an ability."""

from collections.abc import Iterator

from sheliak.abilities import AbilitySet, AbilitySystem
from sheliak.abilities.active_effect import ActiveEffect
from sheliak.abilities.grants import Grant
from sheliak.gameplay.actions import AddAbilities, AddInputBindings, AddMappingContexts
from sheliak.gameplay.items.inventory import ItemInstance
from sheliak.gameplay.pawn_extension import PawnExtension
from sheliak.gameplay.players import Player

from .answer import Answer, said, short
from .context import Context
from .subjects import Subject
from .tags import effect_part


def ability_sets(context: Context, subject: Subject) -> Iterator[tuple[AbilitySet, str]]:
    """The sets that data gives it, each with the giver in words."""
    player, extension = subject.find(Player), subject.find(PawnExtension)
    if data := (player and player.pawn_data) or (extension and extension.data):
        yield from ((one, f"the pawn data {data.id}") for one in data.ability_sets)
    for actor in subject.actors:
        for component in actor.components.values():
            if "ability_sets" in component.setting_names:
                for one in getattr(component, "ability_sets", ()):
                    if isinstance(one, AbilitySet):
                        yield one, f"its {component.name} component"
        for action, planned in context.actions(AddAbilities):
            if actor.is_a(action._kind):
                yield from ((one, f"an action of {planned.owner}") for one in action.ability_sets)


def grant_origin(context: Context, subject: Subject, grant: Grant) -> Answer:
    source = grant.source
    if isinstance(source, ActiveEffect):
        return effect_part(context, source, "granted", "it is granted", "abilities")
    if isinstance(source, ItemInstance):
        item = source.definition.id
        place = context.places.of(item, "equipment", "ability_sets")
        return said("granted", f"it is granted by the item {item}", place=place, by=item)
    for given, giver in ability_sets(context, subject):
        for index, entry in enumerate(given.abilities):
            if entry.ability == grant.ability and entry.input == grant.input:
                text = f"it is granted by the set {given.id or 'written'} in {giver}"
                place = context.places.of_definition(given, "abilities", index)
                return said("granted", text, place=place, by=given.id)
    return said("granted", "it is granted by code", by="code")


def possible_grants(context: Context, ability_id: str) -> Iterator[Answer]:
    """The loaded sets that have an ability."""
    for asset_id, held in sorted(context.game.library._entries.items()):
        if isinstance(held.asset, AbilitySet):
            for index, entry in enumerate(held.asset.abilities):
                if entry.ability.id == ability_id:
                    place = context.places.of(asset_id, "abilities", index)
                    text = f"the set {asset_id} would grant it"
                    yield said("would_grant", text, place=place, ability_set=asset_id)


def binding(context: Context, subject: Subject, grant: Grant) -> Answer:
    """What starts it. The code is `no_binding` if nothing that a player does can."""
    plan, tag = grant._plan, grant.input
    if plan.on_spawn:
        return said("binding", "it starts by itself, on spawning")
    causes = [
        f"{kind.replace('_', ' ')} {value}"
        for trigger in plan.triggers
        for kind in ("event", "tag_added", "tag_removed", "tag_present")
        if (value := getattr(trigger, kind))
    ]
    if causes:
        text = f"it starts on: {', '.join([*causes, *([tag] if tag else [])])}"
        return said("binding", text, place=context.places.of_definition(plan.ability, "triggers"))
    if not tag:
        return said("no_binding", "it has no input and no trigger, so only code can start it")
    player = subject.find(Player)
    if player is None or player.bot:
        return said("binding", f"it starts on {tag}", input=tag)
    return _keys(context, subject, tag)


def bound_to(system: AbilitySystem, tag: str) -> tuple[Grant, ...]:
    return system._abilities.by_input.get(tag.lower(), ())


def _keys(context: Context, subject: Subject, tag: str) -> Answer:
    places, player = context.places, subject.find(Player)
    data = (player and player.pawn_data) or context.game.experience.pawn_data
    configs = [data.input_config] if data and data.input_config else []
    configs += [one for action, _ in context.actions(AddInputBindings) for one in action.configs]
    actions = {
        name.lower(): (name, config)
        for config in configs
        for name, bound in config.actions.items()
        if bound.lower() == tag.lower()
    }
    if not actions:
        names = ", ".join(short(config.id) for config in configs) or "there is none"
        text = f"it starts on {tag}, but no input config binds an action to that ({names})"
        place = places.of_definition(configs[0], "actions") if configs else None
        return said("no_binding", text, place=place, input=tag)
    # Contexts are for windows, so a match has not loaded them.
    mappings = [
        node
        for action, _ in context.actions(AddMappingContexts)
        for ref in action.contexts
        if (listed := places.node(ref.id, "mappings")) and isinstance(listed.value, list)
        for node in listed.value
        if str(node.at(("action",)).value).lower() in actions
    ]
    name, config = next(iter(actions.values()))
    if not mappings:
        text = f"it starts on {tag}, but no mapping context gives the action {name} a key"
        place = places.of_definition(config, "actions", name)
        return said("no_binding", text, place=place, input=tag, action=name)
    keys = [str(node.at(("key",)).value) for node in mappings]
    text = f"it starts on {tag}: the action {name}, by default {' or '.join(keys)}"
    return said("binding", text, place=places.of_node(mappings[0]), input=tag, keys=keys)
