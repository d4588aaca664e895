"""Views of panels, buttons and modals."""

from math import isfinite, radians, tan
from typing import Any, TypeVar

from sheliak.core import Request
from sheliak.gameplay.hud import Button, Label, Modal, Panel, Scope, Widget
from sheliak.gameplay.hud.bindings import cell_reader
from sheliak.gameplay.hud.colours import CLEAR, Rgba

from .canvas import Canvas, blend, divided, rounded_box
from .layout import stack, stacked_size
from .view import ALIGNMENTS, Size, View
from .watch import Watch

_P = TypeVar("_P", bound=Panel)
_FOCUS_SECONDS = 0.08


class PanelView(View[_P]):
    def setup(self) -> None:
        panel, context = self.widget, self.context
        self._padding = (context.pixels(panel.padding[0]), context.pixels(panel.padding[1]))
        self._gap = context.pixels(panel.gap)
        self._canvas: Canvas | None = None
        self._colours = (CLEAR, CLEAR, CLEAR)
        self._background = self.bind_colour(panel.background)
        self._end = self.bind_colour(panel.background_end) if panel.background_end else None
        self._border = self.bind_colour(panel.border)
        self.children = [context.build(child, self, self.node) for child in self.contents()]
        self._updating = self.children
        self._watches: list[tuple[Watch, View[Any]]] = []
        self._live_children = [child for child in self.children if child.live]
        self.live |= bool(self._live_children)
        for child in self.children:
            self.paths |= child.showing_paths | child.paths
        self.interactive |= any(child.interactive for child in self.children)

    def contents(self) -> tuple[Widget, ...]:
        return self.widget.children

    def colours(self, scope: Scope, dt: float) -> tuple[Rgba, Rgba, Rgba]:
        start = self._background(scope)
        return (start, start if self._end is None else self._end(scope), self._border(scope))

    def refresh(self, scope: Scope, dt: float) -> None:
        if (colours := self.colours(scope, dt)) != self._colours:
            self._colours = colours
            self.repaint()
        for watch, child in self._watches:
            watch.update(child, dt)
        for child in self._updating:
            child.update(scope, dt)
        if self._updating is self.children:
            self._updating = live = self._live_children
            # A widget's main parts seldom change together, so each is watched as the whole is.
            if self.parent is None and len(live) > 1:
                self._updating = []
                self._watches = [(Watch(scope.readings), child) for child in live]

    def content_size(self) -> Size:
        shown = [child for child in self.children if child.shown]
        if self.widget.layout == "free":
            width, height = stacked_size(shown, 1, 0)[0], stacked_size(shown, 0, 0)[1]
        else:
            width, height = stacked_size(shown, self.widget.layout == "column", self._gap)
        return (width + 2 * self._padding[0], height + 2 * self._padding[1])

    def arrange(self, width: int, height: int) -> None:
        panel, (left, top) = self.widget, self._padding
        room = (left, top, width - 2 * left, height - 2 * top)
        shown = [child for child in self.children if child.shown]
        if panel.layout == "free":
            for child in shown:
                child.anchor_in(*room)
        else:
            align, justify = ALIGNMENTS[panel.align], ALIGNMENTS[panel.justify]
            stack(shown, panel.layout == "column", room, self._gap, align, justify)

    def paint(self, width: int, height: int) -> None:
        panel, (start, end, border) = self.widget, self._colours
        if self._canvas is None and not (start[3] or end[3] or border[3]):
            return
        canvas = self._canvas = self._canvas or Canvas(self.node)
        lean = tan(radians(panel.slant)) * height
        if width > abs(lean) and height > 0:
            outline = rounded_box(width, height, panel.radius * self.context.scale, lean)

            def gradient(x: float, y: float) -> Rgba:
                share = x / width if panel.gradient == "right" else y / height
                return blend(start, end, share * share * (3 - 2 * share))

            if start == end:
                if start[3]:
                    canvas.polygon(outline, start)
            elif len(outline) == 4:
                # In slices, so that the gradient eases and shows no line where it ends.
                a, b, c, d = outline if panel.gradient == "right" else outline[1:] + outline[:1]
                canvas.band(divided(a, b), divided(d, c), gradient)
            else:
                canvas.polygon(outline, gradient)
            if border[3] and panel.border_width:
                canvas.border(outline, border, self.context.pixels(panel.border_width))
        canvas.finish()


class ButtonView(PanelView[Button]):
    interactive = True

    def setup(self) -> None:
        super().setup()
        self.live = True
        self.focused = False
        self.pressed = False
        self.preferred = self.widget.preferred is True
        condition = self.widget.preferred
        self._preferred = None if isinstance(condition, bool) else self.bind(condition)
        self.value = ""
        self._glow = 0.0
        self._value = self.bind_text(self.widget.value)
        self._cells = {name: cell_reader(cell) for name, cell in self.widget.values.items()}
        self._values: dict[str, object] = {}
        self._focus_background = self.bind_colour(self.widget.focus_background)
        self._focus_border = self.bind_colour(self.widget.focus_border)

    def contents(self) -> tuple[Widget, ...]:
        button = self.widget
        caption = (Label(text=button.text, size=button.size),) if button.text else ()
        return (*caption, *button.children)

    def colours(self, scope: Scope, dt: float) -> tuple[Rgba, Rgba, Rgba]:
        start, end, border = super().colours(scope, dt)
        step = dt / _FOCUS_SECONDS
        self._glow = min(self._glow + step, 1.0) if self.focused else max(self._glow - step, 0.0)
        if not self._glow:
            return (start, end, border)
        lit, edge = self._focus_background(scope), self._focus_border(scope)
        if self.pressed:
            lit = blend(lit, edge, 0.3)
        glow = self._glow
        return (blend(start, lit, glow), blend(end, lit, glow), blend(border, edge, glow))

    def refresh(self, scope: Scope, dt: float) -> None:
        # The focus comes and goes without the model.
        self.context.moving = True
        self.value = self._value(scope)
        if self._preferred is not None:
            self.preferred = bool(self._preferred(scope))
        if self._cells:
            self._values = {name: read(scope) for name, read in self._cells.items()}
        super().refresh(scope, dt)

    def request(self) -> Request:
        """With the values that it last showed. One that no request could carry is left out."""
        values = {
            name: value
            for name, value in self._values.items()
            if isinstance(value, str | int) or (isinstance(value, float) and isfinite(value))
        }
        return Request(self.widget.request, values)


class ModalView(PanelView[Modal]):
    interactive = True
