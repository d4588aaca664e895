"""Guesses the velocity that a pawn is making for, from how its velocity changes."""

from math import hypot

# A match's velocity changes only once a tick, so a guess stands for a little longer than one.
_PATIENCE = 0.04
_LOOK_AHEAD = 0.2
# A start is taken to be for the last steady speed above a creep.
_CREEP, _USUAL_SPEED = 0.5, 6.0


class Foresight:
    def __init__(self) -> None:
        self._velocity: tuple[float, float] | None = None
        self._guess = (0.0, 0.0)
        self._age = 2 * _PATIENCE
        self._cruise = _USUAL_SPEED

    def guess(self, dt: float, vx: float, vy: float) -> tuple[float, float]:
        (bx, by), self._velocity = self._velocity or (vx, vy), (vx, vy)
        self._age += dt
        speed, change = hypot(vx, vy), hypot(vx - bx, vy - by)
        if change < 1e-3 or not self._age:
            if self._age > _PATIENCE:
                self._guess = (vx, vy)
                self._cruise = speed if speed > _CREEP else self._cruise
            return self._guess
        gain = speed - hypot(bx, by)
        coming = speed + gain * _LOOK_AHEAD / max(dt, min(self._age, _PATIENCE))
        # A change across the line of travel is a turn, and says nothing of the speed to come.
        if abs(gain) < 0.9 * change or gain < 0.0 < coming:
            coming = speed
        share = min(max(coming, 0.0), max(speed, self._cruise)) / speed if speed else 0.0
        self._guess, self._age = (vx * share, vy * share), 0.0
        return self._guess
