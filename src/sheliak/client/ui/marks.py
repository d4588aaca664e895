"""Views of the marks that are drawn once in white, and then only tinted, moved or turned."""

from math import ceil, exp, hypot, sqrt
from typing import TypeVar

from panda3d.core import Point3

from sheliak.gameplay.hud import Crosshair, DamageDirection, HitMarker, Scope, Shape, Vignette
from sheliak.gameplay.hud.colours import WHITE, Rgba

from .canvas import Canvas, Point, arc, box
from .view import Size, View

_M = TypeVar("_M", bound=Crosshair | DamageDirection | HitMarker | Shape | Vignette)
_SPREAD_RATE = 30.0
"""How fast the crosshair follows the spread, which changes only once a tick."""


class MarkView(View[_M]):
    def setup(self) -> None:
        self.origin = self.node.attach_new_node("origin")
        self._edges = self.origin.attach_new_node("edges")
        self._fills = self.origin.attach_new_node("fills")
        self._outline = getattr(self.widget, "outline", None)
        self._read_colour = self.bind_colour(self.widget.colour)
        self._read_outline = self.bind_colour(self._outline)
        self._tints: tuple[Rgba, Rgba] | None = None

    def mark(self, points: list[Point]) -> list[Canvas]:
        """Draw a polygon, over its outline if there is one."""
        canvases = []
        for parent, grow in ((self._fills, 0), (self._edges, self.context.pixels(1))):
            if self._outline or not grow:
                canvas = Canvas(parent)
                canvas.polygon(points, WHITE, grow)
                canvas.finish()
                canvases.append(canvas)
        return canvases

    def refresh(self, scope: Scope, dt: float) -> None:
        if (tints := (self._read_colour(scope), self._read_outline(scope))) != self._tints:
            self._tints = tints
            self._fills.set_color_scale(*tints[0])
            self._edges.set_color_scale(*tints[1])

    def arrange(self, width: int, height: int) -> None:
        self.origin.set_pos(width // 2, 0, -(height // 2))


class ShapeView(MarkView[Shape]):
    def setup(self) -> None:
        super().setup()
        scale = self.context.scale
        xs, ys = zip(*self.widget.points, strict=True)
        self._size = (ceil((max(xs) - min(xs)) * scale), ceil((max(ys) - min(ys)) * scale))
        left, top = min(xs) * scale + self._size[0] // 2, min(ys) * scale + self._size[1] // 2
        self.mark([(x * scale - left, y * scale - top) for x, y in self.widget.points])

    def content_size(self) -> Size:
        return self._size


class CrosshairView(MarkView[Crosshair]):
    def setup(self) -> None:
        super().setup()
        crosshair, pixels = self.widget, self.context.pixels
        self._spread = self.bind_number(crosshair.spread)
        self._field_of_view = self.bind_number(crosshair.field_of_view)
        length, thick = pixels(crosshair.length), pixels(crosshair.thickness)
        near, far = -(thick // 2), thick % 2
        self._ticks = [
            (1, 0, self.mark(box(far, near, length, thick))),
            (-1, 0, self.mark(box(-length, near, length, thick))),
            (0, 1, self.mark(box(near, far, thick, length))),
            (0, -1, self.mark(box(near, -length, thick, length))),
        ]
        if crosshair.dot:
            self.mark(box(near, near, thick, thick))
        self._radius: float | None = None
        self._gap = -1

    def refresh(self, scope: Scope, dt: float) -> None:
        super().refresh(scope, dt)
        spread, view = self._spread(scope) or 0.0, self._field_of_view(scope) or 90.0
        wanted = Crosshair.radius(spread, view, self.context.window[0])
        behind = 0.0 if self._radius is None else self._radius - wanted
        self._radius = wanted + behind * exp(-_SPREAD_RATE * dt)
        self.context.moving |= abs(behind) > 0.01
        gap = max(round(self._radius), self.context.pixels(self.widget.least_gap))
        if gap != self._gap:
            self._gap = gap
            for x, y, canvases in self._ticks:
                for canvas in canvases:
                    canvas.node.set_pos(x * gap, 0, -y * gap)


class HitMarkerView(MarkView[HitMarker]):
    def setup(self) -> None:
        super().setup()
        marker, unit = self.widget, self.context.scale * sqrt(0.5)
        near, far, half = marker.gap, marker.gap + marker.length, marker.thickness / 2
        stroke = ((near, -half * 0.6), (far, -half), (far, half), (near, half * 0.6))
        for x, y in ((unit, unit), (unit, -unit), (-unit, unit), (-unit, -unit)):
            self.mark([(x * out - y * side, y * out + x * side) for out, side in stroke])


class DamageDirectionView(MarkView[DamageDirection]):
    def setup(self) -> None:
        super().setup()
        widget, scale = self.widget, self.context.scale
        self._read_angle = self.bind_number(widget.angle)
        self._angle: float | None = None
        radius, thickness = widget.radius * scale, widget.thickness * scale
        half, steps = widget.sweep / 720, 24
        outer = []
        for step, (x, y) in enumerate(arc(1.0, -half, half, steps)):
            # A crescent with a point at its middle.
            swell = 1.0 - (2 * step / steps - 1) ** 2 + (1.1 if 2 * step == steps else 0.0)
            reach = radius + 1.0 + thickness * swell
            outer.append((x * reach, y * reach))
        canvas = Canvas(self._fills)
        canvas.band(outer, arc(radius, -half, half, steps), WHITE)
        canvas.finish()
        self.origin.hide()

    def refresh(self, scope: Scope, dt: float) -> None:
        super().refresh(scope, dt)
        if (angle := self._read_angle(scope)) != self._angle:
            self._angle = angle
            if angle is None:
                self.origin.hide()
            else:
                self.origin.show()
                self.origin.set_r(angle % 360)


class VignetteView(MarkView[Vignette]):
    def setup(self) -> None:
        super().setup()
        # Rings about a hole, so that the clear middle costs nothing to draw.
        circle, clear, rings = arc(1.0, 0, 1, 32)[:-1], self.widget.clear, 6
        centre = [(0.0, 0.0)] * len(circle)
        canvas = Canvas(self._fills)
        for ring in range(rings + 1):
            share = ring / rings
            reach = (clear + (1.01 - clear) * share) * hypot(1, 1)
            start = canvas.contour(centre, WHITE, circle, reach, share * share * (3 - 2 * share))
            if ring:
                canvas.join(start - len(circle), start, len(circle))
        canvas.finish()
        self._fills.set_scissor(Point3(-1, 0, -1), Point3(1, 0, 1))

    def arrange(self, width: int, height: int) -> None:
        self.origin.set_pos(width / 2, 0, -height / 2)
        self.origin.set_scale(max(width, 1) / 2, 1, max(height, 1) / 2)
