"""The match's gait: when feet land. A window's legs keep time with it."""

from math import cos, hypot, radians, sin
from typing import Annotated

from pydantic import Field

from sheliak.core import Component, Scene, TickStage
from sheliak.motion.stride import cadence_at
from sheliak.physics import Movement
from sheliak.physics.kernels.layout import CROUCHED, GROUNDED, VX, VY

from .context_effects import ContextEffects

WALK = "AnimEffect.Footstep.Walk"
LAND = "AnimEffect.Footstep.Land"

# Slower than this, steps are no shorter.
_SLOWEST = 1.0
# A landing from a jump on the level is about this fast, and has the strength 1.
_USUAL_LANDING = 7.0
_HARDEST_LANDING = 1.5


class Footsteps(Component):
    """Fires a context effect and the message `Footstep` at each stride's end and each landing."""

    authority_only = True

    least_landing: Annotated[float, Field(ge=0, le=200)] = 3.0
    """The least speed of a fall that counts as a landing, and not as a step down."""

    def on_attach(self) -> None:
        self._movement = self.actor.get(Movement)
        self._effects = self.actor.get(ContextEffects)
        self._to_go = self._stride()
        self._steps = 0
        walkers = (self.scene.find(_Gaits) or _Gaits(self.scene)).walkers
        walkers.append(self)
        self.handles.on_close(lambda: walkers.remove(self))
        self.handles.add(self._movement.landed.connect(self._land))

    @property
    def phase(self) -> float | None:
        """Where the gait is, from 0 to 1; the left foot lands at 0. None unless it is walking."""
        if self._movement.speed < _SLOWEST or not self._movement.grounded:
            return None
        return (self._steps + 1.0 - min(self._to_go / self._stride(), 1.0)) / 2 % 1.0

    def _stride(self) -> float:
        """Metres from one footfall to the next, as it is moving now."""
        row, yaw = self._movement._row, radians(self.actor.yaw)
        x, y = row[VX], row[VY]
        if (speed := hypot(x, y)) < _SLOWEST:
            speed = _SLOWEST
        return speed / (2.0 * cadence_at(speed, y * cos(yaw) - x * sin(yaw), row[CROUCHED] > 0.0))

    def _step(self) -> None:
        stride = self._stride()
        self._to_go = max(self._to_go + stride, stride / 2)
        self._steps += 1
        if self._movement._row[GROUNDED]:
            self._announce("Walk", self._effects.fire(WALK))

    def _land(self, speed: float) -> None:
        if speed >= self.least_landing:
            self._to_go = self._stride()
            strength = min(speed / _USUAL_LANDING, _HARDEST_LANDING)
            self._announce("Land", self._effects.fire(LAND, strength))

    def _announce(self, kind: str, surface: str | None) -> None:
        if surface is not None:
            self.scene.messages.send("Footstep", actor=self.actor.id, kind=kind, surface=surface)


class _Gaits:
    """Measures out every pawn's stride, in one place in the tick."""

    def __init__(self, scene: Scene) -> None:
        self.walkers: list[Footsteps] = []
        scene.provide(_Gaits, self)
        scene.handles.add(scene.ticker.add(TickStage.ANIMATION, self._tick, "footsteps"))

    def _tick(self, dt: float) -> None:
        for walker in tuple(self.walkers):
            # `Movement.speed`, written out: every pawn comes this way on every tick.
            row = walker._movement._row
            to_go = walker._to_go = walker._to_go - hypot(row[VX], row[VY]) * dt
            if to_go <= 0.0 and walker.attached:
                walker._step()
