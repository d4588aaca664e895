"""The debug view's picture of the interaction search: islands, trajectories and costs."""

from collections.abc import Iterable
from math import cos, dist, sin, tau
from typing import Any

from sheliak.core import Message, Triple, Vec3, direction_of
from sheliak.gameplay.hud import Markers, Widget
from sheliak.match import Replica

from ..render.sketch import Sketch
from ..world_view import WorldView
from .widgets import label, panel

ISLAND_COLOURS: tuple[Triple, ...] = (
    (0.0, 0.9, 1.0),
    (1.0, 0.2, 0.9),
    (0.5, 1.0, 0.1),
    (1.0, 0.45, 0.0),
    (0.45, 0.35, 1.0),
    (1.0, 0.15, 0.3),
)
_WHITE, _INK = (1.0, 1.0, 1.0), (0.05, 0.07, 0.12)
_CIRCLE = tuple(Vec3(cos(tau * step / 12), sin(tau * step / 12)) for step in range(12))
_MARGIN = 0.7
_ABOVE_HEAD = (0.0, 0.0, 2.0)
_MOST_LABELS = 24


class Islands:
    """Draws the last report, moved along with the bodies."""

    def __init__(self, world: WorldView, replica: Replica, sketch: Sketch) -> None:
        self._world, self._replica, self._sketch = world, replica, sketch
        self._islands: list[dict[str, Any]] = []

    def draw(self, blend: float) -> dict[str, Any]:
        """Returns what its widgets read."""
        replica, labels, playing = self._replica, [], 0
        eye = Vec3() if self._world.view is None else self._world.view.position
        for island in self._islands:
            actors = (replica.scene.actors.get(member["actor"]) for member in island["members"])
            places = {actor.id: replica.pose(actor, blend)[0] for actor in actors if actor}
            if not places:
                continue
            colour = ISLAND_COLOURS[_steady_number(min(places)) % len(ISLAND_COLOURS)]
            self._draw_island(island, places, colour)
            for member in island["members"]:
                if (place := places.get(member["actor"])) is not None:
                    start = member["trajectory"][0]
                    self._draw_dots([place + at - start for at in member["trajectory"]], _WHITE)
                    if best := member["best"]:
                        playing += best["running"]
                        labels.append((dist(place, eye), self._label(place, best, colour)))
        self._draw_others(blend)
        nearest = sorted((pair for pair in labels if pair[1]), key=lambda pair: pair[0])
        return {
            "labels": [row for _, row in reversed(nearest[:_MOST_LABELS])],
            "islands": len(self._islands),
            "members": sum(len(island["members"]) for island in self._islands),
            "playing": playing,
        }

    def take(self, report: Message) -> None:
        self._islands = report.islands

    def _draw_island(self, island: dict[str, Any], places: dict[int, Vec3], colour: Triple) -> None:
        outline = _hull(place + way * _MARGIN for place in places.values() for way in _CIRCLE)
        self._sketch.patch(outline, colour, 0.25)
        self._sketch.line([*outline, outline[0]], colour, 0.08)
        for first, second in island["links"]:
            if first in places and second in places:
                self._sketch.line([places[first], places[second]], colour, 0.05)

    def _draw_others(self, blend: float) -> None:
        """The search predicts nobody outside an island, but their own motion matching does."""
        members = {member["actor"] for island in self._islands for member in island["members"]}
        for actor_id, figure in self._world.figures.items():
            if actor_id not in members:
                place, yaw = self._replica.pose(figure.actor, blend)
                ahead, right = direction_of(yaw), direction_of(yaw - 90.0)
                steps = (right * x + ahead * y for x, y, _ in figure.animator.trajectory)
                self._draw_dots([place, *(place + step for step in steps)], _INK)

    def _draw_dots(self, points: list[Vec3], fill: Triple) -> None:
        for colour, width in {_INK: 0.08, fill: 0.04}.items():
            self._sketch.line(points, colour, width)
            for point in points[1:]:
                self._sketch.patch([point + way * (width + 0.04) for way in _CIRCLE[::2]], colour)

    def _label(self, place: Vec3, best: dict[str, Any], colour: Triple) -> dict[str, Any] | None:
        point = self._world.stage.project(place + _ABOVE_HEAD)
        if point is None or max(map(abs, point)) > 1.0:
            return None
        sign = "<" if best["cost"] < best["limit"] else ">"
        cost = f"{best['cost']:.2f}"
        return {
            "x": (point[0] + 1.0) / 2,
            "y": (1.0 - point[1]) / 2,
            "colour": colour,
            "running": best["running"],
            "name": best["name"],
            "detail": best["role"] if best["running"] else f"{cost} {sign} {best['limit']:g}",
        }


def _steady_number(actor_id: int) -> int:
    """Pawns' ids come at even steps, which would leave some colours unused."""
    return actor_id * 2654435761 >> 16


def _hull(points: Iterable[Vec3]) -> list[Vec3]:
    """The convex outline of points as seen from above."""
    ordered, outline = sorted(points), []
    for side in (ordered, ordered[::-1]):
        chain: list[Vec3] = []
        for point in side:
            while len(chain) > 1 and (chain[-1] - chain[-2]).cross(point - chain[-2]).z <= 0.0:
                chain.pop()
            chain.append(point)
        outline += chain[:-1]
    return outline


def island_widgets() -> tuple[Widget, ...]:
    tag = panel(
        label("{item.name}", 11, colour="#ink if item.running else #text"),
        label("{item.detail}", 12, weight="bold", colour="#ink if item.running else #text"),
        anchor="bottom",
        align="centre",
        padding=(5, 1),
        background="#gold if item.running else #ink @ 0.75",
        border="item.colour",
    )
    legend = panel(
        label(
            "Islands {islands}   ·   members {members}   ·   playing {playing}", 15, weight="bold"
        ),
        label("Outline: an island. Thin line: two who could meet.", 12),
        label("Dots: a trajectory, white in an island.", 12),
        label("Dark tag: best cost, and its limit.", 12),
        label("Gold tag: what it plays, and its role.", 12),
        anchor="bottom_left",
        offset=(20, -20),
        padding=(12, 8),
        background="#ink @ 0.8",
        visible="shown and (islands or not cones)",
    )
    tags = {"items": "labels", "row": tag, "limit": _MOST_LABELS, "visible": "shown"}
    return Markers.model_validate(tags), legend
