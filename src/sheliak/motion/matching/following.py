"""The kernel that chooses each character's frame and keeps its root with its capsule."""

from math import cos, degrees, hypot, inf, radians, sin
from typing import Any

import numba
from numpy.typing import NDArray

from ...core.kernels import kernel, subkernel
from ...geometry.transforms import Floats
from . import records, springs
from .records import DESIRED_VX, DESIRED_VY, DESIRED_YAW, FACES_TRAVEL, VX, VY, YAW, X, Y, Z
from .searching import TREE, Tree, exact_cost, search_poses
from .settings import POSE_FEATURES

Record = Any
Records = NDArray[Any]

# A signature is text, which cannot name a record's layout. So these kernels are given types.
STATES, FRAMES, LEGS, TUNINGS = (
    numba.from_dtype(layout)[::1]
    for layout in (records.STATE, records.FRAME, records.LEG, records.TUNING)
)

decayed = subkernel(springs.decayed)
_travelled = subkernel(springs.travelled)
_wrapped = subkernel(springs.wrapped)
_heading = subkernel(springs.heading)

_TELEPORT = 2.0
# A change of stick this large, in metres a second or radians, is searched for at once.
_SUDDEN = 0.5
# Landing this few seconds before or after the playing frame would only stutter.
_JUST_PLAYED, _ABOUT_TO_PLAY = 0.4, 0.1
_RATE_HALFLIFE = 0.1
# Slower clips are not sped up or slowed down: they are standing, starting or stopping.
_WALKING = 0.3


@subkernel
def _turned(x: float, y: float, yaw: float) -> tuple[float, float]:
    return x * cos(yaw) - y * sin(yaw), x * sin(yaw) + y * cos(yaw)


@subkernel
def _advance(state: Record, frames: Records, capsule: Floats, tuning: Record, dt: float) -> None:
    """Play on, at a rate that suits the capsule's speed, and carry the root along."""
    frame = frames[state.frame]
    speed, rate = hypot(frame.velocity[0], frame.velocity[1]), 1.0
    if speed > _WALKING:
        rate = min(max(hypot(capsule[VX], capsule[VY]) / speed, tuning.min_rate), tuning.max_rate)
    state.rate = rate + (state.rate - rate) * 0.5 ** (dt / _RATE_HALFLIFE)

    yaw = radians(state.root[3])
    right = frame.velocity[0] * state.rate + state.velocity_offset[0]
    ahead = frame.velocity[1] * state.rate + state.velocity_offset[1]
    x, y = _turned(right, ahead, yaw)
    state.root[0] += x * dt
    state.root[1] += y * dt
    state.root[3] += degrees(frame.turn_rate * state.rate * dt)

    state.share += dt * state.rate * tuning.frame_rate
    while state.share >= 1:
        state.share -= 1
        state.frame = frames[state.frame].next
    for axis in range(2):
        state.velocity_offset[axis] *= 0.5 ** (dt / tuning.blend_halflife)
    for axis in range(3):
        state.origin_offset[axis], state.origin_drift[axis] = decayed(
            state.origin_offset[axis], state.origin_drift[axis], tuning.blend_halflife, dt
        )


@subkernel
def _predict(
    state: Record,
    capsule: Floats,
    goal: float,
    tuning: Record,
    times: Floats,
    trajectory: Floats,
    features: Floats,
) -> None:
    """The capsule's future in the world, and as features in root space."""
    yaw = radians(state.root[3])
    gap = _wrapped(radians(capsule[YAW]) - goal)
    for step in range(len(times)):
        time = times[step]
        lag = _travelled(1.0, 0.0, tuning.velocity_halflife, time)
        x = capsule[X] + capsule[DESIRED_VX] * (time - lag) + capsule[VX] * lag
        y = capsule[Y] + capsule[DESIRED_VY] * (time - lag) + capsule[VY] * lag
        facing = goal + decayed(gap, 0.0, tuning.facing_halflife, time)[0]
        trajectory[step, 0], trajectory[step, 1] = x, y
        trajectory[step, 2] = degrees(_wrapped(facing))
        column = POSE_FEATURES + 2 * step
        features[column], features[column + 1] = _turned(x - state.root[0], y - state.root[1], -yaw)
        column += 2 * len(times)
        features[column], features[column + 1] = -sin(facing - yaw), cos(facing - yaw)


@subkernel
def _jump(state: Record, frames: Records, target: int, tuning: Record) -> None:
    """Keep the difference from the target frame as offsets, which will die away."""
    for frame, sign in ((state.frame, 1.0), (target, -1.0)):
        now, then = frames[frame], frames[frames[frame].next]
        for axis in range(2):
            state.velocity_offset[axis] += sign * now.velocity[axis] * state.rate
        for axis in range(3):
            step = then.origin[axis] - now.origin[axis]
            state.origin_offset[axis] += sign * (now.origin[axis] + step * state.share)
            state.origin_drift[axis] += sign * step * tuning.frame_rate * state.rate
    state.left_frame = state.frame


@subkernel
def _choose(
    state: Record, frames: Records, tree: Tree, query: Floats, must: bool, tuning: Record
) -> None:
    """Search, and jump if the playing frame `must` be left or another is clearly better."""
    now, frame = state.frame, frames[state.frame]
    state.cost = exact_cost(tree[6], now, query)
    ceiling = inf if must else state.cost * (1 - tuning.loyalty)
    behind, ahead = int(_JUST_PLAYED * tuning.frame_rate), int(_ABOUT_TO_PLAY * tuning.frame_rate)
    start, stop = max(now - behind, frame.start), min(now + ahead, frame.stop)
    target, cost = -1, inf
    if not state.fresh:
        target, cost = search_poses(tree, query, state.required, ceiling, start, stop)
    if must and target < 0:
        target, cost = search_poses(tree, query, state.required, ceiling, start, start)
    if target < 0:
        return
    if (
        not must
        and frame.start <= target < frame.stop
        and frames[frame.stop - 1].next == frame.start
    ):
        # In a loop, the frames just played may be across its seam.
        length = frame.stop - frame.start
        if (now - target) % length <= behind or (target - now) % length < ahead:
            return
    if not state.fresh:
        _jump(state, frames, target, tuning)
    state.frame, state.cost = target, cost


@subkernel
def _hold(state: Record, frames: Records, capsule: Floats, tuning: Record, dt: float) -> None:
    """Draw the root towards the capsule, and keep both it and the hips within reach."""
    keep = 0.5 ** (dt / tuning.adjust_halflife)
    most = radians(tuning.max_angle)
    turn = min(max(_wrapped(radians(state.root[3] - capsule[YAW])) * keep, -most), most)
    yaw = _wrapped(radians(capsule[YAW]) + turn)
    now, then = frames[state.frame], frames[frames[state.frame].next]
    for axis in range(3):
        played = now.origin[axis] + (then.origin[axis] - now.origin[axis]) * state.share
        state.origin[axis] = played + state.origin_offset[axis]
    right = now.hips[0] + state.origin[0] - now.origin[0]
    ahead = now.hips[1] + state.origin[1] - now.origin[1]
    hips = _turned(right, ahead, yaw)
    x, y = (state.root[0] - capsule[X]) * keep, (state.root[1] - capsule[Y]) * keep
    # A hair inside, so that rounding never puts it outside.
    reach = tuning.max_distance * 0.999
    for dx, dy in (hips, (0.0, 0.0)):
        distance = hypot(x + dx, y + dy)
        if distance > reach:
            x, y = (x + dx) * reach / distance - dx, (y + dy) * reach / distance - dy
    state.root[0], state.root[1] = capsule[X] + x, capsule[Y] + y
    state.root[2], state.root[3] = capsule[Z], degrees(yaw)


@subkernel
def _start(state: Record, capsule: Floats) -> None:
    state.started = True
    state.share, state.rate = 0.0, 1.0
    state.root[0], state.root[1], state.root[3] = capsule[X], capsule[Y], capsule[YAW]
    for axis in range(3):
        state.origin_offset[axis] = state.origin_drift[axis] = 0.0
    for axis in range(2):
        state.velocity_offset[axis] = 0.0


_TABLE = numba.f8[:, ::1]
_SIGNATURE = numba.i8(
    *(numba.f8, STATES, _TABLE, _TABLE, numba.f8[:, :, ::1], TUNINGS),
    *(FRAMES, _TABLE, _TABLE, numba.f8[::1], TREE),
)


@kernel(_SIGNATURE)
def follow_capsules(
    dt: float,
    states: Records,
    capsules: Floats,
    features: Floats,
    trajectories: Floats,
    tunings: Records,
    frames: Records,
    raw_features: Floats,
    scaling: Floats,
    times: Floats,
    tree: Tree,
) -> int:
    """Returns -1, or the first capsule with a wild number, in which case nothing has changed."""
    for who in range(len(states)):
        for column in range(capsules.shape[1]):
            if states[who].active and not abs(capsules[who, column]) < 1e9:
                return who
    tuning, query = tunings[0], scaling[0].copy()
    for who in range(len(states)):
        state, capsule, raw = states[who], capsules[who], features[who]
        state.searched, state.left_frame = False, -1
        state.landed[0] = state.landed[1] = False
        if not state.active:
            continue
        moved = hypot(
            capsule[X] - capsule[VX] * dt - state.root[0],
            capsule[Y] - capsule[VY] * dt - state.root[1],
        )
        state.fresh = not state.started or moved > _TELEPORT + tuning.max_distance
        if state.fresh:
            _start(state, capsule)
        else:
            _advance(state, frames, capsule, tuning, dt)
        goal = radians(capsule[DESIRED_YAW])
        if capsule[FACES_TRAVEL]:
            goal = _heading(capsule[DESIRED_VX], capsule[DESIRED_VY], radians(capsule[YAW]))
        _predict(state, capsule, goal, tuning, times, trajectories[who], raw)

        frame, asked = frames[state.frame], state.searched_for
        must = state.fresh or frame.ending or frame.mask & state.required != state.required
        change = hypot(capsule[DESIRED_VX] - asked[0], capsule[DESIRED_VY] - asked[1])
        state.until_search -= dt
        due = state.until_search < 1e-9
        if must or due or max(change, abs(_wrapped(goal - asked[2]))) > _SUDDEN:
            for column in range(len(query)):
                query[column] = (raw[column] - scaling[0, column]) * scaling[1, column]
            for column in range(POSE_FEATURES):
                playing = raw_features[state.frame, column] - scaling[0, column]
                query[column] = 0.0 if state.fresh else playing * scaling[1, column]
            if state.fresh:
                # With no pose yet, ask for an average one that moves as the capsule does.
                right, ahead = _turned(capsule[VX], capsule[VY], -radians(capsule[YAW]))
                for column in range(6, POSE_FEATURES, 3):
                    query[column] = (right - scaling[0, column]) * scaling[1, column]
                    query[column + 1] = (ahead - scaling[0, column + 1]) * scaling[1, column + 1]
            _choose(state, frames, tree, query, must, tuning)
            state.searched = True
            state.until_search = tuning.search_interval * (state.stagger if state.fresh else 1.0)
            asked[0], asked[1], asked[2] = capsule[DESIRED_VX], capsule[DESIRED_VY], goal

        _hold(state, frames, capsule, tuning, dt)
        _predict(state, capsule, goal, tuning, times, trajectories[who], raw)
        for column in range(POSE_FEATURES):
            raw[column] = raw_features[state.frame, column]
        for side in range(2):
            planted = frames[state.frame].contacts[side]
            state.landed[side] = planted and not state.contacts[side] and not state.fresh
            state.contacts[side] = planted
    return -1
