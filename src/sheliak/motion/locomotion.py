"""Steers a matcher by what a pawn is doing, and gives its pose back in the body's frame.

The matcher walks in a world of its own, moved only by the pawn's velocity. So a moving platform
or a teleport is nothing to it, and the part of a mouse flick that no legs could follow is left out.
"""

from math import atan2, cos, degrees, exp, hypot, radians, sin

import numba

from ..core import Triple, wrap_angle
from ..core.kernels import kernel, subkernel
from ..geometry.transforms import Floats
from .foresight import FORESIGHT, guess
from .matching import Matcher, Tuning
from .matching.following import STATES
from .matching.matcher import CAPSULE
from .matching.unchecked import unchecked
from .records import INPUT, Record, Records, chase, record, spring
from .rehearsal import recording
from .rehearsal.library import movement_database
from .rehearsal.script import BEARINGS, FACING_HALFLIFE, STEADY, VELOCITY_HALFLIFE, pace_of
from .rig import Rig
from .scalar import clamp, multiply, turn
from .stride import MOVING_SPEED, cadence_at
from .style import AnimationStyle
from .working_pose import POSITION, ROTATION, point_at, put, quat_at

# Standing legs stay put until the aim is this far round, and never trail it by more than the most.
TURN_AFTER = 30.0
MAX_TWIST = 55.0
# The most that the steps hurry or dawdle to fall in with a beat, as a share of their rate.
MAX_HURRY = 0.3
_FASTEST_TURN = 320.0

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

STEPPING = record(
    # The body, in the matcher's world.
    x=0.0,
    y=0.0,
    aim=0.0,
    turn_rate=0.0,
    # The legs.
    facing=spring(recording.spring(FACING_HALFLIFE).rate),
    goal=0.0,
    turning=0.0,
    step_seconds=0.0,
    since_step=0.0,
    late=0.0,
    played=0.0,
    foresight=FORESIGHT,
    # As fields, since a kernel's cache would miss an edit in another folder.
    bearing_gap=360.0 / BEARINGS,
    facing_halflife=FACING_HALFLIFE,
)


class Locomotion:
    """`given` is the animator's input, which is filled in before each update."""

    def __init__(self, rig: Rig, style: AnimationStyle, given: Records) -> None:
        self.matcher = Matcher(movement_database(rig, style), TUNING)
        self.state = STEPPING.copy()
        self._records = (self.state, given, self.matcher.record, self.matcher.capsule)
        _steer(*self._records)
        self._steer = unchecked(_steer)
        self.reset()

    def reset(self) -> None:
        self.matcher.reset()
        self.state[:] = STEPPING
        # With no pose to go on from, it must not begin in the middle of a change.
        self._first_tags: tuple[str, ...] = (STEADY,)

    def keep_time(self) -> None:
        """A foot should be landing now. The next steps make up the difference."""
        state = self.state[0]
        if step := state["step_seconds"]:
            state["late"] = step / 2 - (state["since_step"] + step / 2) % step

    def update(self, stance: str) -> None:
        played, wanted = self._steer(*self._records)
        self.matcher.advance(played, (stance, pace_of(wanted), *self._first_tags))
        self._first_tags = ()

    def trajectory(self) -> list[Triple]:
        """The matcher's, in the body's frame."""
        left, back, aim = (float(self.state[name][0]) for name in ("x", "y", "aim"))
        return [
            (*_rotated(x - left, y - back, -aim), wrap_angle(yaw - aim))
            for x, y, yaw in self.matcher.trajectory.tolist()
        ]


def _rotated(x: float, y: float, yaw: float) -> tuple[float, float]:
    c, s = cos(radians(yaw)), sin(radians(yaw))
    return x * c - y * s, x * s + y * c


_turned = subkernel(_rotated)


@subkernel
def to_body(state: Record, point: Triple) -> Triple:
    """From the matcher's world."""
    x, y = _turned(point[0] - state.x, point[1] - state.y, -state.aim)
    return x, y, point[2]


@subkernel
def take_matched(state: Record, positions: Floats, rotations: Floats, pose: Floats) -> None:
    """The matched pose, with nothing over it."""
    back = turn(-state.aim, 0.0, 0.0)
    for joint in range(len(pose)):
        put(pose, joint, ROTATION, multiply(back, quat_at(rotations, joint, 0)))
        put(pose, joint, POSITION, to_body(state, point_at(positions, joint, 0)))


@subkernel
def count_steps(state: Record, matched: Record) -> int:
    """The feet that have just landed: 1 for the left, plus 2 for the right."""
    landed: int = matched.landed[0] + 2 * matched.landed[1]
    state.since_step = 0.0 if landed else state.since_step + state.played
    return landed


@subkernel
def _turn(state: Record, dt: float, turned: float, wish_x: float, wish_y: float) -> float:
    """Bring the legs round after the aim, and give their yaw."""
    facing, before, travels = state.facing, state.aim, wish_x != 0.0 or wish_y != 0.0
    state.aim = facing.value + clamp(before + turned - facing.value, -MAX_TWIST, MAX_TWIST)
    if dt:
        rate = clamp((state.aim - before) / dt, -_FASTEST_TURN, _FASTEST_TURN)
        state.turn_rate += (rate - state.turn_rate) * (1.0 - exp(-12.0 * dt))
    behind = abs(state.aim - facing.value)
    state.turning = travels or behind > (4.0 if state.turning else TURN_AFTER)
    if state.turning:
        state.goal = state.aim
    if travels:
        # Turned a little, so that the line of travel is exactly one that was rehearsed.
        bearing, gap = degrees(atan2(-wish_x, wish_y)), state.bearing_gap
        state.goal += bearing - gap * round(bearing / gap)
        # And ahead by as much as the spring would lag.
        state.goal += 2.0 * state.turn_rate / facing.rate
    return chase(facing, state.goal, dt)


_ARGUMENTS = (numba.typeof(STEPPING), numba.typeof(INPUT), STATES, numba.from_dtype(CAPSULE)[::1])


@kernel(numba.types.UniTuple(numba.f8, 2)(*_ARGUMENTS))
def _steer(
    states: Records, inputs: Records, matches: Records, capsules: Records
) -> tuple[float, float]:
    """Fill in the matcher's capsule. Gives the seconds to play, and the desired speed."""
    state, given, contacts, capsule = states[0], inputs[0], matches[0].contacts, capsules[0]
    dt, vx, vy = given.dt, given.vx, given.vy
    wx, wy = (given.wish_x, given.wish_y) if given.wished else guess(state.foresight, dt, vx, vy)
    speed, wanted = hypot(vx, vy), hypot(wx, wy)
    if wanted < MOVING_SPEED:
        wx = wy = wanted = 0.0
    yaw = _turn(state, dt, given.turned, wx, wy)
    state.step_seconds = 0.5 / cadence_at(speed, vy, given.crouched) if wanted else 0.0
    vx, vy = _turned(vx, vy, state.aim)
    state.x, state.y = state.x + vx * dt, state.y + vy * dt
    state.played = dt
    if state.step_seconds:
        # Time is made up, if possible, while no foot is down.
        most = MAX_HURRY * dt * (0.5 if contacts[0] or contacts[1] else 1.6)
        hurry = clamp(state.late, -most, most)
        state.late -= hurry
        state.played += hurry
    ahead = state.turn_rate * state.facing_halflife
    capsule.x, capsule.y, capsule.yaw, capsule.vx, capsule.vy = state.x, state.y, yaw, vx, vy
    capsule.desired_vx, capsule.desired_vy = _turned(wx, wy, state.aim + ahead)
    capsule.desired_yaw = state.goal + ahead * state.turning
    return state.played, wanted
