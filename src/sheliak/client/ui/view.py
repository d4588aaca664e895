"""What every widget's view does: showing, fading, and finding its place."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, Generic, TypeVar

from sheliak.gameplay.hud import Composite, Fade, Scope, Widget
from sheliak.gameplay.hud.bindings import colour_reader, number_reader
from sheliak.gameplay.hud.colours import CLEAR, Rgba
from sheliak.gameplay.hud.expressions import Expression, Reader, parse_expression
from sheliak.gameplay.hud.templates import parse_template

from .fonts import Fonts
from .pictures import Pictures

_W = TypeVar("_W", bound=Widget)
Size = tuple[int, int]
Box = tuple[int, int, int, int]
"""Left, top, width and height."""

ALIGNMENTS = {"start": 0.0, "centre": 0.5, "end": 1.0}


@dataclass
class Context:
    """What the views of one screen share, for as long as the window keeps its size."""

    window: Size
    scale: float
    """Pixels to a unit of the virtual space."""
    pictures: Pictures
    view_types: Mapping[type[Widget], type["View[Any]"]]
    derived: dict[str, Reader]
    """As `ScreenReadings` has it."""
    fonts: Fonts = field(default_factory=Fonts)
    unpainted: dict["View[Any]", None] = field(default_factory=dict)
    moving: bool = False
    """A view sets it in an update if the next may differ, even though the model is the same."""

    def pixels(self, length: float) -> int:
        """Rounded, but a thin line never vanishes."""
        return round(length * self.scale) or (1 if length > 0 else 0)

    def build(self, widget: Widget, parent: "View[Any] | None", node: Any) -> "View[Any]":
        if isinstance(widget, Composite):
            widget = widget.composed
        kind = next(kind for kind in type(widget).__mro__ if kind in self.view_types)
        return self.view_types[kind](widget, self, parent, node)


class View(Generic[_W]):
    """Each frame: `update` reads the model, `place` lays out what is stale, `paint` draws."""

    interactive = False
    """Whether it, or anything that it may hold, answers to the pointer."""

    def __init__(self, widget: _W, context: Context, parent: "View[Any] | None", node: Any) -> None:
        self.widget = widget
        self.context = context
        self.parent = parent
        self.node = node.attach_new_node(type(widget).__name__)
        self.node.hide()
        self.children: Sequence[View[Any]] = ()
        self.shown = False
        self.stale = True
        """Its size or its children's places must be worked out again."""
        self.live = widget.appear > 0 or widget.fade is not None
        """It may change, so it needs more than its first update."""
        self.box: Box = (0, 0, -1, -1)
        name = widget.anchor
        self.anchor = (
            0.0 if "left" in name else 1.0 if "right" in name else 0.5,
            0.0 if "top" in name else 1.0 if "bottom" in name else 0.5,
        )
        self.offset = (
            round(widget.offset[0] * context.scale),
            round(widget.offset[1] * context.scale),
        )
        self.paths: set[str] = set()
        """What `refresh` reads, its descendants' updates included."""
        self._visible = None if widget.visible is True else self.bind(str(widget.visible))
        self._opacity = None if widget.opacity == 1 else self.bind_number(widget.opacity)
        self._fading = None if widget.fade is None else self._bind_fade(widget.fade)
        self.showing_paths, self.paths = self.paths, set()
        """What decides whether it shows, and how faintly."""
        self._natural: Size | None = None
        self._shown_for = 0.0
        self._alpha = 1.0
        self._unsettled = 0.0
        self.setup()

    def setup(self) -> None:
        """Make nodes and bind fields."""

    def refresh(self, scope: Scope, dt: float) -> None:
        """Read the bindings, and call `invalidate` or `repaint` for what changed."""

    def content_size(self) -> Size:
        return (0, 0)

    def arrange(self, width: int, height: int) -> None:
        """Place the children."""

    def paint(self, width: int, height: int) -> None:
        """Draw the view itself."""

    def bind(self, source: str) -> Reader:
        return self._follow(parse_expression(source))

    def bind_text(self, source: str) -> Callable[[Scope], str]:
        return self._follow(parse_template(source))

    def bind_number(self, source: str | float) -> Callable[[Scope], float | None]:
        if isinstance(source, str):
            self.bind(source)
        return number_reader(source)

    def bind_colour(self, source: str | None) -> Callable[[Scope], Rgba]:
        if source is None:
            return lambda _: CLEAR
        self.bind(source)
        return colour_reader(source)

    def update(self, scope: Scope, dt: float, *, refresh: bool = True) -> None:
        if self._visible is not None and not self._visible(scope):
            if self.shown:
                self.set_shown(False)
            return
        widget, alpha = self.widget, 1.0
        if self._opacity is not None:
            alpha = min(self._opacity(scope) or 0.0, 1.0)
        if self._fading is not None:
            opacity, unsettled = self._fading(scope)
            alpha *= opacity
            if unsettled != self._unsettled:
                self._unsettled = unsettled
                self._move()
        if alpha <= 0.0:
            if self.shown:
                self.set_shown(False)
            return
        if not self.shown:
            self.set_shown(True)
        if self._shown_for < widget.appear:
            self._shown_for += dt
            self.context.moving = True
            alpha *= min(self._shown_for / widget.appear, 1.0)
        if alpha != self._alpha:
            self._alpha = alpha
            self.node.set_alpha_scale(alpha)
        if refresh:
            self.refresh(scope, dt)

    def set_shown(self, shown: bool) -> None:
        self.shown = shown
        self._shown_for = 0.0
        if shown:
            self.node.show()
        else:
            self.node.hide()
        self.invalidate()

    def invalidate(self) -> None:
        view: View[Any] | None = self
        while view is not None:
            view.stale, view._natural = True, None
            view = view.parent

    def repaint(self) -> None:
        self.context.unpainted[self] = None

    def natural_size(self) -> Size:
        if self._natural is None:
            width, height = self.widget.width, self.widget.height
            content, pixels = self.content_size(), self.context.pixels
            self._natural = (
                content[0] if isinstance(width, str) else pixels(width),
                content[1] if isinstance(height, str) else pixels(height),
            )
        return self._natural

    def size_in(self, width: int, height: int) -> Size:
        natural = self.natural_size()
        return (
            _extent(self.widget.width, natural[0], width),
            _extent(self.widget.height, natural[1], height),
        )

    def anchor_in(self, left: int, top: int, width: int, height: int) -> None:
        """Take its place in a free layout."""
        size = self.size_in(width, height)
        x, y = self.anchor
        self.place(left + int((width - size[0]) * x), top + int((height - size[1]) * y), *size)

    def place(self, left: int, top: int, width: int, height: int) -> None:
        before, self.box = self.box, (left + self.offset[0], top + self.offset[1], width, height)
        if self.box != before:
            self._move()
        resized = before[2] != width or before[3] != height
        if resized:
            self.repaint()
        if resized or self.stale:
            self.stale = False
            self.arrange(width, height)

    def window_box(self) -> Box:
        left, top, width, height = self.box
        for view in self.ancestors():
            left, top = left + view.box[0], top + view.box[1]
        return (left, top, width, height)

    def ancestors(self) -> Iterator["View[Any]"]:
        view = self.parent
        while view is not None:
            yield view
            view = view.parent

    def showing(self, *, interactive: bool = False) -> Iterator["View[Any]"]:
        """Itself and its descendants that are shown, in the order they are drawn."""
        if self.shown and (self.interactive or not interactive):
            yield self
            for child in self.children:
                yield from child.showing(interactive=interactive)

    def _follow(self, expression: Expression) -> Reader:
        self.live |= bool(expression.paths)
        self.paths.update(expression.paths)
        return expression.read

    def _bind_fade(self, fade: Fade) -> Callable[[Scope], tuple[float, float]]:
        """Its opacity, and how unsettled it is."""
        read_age = self.bind_number(fade.age)
        end = inf if fade.hold is None else fade.rise + fade.hold + fade.fall

        def fading(scope: Scope) -> tuple[float, float]:
            if (age := read_age(scope)) is None or age > end:
                return 0.0, 0.0
            return fade.opacity(age), fade.unsettled(age)

        if any(path.split(".")[0] in ("item", "outer") for path in self.paths):
            return fading
        # An age never stops changing, but what comes of it does, and then the widget can rest.
        self.context.derived[name := repr(fade)] = fading
        return lambda scope: scope.readings[name]

    def _move(self) -> None:
        left, top, width, height = self.box
        fade, rest = self.widget.fade, self._unsettled
        if fade is None:
            self.node.set_pos(left, 0, -top)
            return
        growth, slid = (fade.pop - 1.0) * rest, rest * self.context.scale
        x = left - width * growth / 2 + fade.slide[0] * slid
        y = top - height * growth / 2 + fade.slide[1] * slid
        self.node.set_pos(x, 0, -y)
        self.node.set_scale(1.0 + growth)


def _extent(extent: str | float, natural: int, room: int) -> int:
    if not isinstance(extent, str) or extent == "auto":
        return natural
    return max(room if extent == "fill" else round(room * float(extent[:-1]) / 100), 0)
