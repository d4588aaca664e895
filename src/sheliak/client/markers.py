"""The HUD's rows that are pinned to places in the level."""

from collections.abc import Iterable
from math import dist
from typing import Any

from sheliak.core import Actor, Handle, Message, Tracer, Triple, Vec3, angles_of, wrap_angle
from sheliak.gameplay import Health, Waypoint
from sheliak.gameplay.camera import View
from sheliak.gameplay.health import is_alive
from sheliak.match import HudModel, Replica

from .render import Stage

_ABOVE_HEAD = (0.0, 0.0, 2.05)
_ENEMY_SECONDS = 2.5
"""An enemy's health shows for this long after the viewer hurts it."""
_EDGE = (0.93, 0.62)
"""How far from the centre a waypoint may go, which keeps it clear of the HUD."""


class Markers:
    def __init__(self, replica: Replica, hud: HudModel, stage: Stage) -> None:
        self._replica, self._hud, self._stage = replica, hud, stage
        self._hurt_at: dict[int, float] = {}
        self._listening: Handle = replica.scene.messages.listen("Damage", self._note_damage)

    def close(self) -> None:
        self._listening.close()

    def name_plates(self, bodies: Iterable[tuple[Actor, Vec3]], view: View) -> list[dict[str, Any]]:
        """Over teammates, and over enemies whom the viewer just hurt and can see."""
        me, players, rows = self._replica.player, self._replica.game.players, []
        for actor, position in bodies:
            player = players.get(actor.owner or 0)
            if me is None or player is None or player is me or not is_alive(actor):
                continue
            friendly, above = actor.team == me.team, position + _ABOVE_HEAD
            if not (friendly or self._exposed(actor, above, view)):
                continue
            point = self._stage.project(above)
            if point is not None and max(map(abs, point)) < 1.0:
                health = actor.find(Health)
                rows.append(
                    {
                        **_from_top_left(point),
                        "name": player.nickname,
                        "colour": self._hud.colour_of(actor.team),
                        "health": 1.0 if health is None else health.fraction,
                        "friendly": friendly,
                    }
                )
        return rows

    def waypoints(self, view: View) -> list[dict[str, Any]]:
        """One that is out of view is pinned to the side that the viewer should turn to."""
        replica, rows = self._replica, []
        me, here = replica.player, replica.pawn.position if replica.pawn else view.position
        for actor in replica.scene.actors.values():
            if (waypoint := actor.find(Waypoint)) is None:
                continue
            place = actor.position + Vec3(0.0, 0.0, waypoint.height)
            point = self._stage.project(place)
            if point is None:
                to_the_left = wrap_angle(angles_of(place - view.position)[0] - view.yaw) > 0
                point = (-1.0 if to_the_left else 1.0, 0.0)
            x, y = (min(max(value, -most), most) for value, most in zip(point, _EDGE, strict=True))
            rows.append(
                {
                    **_from_top_left((x, y)),
                    "team": actor.team,
                    "label": waypoint.label,
                    "status": waypoint.status,
                    "colour": self._hud.colour_of(actor.team),
                    "progress": waypoint.progress,
                    "progress_colour": self._hud.colour_of(waypoint.progress_team),
                    "distance": dist(here, actor.position),
                    "mine": me is not None and actor.team == me.team,
                    "edge": (x, y) != tuple(point),
                }
            )
        return rows

    def _exposed(self, enemy: Actor, above: Triple, view: View) -> bool:
        scene = self._replica.scene
        if scene.clock.now - self._hurt_at.get(enemy.id, -1e9) >= _ENEMY_SECONDS:
            return False
        return scene.get(Tracer).clear_line(view.position, above)

    def _note_damage(self, damage: Message) -> None:
        if self._replica.owns(damage.instigator):
            actors = self._replica.scene.actors
            self._hurt_at = {hurt: time for hurt, time in self._hurt_at.items() if hurt in actors}
            self._hurt_at[damage.actor] = damage.time


def _from_top_left(point: tuple[float, float]) -> dict[str, float]:
    return {"x": (point[0] + 1.0) / 2, "y": (1.0 - point[1]) / 2}
