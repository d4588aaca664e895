"""Views that repeat a row for each item of a bound list."""

from collections.abc import Sequence
from typing import Any, TypeVar

from panda3d.core import Point3

from sheliak.gameplay.hud import List, Markers, Scope
from sheliak.gameplay.hud.bindings import cell_reader
from sheliak.gameplay.hud.widgets import Repeater

from .canvas import Canvas, box
from .layout import stack, stacked_size
from .view import ALIGNMENTS, Size, View
from .watch import RowWatch

_R = TypeVar("_R", bound=Repeater)


class RepeaterView(View[_R]):
    """Rows are made when first needed, and kept for later items."""

    def setup(self) -> None:
        self.live = True
        # Its rows are not made yet, and may read anything.
        self.paths.add("item")
        self._items = self.bind(self.widget.items)
        self._rows: list[View[Any]] = []
        self._scopes: list[Scope] = []
        self._watches: list[RowWatch] = []
        self._content = self.node.attach_new_node("rows")
        self.children = self._rows

    def kept(self, items: Sequence[Any]) -> Sequence[Any]:
        return items[: self.widget.limit]

    def refresh(self, scope: Scope, dt: float) -> None:
        found = self._items(scope)
        items = self.kept(found) if isinstance(found, list | tuple) else ()
        while len(self._rows) < len(items):
            self._add_row(scope)
        for item, row, inner, watch in zip(
            items, self._rows, self._scopes, self._watches, strict=False
        ):
            inner.item = item
            row.update(inner, dt, refresh=False)
            if row.shown and not watch.unchanged(item):
                context = self.context
                moving, context.moving = context.moving, False
                row.refresh(inner, dt)
                if not (context.moving or row.stale):
                    watch.remember(item)
                context.moving |= moving
        for row in self._rows[len(items) :]:
            if row.shown:
                row.set_shown(False)

    def _add_row(self, scope: Scope) -> None:
        self._rows.append(row := self.context.build(self.widget.row, self, self._content))
        self._scopes.append(scope.row())
        self._watches.append(RowWatch(row.paths))
        for view in (self, *self.ancestors()):
            view.interactive |= row.interactive


class ListView(RepeaterView[List]):
    interactive = True

    def setup(self) -> None:
        super().setup()
        if table := [{k: cell_reader(v) for k, v in row.items()} for row in self.widget.table]:
            self._items = lambda scope: [{k: read(scope) for k, read in r.items()} for r in table]
        self._axis = int(self.widget.layout == "column")
        self._gap = self.context.pixels(self.widget.gap)
        self._bar = Canvas(self.node)
        self._scroll = 0
        self.overflow = 0
        """How far it can scroll, in pixels."""

    def kept(self, items: Sequence[Any]) -> Sequence[Any]:
        return items[-self.widget.limit :] if self.widget.keep == "last" else super().kept(items)

    def content_size(self) -> Size:
        width, height = self._rows_size()
        most = self.widget.max_height
        return (width, height if most is None else min(height, self.context.pixels(most)))

    def scroll_by(self, pixels: int) -> None:
        self._scroll += pixels
        self.invalidate()

    def reveal(self, view: View[Any]) -> None:
        """Scroll just far enough to show all of a view inside this one."""
        _, top, _, height = view.window_box()
        _, own_top, _, own_height = self.window_box()
        self.scroll_by(min(max(top + height - own_top - own_height, 0), top - own_top))

    def arrange(self, width: int, height: int) -> None:
        before = (self.overflow, self._scroll)
        self.overflow = max(self._rows_size()[1] - height, 0) if self._axis else 0
        self._scroll = min(max(self._scroll, 0), self.overflow)
        shown = [row for row in self._rows if row.shown]
        room = (0, -self._scroll, width, height)
        stack(shown, self._axis, room, self._gap, ALIGNMENTS[self.widget.align], 0.0)
        if self.overflow or before[0]:
            self.repaint()

    def paint(self, width: int, height: int) -> None:
        if self.overflow and height > 0:
            self._content.set_scissor(Point3(-1, 0, -height), Point3(width + 1, 0, 0))
            left, thickness = width + self.context.pixels(6), self.context.pixels(4)
            thumb = max(height * height // (height + self.overflow), min(6 * thickness, height))
            top = (height - thumb) * self._scroll // self.overflow
            self._bar.polygon(box(left, 0, thickness, height), (1.0, 1.0, 1.0, 0.1))
            self._bar.polygon(box(left, top, thickness, thumb), (1.0, 1.0, 1.0, 0.5))
        else:
            self._content.clear_scissor()
        self._bar.finish()

    def _rows_size(self) -> Size:
        return stacked_size([row for row in self._rows if row.shown], self._axis, self._gap)


class MarkersView(RepeaterView[Markers]):
    def setup(self) -> None:
        super().setup()
        self._x, self._y = self.bind_number(self.widget.x), self.bind_number(self.widget.y)
        self._points: list[tuple[View[Any], float | None, float | None]] = []

    def refresh(self, scope: Scope, dt: float) -> None:
        super().refresh(scope, dt)
        points = [
            (row, self._x(inner), self._y(inner))
            for row, inner in zip(self._rows, self._scopes, strict=True)
            if row.shown
        ]
        if points != self._points:
            self._points = points
            if not self.stale:
                # Its size does not depend on theirs, so nothing else need move.
                self.arrange(self.box[2], self.box[3])

    def arrange(self, width: int, height: int) -> None:
        for row, x, y in self._points:
            if x is None or y is None or not (-2 < x < 3 and -2 < y < 3):
                x = y = -2.0
            size = row.size_in(width, height)
            left, top = x * width - size[0] * row.anchor[0], y * height - size[1] * row.anchor[1]
            row.place(round(left), round(top), *size)
