"""The system that serves every listener in a scene."""

import logging
from math import cos, dist, inf, isfinite, radians, sin, sqrt
from typing import TYPE_CHECKING

import numpy as np

from sheliak.core import (
    Actor,
    Handle,
    Scene,
    SheliakError,
    Sockets,
    TickStage,
    Tracer,
    Triple,
    Vec3,
)

from ..pacing import think_period
from .targets import Stimulus, affiliation

if TYPE_CHECKING:
    from .listener import Senses
    from .source import StimuliSource

log = logging.getLogger("sheliak.ai")

_Sighting = tuple[Actor, int, int]
"""An actor in view, and the range of the batch's lines that lead to it."""


class Perception:
    """Provides itself on the scene. With no `Tracer` there, nothing blocks sight."""

    def __init__(self, scene: Scene) -> None:
        if scene.find(Perception) is not None:
            raise SheliakError("this scene already has a Perception; use Perception.of(scene)")
        self._scene = scene
        self._in_sight: dict[Actor, StimuliSource] = {}
        self._sources: dict[Actor, StimuliSource] = {}
        self._departed: set[Actor] = set()
        self._listeners: tuple[Senses, ...] = ()
        self._by_phase: list[tuple[Senses, ...]] = [()] * think_period(scene.clock.tick_rate)
        scene.provide(Perception, self)
        scene.handles.add(scene.ticker.add(TickStage.PERCEPTION, self._tick, "perception"))
        scene.handles.add(scene.removing.connect(self._on_removing))
        scene.handles.on_close(self._departed.clear)

    @classmethod
    def of(cls, scene: Scene) -> "Perception":
        """The scene's own, made now if it has none."""
        return scene.find(cls) or cls(scene)

    def report_noise(
        self, actor: Actor, position: Triple, loudness: float = 1.0, tag: str = ""
    ) -> None:
        """`actor` made a noise. It carries to each listener's range × loudness, through walls."""
        if not (isfinite(sum(position) + loudness) and loudness >= 0):
            raise SheliakError(
                f"a noise needs a finite position and a loudness of 0 or more, not {position} "
                f"and {loudness}"
            )
        source = self._sources.get(actor)
        if not self._is_present(actor) or (source and "hearing" not in source.senses):
            return
        report = None
        for listener in self._listeners:
            body = listener._body
            if body is None or body is actor:
                continue
            if affiliation(body.team, actor.team) not in listener.affiliations:
                continue
            reach = listener.hearing_range * loudness
            if reach and dist(body.position, position) <= reach:
                report = report or Stimulus(Vec3(*position), self._scene.clock.now, loudness, tag)
                listener._reports.append((actor, "hearing", report))

    def report_damage(self, victim: Actor, instigator: Actor | None, amount: float) -> None:
        """Tell whoever senses from `victim` where its attacker stands."""
        if not isfinite(amount):
            raise SheliakError(f"an amount of damage must be finite, not {amount}")
        if instigator is None or instigator is victim or not self._is_present(instigator):
            return
        relation = affiliation(victim.team, instigator.team)
        report = Stimulus(instigator.position, self._scene.clock.now, amount)
        for listener in self._listeners:
            if listener._body is victim and relation in listener.affiliations:
                listener._reports.append((instigator, "damage", report))

    def _is_present(self, actor: Actor) -> bool:
        return not actor.destroyed and actor not in self._departed

    def _tick(self, _dt: float) -> None:
        clock = self._scene.clock
        lines: list[float] = []
        looks = []
        for listener in self._by_phase[clock.tick % len(self._by_phase)]:
            if (body := listener._body) is not None:
                try:
                    looks.append((listener, body, self._look(listener, body, lines)))
                except Exception:
                    log.exception("%s failed to look", listener)
        clear = None
        if lines and (tracer := self._scene.find(Tracer)) is not None:
            clear = tracer.clear_lines(np.array(lines, np.float64).reshape(-1, 6)).tolist()
        in_sight = self._in_sight
        for listener, body, sightings in looks:
            # An earlier listener's signals may have changed who is here.
            if listener._body is not body:
                continue
            seen = []
            for actor, first, end in sightings:
                if (clear is None or first == end or True in clear[first:end]) and (
                    actor in in_sight
                ):
                    seen.append(actor)
            try:
                listener._sense(seen, clock.now)
            except Exception:
                log.exception("a listener to %s failed", listener)

    def _look(self, listener: "Senses", body: Actor, lines: list[float]) -> list[_Sighting]:
        """Find who is in range and in the cone, and add the lines that would show them."""
        team, wanted = body.team, listener.affiliations
        if listener.all_knowing:
            return [
                (actor, 0, 0)
                for actor in self._in_sight
                if actor is not body and affiliation(team, actor.team) in wanted
            ]
        near = listener.sight_radius
        if not near:
            return []
        far = max(near, listener.lose_sight_radius)
        if listener.eye_socket and (sockets := body.find(Sockets)) is not None:
            (eye_x, eye_y, eye_z), facing = sockets.socket(listener.eye_socket)
            ahead_x, ahead_y, ahead_z = Vec3(*facing).unit()
        else:
            eye_x, eye_y, eye_z = body.position
            own = self._sources.get(body)
            eye_z += listener.eye_height * (own.height_scale if own else 1.0)
            yaw = radians(body.yaw)
            ahead_x, ahead_y, ahead_z = -sin(yaw), cos(yaw), 0.0
        # The slack keeps what lies exactly on the cone's edge inside it.
        narrowest = cos(radians(listener.half_angle)) - 1e-9
        # Most are ruled out from above, without a look at each height.
        far_squared, behind = far * far, 0.0 if narrowest > 0 and not ahead_z else -inf
        friends, enemies, neutrals = "friend" in wanted, "enemy" in wanted, "neutral" in wanted
        sightings = []
        for actor, source in self._in_sight.items():
            other = actor.team
            # `affiliation`, written out: this is the innermost loop.
            if team is None or other is None:
                if not neutrals:
                    continue
            elif not (friends if other == team else enemies):
                continue
            if actor is body:
                continue
            x, y, z = actor.position
            dx, dy = x - eye_x, y - eye_y
            flat, ahead = dx * dx + dy * dy, dx * ahead_x + dy * ahead_y
            if flat > far_squared or ahead < behind:
                continue
            first = len(lines)
            for height in source.heights:
                point_z = z + height * source.height_scale
                dz = point_z - eye_z
                distance = sqrt(flat + dz * dz)
                if distance > far or ahead + dz * ahead_z < narrowest * distance:
                    continue
                if distance <= near or ((known := listener._known.get(actor)) and known.visible):
                    lines += (eye_x, eye_y, eye_z, x, y, point_z)
            if len(lines) > first:
                sightings.append((actor, first // 6, len(lines) // 6))
        return sightings

    def _add_listener(self, listener: "Senses", phase: int) -> Handle:
        self._listeners += (listener,)
        self._by_phase[phase] += (listener,)

        def remove() -> None:
            self._listeners = tuple(kept for kept in self._listeners if kept is not listener)
            self._by_phase[phase] = tuple(k for k in self._by_phase[phase] if k is not listener)

        return Handle(remove)

    def _add_source(self, source: "StimuliSource") -> None:
        self._departed.discard(source.actor)
        self._sources[source.actor] = source
        if "sight" in source.senses:
            self._in_sight[source.actor] = source

    def _remove_source(self, source: "StimuliSource") -> None:
        actor = source.actor
        self._sources.pop(actor, None)
        self._in_sight.pop(actor, None)
        if not actor.destroyed:
            self._departed.add(actor)
        for listener in self._listeners:
            listener.forget(actor)

    def _on_removing(self, actor: Actor) -> None:
        self._departed.discard(actor)
        for listener in self._listeners:
            if listener._body is actor:
                listener.body = None
            else:
                listener.forget(actor)
