"""An agent's memory: typed keys that tell their watchers when they change."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from math import isfinite
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from sheliak.content import Definition
from sheliak.core import Handle, SheliakError, Signal, Vec3, did_you_mean

from .keys import KINDS, Kind, as_kind

if TYPE_CHECKING:
    from .runner import TreeRunner

MAX_KEYS = 256
_KIND_OF_DEFAULT: dict[type, Kind] = {bool: "bool", int: "int", float: "float"}
_SURE_TYPES = {"bool": bool, "int": int, "text": str}
"""What a key takes as it is."""


class KeySpec(BaseModel):
    """A key's kind and first value. In data, a kind alone or a default alone will do."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    kind: Kind
    default: Any = None

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, data: Any) -> Any:
        if isinstance(data, str):
            data = {"kind": data}
        elif isinstance(data, bool | int | float | list | tuple):
            data = {"kind": _KIND_OF_DEFAULT.get(type(data), "vector"), "default": data}
        if not isinstance(data, dict) or not isinstance(data.get("kind"), str):
            return data
        kind = data["kind"].lower()
        if kind not in KINDS:
            hint = did_you_mean(kind, KINDS) or f"; the kinds are {', '.join(KINDS)}"
            raise ValueError(f"{data['kind']!r} is not a kind of key{hint}")
        default = data.get("default", False if kind == "bool" else None)
        if kind == "actor" and default is not None:
            raise ValueError("an actor key has no default")
        try:
            return {**data, "kind": kind, "default": as_kind(kind, default)}
        except ValueError as error:
            raise ValueError(f"this key {error}") from None


class BlackboardSchema(Definition):
    """The keys of a blackboard. Their names ignore case."""

    asset_type = "blackboards"

    keys: Annotated[dict[str, KeySpec], Field(max_length=MAX_KEYS)] = Field(default_factory=dict)

    @field_validator("keys")
    @classmethod
    def _distinct(cls, keys: dict[str, KeySpec]) -> dict[str, KeySpec]:
        seen: dict[str, str] = {}
        for name in keys:
            if (first := seen.setdefault(name.lower(), name)) != name:
                raise ValueError(f"the keys {first!r} and {name!r} differ only in case")
        return keys

    @classmethod
    def of(cls, **keys: Any) -> Self:
        """`BlackboardSchema.of(Target="actor", Health=1.0)`."""
        return cls.model_validate({"keys": keys})

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {name.lower(): name for name in self.keys}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.keys)}

    @cached_property
    def _kinds(self) -> tuple[Kind, ...]:
        return tuple(spec.kind for spec in self.keys.values())

    @cached_property
    def _defaults(self) -> tuple[Any, ...]:
        return tuple(spec.default for spec in self.keys.values())

    def spelling(self, key: str) -> str:
        """The key's declared name; SheliakError if there is no such key."""
        name = self._spellings.get(str(key).lower())
        if name is None:
            hint = did_you_mean(str(key), self.keys)
            raise SheliakError(f"{self.id or 'the blackboard'} has no key {key!r}{hint}")
        return name


class Blackboard:
    """One agent's values. Any key may hold None, which means unset."""

    __slots__ = ("_kinds", "_places", "_runners", "_values", "changed", "schema")

    def __init__(self, schema: BlackboardSchema) -> None:
        self.schema = schema
        self.changed: Signal[str] = Signal()
        """Emits a key's name after its value has changed."""
        self._places = schema._places
        self._kinds = schema._kinds
        self._values = list(schema._defaults)
        self._runners: tuple[TreeRunner, ...] = ()

    def __repr__(self) -> str:
        return f"Blackboard({dict(zip(self, self._values, strict=True))})"

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __contains__(self, key: str) -> bool:
        return key.lower() in self.schema._spellings

    def __getitem__(self, key: str) -> Any:
        try:
            return self._values[self._places[key]]
        except KeyError:
            return self[self.schema.spelling(key)]

    def __setitem__(self, key: str, value: Any) -> None:
        try:
            place = self._places[key]
        except KeyError:
            place = self._places[key := self.schema.spelling(key)]
        old = self._values[place]
        if value is old:
            return
        kind = self._kinds[place]
        if value is not None and kind != "actor":
            if kind == "float":
                sure = type(value) is float and isfinite(value)
            elif kind == "vector":
                sure = type(value) is Vec3 and isfinite(sum(value))
            else:
                sure = type(value) is _SURE_TYPES[kind]
            if not sure:
                value = _checked(key, kind, value)
            # Not for actors: two objects that compare equal are still two.
            if value == old:
                return
        self._values[place] = value
        for runner in self._runners:
            if (by_value := runner._watched.get(key)) is None or runner._stale:
                continue
            if by_value or kind != "vector" or old is None or value is None:
                runner._note_change()
        if self.changed.listeners:
            self.changed.emit(key)

    def is_set(self, key: str) -> bool:
        """Whether it holds anything but None or False. Zero is set."""
        value = self[key]
        return value is not None and value is not False

    def reset(self, key: str | None = None) -> None:
        """Put one key, or all, back to the default."""
        for name in self if key is None else (self.schema.spelling(key),):
            self[name] = self.schema.keys[name].default

    def watch(self, key: str, call: Callable[[Any], object]) -> Handle:
        """Call with the key's new value after each change."""
        name = self.schema.spelling(key)
        return self.changed.connect(lambda changed: changed == name and call(self[name]))

    def save(self, id_of: Callable[[Any], Any] = attrgetter("id")) -> dict[str, Any]:
        """The values as JSON data, with each actor as its id."""
        saved = dict(zip(self, self._values, strict=True))
        for name, spec in self.schema.keys.items():
            if saved[name] is not None and spec.kind in ("actor", "vector"):
                saved[name] = id_of(saved[name]) if spec.kind == "actor" else list(saved[name])
        return saved

    def restore(
        self, saved: Mapping[str, Any], actor_of: Callable[[Any], Any] | None = None
    ) -> None:
        """Take saved values, all or none. `actor_of` finds an actor by id: `scene.actors.get`."""
        if not isinstance(saved, Mapping):
            raise SheliakError(f"a saved blackboard is a table of keys, not {saved!r:.80}")
        values = {name: spec.default for name, spec in self.schema.keys.items()}
        for key, value in saved.items():
            name = self.schema.spelling(key)
            kind = self.schema.keys[name].kind
            if kind == "actor" and value is not None:
                if not isinstance(value, int | str):
                    raise SheliakError(f"the key {name!r} is saved as an id, not {value!r:.80}")
                if actor_of is None:
                    raise SheliakError(f"the key {name!r} holds an actor: pass actor_of to find it")
                value = actor_of(value)
            values[name] = _checked(name, kind, value)
        for name, value in values.items():
            self[name] = value


def _checked(key: str, kind: Kind, value: Any) -> Any:
    try:
        return as_kind(kind, value)
    except ValueError as error:
        raise SheliakError(f"the key {key!r} {error}") from None
