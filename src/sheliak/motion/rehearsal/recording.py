"""Drives a capsule through a take, and notes where the feet go."""

from math import ceil, cos, log, radians, sin
from typing import NamedTuple

import numpy as np

from ...geometry.transforms import Floats
from ..scalar import Spring
from ..style import AnimationStyle
from .gait import MAX_TRAIL, Gait
from .script import FACING_HALFLIFE, VELOCITY_HALFLIFE, Move, Take

RATE = 60.0
# A change is recorded for this much longer, so that the matcher leaves it only once it is over.
_TAIL = 0.18
_CHANGE_SECONDS = 0.5
# A foot trails only this share as far at first, or a sudden start would be the splits.
_FIRST_STEP = 0.55
_LONGEST = 2.0
_WARM_UP_STEPS = 12


class Footwork(NamedTuple):
    rows: list[tuple[float, ...]]
    """For each frame, the `CAPSULE` columns and then the `FOOT` columns of each foot."""
    seconds: float
    loop: bool


CAPSULE = ("x", "y", "yaw", "time", "phase", "heading", "pace", "crouch")
FOOT = ("x", "y", "yaw", "height", "pitch", "planted", "swing")


def record(take: Take, scale: float, style: AnimationStyle, breath: float) -> Footwork:
    """`breath` is the length of the idle."""
    stance = take.stances[0]
    gait = Gait(scale, style)
    gait.stand(float((take.stance_before or stance) != "relaxed"))
    walker = _Walker(gait, float(stance == "crouched"), float(stance != "relaxed"))
    if take.before is not None:
        return walker.change(take.before, take.move, take.phase, take.turn)
    return walker.stand(breath) if take.move == Move() else walker.cycle(take.move)


def in_place(speed: float, crouch: float, frames: int) -> tuple[Floats, float]:
    """Frames × 2 × `FOOT` of one cycle forwards, and its length, which is 0 for standing."""
    gait = Gait(1.0, AnimationStyle())
    gait.stand(crouch)
    walker = _Walker(gait, crouch, crouch)
    footwork = walker.cycle(Move(speed), frames - 1) if speed else walker.stand((frames - 1) / RATE)
    feet = np.array(footwork.rows)[:, len(CAPSULE) :].reshape(frames, 2, len(FOOT))
    return feet, footwork.seconds if speed else 0.0


class _Walker:
    def __init__(self, gait: Gait, crouch: float, braced: float) -> None:
        self._gait, self._crouch, self._braced = gait, crouch, braced
        self._x = self._y = self._yaw = self._time = 0.0

    def stand(self, seconds: float) -> Footwork:
        count, rest = round(seconds * RATE), self._row()[4:]
        rows = [(0.0, 0.0, 0.0, seconds * frame / count, *rest) for frame in range(count + 1)]
        return Footwork(rows, seconds, True)

    def cycle(self, move: Move, count: int = 0) -> Footwork:
        self._warm_up(move, 0.0)
        velocity, cadence = _velocity(move), self._gait.cadence
        count = count or round(RATE / cadence)
        # A hair over, so that the left foot has landed as each cycle ends.
        dt = (1.0 + 1e-9) / (cadence * count)
        for _ in range(count):
            self._step(dt, *velocity, move.turn_rate * dt)
        self._x = self._y = self._yaw = self._time = 0.0
        rows = [self._row()]
        for _ in range(count):
            self._step(dt, *velocity, move.turn_rate * dt)
            rows.append(self._row())
        rows[-1] = rows[-1][:3] + rows[0][3:]
        return Footwork(rows, count * dt, True)

    def change(self, before: Move, after: Move, phase: float, turn: float) -> Footwork:
        gait, dt = self._gait, 1.0 / RATE
        gait.phase = phase
        if before.speed:
            self._warm_up(before, phase)
        (from_x, from_y), (to_x, to_y) = _velocity(before), _velocity(after)
        change, facing = spring(VELOCITY_HALFLIFE), spring(FACING_HALFLIFE)
        rows = [self._row()]
        while self._time < _LONGEST:
            share = change.follow(1.0, dt)
            gait.max_trail = MAX_TRAIL * min(1.0, _FIRST_STEP + self._time)
            vx, vy = from_x + (to_x - from_x) * share, from_y + (to_y - from_y) * share
            turned = facing.follow(turn, dt) - self._yaw
            self._step(dt, vx, vy, turned if abs(turn - self._yaw) > 0.5 else 0.0)
            rows.append(self._row())
            if self._time > _CHANGE_SECONDS if after.speed else gait.resting:
                break
        for _ in range(ceil(_TAIL * RATE)):
            self._step(dt, vx, vy, 0.0)
            rows.append(self._row())
        return Footwork(rows, (len(rows) - 1) * dt, False)

    def _warm_up(self, move: Move, phase: float) -> None:
        """Get into its stride, ending at this phase."""
        gait, velocity = self._gait, _velocity(move)
        self._step(1.0, *velocity, move.turn_rate * 1e-6)
        gait.phase = phase
        dt = (1.0 + 1e-9) / (gait.cadence * _WARM_UP_STEPS)
        for _ in range(2 * _WARM_UP_STEPS):
            self._step(dt, *velocity, move.turn_rate * dt)
        self._x = self._y = self._yaw = self._time = 0.0

    def _step(self, dt: float, vx: float, vy: float, turned: float) -> None:
        self._gait.update(dt, vx, vy, turned, self._crouch, self._braced)
        self._yaw += turned
        c, s = cos(radians(self._yaw)), sin(radians(self._yaw))
        self._x += (vx * c - vy * s) * dt
        self._y += (vx * s + vy * c) * dt
        self._time += dt

    def _row(self) -> tuple[float, ...]:
        gait = self._gait
        row: tuple[float, ...] = (self._x, self._y, self._yaw, self._time)
        row += (gait.phase, gait.heading, gait.pace, self._crouch)
        for foot in gait.feet:
            row += (foot.x, foot.y, foot.yaw, foot.height, foot.pitch, foot.planted, foot.swing)
        return row


def spring(halflife: float) -> Spring:
    """One that moves as the matcher predicts."""
    return Spring(2.0 * log(2.0) / halflife)


def _velocity(move: Move) -> tuple[float, float]:
    return -move.speed * sin(radians(move.bearing)), move.speed * cos(radians(move.bearing))
