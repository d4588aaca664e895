"""The view of rows that follow actors."""

from typing import Any, NamedTuple

from sheliak.gameplay.hud import Anchored, Scope

from .view import View


class Spot(NamedTuple):
    actor: int
    item: Any
    x: float
    y: float
    """From 0 at the top to 1 at the bottom."""


class AnchoredView(View[Anchored]):
    """A row stays with its actor, so that a bar's trail or a fade never passes to another."""

    def setup(self) -> None:
        self.live = True
        self.paths.add("view.anchors")
        self._items = self.bind(self.widget.items)
        self._rows: dict[int, tuple[View[Any], Scope]] = {}
        self._points: list[tuple[View[Any], float, float]] = []

    def refresh(self, scope: Scope, dt: float) -> None:
        anchors = scope.readings["view.anchors"]
        spots = [] if anchors is None else anchors.spots(self.widget, self._items(scope), scope)
        before, self._rows, points = self._rows, {}, []
        for order, spot in enumerate(spots):
            if spot.actor in self._rows:
                continue
            if spot.actor in before:
                row, inner = before.pop(spot.actor)
            else:
                row = self.context.build(self.widget.row, self, self.node)
                inner = scope.row(spot.item)
            self._rows[spot.actor] = row, inner
            row.update(inner, dt)
            if row.node.get_sort() != order:
                row.node.reparent_to(self.node, order)
            if row.shown:
                points.append((row, spot.x, spot.y))
        for row, _ in before.values():
            row.node.detach_node()
        if points != self._points:
            self._points, self.children = points, [row for row, _, _ in points]
            self.invalidate()

    def arrange(self, width: int, height: int) -> None:
        for row, x, y in self._points:
            size = row.size_in(width, height)
            left, top = x * width - size[0] * row.anchor[0], y * height - size[1] * row.anchor[1]
            row.place(round(left), round(top), *size)
