"""Plays others' movement back from recent frames, a little late, so that it is always smooth."""

from bisect import bisect_left
from collections import deque
from math import ceil, copysign, dist

from sheliak.core import Vec3, wrap_angle
from sheliak.core.command import VIEW_STEPS
from sheliak.physics.movement import TELEPORT_SPEED

Poses = dict[int, tuple[Vec3, float]]

_MEMORY = 3.0
"""Seconds for which the latest that a frame came sets the delay."""
_MOST_DELAY = 0.15
_MOST_GUESS = 0.07
"""Seconds that movement goes on for past the last frame, before it stops."""
_JUMP = 0.4
"""This many seconds behind, the playhead jumps instead of hurrying."""
_GAIN = 0.06
_MOST_SLEW = 0.25


class Timeline:
    """The playhead moves about one tick at each `advance`, whenever the frames come."""

    def __init__(self, tick_rate: int) -> None:
        self._rate = tick_rate
        kept = ceil((_JUMP + 2 * _MOST_DELAY) * tick_rate) + 4
        self._ticks: deque[int] = deque(maxlen=kept)
        self._poses: deque[Poses] = deque(maxlen=kept)
        self._advances = 0
        self._margins: deque[int] = deque(maxlen=ceil(_MEMORY * tick_rate))
        """At each advance, the newest frame's tick less the count of advances."""
        self._before = self._playhead = 0.0

    @property
    def delay(self) -> float:
        """Ticks from what is shown to the newest frame."""
        return max(self._ticks[-1] - self._playhead, 0.0) if self._ticks else 0.0

    def add(self, tick: int, poses: Poses) -> None:
        if not self._advances:
            self._before = self._playhead = float(tick)
        if self._ticks and self._ticks[-1] == tick:
            self._poses[-1] = poses
        else:
            self._ticks.append(tick)
            self._poses.append(poses)

    def advance(self) -> None:
        if not self._ticks:
            return
        self._advances += 1
        newest = self._ticks[-1]
        self._margins.append(newest - self._advances)
        target = max(min(self._margins) + self._advances, newest - ceil(_MOST_DELAY * self._rate))
        self._before, error = self._playhead, target - self._playhead - 1.0
        if error > _JUMP * self._rate:
            self._before, self._playhead = target - 1.0, float(target)
            return
        slew = ceil(min(abs(error) * _GAIN, _MOST_SLEW) * VIEW_STEPS) / VIEW_STEPS
        farthest = newest + int(_MOST_GUESS * self._rate)
        self._playhead = min(self._playhead + 1.0 + copysign(slew, error), farthest)

    def tick_at(self, blend: float) -> float:
        """The match's tick that is shown, from the advance before (0) to the last one (1)."""
        return self._before + (self._playhead - self._before) * blend

    def pose(self, actor_id: int, blend: float) -> tuple[Vec3, float] | None:
        """One that is newer than the playhead waits where it first was."""
        ticks, poses, tick = self._ticks, self._poses, self.tick_at(blend)
        later = min(bisect_left(ticks, tick), len(ticks) - 1)
        while 0 <= later < len(ticks) and actor_id not in poses[later]:
            later += 1
        if not 0 <= later < len(ticks):
            return None
        last = end, end_yaw = poses[later][actor_id]
        first = poses[later - 1].get(actor_id, last) if later else last
        if first == last:
            return last
        (start, yaw), span = first, ticks[later] - ticks[later - 1]
        if dist(start, end) > TELEPORT_SPEED * span / self._rate:
            return last
        share = (tick - ticks[later - 1]) / span
        return start.lerp(end, share), yaw + wrap_angle(end_yaw - yaw) * min(share, 1.0)
