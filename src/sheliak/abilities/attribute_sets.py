"""Attributes as data: their first values and their bounds."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import Discriminator, model_validator
from pydantic import Tag as Branch

from ..content import Definition
from .fields import EMPTY, FROZEN, SHORT, Name

_Bound = Annotated[
    Annotated[float, Branch("<number>")] | Annotated[Name, Branch("<name>")],
    Discriminator(lambda bound: "<name>" if isinstance(bound, str) else "<number>"),
]


class Attribute(Definition):
    """A bound is a number or another attribute's name. It clamps both base and current."""

    value: float = 0.0
    min: _Bound | None = None
    max: _Bound | None = None

    @model_validator(mode="after")
    def _bounds_in_order(self) -> Self:
        if isinstance(self.min, float) and isinstance(self.max, float) and self.min > self.max:
            raise ValueError(f"min ({self.min:g}) is above max ({self.max:g})")
        return self


def _entry_kind(entry: Any) -> str:
    return "<table>" if isinstance(entry, Mapping | Attribute) else "<number>"


_Entry = Annotated[
    Annotated[float, Branch("<number>")] | Annotated[Attribute, Branch("<table>")],
    Discriminator(_entry_kind),
]


class AttributeSet(Definition):
    """Named numbers, such as Health, with their first values and bounds."""

    asset_type: ClassVar[str] = "attributes"

    attributes: Annotated[Mapping[Name, _Entry], SHORT, FROZEN] = EMPTY

    @model_validator(mode="after")
    def _no_cycle_of_bounds(self) -> Self:
        bounds = {
            name.lower(): [b.lower() for b in (entry.min, entry.max) if isinstance(b, str)]
            for name, entry in self.attributes.items()
            if isinstance(entry, Attribute)
        }
        for name in self.attributes:
            paths, seen = [[name.lower()]], set()
            for path in paths:
                for bound in bounds.get(path[-1], ()):
                    if bound == path[0]:
                        spelling = {known.lower(): known for known in self.attributes}
                        cycle = " -> ".join(spelling[step] for step in (*path, bound))
                        raise ValueError(f"the bounds form a cycle: {cycle}")
                    if bound not in seen:
                        seen.add(bound)
                        paths.append([*path, bound])
        return self
