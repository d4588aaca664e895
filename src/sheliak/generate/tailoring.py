"""Adapts the standard clips, sockets and ragdoll to the build of an imported body."""

from dataclasses import replace

import numpy as np

from ..geometry import transforms
from ..geometry.transforms import Floats
from ..motion.humanoid import SIDES
from ..motion.ragdoll import BONE_NAMES
from ..motion.rig import Rig, SkinnedMesh, Socket

# A chest deeper than this share of an arm's length keeps the hands from meeting on a weapon.
_DEEP_CHEST = 0.5
_SIDE_HOLD = (0.6, 0.7, -0.2)
"""From the right shoulder, in arm's lengths."""
_USUAL_SPREAD, _MOST_SPREAD = 10.0, 50.0


def tailored(rig: Rig, mesh: SkinnedMesh) -> Rig:
    """`mesh` is the body alone, without anything that it carries."""
    skeleton = rig.skeleton
    hanging = skeleton.model_matrices(skeleton.rest_pose())
    points, places = mesh.posed(rig.inverse_binds @ hanging), hanging[:, 3, :3]
    shoulder, hand = (places[skeleton.index(f"{n}_right")] for n in ("upper_arm", "hand"))
    arm = float(shoulder[2] - hand[2])
    trunk = points[np.isin(mesh.joints[:, 0], [skeleton.index(n) for n in ("spine", "chest")])]
    sockets, spread = dict(rig.sockets), 0.0
    if len(trunk):
        width, front = np.percentile(np.abs(trunk[:, 0]), 90), np.percentile(trunk[:, 1], 90)
        if front - shoulder[1] > _DEEP_CHEST * arm:
            x, y, z = (arm * share for share in _SIDE_HOLD)
            sockets["side_hold"] = Socket("upper_arm_right", (x, y, z))
        # The elbows must clear the trunk.
        spread = np.degrees(np.arctan2(width - shoulder[0], arm / 2)) - _USUAL_SPREAD
    clips = dict(rig.clips)
    if spread > 0.0:
        arms = [skeleton.index(f"upper_arm_{side}") for side in SIDES]
        out = transforms.from_axis_angle((0, 1, 0), np.array((1, -1)) * min(spread, _MOST_SPREAD))
        for name, clip in clips.items():
            rotations = clip.rotations.copy()
            rotations[:, arms] = _lifted(rotations[:, arms], out)
            clips[name] = replace(clip, rotations=rotations)
    return replace(rig, clips=clips, sockets=sockets, capsules=_capsules(rig, mesh, points, places))


def _lifted(rotations: Floats, out: Floats) -> Floats:
    """Swing arms out as far as they hang down: one that is raised is clear already."""
    hanging = transforms.rotate(rotations, (0.0, 0.0, 1.0))[..., 2].clip(0.0, 1.0)
    return transforms.multiply(transforms.nlerp(transforms.IDENTITY, out, hanging), rotations)


def _capsules(
    rig: Rig, mesh: SkinnedMesh, points: Floats, places: Floats
) -> dict[str, tuple[float, float]]:
    skeleton = rig.skeleton
    riders: list[str] = []
    for name, parent in zip(skeleton.names, skeleton.parents, strict=True):
        riders.append(name if name in BONE_NAMES else riders[parent])
    ridden = np.array(riders)[mesh.joints[:, 0]]
    least = 0.015 * float(np.ptp(points[:, 2]))
    capsules = {}
    for name in BONE_NAMES:
        own = points[ridden == name] - places[skeleton.index(name)]
        if len(own):
            along = -own[:, 2] if name.endswith(SIDES) else own[:, 2]
            radius = max(float(np.percentile(np.hypot(own[:, 0], own[:, 1]), 50)), least)
            capsules[name] = (max(float(np.percentile(along, 98)), 2 * least), radius)
    return capsules
