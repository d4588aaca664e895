"""Lists of components, and their settings, as data."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from functools import lru_cache
from inspect import get_annotations
from typing import Any, cast, get_type_hints

from pydantic import ConfigDict, Field, ValidationInfo, create_model
from pydantic_core import CoreSchema, core_schema

from sheliak.core import Component, SheliakError, did_you_mean

from .context import Context
from .definition import Definition, subclass_named
from .errors import quoted
from .faults import Fault, InvalidError, faults_of, validate
from .limits import MAX_PROBLEMS
from .references import wrong_kind

_Entry = type[Component] | tuple[type[Component], Mapping[str, Any]]


class ComponentSet:
    """Component classes in order, each with its settings.

    In data it is a table by class name: `[components.Movement]`, then `run_speed = 6`.
    `Movement = {}` takes the defaults, and `Movement = false` removes an inherited one.
    """

    __slots__ = ("_settings",)

    def __init__(
        self, entries: Iterable[_Entry] | Mapping[type[Component], Mapping[str, Any]] = ()
    ) -> None:
        listed = entries.items() if isinstance(entries, Mapping) else entries
        pairs = (entry if isinstance(entry, tuple) else (entry, {}) for entry in listed)
        self._settings = {cls: dict(settings) for cls, settings in pairs}

    def __iter__(self) -> Iterator[tuple[type[Component], dict[str, Any]]]:
        """The settings are copies, so that no actor can change its template."""
        for cls, settings in self._settings.items():
            yield cls, {name: _own_copy(value) for name, value in settings.items()}

    def __len__(self) -> int:
        return len(self._settings)

    def __contains__(self, cls: type[Component]) -> bool:
        return cls in self._settings

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ComponentSet) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self._settings))

    def __repr__(self) -> str:
        return f"ComponentSet({self._by_name()})"

    def create(self) -> list[Component]:
        """New components, for one actor."""
        return [
            cls(**(_own_copy(settings) if settings else settings))
            for cls, settings in self._settings.items()
        ]

    def changed(self, changes: Any, context: object = None) -> "ComponentSet":
        """A copy with a table of settings laid over it, checked as a template's are."""
        return _merge(self, changes, context if isinstance(context, Context) else None)

    def _by_name(self) -> dict[str, dict[str, Any]]:
        return {cls.name: settings for cls, settings in self}

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, __: Any) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(
            _validate_set,
            json_schema_input_schema=core_schema.dict_schema(),
            serialization=core_schema.plain_serializer_function_ser_schema(cls._by_name),
        )


class Template(Definition):
    """What an actor is made of. Subclass it with an `asset_type`."""

    components: ComponentSet = ComponentSet()
    """Each component by its class's name, with its settings."""


class _Settings(Definition):
    model_config = ConfigDict(arbitrary_types_allowed=True)


def _own_copy(value: Any) -> Any:
    if type(value) is dict:
        return {key: _own_copy(item) for key, item in value.items()}
    if type(value) is list:
        return [_own_copy(item) for item in value]
    return deepcopy(value) if type(value) is set else value


def _validate_set(value: Any, info: ValidationInfo) -> ComponentSet:
    if isinstance(value, ComponentSet):
        return value
    return ComponentSet().changed(value, info.context)


def _merge(base: ComponentSet, value: Any, context: Context | None) -> ComponentSet:
    if isinstance(value, ComponentSet):
        value = dict(value)
    if isinstance(value, list | tuple) and all(isinstance(e, type | tuple) for e in value):
        value = dict(ComponentSet(value))
    if not isinstance(value, dict):
        raise wrong_kind("a table of components by class name")
    entries = dict(base)
    listed: list[type[Component]] = []
    faults: list[Fault] = []
    for key, settings in value.items():
        name = str(getattr(key, "__name__", key))
        try:
            cls = _component_class(key, context)
            if cls in listed:
                raise ValueError(f"{cls.name} is listed twice; spell it the same way in each file")
            if settings is False:
                if cls in base:
                    entries.pop(cls, None)
            else:
                entries[cls] = _validate_settings(cls, settings, context, entries.get(cls, {}))
                listed.append(cls)
        except ValueError as error:
            faults += faults_of(error, name)
    if faults:
        raise InvalidError(*faults)
    return ComponentSet(entries)


def _component_class(key: Any, context: Context | None) -> type[Component]:
    if isinstance(key, type) and issubclass(key, Component):
        return key
    return context.find_class(key, Component) if context else subclass_named(key, Component)


def _validate_settings(
    cls: type[Component], given: Any, context: Context | None, inherited: dict[str, Any]
) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise ValueError(
            f"must be a table of settings, {{}} for the defaults or false, not {quoted(given)}"
        )
    unknown = [key for key in given if key not in cls.setting_names][:MAX_PROBLEMS]
    hints = {key: did_you_mean(key, cls.setting_names) for key in unknown}
    listing = f"; it has {', '.join(cls.setting_names[:12]) or 'none'}"
    faults = [
        Fault((key,), f"{cls.name} has no such setting{hints[key] or listing}") for key in unknown
    ]
    faults += [
        Fault((), f"the setting {name!r} is missing")
        for name in cls.setting_names
        if name not in given
        and name not in inherited
        and not hasattr(cls, name)
        and not any(hint.endswith(f" {name!r}?") for hint in hints.values())
    ]
    names = tuple(name for name in cls.setting_names if name in given)
    settings = dict(inherited)
    if names:
        try:
            table = {name: given[name] for name in names}
            model = _settings_model(cast(Any, cls), names)
            valid = validate(model, table, context, cls.name)
            settings |= {name: getattr(valid, f"setting_{name}") for name in names}
        except InvalidError as error:
            faults += error.faults
    if faults:
        raise InvalidError(*faults)
    try:
        cls.check_settings(
            {name: getattr(cls, name, None) for name in cls.setting_names} | settings
        )
    except SheliakError as error:
        raise ValueError(str(error)) from None
    return settings


@lru_cache(maxsize=512)
def _settings_model(cls: type[Component], names: tuple[str, ...]) -> type[Definition]:
    # Aliases let a setting have a name that pydantic keeps for itself.
    fields: dict[str, Any] = {
        f"setting_{name}": (_hint(cls, name), Field(getattr(cls, name, None), alias=name))
        for name in names
    }
    return create_model(cls.name, __base__=_Settings, **fields)


def _hint(cls: type[Component], name: str) -> Any:
    """One setting's type. Other annotations of the class may name what was never imported."""
    owner = next(base for base in cls.__mro__ if name in get_annotations(base))
    annotations = {name: get_annotations(owner)[name]}
    alone = type(owner.__name__, (), {"__annotations__": annotations})
    alone.__module__ = owner.__module__
    try:
        return get_type_hints(alone, include_extras=True)[name]
    except NameError as error:
        cause = f"the type of {cls.name}.{name} must be imported at run time: {error}"
        raise InvalidError(Fault((name,), cause)) from None
