"""The JSON Schema of one value, from its Python type.

Pydantic's own export cannot do this: it knows nothing of ids, subclasses, `extends` or list edits.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence, Set
from enum import Enum
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Annotated, Any, ForwardRef, Literal, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, PlainValidator, WrapValidator
from pydantic_core import PydanticUndefined

from sheliak.core import Tag
from sheliak.core.curves import Curve

from .components import ComponentSet
from .declarations import notes_of
from .definition import Definition
from .references import FeatureName, Of, Ref

Schema = dict[str, Any]

KEYS: Schema = {"type": ["array", "string"], "items": {"type": "string"}}
UNSET: Schema = KEYS | {"description": "Inherited keys to drop."}

_SCALARS = {bool: "boolean", int: "integer", float: "number", str: "string"}
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
_SIZED = {"string": "Length", "array": "Items"}
_POINT = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}
_CURVE = {"type": ["number", "array"], "items": _POINT, "x-kind": "curve"}


class ValueSchemas(ABC):
    """`merged` says that a value may be laid over an inherited one, as a list's item never is."""

    @abstractmethod
    def table(self, cls: type[BaseModel], asset_type: str, merged: bool) -> Schema: ...

    @abstractmethod
    def components(self) -> Schema: ...

    @abstractmethod
    def name(self, kind: str) -> Schema:
        """A `tag`, a `feature` or an `id`, such as `id.items`."""

    @abstractmethod
    def has_assets(self, cls: type) -> bool: ...

    def of(self, hint: Any, owner: type, merged: bool = True, asset_type: str = "") -> Schema:
        origin, arguments = get_origin(hint) or hint, get_args(hint)
        if origin is Annotated:
            return self._annotated(arguments[0], list(notes_of(arguments[1:])), owner, merged)
        if origin in (Union, UnionType):
            options = [option for option in arguments if option is not NoneType]
            return either(self.of(option, owner, merged, asset_type) for option in options)
        if origin is Literal:
            return {"enum": [getattr(choice, "value", choice) for choice in arguments]}
        if isinstance(hint, str | ForwardRef):
            named = getattr(hint, "__forward_arg__", hint) == owner.__name__
            return self.of(owner, owner, merged) if named else {}
        if not isinstance(origin, type):
            return {}
        if origin is Ref:
            target = getattr(arguments[0], "asset_type", "") if arguments else ""
            return self.name(f"id.{asset_type or target}")
        if issubclass(origin, BaseModel):
            return self._model(origin, asset_type, merged)
        if issubclass(origin, Enum):
            return {"enum": [member.value for member in origin]}
        if issubclass(origin, PurePath):
            return {"type": "string", "x-kind": "file in the feature"}
        if origin is ComponentSet:
            return self.components()
        if origin is Curve:
            return dict(_CURVE)
        if origin in _SCALARS:
            return {"type": _SCALARS[origin]}
        if issubclass(origin, Mapping):
            values = self.of(arguments[1], owner, merged, asset_type) if arguments else {}
            return {
                "type": "object",
                "properties": {"unset": UNSET},
                "additionalProperties": values,
            }
        if issubclass(origin, Sequence | Set):
            return self._list(origin, arguments, owner, merged, asset_type)
        return {}

    def _model(self, cls: type[BaseModel], asset_type: str, merged: bool) -> Schema:
        asset_type = asset_type or getattr(cls, "asset_type", "")
        table = self.table(cls, asset_type, merged)
        if asset_type or (issubclass(cls, Definition) and self.has_assets(cls)):
            return either([self.name(f"id.{asset_type}"), table])
        return table

    def _list(
        self, origin: type, arguments: Sequence[Any], owner: type, merged: bool, asset_type: str
    ) -> Schema:
        if hasattr(origin, "_fields"):
            arguments = [origin.__annotations__.get(name, Any) for name in origin._fields]
        items = [self.of(item, owner, False, asset_type) for item in arguments if item is not ...]
        if issubclass(origin, tuple) and arguments and arguments[-1] is not ...:
            same = all(item == items[0] for item in items)
            count = {"minItems": len(items), "maxItems": len(items)}
            return {"type": "array", "items": items[0] if same else items, **count}
        listed: Schema = {"type": "array", "items": items[0] if items else {}}
        # One schema serves a list and an edit of one: each keyword applies only to its own kind.
        add = listed | {"description": "Items to append to the inherited list."}
        remove = {"type": "array", "description": "Items, or parts of tables, to take out of it."}
        edit = {"properties": {"add": add, "remove": remove}, "additionalProperties": False}
        return listed | {"type": ["array", "object"], "minProperties": 1} | edit

    def _annotated(self, hint: Any, notes: list[Any], owner: type, merged: bool) -> Schema:
        asset_type = next((note.asset_type for note in notes if isinstance(note, Of)), "")
        schema = self.of(hint, owner, merged, asset_type)
        for note in notes:
            if note is get_args(Tag)[1]:
                schema = self.name("tag")
            elif note is get_args(FeatureName)[1]:
                schema = self.name("feature")
            else:
                schema = _constrained(schema, note)
        for note in notes:
            if isinstance(note, BeforeValidator | WrapValidator | PlainValidator):
                schema = self._converted(schema, note, owner, merged)
        return schema

    def _converted(self, schema: Schema, note: Any, owner: type, merged: bool) -> Schema:
        """A validator that sees the raw value may take more than the field's type."""
        declared = note.json_schema_input_type
        if declared not in (PydanticUndefined, Any):
            if schema.get("x-kind") and declared is str:
                return schema
            return self.of(declared, owner, merged)
        if isinstance(note, PlainValidator):
            return {}
        if "enum" in schema or "anyOf" in schema:
            return schema
        return either([schema, {"type": ["string", "number"], "x-kind": "short form"}])


def either(options: Iterable[Schema]) -> Schema:
    flat = [part for one in options for part in (one["anyOf"] if set(one) == {"anyOf"} else [one])]
    unique = [option for index, option in enumerate(flat) if option not in flat[:index]]
    return unique[0] if len(unique) == 1 else {"anyOf": unique}


def _constrained(schema: Schema, note: Any) -> Schema:
    if set(schema) == {"anyOf"}:
        return {"anyOf": [_constrained(option, note) for option in schema["anyOf"]]}
    kind = schema.get("type", "")
    kind = kind if isinstance(kind, str) else kind[0]
    names = dict(_BOUNDS) if kind in ("number", "integer") else {}
    if kind in _SIZED:
        names = {"min_length": f"min{_SIZED[kind]}", "max_length": f"max{_SIZED[kind]}"}
    limits = {keyword: getattr(note, name, None) for name, keyword in names.items()}
    return schema | {keyword: limit for keyword, limit in limits.items() if limit is not None}
