"""Puts legs on feet, for many frames at once."""

import numpy as np

from ...geometry.transforms import (
    Floats,
    from_angles,
    from_axis_angle,
    from_matrices,
    inverse,
    multiply,
    nlerp,
    normalised,
    rotate,
)
from ..humanoid import LEG_STRETCH, Humanoid, Limb

_MAX_SINK = 0.2
# Hips that had to drop rise again by this share of the way in each frame.
_RECOVERY = 0.14
_RECOVERY_FRAMES = 20


def put_legs(
    body: Humanoid, rotations: Floats, roots: Floats, feet: Floats, previous: np.ndarray
) -> None:
    """Write the legs' rotations, lowering the hips where they could not reach otherwise.

    `feet` is F × 2 × `recording.FOOT`, and `previous` gives the frame before each.
    """
    hips, scale = rotations[:, body.torso[0]], body.scale
    sink, goals = np.zeros(len(roots)), []
    for side, (leg, toe) in enumerate(zip(body.legs, body.toes, strict=True)):
        x, y, yaw, height, pitch, planted, swing = feet[:, side].T
        foot = from_angles(np.column_stack((yaw, pitch, np.zeros_like(yaw))))
        ball = np.column_stack((x * scale, y * scale, height * scale + body.toe_height))
        reach = ball - rotate(foot, body.offsets[toe]) - roots
        reach -= rotate(hips, body.offsets[leg.root])
        room = ((leg.upper + leg.lower) * LEG_STRETCH) ** 2 - (reach[:, :2] ** 2).sum(1)
        needed = -reach[:, 2] - np.sqrt(np.maximum(room, 0.0))
        sink = np.maximum(sink, needed * np.where(planted, 1.0, (2.0 * swing - 1.0) ** 2))
        goals.append((leg, toe, reach, foot, yaw, height))
    sink = np.minimum(sink, _MAX_SINK * scale)
    for _ in range(_RECOVERY_FRAMES):
        sink = np.maximum(sink, sink[previous] * (1.0 - _RECOVERY))
    roots[:, 2] -= sink

    for leg, toe, reach, foot, yaw, height in goals:
        reach[:, 2] += sink
        knee = np.radians(yaw)
        pole = np.column_stack((-np.sin(knee), np.cos(knee), np.full_like(knee, 0.25)))
        thigh, hinge = _bend(leg, reach, pole)
        flat = np.clip(1.0 - height * 9.0, 0.0, 1.0)
        rotations[:, leg.root] = multiply(inverse(hips), thigh)
        rotations[:, leg.middle] = hinge
        rotations[:, leg.end] = multiply(inverse(multiply(thigh, hinge)), foot)
        level = nlerp(foot, from_axis_angle((0, 0, 1), yaw), flat)
        rotations[:, toe] = multiply(inverse(foot), level)


def _bend(leg: Limb, reach: Floats, pole: Floats) -> tuple[Floats, Floats]:
    """As `two_bone_ik`: the thigh's rotation, and the knee's in the thigh's frame."""
    upper, lower = leg.upper, leg.lower
    along = normalised(reach)
    far = np.clip(np.linalg.norm(reach, axis=1), abs(upper - lower) + 1e-4, upper + lower - 1e-4)
    pole = normalised(pole - along * (pole * along).sum(1, keepdims=True))
    c = np.clip((upper**2 + far**2 - lower**2) / (2 * upper * far), -1.0, 1.0)[:, None]
    s = np.sqrt(1.0 - c * c)
    axes = (np.cross(along, pole), pole * c - along * s, -along * c - pole * s)
    fold = np.arccos(np.clip((far**2 - upper**2 - lower**2) / (2 * upper * lower), -1.0, 1.0))
    return from_matrices(np.stack(axes, 1)), from_axis_angle((1, 0, 0), -np.degrees(fold))
