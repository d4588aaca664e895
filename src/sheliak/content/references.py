"""Deferred references between assets."""

from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, TypeVar

from pydantic_core import CoreSchema, core_schema

_T = TypeVar("_T", covariant=True)


class Bundle(Enum):
    """Says when a `Ref` loads: `Annotated[Ref[Prop], Bundle.CLIENT]`. With none, only on demand."""

    EQUIPPED = "Equipped"
    CLIENT = "Client"
    SERVER = "Server"


@dataclass(frozen=True)
class Of:
    """Names a field's asset type where its class cannot be imported.

    `Annotated[Definition, Of("montages")]`, `Annotated[Ref[Any], Of("sounds"), Bundle.CLIENT]`.
    """

    asset_type: str


@dataclass(frozen=True)
class Ref(Generic[_T]):
    """An asset's id, checked at load. The asset itself comes from `library.get(ref)`."""

    id: str

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, __: Any) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            lambda value: value if isinstance(value, cls) else cls(value)
        )
