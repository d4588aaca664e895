"""The base of everything that can be written as data."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationInfo
from pydantic_core import CoreSchema, core_schema

from sheliak.core import did_you_mean

from .context import Context
from .documents import without_origins
from .errors import Finding

if TYPE_CHECKING:
    from .library import Library

_T = TypeVar("_T")
_SCALARS = ("int", "float", "bool", "str")
# Not `keys_schema`: TOML's keys are always text, even in a table from numbers to values.
_INNER_SCHEMAS = (
    "schema",
    "items_schema",
    "values_schema",
    "choices",
    "fields",
    "steps",
    "arguments_schema",
    "lax_schema",
    "python_schema",
)


class Definition(BaseModel):
    """An immutable description. Its typed fields are its schema.

    A field typed as a definition takes an instance, an inline table, or (if the class has an
    `asset_type`) an asset's id. In a table, `type = "Name"` picks a subclass.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        use_attribute_docstrings=False,
    )

    asset_type: ClassVar[str] = ""
    """The folder that holds assets of this class, such as `effects`."""

    id: str = ""
    """`feature:type/name`, set by the loader. Python definitions may set their own."""

    def findings(self, library: "Library") -> Iterable[Finding]:
        """Override for checks that are slow or need other assets. Only `sheliak check` asks."""
        return ()

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        if handler.field_name is not None:
            return _field_schema(cls)
        schema = handler(source)
        _adapt(handler.resolve_ref_schema(schema), cls, handler, [])
        return schema


def subclasses(cls: type[_T]) -> Iterator[type[_T]]:
    """`cls` and all its descendants, the latest defined first."""
    for child in reversed(cls.__subclasses__()):
        yield from subclasses(child)
    yield cls


def subclass_named(name: object, base: type[_T]) -> type[_T]:
    """For data validated with no loader, where any imported class will do."""
    for candidate in subclasses(base):
        if candidate.__name__ == name:
            return candidate
    hint = did_you_mean(str(name), (candidate.__name__ for candidate in subclasses(base)))
    raise ValueError(f"no {base.__name__} is named {name!r}{hint}")


def _plain_schema(validate: Callable[[Any, ValidationInfo], Any]) -> CoreSchema:
    anything = core_schema.any_schema()
    return core_schema.with_info_plain_validator_function(
        validate, json_schema_input_schema=anything
    )


def _field_schema(cls: type[Definition]) -> CoreSchema:
    # Which class a field holds is known only from its value. This also spares building the
    # schemas of classes that no data uses.
    return _plain_schema(partial(_validate_field, cls))


def _validate_field(cls: type[Definition], value: Any, info: ValidationInfo) -> Any:
    if isinstance(value, cls):
        return value
    if isinstance(info.context, Context):
        return info.context.definition(cls, value)
    if isinstance(value, str) and cls.asset_type:
        raise ValueError(f"the id {value!r} can be used only in a feature; give a {cls.__name__}")
    if isinstance(value, dict) and "type" in value and "type" not in cls.model_fields:
        value = dict(value)
        cls = subclass_named(value.pop("type"), cls)
    return cls.model_validate(value, context=info.context)


def _validate_anything(value: Any, info: ValidationInfo) -> Any:
    return without_origins(value) if isinstance(info.context, Context) else value


def _adapt(schema: Any, owner: type[Definition], handler: Any, seen: list[str]) -> None:
    """Change a class's schema in place, so that it refuses `true` and "5" as numbers.

    Pydantic's own strict mode would refuse lists as tuples too.
    """
    if isinstance(schema, list | tuple):
        for part in schema:
            _adapt(part, owner, handler, seen)
        return
    if not isinstance(schema, dict):
        return
    kind = schema.get("type")
    if not isinstance(kind, str):
        _adapt(list(schema.values()), owner, handler, seen)
    elif kind in _SCALARS:
        schema.setdefault("strict", True)
    elif kind == "any":
        schema |= _plain_schema(_validate_anything)
    elif kind == "definition-ref":
        target = handler.resolve_ref_schema(schema)
        if _model_of(target) is owner:
            # Pydantic does not ask a class about fields of that same class.
            del schema["schema_ref"]
            schema |= _field_schema(owner)
        elif schema["schema_ref"] not in seen:
            seen.append(schema["schema_ref"])
            _adapt(target, owner, handler, seen)
    elif kind != "model" or schema["cls"] is owner:
        for key in _INNER_SCHEMAS:
            if key in schema:
                _adapt(schema[key], owner, handler, seen)


def _model_of(schema: Any) -> Any:
    while schema["type"].startswith("function-") and "schema" in schema:
        schema = schema["schema"]
    return schema.get("cls")
