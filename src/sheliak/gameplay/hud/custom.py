"""The bases of a feature's own widgets: one made of others, and one that is drawn."""

from collections.abc import Iterable
from functools import cached_property
from math import cos, isfinite, radians, sin
from typing import Any, NamedTuple, Self

from pydantic import model_validator

from .bindings import colour_reader, number_reader
from .colours import Rgba, as_colour
from .expressions import BindingError, parse_expression
from .scope import Scope
from .widgets import Panel, Widget

Point = tuple[float, float]
Ink = str | tuple[float, ...]
"""A colour as data writes it, such as `#gold @ 0.5`, or three or four numbers from 0 to 1."""

MAX_STROKES = 2000
_ARC_STEP = 10.0


class Composite(Widget):
    """A widget made of others. Its typed fields are what data may set."""

    def compose(self) -> Widget:
        """Called once, at load. The result takes this widget's anchor, size, fade and the rest."""
        raise ValueError(f"{type(self).__name__} defines no compose method")

    @cached_property
    def composed(self) -> Widget:
        given = (name for name in Widget.model_fields if name in self.model_fields_set)
        made = self.compose()
        if not isinstance(made, Widget):
            raise ValueError(f"{type(self).__name__}.compose must return a widget, not {made!r}")
        made = made.composed if isinstance(made, Composite) else made
        return made.model_copy(update={name: getattr(self, name) for name in given})

    def count(self) -> int:
        return self.composed.count()


class Stroke(NamedTuple):
    points: tuple[Point, ...]
    colour: Rgba
    thickness: float | None
    """None fills the points' outline."""


class Pen:
    """Draws in the virtual space, from the widget's top left, with y down."""

    def __init__(self, scope: Scope, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.strokes: list[Stroke] = []
        self._scope = scope

    def read(self, binding: str) -> Any:
        """A binding's value now: `pawn.position`, `actors.Health`, `item.price`."""
        return parse_expression(binding).read(self._scope)

    def number(self, binding: str | float) -> float:
        """A `Number` field's value now, or 0."""
        return number_reader(binding)(self._scope) or 0.0

    def polygon(self, points: Iterable[Point], colour: Ink) -> None:
        """Fill an outline, all of which is in view from its first point."""
        self._add(tuple(points), colour, None)

    def line(self, points: Iterable[Point], colour: Ink, thickness: float = 2.0) -> None:
        self._add(tuple(points), colour, thickness)

    def box(self, left: float, top: float, width: float, height: float, colour: Ink) -> None:
        right, bottom = left + width, top + height
        self.polygon(((left, top), (right, top), (right, bottom), (left, bottom)), colour)

    def circle(self, centre: Point, radius: float, colour: Ink) -> None:
        self.polygon(_arc(centre, radius, 0.0, 360.0)[:-1], colour)

    def arc(
        self,
        centre: Point,
        radius: float,
        start: float,
        end: float,
        colour: Ink,
        thickness: float = 2.0,
    ) -> None:
        """Angles are degrees clockwise from straight up."""
        self.line(_arc(centre, radius, start, end), colour, thickness)

    def _add(self, points: tuple[Point, ...], ink: Ink, thickness: float | None) -> None:
        if len(self.strokes) >= MAX_STROKES:
            raise BindingError(f"a drawing holds at most {MAX_STROKES} shapes")
        if not isfinite(sum(x + y for x, y in points)):
            raise BindingError("a drawing's points must be finite")
        if len(points) >= (3 if thickness is None else 2):
            colour = colour_reader(ink)(self._scope) if isinstance(ink, str) else as_colour(ink)
            self.strokes.append(Stroke(points, colour, thickness))


class Drawing(Panel):
    """A panel that draws itself, over its background and under its children."""

    def draw(self, pen: Pen) -> None:
        """Called each frame that it shows. The window repaints only when the shapes change."""
        raise NotImplementedError

    @model_validator(mode="after")
    def _draws(self) -> Self:
        if type(self).draw is Drawing.draw:
            raise ValueError(f"{type(self).__name__} defines no draw method")
        return self


def _arc(centre: Point, radius: float, start: float, end: float) -> list[Point]:
    sweep = max(-360.0, min(end - start, 360.0))
    steps = max(1, round(abs(sweep) / _ARC_STEP))
    angles = (radians(start + sweep * step / steps) for step in range(steps + 1))
    return [(centre[0] + radius * sin(angle), centre[1] - radius * cos(angle)) for angle in angles]
