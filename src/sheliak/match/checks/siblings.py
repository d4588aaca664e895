"""Finds components that would fail as they attach, for want of another on the same actor."""

import ast
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import cast

from sheliak.content import ComponentSet, Finding, Template
from sheliak.content.declarations import class_source
from sheliak.content.survey import Place, Survey
from sheliak.core import Component
from sheliak.gameplay.actions import AddComponents
from sheliak.gameplay.experience import Experience
from sheliak.gameplay.making import STANDARD_COMPONENTS
from sheliak.gameplay.maps.placements import PlacedActor
from sheliak.gameplay.pawn_data import PawnTemplate

from .inputs import parts_of_experience

_ALWAYS_IN_A_MATCH = "self.scene.authority"


def check_siblings(survey: Survey) -> None:
    """An error where data uses the template. Where only Python might, and add more, a warning."""
    around = survey.reach(_with_dependencies(survey))
    for place, experience in survey.tables(Experience):
        parts = parts_of_experience(survey, place, experience)
        around += parts
        given = _added(survey, parts, "game_state")
        _check(survey, place, "rules", experience.rules, given, "its rules")
    around = list(dict.fromkeys(around))
    used = {named for owner in around for named in survey.named_by(owner)}
    parents = {parent for owner in survey.owners for parent in survey.lineage(owner)[1:]}
    for_pawns = _added(survey, around, "pawn")
    for_actors = _added(survey, around, "actor") + _added(survey, around, "controller")
    for place, template in survey.tables(Template):
        unused = not place.path and place.owner not in used
        if not (unused and place.owner in parents):
            given = for_pawns if isinstance(template, PawnTemplate) else for_actors
            _check(survey, place, "components", template.components, given, "this template", unused)
    for place, placed in survey.tables(PlacedActor):
        template_of = placed.pawn or placed.template
        if placed.components is not None and isinstance(template_of, Template):
            given = for_pawns if placed.pawn else for_actors
            # What the template itself lacks is reported there.
            given = given + [need for _, need in _lacking(template_of.components, given)]
            _check(survey, place, "components", placed.components, given, "this actor")


def _with_dependencies(survey: Survey) -> list[str]:
    scopes = (survey.catalog._scope(name) for name in survey.features)
    return [*survey.owners, *(feature.name for scope in scopes for feature in scope.order)]


def _added(survey: Survey, owners: Iterable[str], kind: str) -> list[type]:
    """The components that the framework, or some action, gives to actors of a kind."""
    actions = [action for _, action in survey.tables(AddComponents, owners)]
    fitting = (action for action in actions if ("pawn" if action.template else action.to) == kind)
    added = (cls for action in fitting for cls, _ in action.components)
    return list(dict.fromkeys((*STANDARD_COMPONENTS.get(kind, ()), *added)))


def _check(
    survey: Survey,
    place: Place,
    key: str,
    components: ComponentSet,
    given: list[type],
    where: str,
    warning: bool = False,
) -> None:
    for cls, need in _lacking(components, given):
        cause = f"needs the component {need.__name__} beside it; add that to {where}"
        survey.note(place, Finding((key, cls.name), cause, warning))


def _lacking(components: ComponentSet, given: list[type]) -> Iterator[tuple[type[Component], type]]:
    listed = [cls for cls, _ in components]
    present = {base for cls in (*listed, *given) for base in cls.__mro__}
    for cls in listed:
        yield from ((cls, need) for need in needs_of(cast(type, cls)) if need not in present)


@cache
def needs_of(cls: type) -> tuple[type, ...]:
    """The classes that its `on_attach` is sure to ask for with `self.actor.get`."""
    needs: list[type] = []
    for owner in (base for base in cls.__mro__ if "on_attach" in vars(base)):
        source = class_source(owner)
        methods = (node for node in source.body if _is_on_attach(node)) if source else ()
        calls = [call for method in methods for call in _sure_calls(method.body)]  # type: ignore[attr-defined]
        called = [ast.unparse(call.func) for call in calls]
        if "self.actor.add" in called:
            break
        for call, name in zip(calls, called, strict=True):
            if name == "self.actor.get" and call.args:
                needed = getattr(sys.modules[owner.__module__], ast.unparse(call.args[0]), None)
                if isinstance(needed, type) and issubclass(needed, Component):
                    needs.append(needed)
        if "super().on_attach" not in called:
            break
    return tuple(dict.fromkeys(needs))


def _is_on_attach(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and node.name == "on_attach"


def _sure_calls(body: list[ast.stmt]) -> Iterator[ast.Call]:
    for statement in body:
        test = ast.unparse(statement.test) if isinstance(statement, ast.If) else ""
        if test == f"not {_ALWAYS_IN_A_MATCH}":
            continue
        if isinstance(statement, ast.If) and test == _ALWAYS_IN_A_MATCH:
            yield from _sure_calls(statement.body)
        elif isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign):
            yield from _calls_in(statement)
        if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            return


def _calls_in(node: ast.AST) -> Iterator[ast.Call]:
    if isinstance(node, ast.Call):
        yield node
    if not isinstance(node, ast.Lambda | ast.IfExp | ast.BoolOp):
        for child in ast.iter_child_nodes(node):
            yield from _calls_in(child)
