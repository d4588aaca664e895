"""The widgets that hold text, pictures and other widgets."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from sheliak.content import Definition

from ..requests import check_request
from .bindings import (
    Binding,
    Cell,
    Colour,
    Condition,
    Coordinate,
    Extent,
    Length,
    Number,
    Seconds,
    Template,
)

MAX_WIDGETS = 20_000
"""In one tree, with every list full."""

Anchor = Literal[
    "top_left",
    "top",
    "top_right",
    "left",
    "centre",
    "right",
    "bottom_left",
    "bottom",
    "bottom_right",
]
Alignment = Literal["start", "centre", "end"]
Padding = Annotated[
    tuple[Length, Length],
    BeforeValidator(lambda value: (value, value) if isinstance(value, int | float) else value),
]


class Fade(Definition):
    """Shows a widget for a while after something happened."""

    age: Number
    """Seconds since it happened. With no age, the widget is hidden."""
    rise: Seconds = 0.0
    hold: Seconds | None = None
    """How long it stays after rising. With none, it stays for good."""
    fall: Seconds = 0.3
    pop: float = Field(1.0, gt=0, le=10)
    """The scale that it starts at, settling to 1 in `settle` seconds."""
    slide: tuple[Coordinate, Coordinate] = (0.0, 0.0)
    """The offset that it starts at."""
    settle: Seconds = 0.18

    def opacity(self, age: float | None) -> float:
        if age is None or age < 0:
            return 0.0
        if age < self.rise:
            return age / self.rise
        if self.hold is None or age <= self.rise + self.hold:
            return 1.0
        return max(0.0, 1.0 - (age - self.rise - self.hold) / self.fall) if self.fall else 0.0

    def unsettled(self, age: float) -> float:
        """How much of the pop and the slide is left, from 1 to 0."""
        return (1.0 - age / self.settle) ** 3 if 0 <= age < self.settle else 0.0


class Widget(Definition):
    """A place on the screen. On its own it draws nothing, and serves as a spacer."""

    asset_type: ClassVar[str] = "hud"

    anchor: Anchor = "top_left"
    """This point of the widget sits on the same point of its parent, in a free layout."""
    offset: tuple[Coordinate, Coordinate] = (0.0, 0.0)
    width: Extent = "auto"
    height: Extent = "auto"
    visible: Condition = True
    """A hidden widget takes no room."""
    opacity: Number = 1.0
    fade: Fade | None = None
    appear: Seconds = 0.0
    """Seconds that it takes to fade in, each time it becomes visible."""
    layer: int = Field(0, ge=-1000, le=1000)
    """Among a screen's root widgets, higher layers draw over lower ones."""
    per_player: bool | None = None
    """In split screen, whether a root widget shows in each player's half or once for both.

    By default a modal shows once, and so does everything when the players share one view.
    """

    def count(self) -> int:
        """The most widgets that this one can put on the screen."""
        return 1

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if (count := self.count()) > MAX_WIDGETS:
            raise ValueError(
                f"this could show {count} widgets, and the most is {MAX_WIDGETS}; "
                "lower a list's `limit`"
            )
        return self


class Panel(Widget):
    """A box that lays out its children."""

    layout: Literal["free", "row", "column"] = "free"
    children: tuple[Widget, ...] = Field((), max_length=100)
    padding: Padding = (0.0, 0.0)
    """At the sides, and above and below."""
    gap: Length = 0.0
    align: Alignment = "start"
    """Across a row or column."""
    justify: Alignment = "start"
    """Along a row or column."""
    background: Colour | None = None
    background_end: Colour | None = None
    """Makes the background a gradient."""
    gradient: Literal["right", "down"] = "right"
    border: Colour | None = None
    border_width: Length = 1.0
    radius: Length = 0.0
    slant: float = Field(0.0, ge=-45, le=45)
    """Degrees that the sides lean to the right."""

    def count(self) -> int:
        return 1 + sum(child.count() for child in self.children)


class Button(Panel):
    """A panel that sends an action when it is clicked, or entered while it has the focus."""

    action: str = Field("request", pattern=r"^\w{1,64}$")
    value: Template = ""
    request: str = Field("", max_length=64)
    """The name of a `PlayerRequest` to send to the match, in place of an `action`."""
    values: dict[str, Cell] = Field({}, max_length=16)
    """The request's fields."""
    text: Template = ""
    """A caption, for a button that needs no children of its own."""
    preferred: Condition = False
    """While this holds, it has the focus, until the player moves that."""
    size: float = Field(18.0, ge=4, le=200)
    layout: Literal["free", "row", "column"] = "row"
    align: Alignment = "centre"
    padding: Padding = (18.0, 9.0)
    radius: Length = 4.0
    background: Colour | None = "#slate @ 0.8"
    border: Colour | None = "#white @ 0.12"
    focus_background: Colour = "#1c4d59"
    focus_border: Colour = "#accent"

    @model_validator(mode="after")
    def _sends_something(self) -> Self:
        if not (self.request or "action" in self.model_fields_set):
            raise ValueError("a button needs an `action` or a `request`")
        if self.request and self.action != "request":
            raise ValueError("a button takes an `action` or a `request`, not both")
        if self.request:
            check_request(self.request, self.values)
        elif self.values:
            raise ValueError("`values` are the fields of a `request`, and this button has none")
        return self


class Stepper(Button):
    """Left and right change it: its action's value is then followed by ` -` or ` +`.

    Enter steps forward. So does a click, unless it is on the left half of the track.
    """

    track: Length = 240.0
    """How wide the part at its right end is that shows its state."""


class Slider(Stepper):
    """A stepper that draws its track. A click or a drag there adds a share, such as ` 0.25`."""

    share: Number
    colour: Colour = "#accent"


class Tab(Button):
    """One of a row of pages. Page Up, Page Down and a gamepad's shoulders go through them."""

    selected: Condition = False


class Modal(Panel):
    """Covers the screen, frees the pointer, and keeps clicks from whatever is under it."""

    width: Extent = "fill"
    height: Extent = "fill"
    background: Colour | None = "#ink @ 0.7"


class Label(Widget):
    text: Template
    size: float = Field(16.0, ge=4, le=200)
    weight: Literal["light", "regular", "semibold", "bold", "black"] = "semibold"
    italic: bool = False
    colour: Colour = "#text"
    lighten: float = Field(0.0, ge=0, le=1)
    """Mixes in white, so that a team's deep colour reads on a dark panel."""
    align: Alignment = "start"
    tracking: float = Field(0.0, ge=0, le=1)
    """Extra room between letters, as a share of the size."""
    halo: bool = False
    """A soft dark edge, for text that has no panel behind it."""
    lines: int = Field(1, ge=1, le=100)
    """Text wraps to at most this many lines, and is then cut with an ellipsis."""
    max_width: Length = 1200.0


class Image(Widget):
    source: Template
    """A listing's picture, a body's id (`#head` crops it), or a prop's (`#lit` colours it)."""
    colour: Colour = "#white"
    fit: Literal["contain", "cover"] = "contain"


class Repeater(Widget):
    """Shows `row` once for each of `items`. Inside it, `item.x` reads that item."""

    items: Binding
    row: Widget
    limit: int = Field(32, ge=1, le=500)

    def count(self) -> int:
        return 1 + self.limit * self.row.count()


class List(Repeater):
    """Rows one after another. A column that is too long for its height scrolls."""

    items: Binding = "none"
    table: tuple[dict[str, Cell], ...] = Field((), max_length=100)
    """Items written out, in place of `items`."""
    layout: Literal["row", "column"] = "column"
    gap: Length = 0.0
    align: Alignment = "start"
    keep: Literal["first", "last"] = "first"
    """Which items stay when there are more than `limit`."""
    max_height: Length | None = None

    def count(self) -> int:
        return 1 + min(len(self.table) or self.limit, self.limit) * self.row.count()

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.items != "none") == bool(self.table):
            raise ValueError("a list needs either `items` or `table`")
        return self


class Markers(Repeater):
    """Rows at points of the screen. A row's `anchor` is the part of it that sits on its point."""

    width: Extent = "fill"
    height: Extent = "fill"
    x: Number = "item.x"
    y: Number = "item.y"
    """From 0 at the top to 1 at the bottom."""


class Anchored(Repeater):
    """Rows over actors in the world. `items` gives `actors.Component`, or one or more actors' ids.

    A row's `anchor` is the part of it that sits on its point. Past `limit`, the nearest show.
    """

    width: Extent = "fill"
    height: Extent = "fill"
    elevation: Number = 2.0
    """Metres above the actor's position. It may read `item`."""
    range: Length = 10_000.0
    """Metres from the camera, past which an actor has no row."""
    through_walls: bool = False
    pin: Literal[True, False, "only"] = False
    """One out of view waits at the side to turn to. With `only`, those in view have no row."""
