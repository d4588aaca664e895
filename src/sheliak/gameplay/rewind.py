"""Lets a remote player's attacks meet other pawns where that player saw them."""

from contextlib import AbstractContextManager
from math import ceil

from sheliak import physics
from sheliak.core import Actor, Handle, Scene, TickStage

from .experience import Experience

_IDLE_SECONDS = 10.0
"""A match stops keeping history this long after the last command that looked at the past."""


class Rewind:
    """Made at the first command that needs it, so a match of bots and local players has none."""

    def __init__(self, scene: Scene, world: "physics.Physics") -> None:
        clock = scene.clock
        self._scene = scene
        self._limit = scene.get(Experience).max_rewind * clock.tick_rate
        self._history = world.history(ceil(self._limit) + 2)
        self._needed_at = clock.tick
        self._offered = scene.provide(Rewind, self)
        self._recording: Handle | None = None
        if scene.authority:
            # No pawn has moved yet in this tick.
            self.record(clock.tick - 1)
            entry = scene.ticker.add(TickStage.END, self._tick, "rewind")
            self._recording = scene.handles.on_close(entry.close)

    @classmethod
    def keep(cls, scene: Scene) -> "Rewind | None":
        """Start or go on keeping history, if the experience has any use for it."""
        if (rewind := scene.find(cls)) is not None:
            rewind._needed_at = scene.clock.tick
            return rewind
        experience = scene.find(Experience)
        if experience is None or not (experience.physics and experience.max_rewind):
            return None
        return cls(scene, scene.get(physics.Physics))

    def record(self, tick: int) -> None:
        self._history.record(tick)

    def at(self, tick: float, viewer: Actor) -> AbstractContextManager[None]:
        return self._history.at(max(tick, self._scene.clock.tick - 1 - self._limit), viewer)

    def _tick(self, _dt: float) -> None:
        clock = self._scene.clock
        self.record(clock.tick)
        if self._recording and (clock.tick - self._needed_at) * clock.dt > _IDLE_SECONDS:
            self._recording.close()
            self._offered.close()
