"""Magnitudes: numbers that depend on a level, on the caller or on an attribute."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Discriminator
from pydantic import Tag as Branch

from ..content import Definition
from ..core import Curve, SheliakError
from .fields import Name

if TYPE_CHECKING:
    from .attribute_values import AttributeValue
    from .context import EffectContext


class FromCaller(Definition):
    """A value that whoever applies the effect must give."""

    caller: Name


class FromAttribute(Definition):
    """coefficient × (attribute + pre) + post."""

    attribute: Name
    of: Literal["source", "target"] = "source"
    """With no source, the target stands in for it."""
    coefficient: float = 1.0
    pre: float = 0.0
    post: float = 0.0
    snapshot: bool = False
    """Read the attribute once, on application, rather than follow it."""

    def scale(self, value: float) -> float:
        return self.coefficient * (value + self.pre) + self.post

    def find(self, context: "EffectContext") -> "AttributeValue":
        holder = context.source if self.of == "source" else None
        values = (holder or context.target)._values
        value = values.find(self.attribute)
        if value is None:
            raise SheliakError(f"{context.name} reads its {self.of}: {values.lack(self.attribute)}")
        return value


def magnitude_kind(value: Any) -> str:
    if isinstance(value, Mapping):
        return "<caller>" if "caller" in value else "<attribute>"
    if isinstance(value, FromCaller):
        return "<caller>"
    if isinstance(value, FromAttribute):
        return "<attribute>"
    return "<curve>" if isinstance(value, list | tuple) else "<number>"


Magnitude = Annotated[
    Annotated[float, Branch("<number>")]
    | Annotated[Curve, Branch("<curve>")]
    | Annotated[FromCaller, Branch("<caller>")]
    | Annotated[FromAttribute, Branch("<attribute>")],
    Discriminator(magnitude_kind),
]
"""A number, a curve over level, a `FromCaller` or a `FromAttribute`."""

Formula = Callable[["EffectContext"], float]


def formula(magnitude: Magnitude) -> Formula:
    """A function that works the magnitude out, so that its kind is looked at only once."""
    if isinstance(magnitude, FromCaller):
        name = magnitude.caller
        return lambda context: context.value(name)
    if isinstance(magnitude, FromAttribute):
        return lambda context: magnitude.scale(magnitude.find(context).current)
    if isinstance(magnitude, tuple | list):
        curve = Curve(magnitude)
        return lambda context: curve(context.level)
    number = float(magnitude)
    return lambda _context: number


def check_range(name: str, magnitude: object, low: float, high: float) -> None:
    """Refuse a number or a curve outside the range. Other kinds are checked when used."""
    if isinstance(magnitude, Curve):
        for _, value in magnitude:
            check_range(name, value, low, high)
    elif isinstance(magnitude, int | float) and not low <= magnitude <= high:
        raise ValueError(f"{name} must be from {low:g} to {high:g}, not {magnitude:g}")
