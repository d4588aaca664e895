"""Items: a definition is a list of fragments, and an instance holds counters."""

from functools import cached_property
from typing import Annotated, ClassVar, TypeVar

from pydantic import Field

from sheliak.content import Definition
from sheliak.core import Tag

from .fragments import Equipment, Fragment
from .weapon import Weapon

_F = TypeVar("_F", bound=Fragment)
MAX_COUNT = 1_000_000


class Item(Definition):
    """Something that an inventory holds: a weapon, ammunition, a key."""

    asset_type: ClassVar[str] = "items"

    title: str = ""
    """What the HUD calls it."""
    max_stack: Annotated[int, Field(ge=1, le=MAX_COUNT)] = 1
    """How many fit in one stack."""
    counters: dict[Tag, Annotated[int, Field(ge=0, le=MAX_COUNT)]] = Field(default_factory=dict)
    """What each new instance's counters start at."""
    equipment: Equipment | None = None
    """With this, it can be held."""
    weapon: Weapon | None = None
    """With this, it shoots."""
    fragments: tuple[Fragment, ...] = ()
    """Fragments of a feature's own classes."""

    @cached_property
    def all_fragments(self) -> tuple[Fragment, ...]:
        named = (self.equipment, self.weapon)
        return (*(fragment for fragment in named if fragment is not None), *self.fragments)

    def fragment(self, kind: type[_F]) -> _F | None:
        return next((found for found in self.all_fragments if isinstance(found, kind)), None)
