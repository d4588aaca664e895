"""The system that serves every listener in a scene."""

import logging
from collections.abc import Callable, Iterable
from math import cos, dist, isfinite, radians, sin
from typing import TYPE_CHECKING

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

_Sphere = tuple[Triple, float]
_ANYONE: tuple[Affiliation, ...] = ("enemy", "neutral", "friend")
_STRIDE = 2.0
"""The farthest that a listener is taken to move within one tick."""
_new = tuple.__new__


class Perception:
    """Provides itself on the scene. With no `Tracer` there, nothing blocks sight."""

    def __init__(self, scene: Scene) -> None:
        from .sight import Sight  # Loads Numba.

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
        self._departures = 0
        self._crowd: Nearby[StimuliSource] | None = None
        self._sight = Sight(self._in_sight)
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
        if (
            actor.destroyed
            or actor in self._departed
            or (source and "hearing" not in source.senses)
        ):
            return
        place = position if type(position) is Vec3 else Vec3(*position)
        report, team = _new(Stimulus, (place, self._scene.clock.now, loudness, tag)), actor.team
        listeners = self._listeners
        for listener in listeners if len(listeners) <= FEW else self._near(actor, place, loudness):
            if (body := listener._body) is None:
                continue
            # `affiliation`, written out: every footstep comes this way.
            if team is None or body.team is None:
                relation = "neutral"
            else:
                relation = "friend" if team == body.team else "enemy"
            if relation in listener.affiliations and body is not actor:
                reach = listener.hearing_range * loudness
                if reach and dist(body.position, place) <= reach:
                    listener._reports.append((actor, "hearing", report))
                    if actor not in listener._known:
                        self._note_aware(listener, actor)
        if self.noise.listeners:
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

    def _near(self, actor: Actor, position: Triple, loudness: float) -> Iterable["Senses"]:
        """Every listener of a crowd who might hear a noise."""
        listeners = self._listeners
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
        clock, looks = self._scene.clock, []
        self._ears = self._crowd = None
        for listener in self._by_phase[clock.tick % len(self._by_phase)]:
            if (body := listener._body) is not None:
                try:
                    looks.append((listener, body, self._look(listener, body)))
                except Exception:
                    log.exception("%s failed to look", listener)
        self._sight.resolve(self._scene.find(Tracer), self.is_obscured if self._blockers else None)
        departures = self._departures
        for listener, body, seen in looks:
            # An earlier listener's signals may have changed who is here.
            if listener._body is not body:
                continue
            if self._departures != departures:
                seen[:] = [actor for actor in seen if actor in self._in_sight]
            try:
                listener._sense(seen, clock.now)
            except Exception:
                log.exception("a listener to %s failed", listener)

    def _look(self, listener: "Senses", body: Actor) -> list[Actor]:
        """Whom it sees. The list is whole once sight is resolved."""
        if listener.all_knowing:
            return [
                actor
                for actor in self._in_sight
                if actor is not body and affiliation(body.team, actor.team) in listener.affiliations
            ]
        if not (near := listener.sight_radius):
            return []
        if (far := listener.lose_sight_radius) < near:
            far = near
        eye: Triple
        ahead: Triple
        if listener.eye_socket and (sockets := body.find(Sockets)) is not None:
            # Posing a socket is dear, and most of the time no one is about.
            if not self._any_near(body, far + _STRIDE, listener.affiliations):
                return []
            eye, facing = sockets.socket(listener.eye_socket)
            ahead = Vec3(*facing).unit()
        else:
            (x, y, z), own, yaw = body.position, self._sources.get(body), radians(body.yaw)
            eye = (x, y, z + listener.eye_height * (own.height_scale if own else 1.0))
            ahead = (-sin(yaw), cos(yaw), 0.0)
        return self._sight.add(listener, body, eye, ahead, near, far)

    def _any_near(self, body: Actor, reach: float, wanted: tuple[Affiliation, ...]) -> bool:
        x, y, _ = body.position
        candidates: Iterable[tuple[Actor, StimuliSource]] = self._in_sight.items()
        if len(self._in_sight) > FEW:
            self._crowd = self._crowd or Nearby(candidates)
            candidates = self._crowd.around(x, y, reach, body.team, wanted)
        for actor, _source in candidates:
            there = actor.position
            near = abs(there[0] - x) <= reach and abs(there[1] - y) <= reach
            if near and actor is not body and affiliation(body.team, actor.team) in wanted:
                return True
        return False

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
            self._sight.forget_sources()

    def _remove_source(self, source: "StimuliSource") -> None:
        actor = source.actor
        self._sources.pop(actor, None)
        if self._in_sight.pop(actor, None) is not None:
            self._departures += 1
            self._sight.forget_sources()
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
