"""Guesses the velocity that a pawn is making for, from how its velocity changes."""

from math import hypot

from ..core.kernels import subkernel
from .records import Record, record

# A match's velocity changes only once a tick, so a guess stands for a little longer than one.
_PATIENCE = 0.04
_LOOK_AHEAD = 0.2
# A start is taken to be for the last steady speed above a creep.
_CREEP, _USUAL_SPEED = 0.5, 6.0

FORESIGHT = record(begun=0.0, vx=0.0, vy=0.0, x=0.0, y=0.0, age=2 * _PATIENCE, cruise=_USUAL_SPEED)


@subkernel
def guess(sight: Record, dt: float, vx: float, vy: float) -> tuple[float, float]:
    bx, by = (sight.vx, sight.vy) if sight.begun else (vx, vy)
    sight.begun, sight.vx, sight.vy = 1.0, vx, vy
    sight.age += dt
    speed, change = hypot(vx, vy), hypot(vx - bx, vy - by)
    if change < 1e-3 or not sight.age:
        if sight.age > _PATIENCE:
            sight.x, sight.y = vx, vy
            sight.cruise = speed if speed > _CREEP else sight.cruise
        return sight.x, sight.y
    gain = speed - hypot(bx, by)
    coming = speed + gain * _LOOK_AHEAD / max(dt, min(sight.age, _PATIENCE))
    # A change across the line of travel is a turn, and says nothing of the speed to come.
    if abs(gain) < 0.9 * change or gain < 0.0 < coming:
        coming = speed
    share = min(max(coming, 0.0), max(speed, sight.cruise)) / speed if speed else 0.0
    sight.x, sight.y, sight.age = vx * share, vy * share, 0.0
    return sight.x, sight.y
