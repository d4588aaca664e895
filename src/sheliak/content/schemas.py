"""JSON Schemas (draft 7) of asset files and of `feature.toml`, for editors and the reference.

They judge one file alone. Since `extends` may supply any value, only a file that extends nothing
has required keys, and only at its top. Keywords that start with `x-` are for the reference.
"""

import json
import re
from collections.abc import Callable, Iterable
from inspect import isabstract
from typing import Any

from pydantic import BaseModel

from sheliak.core import Component

from .catalog import Catalog
from .classes import ClassTable
from .declarations import REQUIRED, declarations, description_of, summary_of
from .definition import Definition
from .errors import ContentError, Problem
from .experiences import Action
from .faults import InvalidError
from .features import _Manifest
from .references import Role
from .toml_text import as_data
from .value_schemas import UNSET, Schema, ValueSchemas, either

MANIFEST_SCHEMA = "feature"
PREFIX = "#/definitions/"

_EXTENDS = "An asset of the same type. This file's values are laid over its values."
_NAMED = re.compile(r'"#/definitions/([^"]+)"')


def json_schemas(catalog: Catalog, features: Iterable[str] | None = None) -> dict[str, Schema]:
    """A whole schema for each asset type, and `feature` for manifests.

    They know the classes, ids and tags of `features` and their dependencies, or of all.
    """
    names = catalog.with_dependencies(sorted(catalog.features) if features is None else features)
    maker = _Maker(catalog, names)
    roots = {name: maker.asset(name) for name in sorted(maker.classes.types)}
    roots[MANIFEST_SCHEMA] = maker.manifest()
    if maker.problems:
        raise ContentError(maker.problems)
    uses = {key: _NAMED.findall(json.dumps(schema)) for key, schema in maker.definitions.items()}
    schemas = {}
    for name, root in roots.items():
        needed = dict.fromkeys(_NAMED.findall(json.dumps(root)))
        pending = list(needed)
        for key in pending:
            new = [used for used in dict.fromkeys(uses[key]) if used not in needed]
            needed |= dict.fromkeys(new)
            pending += new
        definitions = {key: maker.definitions[key] for key in sorted(needed)}
        head = {"$schema": "http://json-schema.org/draft-07/schema#"}
        schemas[name] = head | root | {"definitions": definitions}
    return schemas


class _Maker(ValueSchemas):
    def __init__(self, catalog: Catalog, names: Iterable[str]) -> None:
        self.definitions: dict[str, Schema] = {}
        self.problems: list[Problem] = []
        self.classes: ClassTable = catalog._classes.copy()
        self._features = [catalog.features[name] for name in names]
        self._tags = set(catalog._tags)
        self._homes = dict.fromkeys(self.classes.known(), "")
        self._keys: dict[type, str] = {}
        for feature in self._features:
            table, problems = catalog._class_table(feature.name, Role.BOTH)
            self.problems += problems
            self._tags.update(feature.tags or ())
            self.classes.types = table.types | self.classes.types
            for cls in table.known():
                own = not cls.__module__.startswith("sheliak.") or ".games." in cls.__module__
                self._homes.setdefault(cls, feature.name if own else "")

    def asset(self, asset_type: str) -> Schema:
        default = self.classes.types[asset_type]
        declaring = (c for c in reversed(default.__mro__) if vars(c).get("asset_type"))
        base = next(cls for cls in declaring if vars(cls)["asset_type"].lower() == asset_type)
        extends = self.name(f"id.{asset_type}") | {"description": _EXTENDS}
        kinds = self._kinds(base, default)
        tables = {cls: self._whole_file(cls, extends) for cls in kinds}
        alone = {"required": ["type"]} if isabstract(default) else tables[default]
        untyped = {"if": {"required": ["extends"]}, "then": either(tables.values()), "else": alone}
        return {
            "title": asset_type,
            "description": summary_of(default) or summary_of(base),
            "x-class": self._class(default)["$ref"],
            "x-kinds": [self._class(cls)["$ref"] for cls in kinds],
            **(tables[default] if kinds == [default] else _by_type(tables, untyped)),
        }

    def manifest(self) -> Schema:
        self._class(_Manifest)
        table = self.definitions[self._keys[_Manifest]]
        table["title"] = "feature.toml"
        properties = table["properties"]
        del properties["type"], properties["unset"]
        properties["actions"] |= self.of(tuple[Action, ...], _Manifest, False)
        properties["dependencies"] |= {"type": "array", "items": self.name("feature")}
        # An unquoted `Old.Tag = "New"` is a table within a table.
        properties["redirects"]["additionalProperties"] = {"type": ["string", "object"]}
        return table | {"required": table["x-required"], "x-class": self._class(_Manifest)["$ref"]}

    def table(self, cls: type[BaseModel], asset_type: str, merged: bool) -> Schema:
        if not issubclass(cls, Definition) or "type" in cls.model_fields:
            return self._class(cls)
        default = self.classes.types.get(asset_type, cls)
        default = default if issubclass(default, cls) else cls
        base = default if cls is Definition else cls
        kinds = self._kinds(base, default)
        if kinds == [default]:
            return self._class(default)

        def family() -> Schema:
            tables = {kind: self._class(kind) for kind in kinds}
            untyped = {"required": ["type"]} if isabstract(default) else tables[default]
            # A table laid over another keeps that one's type, which this file does not show.
            return _by_type(tables, either(tables.values()) if merged else untyped) | {
                "x-class": self._class(default)["$ref"],
                "x-kinds": [table["$ref"] for table in tables.values()],
            }

        return self._define(f"{self._key(default)}.{'merged' if merged else 'any'}", family)

    def components(self) -> Schema:
        def table() -> Schema:
            removed = {"const": False, "description": "Removes an inherited component."}
            named: dict[str, list[Schema]] = {}
            for cls in self._kinds(Component, Component):
                named.setdefault(cls.__name__, []).append(self._class(cls))
            del named["Component"]
            properties = {name: {"anyOf": [*same, removed]} for name, same in named.items()}
            return {
                "type": "object",
                "description": "Components by class name, each with its settings.",
                "properties": properties | {"unset": UNSET},
                "additionalProperties": False,
                "x-kinds": [one["$ref"] for same in named.values() for one in same],
            }

        return self._define("components", table)

    def name(self, kind: str) -> Schema:
        # Any text passes, so that a new asset is no error. The list is for completion.
        def text() -> Schema:
            known = sorted(self._names(kind))
            offered = {"anyOf": [{"type": "string"}, {"enum": known}]} if known else {}
            return {"type": "string", **offered}

        return self._define(kind, text)

    def has_assets(self, cls: type) -> bool:
        return any(issubclass(default, cls) for default in self.classes.types.values())

    def _names(self, kind: str) -> set[str]:
        if kind == "tag":
            return self._tags
        if kind == "feature":
            return {feature.name for feature in self._features}
        folder = f"{kind.removeprefix('id.')}/"
        keys = (key for feature in self._features for key in feature.files.paths)
        return {key.removeprefix(folder) for key in keys if key.startswith(folder)}

    def _kinds(self, base: type, default: type) -> list[Any]:
        known = [cls for cls in self._homes if issubclass(cls, base) and cls.__name__[0] != "_"]
        kinds = [cls for cls in dict.fromkeys((default, *known)) if not isabstract(cls)]
        kinds = [cls for cls in kinds if cls is default or cls.__name__ != default.__name__]
        return sorted(kinds, key=lambda cls: (cls is not default, cls.__name__))

    def _key(self, cls: type) -> str:
        if cls not in self._keys:
            name = re.sub(r"[^A-Za-z0-9_]", "_", cls.__name__)
            taken = set(self._keys.values())
            options = (name, *(f"{name}-{number}" for number in range(2, len(taken) + 3)))
            self._keys[cls] = next(key for key in options if key not in taken)
        return self._keys[cls]

    def _define(self, key: str, make: Callable[[], Schema]) -> Schema:
        if key not in self.definitions:
            # Entered first, since a class may hold its own kind.
            self.definitions[key] = {}
            self.definitions[key] |= make()
        return {"$ref": PREFIX + key}

    def _class(self, cls: type) -> Schema:
        return self._define(self._key(cls), lambda: self._fields(cls))

    def _whole_file(self, cls: type, extends: Schema) -> Schema:
        def table() -> Schema:
            fields = self._fields(cls)
            fields["properties"] = {"extends": extends} | fields["properties"]
            needs = {"if": {"required": ["extends"]}, "else": {"required": fields["x-required"]}}
            return fields | (needs if fields["x-required"] else {})

        return self._define(f"{self._key(cls)}.file", table)

    def _fields(self, cls: type) -> Schema:
        properties: Schema = {}
        if issubclass(cls, Definition):
            properties["type"] = {"const": cls.__name__, "description": summary_of(cls)}
        try:
            fields = declarations(cls)
        except InvalidError as error:
            self.problems += [Problem("", 0, fault.cause) for fault in error.faults]
            fields = []
        for field in fields:
            schema = dict(self.of(field.hint, cls))
            if description := description_of(field):
                schema["description"] = description
            if field.default is not REQUIRED and field.default is not None:
                schema["default"] = as_data(field.default)
            if field.owner is not cls and field.owner in self._homes:
                schema["x-from"] = self._class(field.owner)["$ref"]
            properties[field.key] = schema
        table: Schema = {
            "title": cls.__name__,
            "description": summary_of(cls),
            "type": "object",
            "properties": properties | {"unset": UNSET},
            "additionalProperties": getattr(cls, "model_config", {}).get("extra") == "allow",
            "x-required": [field.key for field in fields if field.default is REQUIRED],
            "x-feature": self._homes.get(cls, ""),
        }
        if _takes_short_forms(cls):
            table["type"] = ["object", "array", "string", "number", "boolean"]
        return table


def _takes_short_forms(cls: type) -> bool:
    validators = cls.__pydantic_decorators__.model_validators if issubclass(cls, BaseModel) else {}
    return any(validator.info.mode != "after" for validator in validators.values())


def _by_type(tables: dict[type, Schema], untyped: Schema) -> Schema:
    """A table whose `type` picks its class."""
    named: dict[str, list[Schema]] = {}
    for cls, table in tables.items():
        named.setdefault(cls.__name__, []).append(table)
    picks = [
        {"if": {"properties": {"type": {"const": name}}}, "then": either(same)}
        for name, same in named.items()
    ]
    return {
        "type": "object",
        "properties": {"type": {"enum": list(named), "description": "The class of this table."}},
        "if": {"required": ["type"]},
        "then": {"allOf": picks},
        "else": untyped,
        # Always true. Editors offer the keys that they find under `anyOf`, and none under `if`.
        "anyOf": [{}, *tables.values()],
    }
