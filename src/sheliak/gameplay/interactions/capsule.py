"""Makes a pawn thinner for a while, so that a partner can come close."""

from sheliak.core import Handle
from sheliak.physics import Movement

# Grown by more in one tick, a capsule would count as inside a blocker that it touches, and pass.
_GROWTH = 0.012


class Capsule:
    def __init__(self, movement: Movement) -> None:
        self._movement = movement
        self._full: float | None = None
        self._growing = Handle()

    def shrink(self, most: float) -> Handle:
        """It grows back over a few ticks, once the handle closes."""
        movement = self._movement
        self._growing.close()
        if movement.radius > most:
            self._full = self._full or movement.radius
            movement.radius = most
        return Handle(self._grow_soon)

    def _grow_soon(self) -> None:
        # Always on a timer, so that a step of the physics comes between any two growths.
        movement = self._movement
        if self._full is not None and movement.attached:
            clock = movement.scene.clock
            self._growing = movement.handles.add(clock.call_later(clock.dt, self._grow))

    def _grow(self) -> None:
        assert self._full is not None
        self._movement.radius = min(self._movement.radius + _GROWTH, self._full)
        if self._movement.radius == self._full:
            self._full = None
        self._grow_soon()
