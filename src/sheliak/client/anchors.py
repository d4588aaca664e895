"""Where actors show in one player's view, for the widgets that are anchored to them."""

from math import dist
from typing import Any

from sheliak.core import Tracer, Vec3, angles_of, wrap_angle
from sheliak.gameplay.camera import View
from sheliak.gameplay.hud import Anchored, Scope
from sheliak.gameplay.hud.bindings import number_reader
from sheliak.match import HudModel, Replica
from sheliak.match.actor_rows import ActorRow

from .render import Stage
from .ui.anchored import Spot

_EDGE = (0.9, 0.6)
"""How far from the centre a pinned row may go, which keeps it clear of the HUD."""
_MARGIN = 1.05
_SHORT_OF = 0.3
"""A line of sight ends this far short, so that the wall a thing is fixed to does not hide it."""


class Anchors:
    def __init__(self, replica: Replica, hud: HudModel, stage: Stage, view: View) -> None:
        self._replica, self._hud, self._stage, self._view = replica, hud, stage, view

    def spots(self, widget: Anchored, items: Any, scope: Scope) -> list[Spot]:
        """The nearest that show, farthest first so that nearer ones draw over them."""
        replica, eye, found = self._replica, self._view.position, []
        elevation, inner = number_reader(widget.elevation), scope.row()
        for item in items if isinstance(items, list | tuple) else (items,):
            if (row := self._row(item)) is None:
                continue
            base = replica.pose(row.actor, self._hud.blend)[0]
            if (distance := dist(eye, base)) > widget.range:
                continue
            inner.item = row
            place = base + Vec3(z=elevation(inner) or 0.0)
            point = self._point(place, widget.pin)
            if point is not None and (widget.through_walls or self._in_sight(base, place)):
                x, y = (point[0] + 1.0) / 2, (1.0 - point[1]) / 2
                found.append((distance, Spot(row.actor.id, row, x, y)))
        found.sort(key=lambda pair: pair[0])
        return [spot for _, spot in reversed(found[: widget.limit])]

    def _row(self, item: object) -> ActorRow | None:
        if type(item) is int and (actor := self._replica.scene.actors.get(item)) is not None:
            return self._hud.actors.of(actor)
        return item if isinstance(item, ActorRow) else None

    def _point(self, place: Vec3, pin: bool | str) -> tuple[float, float] | None:
        point, view = self._stage.project(place), self._view
        in_view = point is not None and max(map(abs, point)) < _MARGIN
        if not pin:
            return point if in_view else None
        if pin == "only" and in_view:
            return None
        if point is None:
            to_the_left = wrap_angle(angles_of(place - view.position)[0] - view.yaw) > 0
            point = (-1.0 if to_the_left else 1.0, 0.0)
        x, y = (min(max(value, -most), most) for value, most in zip(point, _EDGE, strict=True))
        return x, y

    def _in_sight(self, base: Vec3, place: Vec3) -> bool:
        """Most of the way up the actor: its marker alone may clear a wall that hides it."""
        eye, top = self._view.position, base.lerp(place, 0.7)
        return self._replica.scene.get(Tracer).clear_line(eye, top + (eye - top).unit() * _SHORT_OF)
