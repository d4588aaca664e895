"""The system that serves every listener in a scene."""

import logging
from collections.abc import Callable, Iterable
from math import cos, dist, inf, isfinite, radians, sin, sqrt
from typing import TYPE_CHECKING

import numpy as np

from sheliak.core import (
    Actor,
    Handle,
    Scene,
    SheliakError,
    Signal,
    Sockets,
    TickStage,
    Tracer,
    Triple,
    Vec3,
)

from ..pacing import think_period
from .nearby import FEW, Nearby
from .targets import Affiliation, Stimulus, affiliation

if TYPE_CHECKING:
    from .listener import Senses
    from .source import StimuliSource

log = logging.getLogger("sheliak.ai")

_Sighting = tuple[Actor, int, int]
"""An actor in view, and the range of the batch's lines that lead to it."""
_Sphere = tuple[Triple, float]
_ANYONE: tuple[Affiliation, ...] = ("enemy", "neutral", "friend")
_STRIDE = 2.0
"""The farthest that a listener is taken to move within one tick."""


class Perception:
    """Provides itself on the scene. With no `Tracer` there, nothing blocks sight."""

    def __init__(self, scene: Scene) -> None:
        if scene.find(Perception) is not None:
            raise SheliakError("this scene already has a Perception; use Perception.of(scene)")
        self.noise: Signal[tuple[Actor, Stimulus]] = Signal()
        """Emits each noise that could be heard, with its maker."""
        self._scene = scene
        self._blockers: list[Callable[[], _Sphere]] = []
        self._by_body: dict[Actor, list[Senses]] = {}
        self._aware: dict[Actor, dict[Senses, None]] = {}
        """Who has ever sensed each actor, and so may have to forget it."""
        self._ears: tuple[Nearby[Senses], float, list[Affiliation]] | None = None
        """For a crowd: this tick's listeners, the longest range, and whom any of them heeds."""
        self._in_sight: dict[Actor, StimuliSource] = {}
        self._sources: dict[Actor, StimuliSource] = {}
        self._departed: set[Actor] = set()
        self._listeners: tuple[Senses, ...] = ()
        self._by_phase: list[tuple[Senses, ...]] = [()] * think_period(scene.clock.tick_rate)
        scene.provide(Perception, self)
        scene.handles.add(scene.ticker.add(TickStage.PERCEPTION, self._tick, "perception"))
        scene.handles.add(scene.removing.connect(self._on_removing))
        scene.handles.on_close(self._departed.clear)
        scene.handles.on_close(self.noise.clear)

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
        report = Stimulus(Vec3(*position), self._scene.clock.now, loudness, tag)
        for listener in self._in_earshot(actor, position, loudness):
            body = listener._body
            if body is None or body is actor:
                continue
            if affiliation(body.team, actor.team) not in listener.affiliations:
                continue
            reach = listener.hearing_range * loudness
            if reach and dist(body.position, position) <= reach:
                listener._report(actor, "hearing", report)
        self.noise.emit((actor, report))

    def report_damage(self, victim: Actor, instigator: Actor | None, amount: float) -> None:
        """Tell whoever senses from `victim` where its attacker stands."""
        if not isfinite(amount):
            raise SheliakError(f"an amount of damage must be finite, not {amount}")
        if instigator is None or instigator is victim or not self._is_present(instigator):
            return
        relation = affiliation(victim.team, instigator.team)
        report = Stimulus(instigator.position, self._scene.clock.now, amount)
        for listener in self._by_body.get(victim, ()):
            if relation in listener.affiliations:
                listener._report(instigator, "damage", report)

    def block_sight(self, centre: Triple, radius: float) -> Handle:
        """Until the handle closes, no one sees into, out of or through this sphere."""
        if not (isfinite(sum(centre) + radius) and radius > 0):
            raise SheliakError(
                f"a sight blocker needs a finite centre and a radius above 0, not {centre} "
                f"and {radius}"
            )
        return self._add_blocker(lambda: (centre, radius))

    def is_obscured(self, start: Triple, end: Triple | None = None) -> bool:
        """Whether a point is in a sight blocker, or the line between two touches one."""
        if not self._blockers:
            return False
        line = Vec3(*(end or start)) - start
        squared = line.dot(line)
        for blocker in self._blockers:
            centre, radius = blocker()
            to_centre = Vec3(*centre) - start
            along = min(max(to_centre.dot(line) / squared, 0.0), 1.0) if squared else 0.0
            if dist(to_centre, line * along) <= radius:
                return True
        return False

    def _add_blocker(self, sphere: Callable[[], _Sphere]) -> Handle:
        self._blockers.append(sphere)
        return Handle(lambda: self._blockers.remove(sphere))

    def _in_earshot(self, actor: Actor, position: Triple, loudness: float) -> Iterable["Senses"]:
        """Every listener who might hear a noise."""
        listeners = self._listeners
        if len(listeners) <= FEW:
            return listeners
        if self._ears is None:
            heeded = {one.affiliations for one in listeners}
            self._ears = (
                Nearby((one._body, one) for one in listeners if one._body is not None),
                max(one.hearing_range for one in listeners),
                [kind for kind in _ANYONE if any(kind in kinds for kinds in heeded)],
            )
        ears, longest, wanted = self._ears
        reach = longest * loudness + _STRIDE
        return [one for _, one in ears.around(position[0], position[1], reach, actor.team, wanted)]

    def _is_present(self, actor: Actor) -> bool:
        return not actor.destroyed and actor not in self._departed

    def _tick(self, _dt: float) -> None:
        clock = self._scene.clock
        lines: list[float] = []
        looks = []
        self._ears = None
        crowd = Nearby(self._in_sight.items()) if len(self._in_sight) > FEW else None
        for listener in self._by_phase[clock.tick % len(self._by_phase)]:
            if (body := listener._body) is not None:
                try:
                    looks.append((listener, body, self._look(listener, body, lines, crowd)))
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

    def _look(
        self,
        listener: "Senses",
        body: Actor,
        lines: list[float],
        crowd: "Nearby[StimuliSource] | None",
    ) -> list[_Sighting]:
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
        candidates: Iterable[tuple[Actor, StimuliSource]] = self._in_sight.items()
        if crowd is not None:
            x, y, _ = body.position
            candidates = crowd.around(x, y, far + _STRIDE, team, wanted)
        if listener.eye_socket and (sockets := body.find(Sockets)) is not None:
            # Posing a socket is dear, and most of the time no one is about.
            if not _any_near(body, candidates, far + _STRIDE, wanted):
                return []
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
        for actor, source in candidates:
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
                if distance > near and not (
                    (known := listener._known.get(actor)) and known.visible
                ):
                    continue
                if not (
                    self._blockers and self.is_obscured((eye_x, eye_y, eye_z), (x, y, point_z))
                ):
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
            for aware in self._aware.values():
                aware.pop(listener, None)

        return Handle(remove)

    def _move_listener(self, listener: "Senses", before: Actor | None, body: Actor | None) -> None:
        self._ears = None
        if before is not None:
            self._by_body[before].remove(listener)
            if not self._by_body[before]:
                del self._by_body[before]
        if body is not None:
            self._by_body.setdefault(body, []).append(listener)

    def _note_aware(self, listener: "Senses", actor: Actor) -> None:
        self._aware.setdefault(actor, {})[listener] = None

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
        for listener in self._aware.pop(actor, ()):
            listener.forget(actor)

    def _on_removing(self, actor: Actor) -> None:
        self._departed.discard(actor)
        for listener in tuple(self._by_body.get(actor, ())):
            listener.body = None
        for listener in self._aware.pop(actor, ()):
            listener.forget(actor)


def _any_near(
    body: Actor,
    candidates: Iterable[tuple[Actor, object]],
    reach: float,
    wanted: tuple[Affiliation, ...],
) -> bool:
    x, y, _ = body.position
    for actor, _source in candidates:
        there = actor.position
        near = abs(there[0] - x) <= reach and abs(there[1] - y) <= reach
        if near and actor is not body and affiliation(body.team, actor.team) in wanted:
            return True
    return False
