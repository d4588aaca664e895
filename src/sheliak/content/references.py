"""Field types that point outside their own file."""

from dataclasses import dataclass
from enum import Enum, StrEnum
from pathlib import Path
from typing import Annotated, Any, Final, Generic, TypeVar, get_args

from pydantic import AfterValidator, GetCoreSchemaHandler, PlainValidator, ValidationInfo
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from .context import Context

_T = TypeVar("_T", covariant=True)


class Bundle(Enum):
    """Says when a `Ref` loads: `Annotated[Ref[Prop], Bundle.CLIENT]`. With none, only on demand."""

    EQUIPPED = "Equipped"
    CLIENT = "Client"
    SERVER = "Server"

    def __get_pydantic_core_schema__(self, source: Any, inner: GetCoreSchemaHandler) -> CoreSchema:
        return _with_setting("bundle", self, inner(source))


class Role(StrEnum):
    """Whom a library loads for. A local game is both."""

    SERVER = "server"
    CLIENT = "client"
    BOTH = "both"

    def loads(self, bundle: Bundle | None) -> bool:
        if bundle is Bundle.CLIENT:
            return self is not Role.SERVER
        if bundle is Bundle.SERVER:
            return self is not Role.CLIENT
        return bundle is Bundle.EQUIPPED


@dataclass(frozen=True)
class Of:
    """Names a field's asset type where its class cannot be imported.

    `Annotated[Definition, Of("montages")]`, `Annotated[Ref[Any], Of("sounds"), Bundle.CLIENT]`.
    """

    asset_type: str

    def __get_pydantic_core_schema__(self, source: Any, inner: GetCoreSchemaHandler) -> CoreSchema:
        return _with_setting("implied_type", self.asset_type, inner(source))


# Not a dataclass: pydantic would read `Ref[Thing]` as a table, and ignore the schema below.
class Ref(Generic[_T]):
    """An asset's id, checked at load. The asset itself comes from `library.get(ref)`."""

    __slots__ = ("id",)

    def __init__(self, id: str) -> None:
        self.id: Final = id

    def __repr__(self) -> str:
        return f"Ref({self.id!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ref) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, _: GetCoreSchemaHandler) -> CoreSchema:
        target = next((arg for arg in get_args(source) if hasattr(arg, "asset_type")), None)

        def validate(value: Any, info: ValidationInfo) -> Ref[Any]:
            if isinstance(value, Ref):
                return value
            if not isinstance(value, str):
                raise wrong_kind("an id")
            context = info.context
            return cls(context.deferred(target, value) if isinstance(context, Context) else value)

        return core_schema.with_info_plain_validator_function(
            validate,
            json_schema_input_schema=core_schema.str_schema(),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda ref: getattr(ref, "id", ref)
            ),
        )


def wrong_kind(wanted: str) -> PydanticCustomError:
    """The error for a value of another kind altogether. A union joins those of its branches."""
    return PydanticCustomError("wrong_kind", "must be {wanted}", {"wanted": wanted})


def _with_setting(name: str, setting: object, schema: CoreSchema) -> CoreSchema:
    def validate(value: Any, inner: Any, info: ValidationInfo) -> Any:
        context = info.context
        if not isinstance(context, Context):
            return inner(value)
        before = getattr(context, name)
        setattr(context, name, setting)
        try:
            return inner(value)
        finally:
            setattr(context, name, before)

    return core_schema.with_info_wrap_validator_function(validate, schema)


def _feature_file(value: Any, info: ValidationInfo) -> Path:
    if isinstance(value, Path):
        return value
    if not isinstance(value, str):
        raise wrong_kind("a file's path")
    return info.context.file(value) if isinstance(info.context, Context) else Path(value)


def _feature_name(name: str, info: ValidationInfo) -> str:
    return info.context.feature_name(name) if isinstance(info.context, Context) else name


FeatureFile = Annotated[Path, PlainValidator(_feature_file, json_schema_input_type=str)]
"""A file inside the feature, written from the feature's folder. It loads as an absolute path."""

FeatureName = Annotated[str, AfterValidator(_feature_name)]
"""The name of an installed feature."""
