"""The kernel that poses each character: it samples, blends jumps away and plants the feet."""

from math import hypot, radians, sqrt

import numba
import numpy as np
from numba import f4, f8, i8

from ...core import Triple
from ...core.kernels import kernel, subkernel
from ...geometry.transforms import Floats
from .following import FRAMES, LEGS, STATES, TUNINGS, Record, Records, decayed
from .records import DRIFT, LOCAL, OFFSET, POSITION, WORLD
from .rotations import (
    Quat,
    dot,
    from_turn,
    inverse,
    multiply,
    plus,
    rotate,
    swing,
    towards,
    turn_between,
    unit,
)
from .searching import Ints, Singles

# These are NumPy integers, since Numba compiles a subkernel anew for each literal one.
_LOCAL, _WORLD, _POSITION, _OFFSET, _DRIFT = np.array((LOCAL, WORLD, POSITION, OFFSET, DRIFT))

_STEP_HALFLIFE = 0.06
_LIFT_HALFLIFE = 0.02
_STEP_HEIGHT = 0.07
# A stepping foot lands this near to its place. A standing body tidies a foot that is this far out.
_ARRIVED, _UNTIDY = 0.02, 0.1
_SINK_HALFLIFE = 0.05
_MOST_SINK = 0.06
# A knee that straightens fully snaps.
_STRAIGHTEST = 0.995
_LEAST_BEND = 0.1
_KEPT_BEND = 0.8


@subkernel
def _quat(joints: Floats, joint: int, at: int) -> Quat:
    return joints[joint, at], joints[joint, at + 1], joints[joint, at + 2], joints[joint, at + 3]


@subkernel
def _triple(joints: Floats, joint: int, at: int) -> Triple:
    return joints[joint, at], joints[joint, at + 1], joints[joint, at + 2]


@subkernel
def _sample(rotations: Singles, now: int, then: int, joint: int, share: float) -> Quat:
    agreement = 0.0
    for part in range(4):
        agreement += rotations[now, joint, part] * rotations[then, joint, part]
    a, b = 1 - share, share if agreement >= 0 else -share
    return unit(
        (
            rotations[now, joint, 0] * a + rotations[then, joint, 0] * b,
            rotations[now, joint, 1] * a + rotations[then, joint, 1] * b,
            rotations[now, joint, 2] * a + rotations[then, joint, 2] * b,
            rotations[now, joint, 3] * a + rotations[then, joint, 3] * b,
        )
    )


@subkernel
def _play(
    state: Record, joints: Floats, frames: Records, rotations: Singles, tuning: Record, dt: float
) -> None:
    """Each joint's local rotation: the clip's, turned by what is left of past jumps."""
    now, left = state.frame, state.left_frame
    then, after_left = frames[now].next, frames[left].next
    # The spring is linear, so all joints share these factors.
    keep, pull = decayed(1.0, 0.0, tuning.blend_halflife, dt)
    carry, damp = decayed(0.0, 1.0, tuning.blend_halflife, dt)
    zero = (0.0, 0.0, 0.0)
    for joint in range(len(joints)):
        offset = drift = zero
        if not state.fresh:
            was, rate = _triple(joints, joint, _OFFSET), _triple(joints, joint, _DRIFT)
            offset = plus(plus(zero, was, keep), rate, carry)
            drift = plus(plus(zero, was, pull), rate, damp)
        played = _sample(rotations, now, then, joint, state.share)
        if left >= 0:
            before = _sample(rotations, left, after_left, joint, state.share)
            offset = turn_between(played, multiply(from_turn(offset), before))
            for a, b, sign in ((left, after_left, 1.0), (now, then, -1.0)):
                start, end = (
                    _sample(rotations, a, b, joint, 0.0),
                    _sample(rotations, a, b, joint, 1.0),
                )
                drift = plus(drift, turn_between(start, end), sign * tuning.frame_rate * state.rate)
        if dot(offset, offset) + dot(drift, drift) > 1e-16:
            played = multiply(from_turn(offset), played)
        else:
            offset = drift = zero
        for part in range(4):
            joints[joint, _LOCAL + part] = played[part]
        for part in range(3):
            joints[joint, _OFFSET + part], joints[joint, _DRIFT + part] = offset[part], drift[part]


@subkernel
def _place(state: Record, joints: Floats, parents: Ints, offsets: Floats) -> None:
    """Forward kinematics, into the world."""
    above = from_turn((0.0, 0.0, radians(state.root[3])))
    base = (state.root[0], state.root[1], state.root[2])
    bone = (state.origin[0], state.origin[1], state.origin[2])
    for joint in range(len(joints)):
        if joint:
            parent = parents[joint]
            above, base = _quat(joints, parent, _WORLD), _triple(joints, parent, _POSITION)
            bone = (offsets[joint, 0], offsets[joint, 1], offsets[joint, 2])
        rotation = multiply(above, _quat(joints, joint, _LOCAL))
        position = plus(base, rotate(above, bone), 1.0)
        for part in range(4):
            joints[joint, _WORLD + part] = rotation[part]
        for part in range(3):
            joints[joint, _POSITION + part] = position[part]


@subkernel
def _lock(state: Record, side: int, toe: Triple, still: bool, tuning: Record, dt: float) -> Triple:
    """How far a toe must move from where the clip has it."""
    offsets, drifts, locks = state.foot_offsets, state.foot_drifts, state.locks
    planted = state.contacts[side]
    for axis in range(2):
        if state.fresh:
            offsets[side, axis] = drifts[side, axis] = state.lifts[side] = 0.0
            state.locked[side] = False
        elif state.locked[side]:
            offsets[side, axis], drifts[side, axis] = locks[side, axis] - toe[axis], 0.0
        else:
            offsets[side, axis], drifts[side, axis] = decayed(
                offsets[side, axis], drifts[side, axis], _STEP_HALFLIFE, dt
            )
    away = hypot(offsets[side, 0], offsets[side, 1])
    if state.locked[side]:
        reach = tuning.lock_reach
        if still and state.locked[1 - side]:
            reach = min(reach, _UNTIDY)
        state.locked[side] = planted and away <= reach
    elif planted and (state.landed[side] or away < _ARRIVED):
        state.locked[side] = True
        for axis in range(2):
            locks[side, axis] = toe[axis] + offsets[side, axis]
    if away > 2 * tuning.lock_reach:
        # The capsule was shoved.
        for axis in range(2):
            offsets[side, axis] *= 2 * tuning.lock_reach / away
    # A foot that is out of place steps back to it, and is not dragged.
    lift = 0.0 if state.locked[side] else min(away, _STEP_HEIGHT)
    state.lifts[side] = lift + (state.lifts[side] - lift) * 0.5 ** (dt / _LIFT_HALFLIFE)
    return offsets[side, 0], offsets[side, 1], state.lifts[side]


@subkernel
def _reach(joints: Floats, limb: Record, parents: Ints, shift: Triple, sink: float) -> float:
    """Two-bone IK: shift the toe, under hips that sink. Returns the sink that it would like."""
    leg = limb.joints
    hip, knee = _triple(joints, leg[0], _POSITION), _triple(joints, leg[1], _POSITION)
    ankle, toe = _triple(joints, leg[2], _POSITION), _triple(joints, leg[3], _POSITION)
    (thigh, upper), (shin, lower) = towards(hip, knee), towards(knee, ankle)
    (foot, foot_length), (line, span) = towards(ankle, toe), towards(hip, ankle)
    # A foot in the air need not be exact, so its leg keeps most of its bend.
    stretch = 1 - _KEPT_BEND * min(shift[2] / _STEP_HEIGHT, 1.0)
    longest = span + stretch * max((upper + lower) * _STRAIGHTEST - span, 0.0)
    shift = (shift[0], shift[1], shift[2] + sink)
    goal, toe_goal = plus(ankle, shift, 1.0), plus(toe, shift, 1.0)
    out = hypot(goal[0] - hip[0], goal[1] - hip[1])
    wanted = hip[2] - goal[2] + sink - sqrt(max(longest * longest - out * out, 0.0))

    # A leg that is too short rolls its foot about the toe.
    for _ in range(8):
        aim, distance = towards(hip, goal)
        if distance > longest:
            goal = plus(toe_goal, towards(toe_goal, plus(hip, aim, longest))[0], foot_length)
    aim, distance = towards(hip, goal)
    distance = max(min(distance, longest), abs(upper - lower) + 1e-6)
    goal = plus(hip, aim, distance)

    # The knee bends the way that it did, but never backwards, as a blend can leave it.
    forward = (limb.forward[0], limb.forward[1], limb.forward[2])
    forward = rotate(_quat(joints, leg[0], _WORLD), forward)
    pole = plus(thigh, line, -dot(thigh, line))
    pole = rotate(swing(line, aim), plus(pole, forward, max(_LEAST_BEND - dot(pole, forward), 0.0)))
    bend = towards((0.0, 0.0, 0.0), plus(pole, aim, -dot(pole, aim)))[0]
    along = (upper * upper - lower * lower + distance * distance) / (2 * distance)
    knee = plus(plus(hip, aim, along), bend, sqrt(max(upper * upper - along * along, 0.0)))
    turns = (
        swing(thigh, towards(hip, knee)[0]),
        swing(shin, towards(knee, goal)[0]),
        swing(foot, towards(goal, toe_goal)[0] if foot_length > 1e-6 else foot),
    )
    above = _quat(joints, parents[leg[0]], _WORLD)
    for bone in range(3):
        rotation = multiply(turns[bone], _quat(joints, leg[bone], _WORLD))
        local = multiply(inverse(above), rotation)
        for part in range(4):
            joints[leg[bone], _LOCAL + part] = local[part]
        above = rotation
    return wanted


_SKELETON = (i8[::1], f8[:, ::1], LEGS)


@kernel(numba.void(f8, STATES, f8[:, :, ::1], TUNINGS, FRAMES, f4[:, :, ::1], *_SKELETON))
def pose_characters(
    dt: float,
    states: Records,
    bodies: Floats,
    tunings: Records,
    frames: Records,
    rotations: Singles,
    parents: Ints,
    offsets: Floats,
    legs: Records,
) -> None:
    tuning = tunings[0]
    for who in range(len(states)):
        state, joints = states[who], bodies[who]
        if not state.active:
            continue
        _play(state, joints, frames, rotations, tuning, dt)
        _place(state, joints, parents, offsets)
        if not tuning.lock_feet:
            continue
        velocity = frames[state.frame].velocity
        still = hypot(velocity[0], velocity[1]) < 0.1
        sink, wanted = 0.0 if state.fresh else state.sink, 0.0
        for side in range(2):
            toe = _triple(joints, legs[side].joints[3], _POSITION)
            x, y, lift = _lock(state, side, toe, still, tuning, dt)
            shift = (x, y, max(lift, state.root[2] + legs[side].floor - toe[2]))
            wanted = max(wanted, _reach(joints, legs[side], parents, shift, sink))
        state.origin[2] -= sink
        wanted = min(wanted, _MOST_SINK)
        state.sink = wanted + (sink - wanted) * 0.5 ** (dt / _SINK_HALFLIFE)
        _place(state, joints, parents, offsets)
