"""Turns footwork into travelling clips: a rig's in-place clips, in a style, on those feet."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...geometry.transforms import Floats, from_axis_angle, inverse, multiply, normalised, rotate
from ..clip import Clip
from ..humanoid import HEADING_SHARES, HUNCH_SHARES, Humanoid
from ..stride import RUN_SPEED, WALK_SPEED
from ..style import AnimationStyle
from .legs import put_legs
from .recording import CAPSULE, FOOT, Footwork

IN_PLACE = ("idle", "walk", "run", "crouch_idle", "crouch_walk")

_ROLL_SHARES = (-0.4, 0.4, 1.0, 0.8, 0.4)
_X, _Y, _Z = np.eye(3)


def travelling_clips(
    body: Humanoid, clips: Mapping[str, Clip], style: AnimationStyle, takes: Sequence[Footwork]
) -> list[Clip]:
    rows = np.array([row for take in takes for row in take.rows])
    x, y, yaw, time, phase, heading, pace, crouch = rows[:, : len(CAPSULE)].T
    feet = rows[:, len(CAPSULE) :].reshape(-1, 2, len(FOOT))
    stops = np.cumsum([len(take.rows) for take in takes]).tolist()
    spans = [slice(stop - len(take.rows), stop) for take, stop in zip(takes, stops, strict=True)]
    previous = np.arange(len(rows)) - 1
    for take, span in zip(takes, spans, strict=True):
        previous[span.start] = span.stop - 2 if take.loop else span.start

    moving = _smoothstep(pace / WALK_SPEED)
    running = _smoothstep((pace - WALK_SPEED) / (RUN_SPEED - WALK_SPEED))
    idle, walk, run, crouch_idle, crouch_walk = (clips[name] for name in IN_PLACE)
    upright, breath = 1.0 - crouch, time / idle.seconds
    rotations, roots = _blend(
        (idle, breath, upright * (1.0 - moving)),
        (walk, phase, upright * moving * (1.0 - running)),
        (run, phase, upright * moving * running),
        (crouch_idle, breath, crouch * (1.0 - moving)),
        (crouch_walk, phase, crouch * moving),
    )
    # 1 while the weight is on the right foot, and -1 on the left.
    side = -np.cos(2 * np.pi * (phase - 0.16)) * moving
    drop = style.sink + style.stomp * np.cos(4 * np.pi * (phase - 0.1)) * moving
    roots[:, 0] += style.sway * side * body.scale
    roots[:, 2] -= drop * upright * body.scale
    for arm, angle in zip(body.arms, (style.arms_out, -style.arms_out), strict=True):
        rotations[:, arm.root] = multiply(from_axis_angle(_Y, angle), rotations[:, arm.root])
    _turn_torso(body, rotations, heading, style.hunch * upright, style.roll * side)
    put_legs(body, rotations, roots, feet, previous)

    facing = from_axis_angle(_Z, yaw)
    rotations[:, 0] = multiply(facing, rotations[:, 0])
    roots = rotate(facing, roots) + np.column_stack((x, y, np.zeros_like(x)))
    left, right = feet[:, :, FOOT.index("planted")].T
    curves = {"root_x": x, "root_y": y, "root_yaw": yaw}
    curves |= {"contact_left": left, "contact_right": right}
    return [
        Clip(rotations[at], roots[at], take.seconds, take.loop, {n: curves[n][at] for n in curves})
        for take, at in zip(takes, spans, strict=True)
    ]


def _smoothstep(values: Floats) -> Floats:
    shares = np.clip(values, 0.0, 1.0)
    return shares * shares * (3.0 - 2.0 * shares)


def _blend(*parts: tuple[Clip, Floats, Floats]) -> tuple[Floats, Floats]:
    """Sum loops, given each frame's share of their length and their weight."""
    first, shares, _ = parts[0]
    rows = np.zeros((len(shares), first.rotations[0].size + 3))
    for clip, shares, weights in parts:
        used = np.flatnonzero(weights)
        upright = clip.rotations * np.copysign(1.0, clip.rotations[..., :1])
        table = np.column_stack((upright.reshape(len(clip), -1), clip.roots))
        place = shares[used] % 1.0 * (len(clip) - 1)
        frames = np.minimum(place.astype(int), len(clip) - 2)
        sampled = table[frames] + np.diff(table, axis=0)[frames] * (place - frames)[:, None]
        rows[used] += sampled * weights[used, None]
    return normalised(rows[:, :-3].reshape(len(rows), -1, 4)), rows[:, -3:].copy()


def _turn_torso(
    body: Humanoid, rotations: Floats, heading: Floats, hunch: Floats, roll: Floats
) -> None:
    """Turn the hips towards the line of travel, under a head that still faces ahead."""
    plain = parent = np.array((1.0, 0.0, 0.0, 0.0))
    shares = zip(body.torso, HEADING_SHARES, HUNCH_SHARES, _ROLL_SHARES, strict=True)
    for joint, headed, hunched, rolled in shares:
        plain = multiply(plain, rotations[:, joint])
        tilt = multiply(from_axis_angle(_X, -hunch * hunched), from_axis_angle(_Y, roll * rolled))
        turned = multiply(multiply(tilt, from_axis_angle(_Z, heading * headed)), plain)
        rotations[:, joint], parent = multiply(inverse(parent), turned), turned
