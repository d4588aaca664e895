"""The widgets that are drawn as shapes."""

from math import radians, tan
from typing import Literal

from pydantic import Field

from .bindings import Colour, Coordinate, Extent, Length, Number
from .widgets import Anchor, Widget


class Gauge(Widget):
    """Shows `value` as a share of `maximum`."""

    value: Number
    maximum: Number = 1.0
    colour: Colour = "#text"
    background: Colour = "#ink @ 0.55"


class Bar(Gauge):
    width: Extent = 200.0
    height: Extent = 10.0
    direction: Literal["right", "left"] = "right"
    segments: int = Field(1, ge=1, le=100)
    gap: Length = 2.0
    slant: float = Field(0.0, ge=-45, le=45)
    trail: Colour | None = None
    """Shows what was just lost, then drains."""


class Ring(Gauge):
    """Fills clockwise from the top."""

    width: Extent = 48.0
    height: Extent = 48.0
    thickness: Length = 4.0


class Shape(Widget):
    """A polygon, which must be wholly in view from its first point."""

    points: tuple[tuple[Coordinate, Coordinate], ...] = Field(min_length=3, max_length=64)
    colour: Colour = "#text"
    outline: Colour | None = None


class Crosshair(Widget):
    """Four ticks whose inner ends touch the cone that shots may land in."""

    anchor: Anchor = "centre"
    spread: Number = "weapon.spread"
    """The whole cone, in degrees."""
    field_of_view: Number = "view.field_of_view"
    """Horizontal, in degrees."""
    colour: Colour = "#white"
    outline: Colour = "#black @ 0.6"
    length: Length = 8.0
    thickness: Length = 2.0
    least_gap: Length = 4.0
    dot: bool = True

    @staticmethod
    def radius(spread: float, field_of_view: float, screen_width: float) -> float:
        """The cone's radius on the screen, in the unit of `screen_width`."""
        half_cone = radians(min(max(spread, 0.0), 170.0)) / 2
        half_view = radians(min(max(field_of_view, 1.0), 179.0)) / 2
        return screen_width / 2 * tan(half_cone) / tan(half_view)


class HitMarker(Widget):
    """Four diagonal strokes. Give it a `fade`."""

    anchor: Anchor = "centre"
    colour: Colour = "#white"
    outline: Colour = "#black @ 0.5"
    gap: Length = 8.0
    length: Length = 9.0
    thickness: Length = 2.5


class DamageDirection(Widget):
    """An arc that points the way to something."""

    anchor: Anchor = "centre"
    angle: Number
    """Degrees clockwise from straight ahead. With none, nothing is drawn."""
    colour: Colour = "#danger"
    radius: Length = 130.0
    thickness: Length = 9.0
    sweep: float = Field(50.0, gt=0, le=360)


class Vignette(Widget):
    """Tints the edges of its box."""

    width: Extent = "fill"
    height: Extent = "fill"
    colour: Colour = "#black"
    clear: float = Field(0.55, ge=0, lt=1)
    """The share of the way from the centre to a corner that stays clear."""
