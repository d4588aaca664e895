"""An agent's senses, and its memory of what they found."""

import logging
from math import cos, radians
from typing import Annotated, Final

from pydantic import Field

from sheliak.core import Actor, Component, SheliakError, Signal, Sockets, Tracer, Triple, Vec3

from ..pacing import Stagger
from .perception import Perception
from .targets import Affiliation, Sense, Stimulus, Target

log = logging.getLogger("sheliak.ai")

Amount = Annotated[float, Field(ge=0, le=1e6)]
# Sums of seconds are inexact.
_SLACK = 1e-9


class Senses(Component):
    """Senses from `body`, so it may sit on a controller and outlast its pawns."""

    authority_only = True

    sight_radius: Amount = 40.0
    """Sight begins within this distance. Zero is blind."""
    lose_sight_radius: Amount = 45.0
    """Sight goes on up to this distance, or `sight_radius` if that is more."""
    half_angle: Annotated[float, Field(ge=0, le=180)] = 70.0
    eye_height: Annotated[float, Field(ge=-100, le=100)] = 1.6
    eye_socket: str = ""
    """A socket to look from and along, if the body has `Sockets`."""
    hearing_range: Amount = 20.0
    """How far away a noise of loudness 1 is heard. Zero is deaf."""
    sight_max_age: Amount = 5.0
    hearing_max_age: Amount = 3.0
    damage_max_age: Amount = 5.0
    affiliations: tuple[Affiliation, ...] = ("enemy",)
    """Whom it notices. An actor with no team is neutral to all."""
    dominant_sense: Sense = "sight"
    """While this sense notices a target, it gives the position. Otherwise the latest does."""
    all_knowing: bool = False
    """Sees every source that it cares about, at any distance and through walls."""

    def on_attach(self) -> None:
        self.targets: tuple[Target, ...] = ()
        """All that it knows of, in the order of discovery."""
        self.updated: Signal[Senses] = Signal()
        """Emits after each sensing."""
        self.changed: Signal[Target] = Signal()
        """Emits a target that was discovered, came into sight, left it, or was forgotten."""
        self._perception = Perception.of(self.scene)
        self._body: Actor | None = None
        self._known: dict[Actor, Target] = {}
        self._reports: list[tuple[Actor, Sense, Stimulus]] = []
        self._ages = (0.0, 0.0, 0.0)
        self._next_expiry = 0.0
        phase = Stagger.of(self.scene).claim(self.actor, self.handles)
        self.handles.add(self._perception._add_listener(self, phase))
        if self.actor.kind != "controller":
            self.body = self.actor

    def on_detach(self) -> None:
        self.updated.clear()
        self.changed.clear()
        self.body = None

    @property
    def body(self) -> Actor | None:
        """The actor that it senses from. A change of body forgets everything."""
        return self._body

    @body.setter
    def body(self, body: Actor | None) -> None:
        if body is not None and not isinstance(body, Actor):
            raise SheliakError(f"the body of {self} is an actor or None, not {body!r}")
        if body is not self._body:
            self._perception._move_listener(self, self._body, body)
            self._body = body
            self.forget()

    def target(self, actor: Actor | None) -> Target | None:
        """What it knows of this actor, if anything."""
        return None if actor is None else self._known.get(actor)

    def eye(self) -> tuple[Vec3, Vec3]:
        """Where it looks from, and the unit direction in which it looks."""
        if (body := self._body) is None:
            raise SheliakError(f"{self} has no body to look from")
        if self.eye_socket and (sockets := body.find(Sockets)) is not None:
            position, facing = sockets.socket(self.eye_socket)
            return Vec3(*position), Vec3(*facing).unit()
        own = self._perception._sources.get(body)
        height = self.eye_height * (own.height_scale if own else 1.0)
        return body.position + Vec3(z=height), body.forward

    def can_see(self, point: Triple) -> bool:
        """Whether a point is in range, in its cone, and behind no wall or smoke."""
        if self._body is None:
            return False
        if self.all_knowing:
            return True
        eye, facing = self.eye()
        line = Vec3(*point) - eye
        narrowest = cos(radians(self.half_angle)) - _SLACK
        if line.length > self.sight_radius or line.unit().dot(facing) < narrowest:
            return False
        if self._perception.is_obscured(eye, point):
            return False
        tracer = self.scene.find(Tracer)
        return tracer is None or tracer.clear_line(eye, point)

    def forget(self, actor: Actor | None = None) -> None:
        """Forget one actor, or all, with any noise or damage that it has yet to take in."""
        if self._reports:
            self._reports = [r for r in self._reports if actor is not None and r[0] is not actor]
        lost = [target for target in self.targets if actor is None or target.actor is actor]
        for target in lost:
            self._drop(target)
        if lost:
            self._announce(lost)

    def _report(self, actor: Actor, sense: Sense, stimulus: Stimulus) -> None:
        self._reports.append((actor, sense, stimulus))
        if actor not in self._known:
            self._perception._note_aware(self, actor)

    def _sense(self, seen: list[Actor], now: float) -> None:
        """Take in what is in sight and what was reported since the last time."""
        known = self._known
        changes: list[Target] = []
        if reports := self._reports:
            self._reports = []
            for actor, sense, stimulus in reports:
                target = known.get(actor) or self._discover(actor, sense, stimulus, changes)
                target.stimuli[sense] = stimulus
                target.sense, target.position, target.time = sense, stimulus[0], stimulus[_TIME]
        for actor in seen:
            stimulus = _new(Stimulus, (actor.position, now, 1.0, ""))
            target = known.get(actor) or self._discover(actor, "sight", stimulus, changes)
            target.stimuli["sight"] = stimulus
            target.sense, target.position, target.time = "sight", actor.position, now
            if not target.visible:
                target.visible, target.visible_since = True, now
                changes.append(target)
        if reports and (dominant := self.dominant_sense) != "sight":
            for actor, sense, stimulus in reports:
                if sense == dominant:
                    known[actor].sense, known[actor].position = sense, stimulus.position
        for target in self.targets:
            if target.visible and target.actor not in seen:
                target.visible, target.visible_since = False, None
                changes.append(target)
        if (ages := (self.sight_max_age, self.hearing_max_age, self.damage_max_age)) != self._ages:
            self._ages, self._next_expiry = ages, now
        if now >= self._next_expiry:
            self._expire_all(now, changes)
        if changes:
            self._announce(list(dict.fromkeys(changes)) if len(changes) > 1 else changes)
        self.updated.emit(self)

    def _expire_all(self, now: float, changes: list[Target]) -> None:
        """Drop old stimuli, and note the soonest that another, even one yet to come, could be."""
        sight, hearing, damage = self._ages
        ages = {"sight": sight + _SLACK, "hearing": hearing + _SLACK, "damage": damage + _SLACK}
        soonest = now + min(self._ages) - self.scene.clock.dt
        for target in self.targets:
            if target.visible and len(target.stimuli) == 1:
                continue
            for sense, stimulus in tuple(target.stimuli.items()):
                if now - stimulus[_TIME] <= ages[sense]:
                    soonest = min(soonest, stimulus[_TIME] + ages[sense] - 2 * _SLACK)
                else:
                    del target.stimuli[sense]
            if not self._outlives_expiry(target):
                changes.append(target)
        self._next_expiry = soonest

    def _discover(
        self, actor: Actor, sense: Sense, stimulus: Stimulus, changes: list[Target]
    ) -> Target:
        target = self._known[actor] = Target(actor, sense, stimulus)
        self.targets += (target,)
        self._perception._note_aware(self, actor)
        changes.append(target)
        return target

    def _outlives_expiry(self, target: Target) -> bool:
        """Fall back on its latest stimulus, or drop it if none is left."""
        stimuli = target.stimuli
        if not stimuli:
            self._drop(target)
            return False
        if target.sense not in stimuli:
            target.sense = max(stimuli, key=lambda sense: stimuli[sense].time)
            target.position = stimuli[target.sense].position
        return True

    def _drop(self, target: Target) -> None:
        del self._known[target.actor]
        self.targets = tuple(self._known.values())
        target.known = target.visible = False
        target.visible_since = None

    def _announce(self, targets: list[Target]) -> None:
        logged = log.isEnabledFor(logging.DEBUG)
        for target in targets:
            if logged:
                log.debug("%s: %s", self.actor, target)
            self.changed.emit(target)


_TIME: Final = 1
"""The place of a stimulus's time, which is quicker to reach than its name."""
# Half the cost of the generated constructor.
_new = tuple.__new__
