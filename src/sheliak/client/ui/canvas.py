"""Flat shapes with soft edges. A one-pixel fringe smooths them, so no multisampling is needed."""

from array import array
from collections.abc import Callable, Sequence
from math import cos, hypot, pi, sin
from typing import Any

from panda3d.core import (
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
)

from sheliak.gameplay.hud.colours import Rgba

Point = tuple[float, float]
Paint = Rgba | Callable[[float, float], Rgba]
"""One colour, or a colour for each point."""


def _vertex_format() -> Any:
    columns = GeomVertexArrayFormat()
    columns.add_column("vertex", 3, Geom.NT_float32, Geom.C_point)
    columns.add_column("color", 4, Geom.NT_float32, Geom.C_color)
    return GeomVertexFormat.register_format(columns)


class Canvas:
    """One node's drawing. Add shapes, then `finish` to replace what it showed before."""

    def __init__(self, parent: Any, sort: int = -1) -> None:
        self._geoms = GeomNode("canvas")
        self.node = parent.attach_new_node(self._geoms, sort)
        self._format = _vertex_format()
        self._vertices: list[float] = []
        self._indices: list[int] = []
        self._shown: list[int] = []

    def polygon(self, points: Sequence[Point], paint: Paint, grow: float = 0.0) -> None:
        """Fill an outline, all of which is in view from its first point."""
        mitres = _mitres(points)
        inner = self.contour(points, paint, mitres, grow - 0.5)
        outer = self.contour(points, paint, mitres, grow + 0.5, opacity=0.0)
        for corner in range(inner + 1, outer - 1):
            self._indices += (inner, corner, corner + 1)
        self.join(inner, outer, len(points))

    def band(self, one: Sequence[Point], other: Sequence[Point], paint: Paint) -> None:
        """Fill between two lines of as many points."""
        points = [*one, *reversed(other)]
        mitres = _mitres(points)
        inner = self.contour(points, paint, mitres, -0.5)
        outer = self.contour(points, paint, mitres, 0.5, opacity=0.0)
        for step in range(len(one) - 1):
            near, far = inner + step, outer - 1 - step
            self._indices += (near, near + 1, far, near + 1, far - 1, far)
        self.join(inner, outer, len(points))

    def border(self, points: Sequence[Point], paint: Paint, width: float) -> None:
        """Draw a line just inside an outline."""
        mitres = _mitres(points)
        steps = ((0.5, 0.0), (-0.5, 1.0), (0.5 - width, 1.0), (-0.5 - width, 0.0))
        starts = [self.contour(points, paint, mitres, grow, opacity) for grow, opacity in steps]
        for start in starts[:-1]:
            self.join(start, start + len(points), len(points))

    def contour(
        self,
        points: Sequence[Point],
        paint: Paint,
        mitres: Sequence[Point],
        grow: float,
        opacity: float = 1.0,
    ) -> int:
        """Add vertices, moved `grow` along their mitres. Returns the first one's index."""
        vertices = self._vertices
        first = len(vertices) // 7
        for (x, y), (out_x, out_y) in zip(points, mitres, strict=True):
            red, green, blue, alpha = paint(x, y) if callable(paint) else paint
            vertices += (x + out_x * grow, 0, -y - out_y * grow, red, green, blue, alpha * opacity)
        return first

    def join(self, one: int, other: int, count: int) -> None:
        """Fill between two closed contours."""
        indices, last = self._indices, count - 1
        for this in range(count):
            indices += (
                one + last,
                other + last,
                other + this,
                one + last,
                other + this,
                one + this,
            )
            last = this

    def finish(self) -> None:
        if self._indices and self._indices == self._shown:
            # The same triangles, as when a bar only shortens.
            data = self._geoms.modify_geom(0).modify_vertex_data()
            data.modify_array_handle(0).copy_data_from(array("f", self._vertices))
        else:
            self._replace()
        self._vertices, self._indices, self._shown = [], [], self._indices

    def _replace(self) -> None:
        self._geoms.remove_all_geoms()
        if self._indices:
            data = GeomVertexData("canvas", self._format, Geom.UH_static)
            data.modify_array_handle(0).copy_data_from(array("f", self._vertices))
            triangles = GeomTriangles(Geom.UH_static)
            triangles.set_index_type(Geom.NT_uint32)
            triangles.modify_vertices().modify_handle().copy_data_from(array("I", self._indices))
            geom = Geom(data)
            geom.add_primitive(triangles)
            self._geoms.add_geom(geom)


def blend(one: Rgba, other: Rgba, share: float) -> Rgba:
    red, green, blue, alpha = (a + (b - a) * share for a, b in zip(one, other, strict=True))
    return (red, green, blue, alpha)


def divided(start: Point, end: Point, steps: int = 12) -> list[Point]:
    across, down = (end[0] - start[0]) / steps, (end[1] - start[1]) / steps
    return [(start[0] + across * step, start[1] + down * step) for step in range(steps + 1)]


def box(left: float, top: float, width: float, height: float, lean: float = 0.0) -> list[Point]:
    """A rectangle whose top is `lean` to the right of its bottom, within the same bounds."""
    right, bottom = left + width, top + height
    upper, lower = max(lean, 0.0), max(-lean, 0.0)
    return [
        (left + upper, top),
        (right - lower, top),
        (right - upper, bottom),
        (left + lower, bottom),
    ]


def rounded_box(width: float, height: float, radius: float, lean: float) -> list[Point]:
    span = width - abs(lean)
    radius = min(radius, span / 2, height / 2)
    if radius < 1:
        return box(0, 0, width, height, lean)
    right, bottom = span - radius, height - radius
    centres = ((right, radius), (right, bottom), (radius, bottom), (radius, radius))
    steps = min(3 + int(radius) // 3, 12)
    return [
        (centre_x + x + lean * (1 - (centre_y + y) / height) - min(lean, 0.0), centre_y + y)
        for quarter, (centre_x, centre_y) in enumerate(centres)
        for x, y in arc(radius, quarter / 4, (quarter + 1) / 4, steps)
    ]


def arc(radius: float, start: float, end: float, steps: int) -> list[Point]:
    """Points about the origin. Angles are in turns, clockwise from straight up."""
    angles = [2 * pi * (start + (end - start) * step / steps) for step in range(steps + 1)]
    return [(radius * sin(angle), -radius * cos(angle)) for angle in angles]


def _mitres(points: Sequence[Point]) -> list[Point]:
    """For each corner, the move that pushes both of its edges outward by one."""
    normals: list[Point] = []
    area, normal = 0.0, (0.0, 0.0)
    last_x, last_y = points[-1]
    for x, y in points:
        area += last_x * y - x * last_y
        if (length := hypot(x - last_x, y - last_y)) > 1e-6:
            normal = ((y - last_y) / length, (last_x - x) / length)
        normals.append(normal)
        last_x, last_y = x, y
    outward = 1.0 if area >= 0 else -1.0
    mitres = []
    for (in_x, in_y), (out_x, out_y) in zip(normals, normals[1:] + normals[:1], strict=True):
        reach = outward / max(1.0 + in_x * out_x + in_y * out_y, 0.25)
        mitres.append(((in_x + out_x) * reach, (in_y + out_y) * reach))
    return mitres
