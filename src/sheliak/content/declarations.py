"""The fields of a class that data can fill, with what its source says of each."""

import ast
import inspect
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel
from pydantic_core import PydanticUndefined

from sheliak.core import Component

from .components import _hint
from .definition import Definition

REQUIRED: Any = PydanticUndefined
"""The default of a field that has none."""


class Declaration(NamedTuple):
    key: str
    """As data spells it."""
    attribute: str
    hint: Any
    default: Any
    owner: type
    """The class, or the ancestor, that declared it last."""


class _Said(NamedTuple):
    statement: ast.AnnAssign | ast.Assign
    text: str


def declarations(cls: type) -> list[Declaration]:
    """A model's fields or a component's settings, in order."""
    if issubclass(cls, Component):
        return [
            Declaration(name, name, _hint(cls, name), getattr(cls, name, REQUIRED), owner)
            for name in cls.setting_names
            for owner in _owners(cls, name)[:1]
        ]
    assert issubclass(cls, BaseModel)
    if not cls.__pydantic_fields_complete__:
        cls.model_rebuild(raise_errors=False)
    return [
        Declaration(
            field.alias or name,
            name,
            Annotated[field.annotation, field],
            REQUIRED if field.is_required() else field.get_default(call_default_factory=True),
            _owners(cls, name)[0],
        )
        for name, field in cls.model_fields.items()
        if not (name == "id" and issubclass(cls, Definition))
    ]


def notes_of(metadata: Iterable[Any]) -> Iterator[Any]:
    """What follows the type in an `Annotated`, with each `Field` opened."""
    for note in metadata:
        yield from notes_of(note.metadata) if hasattr(note, "metadata") else [note]


def summary_of(cls: type) -> str:
    """The class's own docstring."""
    return _unwrapped(vars(cls).get("__doc__") or "")


def description_of(field: Declaration) -> str:
    """The docstring under the field, or under the one that it overrides, or under its type."""
    owners = _owners(field.owner, field.attribute)
    found = [said for owner in owners if (said := _said_in(owner).get(field.attribute))]
    if text := next((said.text for said in found if said.text), ""):
        return text
    if given := getattr(getattr(field.hint, "__metadata__", (None,))[-1], "description", ""):
        return str(given)
    if not found or not isinstance(found[0].statement, ast.AnnAssign):
        return ""
    alias = ast.unparse(found[0].statement.annotation).removesuffix(" | None")
    # A tag's type says all that its docstring would.
    return "" if alias == "Tag" else _alias_text(field.owner.__module__, alias)


def place_of(field: Declaration) -> tuple[str, int]:
    """The Python file and line that declare it; empty and 0 if there is no source."""
    said = _said_in(field.owner).get(field.attribute)
    if said is None:
        return "", 0
    return str(sys.modules[field.owner.__module__].__file__), said.statement.lineno


@cache
def class_source(cls: type) -> ast.ClassDef | None:
    found = ast.walk(_module_source(cls.__module__))
    return next((n for n in found if isinstance(n, ast.ClassDef) and n.name == cls.__name__), None)


def _owners(cls: type, name: str) -> list[type]:
    return [base for base in cls.__mro__ if name in inspect.get_annotations(base)] or [cls]


def _module_source(name: str) -> ast.Module:
    return _parsed(getattr(sys.modules.get(name), "__file__", None) or "")


@cache
def _parsed(file: str) -> ast.Module:
    try:
        with open(file, "rb") as stream:
            return ast.parse(stream.read())
    except (OSError, SyntaxError, ValueError):
        return ast.Module([], [])


def _said_in(cls: type) -> dict[str, _Said]:
    source = class_source(cls)
    return _assignments(source) if source else {}


@cache
def _assignments(scope: ast.ClassDef | ast.Module) -> dict[str, _Said]:
    found = {}
    for statement, after in pairwise([*scope.body, None]):
        if isinstance(statement, ast.AnnAssign | ast.Assign):
            target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
            below = after.value if isinstance(after, ast.Expr) else None
            text = below.value if isinstance(below, ast.Constant) else ""
            if isinstance(target, ast.Name):
                found[target.id] = _Said(statement, _unwrapped(str(text)))
    return found


@cache
def _alias_text(module: str, name: str, hops: int = 4) -> str:
    source = _module_source(module)
    if said := _assignments(source).get(name):
        return said.text
    for node in source.body if hops else ():
        if isinstance(node, ast.ImportFrom) and any(alias.name == name for alias in node.names):
            origin = "." * node.level + (node.module or "")
            return _alias_text(
                resolve_name(origin, sys.modules[module].__package__), name, hops - 1
            )
    return ""


def _unwrapped(docstring: str) -> str:
    paragraphs = inspect.cleandoc(docstring).split("\n\n")
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
