"""Settings given as an actor is spawned: checked as data is, and written out for replicas."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

from sheliak.content import ComponentSet, Definition, Library, Ref, Template
from sheliak.content.context import Context
from sheliak.content.definition import subclass_named
from sheliak.core import Component, SheliakError

_T = TypeVar("_T")

Settings = Mapping[type[Component], Mapping[str, Any]] | Mapping[str, Mapping[str, Any]]
"""By component class or name. A component that the template lacks is added."""


class _Ids(Context):
    """Lets a setting name an asset by its id."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def definition(self, cls: type[Any], value: Any) -> Any:
        if isinstance(value, str):
            return self._library.get(self.deferred(cls, value), cls)
        if isinstance(value, dict) and "type" in value and "type" not in cls.model_fields:
            value = dict(value)
            cls = subclass_named(value.pop("type"), cls)
        return cls.model_validate(value, context=self)

    def deferred(self, cls: type[Any] | None, text: str) -> str:
        asset_type = self.implied_type or getattr(cls, "asset_type", "")
        try:
            return self._library.catalog.resolve(text, asset_type)
        except SheliakError as error:
            raise ValueError(str(error)) from None

    def find_class(self, name: str, base: type[_T]) -> type[_T]:
        try:
            return cast(type[_T], self._library.component_class(name))
        except SheliakError as error:
            raise ValueError(str(error)) from None

    def file(self, text: str) -> Path:
        raise ValueError("only a data file can name a file")

    def feature_name(self, text: str) -> str:
        return text


def with_settings(library: Library, template: Template | None, given: Settings) -> ComponentSet:
    base = ComponentSet() if template is None else template.components
    try:
        return base.changed(dict(given.items()), _Ids(library))
    except ValueError as error:
        raise SheliakError(f"cannot spawn {_title(template)}: {error}") from None


def write_changes(template: Template | None, components: ComponentSet) -> str:
    """How the components differ from the template's, as far as a replica has them."""
    before = {} if template is None else dict(template.components)
    changes: dict[str, Any] = {kind.name: False for kind in before if kind not in components}
    for kind, settings in components:
        known = before.get(kind, {})
        new = {key: value for key, value in settings.items() if known.get(key, ...) != value}
        if kind.in_replicas and (new or kind not in before):
            changes[kind.name] = new
    try:
        return json.dumps(changes, default=_plain, separators=(",", ":")) if changes else ""
    except TypeError as error:
        raise SheliakError(f"cannot spawn {_title(template)}: {error}") from None


def read_changes(library: Library, template: Template | None, text: str) -> ComponentSet:
    return with_settings(library, template, json.loads(text))


def _plain(value: object) -> object:
    if isinstance(value, Ref) or (isinstance(value, Definition) and ":" in value.id):
        return value.id
    if isinstance(value, Definition):
        fields = {name: getattr(value, name) for name in sorted(value.model_fields_set)}
        return {"type": type(value).__name__, **fields}
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    raise TypeError(f"viewers get settings, so each is plain data or an asset, not {value!r}")


def _title(template: Template | None) -> str:
    return (template.id if template else "") or "an actor"
