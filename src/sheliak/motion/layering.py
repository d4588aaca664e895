"""The kernel that puts everything else over a matched pose, and writes the skin."""

from typing import Any

import numba
from numba import f4, f8, i8

from ..core import wrap_angle
from ..core.kernels import kernel, subkernel
from ..geometry.transforms import Floats
from .carrying import CARRYING, pose_carrying_arm
from .footing import FOOTING, pose_legs
from .holding import HOLDING, pose_arms, settle_hold
from .locomotion import STEPPING, count_steps, take_matched, to_body
from .matching.following import STATES
from .mixer import mix
from .records import INPUT, Record, Records, chase, push, record, spring
from .scalar import clamp, smoothstep
from .torso import TORSO, begin_pose, turn_torso
from .working_pose import follow, point_at, write_joints, write_skin

# Running down a step leaves the ground for an instant, which is not a fall.
AIR_DELAY = 0.08

BODY = record(
    holding=HOLDING,
    carrying=CARRYING,
    footing=FOOTING,
    torso=TORSO,
    crouch=spring(20.0),
    air=spring(30.0),
    rising=spring(14.0),
    landing=spring(13.0),
    time=0.0,
    air_time=0.0,
    fall_speed=0.0,
    # Of the style and the rig.
    hunch=0.0,
    jump_seconds=1.0,
    fall_seconds=1.0,
    prop_joint=0.0,
)


@subkernel
def _leave_and_land(body: Record, dt: float, grounded: bool, vz: float) -> float:
    """How far the body is in the air."""
    if grounded:
        if body.air.value > 0.95 and body.air_time:
            push(body.landing, clamp(body.fall_speed / 10.0, 0.25, 0.95))
        body.air_time = body.fall_speed = 0.0
    else:
        body.air_time += dt
        body.fall_speed = max(body.fall_speed, -vz)
        chase(body.rising, smoothstep(0.6 + vz / 8.0), dt)
    chase(body.landing, 0.0, dt)
    airborne = not grounded and (body.air_time > AIR_DELAY or vz > 1.0)
    body.air.rate = 24.0 if airborne else 45.0
    return clamp(chase(body.air, 1.0 if airborne else 0.0, dt), 0.0, 1.0)


_ROW, _ROWS, _VIEW, _MATRICES = f8[::1], f8[:, ::1], f8[:, :], f8[:, :, ::1]
_SIGNATURE = i8(
    *(numba.typeof(BODY), numba.typeof(INPUT), numba.typeof(STEPPING), STATES),
    *(_VIEW, _VIEW, _VIEW, _ROWS, _ROWS, _ROWS, i8[::1], i8[::1], _MATRICES, _MATRICES),
    *(f4[:, :, ::1], f4[:, :, ::1], _ROW, _ROWS, _ROWS, _ROW, _MATRICES),
)


@kernel(_SIGNATURE)
def pose_body(
    bodies: Records,
    inputs: Records,
    steppings: Records,
    matches: Records,
    local: Floats,
    rotations: Floats,
    positions: Floats,
    pose: Floats,
    legs: Floats,
    arms: Floats,
    torso: Any,
    others: Any,
    inverse_binds: Floats,
    prop_frame: Floats,
    skin: Any,
    prop: Any,
    row: Floats,
    rows: Floats,
    parts: Floats,
    upper: Floats,
    joints: Floats,
) -> int:
    """Gives the feet that landed, as `count_steps` does. A covered body is left unposed."""
    body, given, stepping, matched = bodies[0], inputs[0], steppings[0], matches[0]
    dt, landed = given.blend, count_steps(stepping, matched)
    body.time += given.dt
    armed = settle_hold(body.holding, given.aiming, dt)
    carrying = clamp(chase(body.carrying.weight, body.carrying.wanted, dt), 0.0, 1.0)
    upright = 1.0 - chase(body.crouch, given.crouched, dt)
    air = _leave_and_land(body, dt, given.grounded != 0.0, given.vz)
    if given.covered >= 1.0:
        return 0
    if given.detailed or given.covered or given.layers or air or armed or carrying:
        rising = clamp(body.rising.value, 0.0, 1.0)
        landing = clamp(body.landing.value, 0.0, 1.0) * upright
        shares = (body.time / body.jump_seconds, body.time / body.fall_seconds, landing)
        weights = (air * rising, air * (1.0 - rising), (1.0 - air) * landing)
        hips = to_body(stepping, point_at(positions, 0, 0))
        controls, own_legs, own_spine = mix(
            row, rows, parts, upper, int(given.layers), local, hips, shares, weights
        )
        planted = (1.0 - air) * own_legs
        if not (given.grounded and planted * (1.0 - given.covered) > 0.5):
            landed = 0
        begin_pose(pose, row)
        heading = wrap_angle(matched.root[3] - stepping.aim) * planted
        replaced, hunch = own_legs - own_spine, body.hunch * upright * (1.0 - own_spine * planted)
        turn_torso(
            body.torso,
            given,
            body.holding,
            pose,
            torso,
            controls.aim,
            heading,
            replaced,
            hunch,
            armed,
        )
        pose_legs(
            body.footing, stepping, matched, positions, rotations, pose, legs, torso, planted, dt
        )
        pose_arms(body.holding, pose, arms, armed, given.pitch, controls)
        pose_carrying_arm(body.carrying, pose, arms, torso[2], carrying, controls)
        for joint in others:
            follow(pose, joint)
    else:
        take_matched(stepping, positions, rotations, pose)
    write_joints(pose, joints)
    write_skin(inverse_binds, joints, skin)
    write_skin(prop_frame, joints[int(body.prop_joint) :], prop)
    return landed
