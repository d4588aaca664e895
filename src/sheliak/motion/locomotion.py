"""Steers a matcher by what a pawn is doing, and gives its pose back in the body's frame.

The matcher walks in a world of its own, moved only by the pawn's velocity. So a moving platform
or a teleport is nothing to it, and the part of a mouse flick that no legs could follow is left out.
"""

from math import atan2, cos, degrees, exp, hypot, radians, sin

from ..core import Triple, wrap_angle
from ..geometry.transforms import Floats, to_matrices
from .foresight import Foresight
from .humanoid import SIDES
from .matching import Matcher, Tuning
from .rehearsal.library import movement_database
from .rehearsal.recording import spring
from .rehearsal.script import BEARINGS, FACING_HALFLIFE, STEADY, VELOCITY_HALFLIFE, pace_of
from .rig import Rig
from .scalar import clamp
from .stride import MOVING_SPEED, cadence_at
from .style import AnimationStyle

# Standing legs stay put until the aim is this far round, and never trail it by more than the most.
TURN_AFTER = 30.0
MAX_TWIST = 55.0
# The most that the steps hurry or dawdle to fall in with a beat, as a share of their rate.
MAX_HURRY = 0.3
_FASTEST_TURN = 320.0
_FOOTFALLS: dict[tuple[int, ...], tuple[str, ...]] = {
    sides: tuple(SIDES[side] for side in sides) for sides in ((), (0,), (1,), (0, 1))
}

TUNING = Tuning(
    velocity_halflife=VELOCITY_HALFLIFE,
    facing_halflife=FACING_HALFLIFE,
    blend_halflife=0.045,
    adjust_halflife=0.05,
    max_distance=0.148,
    max_angle=15.0,
    min_rate=0.7,
    max_rate=1.4,
    loyalty=0.35,
    lock_reach=0.45,
)

Pair = tuple[float, float]


class Locomotion:
    def __init__(self, rig: Rig, style: AnimationStyle) -> None:
        self.matcher = Matcher(movement_database(rig, style), TUNING)
        self.footfalls: tuple[str, ...] = ()
        self._facing = spring(FACING_HALFLIFE)
        self.reset()

    def reset(self) -> None:
        self.matcher.reset()
        self._x = self._y = self._aim = self._goal = self._turn_rate = 0.0
        self._facing.value = self._facing.speed = 0.0
        self._foresight = Foresight()
        self._turning = False
        # With no pose to go on from, it must not begin in the middle of a change.
        self._first_tags: tuple[str, ...] = (STEADY,)
        self._step_seconds = self._since_step = self._late = 0.0

    def keep_time(self) -> None:
        """A foot should be landing now. The next steps make up the difference."""
        if step := self._step_seconds:
            self._late = step / 2 - (self._since_step + step / 2) % step

    def update(
        self, dt: float, velocity: Triple, desired: Triple | None, turned: float, stance: str
    ) -> None:
        """Follow a body that has turned by `turned` degrees. Velocities are in its frame."""
        vx, vy, _ = velocity
        wx, wy = self._foresight.guess(dt, vx, vy) if desired is None else desired[:2]
        speed, wanted = hypot(vx, vy), hypot(wx, wy)
        if wanted < MOVING_SPEED:
            wx = wy = wanted = 0.0
        yaw = self._turn(dt, turned, (wx, wy) if wanted else None)
        self._step_seconds = 0.5 / cadence_at(speed, vy, stance == "crouched") if wanted else 0.0
        vx, vy = _turned(vx, vy, self._aim)
        self._x, self._y = self._x + vx * dt, self._y + vy * dt
        ahead = self._turn_rate * FACING_HALFLIFE
        matcher, played = self.matcher, dt + self._hurry(dt)
        matcher.update(
            played,
            (self._x, self._y, 0.0),
            yaw,
            (vx, vy, 0.0),
            (*_turned(wx, wy, self._aim + ahead), 0.0),
            self._goal + ahead * self._turning,
            (stance, pace_of(wanted), *self._first_tags),
        )
        self._first_tags = ()
        self.footfalls = _FOOTFALLS[matcher.footfalls]
        self._since_step = 0.0 if self.footfalls else self._since_step + played

    @property
    def twist(self) -> float:
        """How far the legs face to the left of the body."""
        return wrap_angle(self.matcher.root[3] - self._aim)

    @property
    def aim(self) -> float:
        """The body's yaw in the matcher's world."""
        return self._aim

    @property
    def place(self) -> Pair:
        """The body's x and y there."""
        return self._x, self._y

    def to_body(self, point: Triple) -> Triple:
        """From the matcher's world."""
        return (*_turned(point[0] - self._x, point[1] - self._y, -self._aim), point[2])

    def joints(self) -> Floats:
        """The matched pose with nothing over it, as J × 4 × 4."""
        c, s = cos(radians(self._aim)), sin(radians(self._aim))
        x, y, _ = self.to_body((0.0, 0.0, 0.0))
        back = ((c, -s, 0.0, 0.0), (s, c, 0.0, 0.0), (0.0, 0.0, 1.0, 0.0), (x, y, 0.0, 1.0))
        joints: Floats = to_matrices(self.matcher.rotations, self.matcher.positions) @ back
        return joints

    def _turn(self, dt: float, turned: float, travel: Pair | None) -> float:
        """Bring the legs round after the aim, and give their yaw."""
        facing = self._facing
        before = self._aim
        self._aim = facing.value + clamp(before + turned - facing.value, -MAX_TWIST, MAX_TWIST)
        if dt:
            rate = clamp((self._aim - before) / dt, -_FASTEST_TURN, _FASTEST_TURN)
            self._turn_rate += (rate - self._turn_rate) * (1.0 - exp(-12.0 * dt))
        behind = abs(self._aim - facing.value)
        self._turning = bool(travel) or behind > (4.0 if self._turning else TURN_AFTER)
        if self._turning:
            self._goal = self._aim
        if travel:
            # Turned a little, so that the line of travel is exactly one that was rehearsed.
            bearing, gap = degrees(atan2(-travel[0], travel[1])), 360.0 / BEARINGS
            self._goal += bearing - gap * round(bearing / gap)
            # And ahead by as much as the spring would lag.
            self._goal += 2.0 * self._turn_rate / facing.rate
        return facing.follow(self._goal, dt)

    def _hurry(self, dt: float) -> float:
        """Seconds to add to this update, taken if possible while no foot is down."""
        if not (self._late and self._step_seconds):
            return 0.0
        most = MAX_HURRY * dt * (0.5 if any(self.matcher.contacts) else 1.6)
        hurry = clamp(self._late, -most, most)
        self._late -= hurry
        return hurry


def _turned(x: float, y: float, yaw: float) -> Pair:
    c, s = cos(radians(yaw)), sin(radians(yaw))
    return x * c - y * s, x * s + y * c
