"""What added a component: a template, an action, the experience's rules, or code."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from textwrap import shorten

from sheliak.content import Definition
from sheliak.content.staging import PlannedAction
from sheliak.core import Actor, Component, SheliakError, did_you_mean
from sheliak.gameplay.actions import AddComponents
from sheliak.gameplay.making import STANDARD_COMPONENTS

from .answer import Answer, Place, said, section
from .context import Context
from .subjects import Subject, label

_LONGEST_VALUE = 140


def why_component(
    context: Context, subject: Subject, name: str, callers: Mapping[Component, tuple[str, int]]
) -> Answer:
    owned = [part for actor in subject.actors for part in actor.components.values()]
    found = [part for part in owned if part.name.lower() == name.lower()]
    if not found:
        return _absent(context, subject, name, [part.name for part in owned])
    answers = [_origin(context, part, callers.get(part)) for part in found]
    if len(answers) == 1:
        return answers[0]
    return said("several", f"{subject.name} has {found[0].name} {len(found)} times", answers)


def _origin(context: Context, component: Component, caller: tuple[str, int] | None) -> Answer:
    actor, name, places = component.actor, component.name, context.places
    opening = f"{name} is on {label(actor)}"
    facts = {"component": name, "actor": actor.id}
    requests = context.scene.injector._requests.values()
    if request := next((r for r in requests if r.made.get(actor.id) is component), None):
        for action, planned in context.actions(AddComponents):
            if action._kind == request.kind and type(component) in action.components:
                text = f"{opening} from the feature {_feature(planned.owner)}"
                adds = f"an AddComponents action adds it to every {request.kind}"
                step = said("adds", adds, place=places.of_action(planned, "components", name))
                parts = (step, *_route(context, planned), _settings(context, component, ""))
                source = {"feature": _feature(planned.owner), "owner": planned.owner}
                return said("action", text, parts, None, **facts, **source)
        experience = context.game.experience
        if request.kind == "game_state" and type(component) in experience.rules:
            asset = _first_with(context, context.game.library.lineage(experience.id), "rules", name)
            text = f"{opening} from the rules of {asset or experience.id}"
            parts = (_settings(context, component, experience.id, "rules"),)
            place = places.of(asset or experience.id, "rules", name)
            return said("rules", text, parts, place, feature=_feature(asset), **facts)
        text = f"{opening} because code asked the injector to add it to every {request.kind}"
        return said("code", text, (_class(context, component),), None, **facts)
    if _in_recipe(context, actor.template, component):
        return _from_template(context, component)
    if type(component) in STANDARD_COMPONENTS.get(actor.kind, ()):
        text = f"{opening} because every {actor.kind} has one"
        return said("standard", text, (_class(context, component),), None, **facts)
    if actor.recipe != actor.template and _in_recipe(context, actor.recipe, component):
        return _from_placement(context, component)
    holder = next((c for c in actor.components.values() if _holds(c, component)), None)
    parts = (
        None
        if holder is None
        else said("holder", f"{holder.name} keeps it", place=places.of_class(type(holder))),
        _class(context, component),
        _settings(context, component, ""),
    )
    place = caller and places.of_file(*caller)
    return said("code", f"{opening} because code added it", parts, place, **facts)


def _from_template(context: Context, component: Component) -> Answer:
    actor, name = component.actor, component.name
    template = _first_with(context, actor.templates, "components", name) or actor.template
    line = actor.templates[: actor.templates.index(template) + 1]
    given = dict(context.game.templates.find(actor.template).components)[type(component)]
    extends = [
        said("extends", f"{child} extends {parent}", place=context.places.of(child))
        for child, parent in pairwise(line)
    ]
    return said(
        "template",
        f"{name} is on {label(actor)} from the template {template}",
        (*extends, _settings(context, component, actor.template, given=given)),
        context.places.of(template.partition("#")[0], "components", name),
        component=name,
        actor=actor.id,
        template=template,
        feature=_feature(template),
    )


def _from_placement(context: Context, component: Component) -> Answer:
    actor, level = component.actor, context.game.experience.map
    placed = actor.recipe.startswith("@")
    source = f"its placement in the map {level.id}" if placed else "the settings given to spawn"
    place = context.places.of(level.id, "actors", int(actor.recipe[1:])) if placed else None
    text = f"{component.name} is on {label(actor)} from {source}"
    parts = (_settings(context, component, ""),)
    return said("placement", text, parts, place, component=component.name, actor=actor.id)


def _in_recipe(context: Context, recipe: str, component: Component) -> bool:
    return bool(recipe) and type(component) in context.game.templates.find(recipe).components


def _first_with(context: Context, lineage: tuple[str, ...], table: str, name: str) -> str:
    """The eldest ancestor from which it is handed down unbroken."""
    first = ""
    for asset_id in lineage:
        node = context.places.node(asset_id, table, name)
        if node is None or node.value is False:
            break
        first = asset_id
    return first


def _route(context: Context, planned: PlannedAction) -> Iterator[Answer]:
    """From an action up to the experience."""
    experience, owner, places = context.game.experience, planned.owner, context.places
    if owner in places.catalog.features:
        text = f"the feature {owner} runs it whenever active, as it is in {experience.id}"
        yield said("feature", text, place=places.of(experience.id, "features"), feature=owner)
        return
    place: Place | None = places.of(experience.id)
    if owner != experience.id:
        yield said("action_set", f"that is in the action set {owner}", action_set=owner)
        index = [one.id for one in experience.action_sets].index(owner)
        place = places.of(experience.id, "action_sets", index)
    text = f"the experience {experience.id} lists it"
    yield said("experience", text, place=place, experience=experience.id)


def _settings(
    context: Context,
    component: Component,
    asset_id: str,
    table: str = "components",
    given: Mapping[str, object] | None = None,
) -> Answer | None:
    """Those that differ from the class's defaults. A map, or code, may change what is `given`."""
    parts, kind, places = [], type(component), context.places
    for name in component.setting_names:
        value, node = getattr(component, name, None), places.node(asset_id, table, kind.name, name)
        if given is not None and name in given and _brief(given[name]) != _brief(value):
            text = f"{name} = {_cut(value)}, changed from the template's {_cut(given[name])}"
            parts.append(said("changed", text, place=places.of_node(node), setting=name))
        elif node is not None or _brief(value) != _brief(getattr(kind, name, None)):
            text = f"{name} = {_cut(value)}"
            parts.append(said("setting", text, place=places.of_node(node), setting=name))
    return section("settings", "its settings:", parts)


def _cut(value: object) -> str:
    return shorten(_brief(value), _LONGEST_VALUE, placeholder=" ...")


def _brief(value: object) -> str:
    if isinstance(value, Definition):
        return value.id or type(value).__name__
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_brief, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _absent(context: Context, subject: Subject, name: str, owned: list[str]) -> Answer:
    try:
        name = context.game.library.component_class(name).name
    except SheliakError:
        hint = did_you_mean(name, owned)
        raise SheliakError(f"there is no component {name!r:.80}{hint}") from None
    parts = [part for actor in subject.actors for part in _removals(context, actor, name)]
    for action, planned in context.actions(AddComponents):
        if any(kind.name == name for kind, _ in action.components):
            text = f"{planned.owner} adds it only to every {action._kind}"
            parts.append(said("elsewhere", text, place=context.places.of_action(planned)))
    nowhere = said("nowhere", "none of its templates has it, and no action adds it")
    return said("absent", f"{subject.name} has no {name}", parts or [nowhere], component=name)


def _removals(context: Context, actor: Actor, name: str) -> Iterator[Answer]:
    node = context.places.node(actor.template, "components", name)
    if node is not None:
        by = "its template sets it to false" if node.value is False else "code has taken it off"
        yield said("removed", by, place=context.places.of_node(node))


def _class(context: Context, component: Component) -> Answer:
    return said("class", "its class", place=context.places.of_class(type(component)))


def _holds(holder: Component, component: Component) -> bool:
    return any(value is component for value in vars(holder).values())


def _feature(owner: str) -> str:
    return owner.partition(":")[0]
