"""The tree asset, and the checks that it passes as it loads."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel, Field, ValidationError, model_validator
from pydantic_core import InitErrorDetails

from sheliak.content import Definition
from sheliak.core import SheliakError

from .blackboard import BlackboardSchema
from .composites import Endless
from .keys import Location, key_fields
from .node import Node, Step, TreePart
from .plan import Plan

if TYPE_CHECKING:
    from .visit import Visit

MAX_NODES = 4096
MAX_DEPTH = 64


class Tree(Definition):
    """A behaviour tree. Any number of agents run one definition, each through a `TreeRunner`."""

    asset_type = "trees"

    blackboard: BlackboardSchema = Field(default_factory=BlackboardSchema)
    root: Node

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_size(self.root)
        # A ValidationError keeps each problem's place, so that each is reported at its own line.
        problems = [
            InitErrorDetails(
                type="value_error", loc=place, input=None, ctx={"error": ValueError(cause)}
            )
            for place, cause in _misfits(self.root, self.blackboard, ("root",))
        ]
        if problems:
            raise ValidationError.from_exception_data("Tree", problems)
        return self

    @cached_property
    def _compiled(self) -> tuple[Plan, dict[str, bool]]:
        plan = Plan(Endless(child=self.root))
        return plan, plan.watched_keys(self.blackboard)


class Subtree(Node):
    """Runs another tree on this one's blackboard, which must have all of its keys."""

    tree: Tree

    def _children(self) -> tuple[Node, ...]:
        return (self.tree.root,)

    def _begin(self, visit: "Visit") -> Step:
        return visit.plan.children[0]

    def _misfits(self, schema: BlackboardSchema) -> Iterator[tuple[Location, str]]:
        for cause in missing_keys(self.tree, schema):
            yield ("tree",), cause


def missing_keys(tree: Tree, schema: BlackboardSchema) -> Iterator[str]:
    """Why the tree cannot run on a blackboard other than its own."""
    for name, spec in tree.blackboard.keys.items():
        needs = f"{tree.id or 'the tree'} needs the {spec.kind} key {name!r}"
        try:
            kind = schema.keys[schema.spelling(name)].kind
        except SheliakError as error:
            yield f"{needs}, but {error}"
        else:
            if kind != spec.kind:
                yield f"{needs}, but here it is {kind}"


def _check_size(root: Node) -> None:
    """Subtrees count in full each time, since a few files could otherwise expand without end."""
    nodes = [(root, 1)]
    for node, depth in nodes:
        if depth > MAX_DEPTH:
            raise ValueError(f"a tree is at most {MAX_DEPTH} nodes deep, subtrees included")
        nodes.extend((child, depth + 1) for child in node._children())
        if len(nodes) > MAX_NODES:
            raise ValueError(f"a tree has at most {MAX_NODES} nodes, subtrees included")


def _misfits(
    value: object, schema: BlackboardSchema, place: Location
) -> Iterator[tuple[Location, str]]:
    if isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _misfits(item, schema, (*place, index))
    elif isinstance(value, BaseModel) and not getattr(value, "asset_type", ""):
        own = list(_wrong_keys(value, schema))
        if not own and isinstance(value, TreePart):
            own = list(value._misfits(schema))
        for where, cause in own:
            yield (*place, *where), cause
        for field in type(value).model_fields:
            yield from _misfits(getattr(value, field), schema, (*place, field))


def _wrong_keys(model: BaseModel, schema: BlackboardSchema) -> Iterator[tuple[Location, str]]:
    for where, name, marker in key_fields(model):
        try:
            kind = schema.keys[schema.spelling(name)].kind
        except SheliakError as error:
            yield where, str(error)
        else:
            if marker.kinds and kind not in marker.kinds:
                yield where, f"the key {name!r} is {kind}, not {' or '.join(marker.kinds)}"
