"""Views of bars and rings."""

from math import ceil, radians, tan
from typing import TypeVar

from sheliak.gameplay.hud import Bar, Ring, Scope
from sheliak.gameplay.hud.colours import CLEAR, Rgba
from sheliak.gameplay.hud.indicators import Gauge

from .canvas import Canvas, arc, box
from .view import View

_G = TypeVar("_G", bound=Gauge)
_TRAIL_WAIT = 0.35
_TRAIL_SPEED = 0.9
_RING_STEPS = 32


class GaugeView(View[_G]):
    """Draws layers that each reach a share of the way, and redraws only those that changed."""

    def setup(self) -> None:
        gauge = self.widget
        self._value = self.bind_number(gauge.value)
        self._maximum = self.bind_number(gauge.maximum)
        self._colour = self.bind_colour(gauge.colour)
        self._background = self.bind_colour(gauge.background)
        self._layers: tuple[tuple[float, Rgba], ...] = ()
        self._canvases: list[Canvas] = []
        self._drawn: dict[int, object] = {}

    def layers(self, share: float, scope: Scope, dt: float) -> tuple[tuple[float, Rgba], ...]:
        return ((1.0, self._background(scope)), (share, self._colour(scope)))

    def draw(self, canvas: Canvas, share: float, colour: Rgba, width: int, height: int) -> None:
        raise NotImplementedError

    def refresh(self, scope: Scope, dt: float) -> None:
        value, maximum = self._value(scope) or 0.0, self._maximum(scope) or 0.0
        share = min(max(value / maximum, 0.0), 1.0) if maximum > 0 else 0.0
        if (layers := self.layers(share, scope, dt)) != self._layers:
            self._layers = layers
            self.repaint()

    def paint(self, width: int, height: int) -> None:
        for index, (share, colour) in enumerate(self._layers):
            if index == len(self._canvases):
                self._canvases.append(Canvas(self.node, index))
            if self._drawn.get(index) != (share, colour, width, height):
                self._drawn[index] = (share, colour, width, height)
                if share and colour[3] and width > 0 and height > 0:
                    self.draw(self._canvases[index], share, colour, width, height)
                self._canvases[index].finish()


class BarView(GaugeView[Bar]):
    def setup(self) -> None:
        super().setup()
        self._trail_colour = self.bind_colour(self.widget.trail)
        self._trail = self._share = self._wait = 0.0

    def layers(self, share: float, scope: Scope, dt: float) -> tuple[tuple[float, Rgba], ...]:
        background, fill = super().layers(share, scope, dt)
        if self.widget.trail is None:
            return (background, fill)
        self._wait = _TRAIL_WAIT if share < self._share else self._wait - dt
        self._share = share
        self._trail = max(share, self._trail - (dt * _TRAIL_SPEED if self._wait <= 0 else 0.0))
        self.context.moving |= self._trail > share
        trail = (self._trail, self._trail_colour(scope)) if self._trail > share else (0.0, CLEAR)
        return (background, trail, fill)

    def draw(self, canvas: Canvas, share: float, colour: Rgba, width: int, height: int) -> None:
        bar = self.widget
        lean, gap = tan(radians(bar.slant)) * height, self.context.pixels(bar.gap)
        span = width - abs(lean)
        pitch = (span + gap) / bar.segments
        filled = share * bar.segments
        for segment in range(ceil(filled - 1e-9)):
            left = round(segment * pitch)
            whole = round((segment + 1) * pitch) - gap - left
            length = max(whole * min(filled - segment, 1.0), 1.0)
            start = span - left - length if bar.direction == "left" else left
            canvas.polygon(box(start, 0, length + abs(lean), height, lean), colour)


class RingView(GaugeView[Ring]):
    def layers(self, share: float, scope: Scope, dt: float) -> tuple[tuple[float, Rgba], ...]:
        # In steps too small to see, so that a slow ring is not redrawn every frame.
        steps = max(round(self.box[2] * 1.5), _RING_STEPS)
        return super().layers(int(share * steps) / steps, scope, dt)

    def draw(self, canvas: Canvas, share: float, colour: Rgba, width: int, height: int) -> None:
        radius = min(width, height) / 2
        thickness = min(self.context.pixels(self.widget.thickness), radius)
        steps = ceil(share * _RING_STEPS)
        canvas.node.set_pos(width / 2, 0, -height / 2)
        if share == 1:
            canvas.border(arc(radius, 0, 1, steps)[:-1], colour, thickness)
        else:
            canvas.band(
                arc(radius, 0, share, steps), arc(radius - thickness, 0, share, steps), colour
            )
