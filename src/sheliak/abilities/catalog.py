"""Lasting names for definitions, so that saves and snapshots can refer to them.

A definition goes by its id, and a class used as it stands by the class's name. One that is written
inside another is `outer#field.0`. Any other is named by a digest of its contents.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from hashlib import sha256
from typing import Any, TypeVar

from pydantic import BaseModel

from ..content import Definition
from ..core import SheliakError, did_you_mean

_D = TypeVar("_D", bound=Definition)

Resolve = Callable[[str], Any]
Definitions = Iterable[Any] | Mapping[str, Any] | Resolve


def own_name(definition: Definition) -> str:
    """The id, or the name of a user's class with no field changed; otherwise nothing."""
    if definition.id or definition.model_fields_set:
        return definition.id
    kind = type(definition)
    return "" if kind.__module__.startswith(f"{__package__}.") else kind.__name__


def digest_name(definition: Definition) -> str:
    return f"{type(definition).__name__}@{sha256(_outline(definition).encode()).hexdigest()[:12]}"


def _outline(value: Any) -> str:
    """Leaves out fields at their defaults, so that a name outlasts a release that adds one."""
    if isinstance(value, BaseModel):
        fields = [
            f"{name}={_outline(getattr(value, name))}"
            for name, field in sorted(type(value).model_fields.items())
            if getattr(value, name) != field.get_default(call_default_factory=True)
        ]
        return f"{type(value).__name__}({', '.join(fields)})"
    if isinstance(value, Mapping):
        return repr({key: _outline(item) for key, item in value.items()})
    return repr([*map(_outline, value)]) if isinstance(value, tuple | list) else repr(value)


def _parts(value: Any, path: str = "") -> Iterator[tuple[str, Definition]]:
    """The definitions directly inside `value`, each with its path."""
    items: Iterable[tuple[Any, Any]]
    if isinstance(value, Definition):
        items = ((name, getattr(value, name)) for name in type(value).model_fields)
    elif isinstance(value, Mapping):
        items = value.items()
    else:
        items = enumerate(value)
    for step, item in items:
        inner = f"{path}.{step}" if path else str(step)
        if isinstance(item, Definition):
            yield inner, item
        elif isinstance(item, tuple | list | Mapping):
            yield from _parts(item, inner)


def _inline(outer: Definition, path: str = "") -> Iterator[tuple[str, Definition]]:
    """Every definition at any depth that has no id, nor is inside one that has."""
    for inner_path, part in _parts(outer, path):
        if not part.id:
            yield inner_path, part
            yield from _inline(part, inner_path)


class Catalog:
    """The names of the definitions that one world has met."""

    def __init__(self) -> None:
        # Keyed by identity, for look-up only; each entry keeps its definition alive.
        self._names: dict[int, tuple[str, Definition]] = {}
        self._defaults: dict[type, Any] = {}

    def instance(self, given: _D | type[_D], kind: type[_D]) -> _D:
        """The definition itself, or the one shared instance of a class."""
        if isinstance(given, kind):
            return given
        if not (isinstance(given, type) and issubclass(given, kind)):
            raise SheliakError(f"expected {kind.__name__} or a subclass of it, not {given!r}")
        if given not in self._defaults:
            self._defaults[given] = given()
        return self._defaults[given]  # type: ignore[no-any-return]

    def register(self, definition: Definition) -> str:
        """Name a definition, and what is written inside it."""
        known = self._names.get(id(definition))
        if known is not None:
            return known[0]
        name = own_name(definition)
        if not name:
            return digest_name(definition)
        self._names[id(definition)] = name, definition
        for path, part in _inline(definition):
            if part.asset_type:
                self._names.setdefault(id(part), (f"{name}#{path}", part))
        return name

    def clear(self) -> None:
        self._names.clear()
        self._defaults.clear()


class Finder:
    """Turns a catalog's names back into definitions."""

    def __init__(self, definitions: Definitions, catalog: Catalog) -> None:
        self._catalog = catalog
        self._known: dict[str, Definition] = {}
        self._resolve: Resolve | None = None
        if isinstance(definitions, type | Definition):
            self._index(definitions)
        elif isinstance(definitions, Mapping):
            for name, given in definitions.items():
                self._known[name] = self._index(given)
        elif callable(definitions):
            self._resolve = definitions
        else:
            for given in definitions:
                self._index(given)

    def find(self, name: str, kind: type[_D]) -> _D:
        outer, _, path = name.partition("#")
        found = self._known.get(outer)
        if found is None and self._resolve is not None:
            try:
                given = self._resolve(outer)
            except LookupError:
                given = None
            except SheliakError as error:
                raise SheliakError(f"the definition {name!r} is missing: {error}") from None
            found = None if given is None else self._catalog.instance(given, Definition)
        if found is not None:
            self._catalog.register(found)
            if path:
                found = dict(_inline(found)).get(path)
        if found is None:
            hint = did_you_mean(outer, self._known) if not path else ""
            raise SheliakError(f"the definition {name!r} is missing{hint}")
        if not isinstance(found, kind):
            raise SheliakError(f"{name!r} is {type(found).__name__}, but must be {kind.__name__}")
        return found

    def _index(self, given: Any) -> Definition:
        definition = self._catalog.instance(given, Definition)
        pending, seen = [definition], {id(definition)}
        for part in pending:
            if part.asset_type or part is definition:
                self._known.setdefault(own_name(part) or digest_name(part), part)
            for _, inner in _parts(part):
                if id(inner) not in seen:
                    seen.add(id(inner))
                    pending.append(inner)
        return definition
