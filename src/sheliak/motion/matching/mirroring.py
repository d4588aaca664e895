"""Swaps a take's left and right."""

import numpy as np

from ...geometry import transforms
from ...geometry.transforms import Floats
from ..skeleton import Pose, Skeleton
from .joints import Joints, opposites
from .takes import UP, Take

_FLIP = np.array((-1.0, 1.0, 1.0))
_FLIP_ROTATION = np.array((1.0, 1.0, -1.0, -1.0))


class Mirror:
    """Reflects how each joint is turned from a symmetrical pose, and gives that to its twin.

    So joints may have any axes. That pose is the rest pose if it can be, or else the takes' mean.
    """

    def __init__(self, skeleton: Skeleton, joints: Joints, takes: list[Take]) -> None:
        self._parents = skeleton.parents
        self._twins = opposites(skeleton, joints)
        neutral = self._rest(skeleton, joints)
        if neutral is None:
            rotations = self._in_root_space(np.concatenate([t.pose.rotations for t in takes]))
            neutral = np.linalg.eigh(np.einsum("fja,fjb->jab", rotations, rotations))[1][..., -1]
        reflected = neutral[self._twins] * _FLIP_ROTATION
        corrections = transforms.multiply(transforms.inverse(reflected), neutral)
        self._corrections = self._along_bones(skeleton, corrections)

    def __call__(self, take: Take) -> Take:
        reflected = self._in_root_space(take.pose.rotations)[:, self._twins] * _FLIP_ROTATION
        rotations = transforms.multiply(reflected, self._corrections)
        above = transforms.inverse(rotations[:, list(self._parents[1:])])
        rotations[:, 1:] = transforms.multiply(above, rotations[:, 1:])
        return Take(Pose(rotations, take.pose.root * _FLIP), take.path * (-1, 1, -1), take.loop)

    def _in_root_space(self, local: Floats) -> Floats:
        rotations = local.copy()
        for joint, parent in enumerate(self._parents[1:], 1):
            rotations[:, joint] = transforms.multiply(rotations[:, parent], local[:, joint])
        return rotations

    def _along_bones(self, skeleton: Skeleton, corrections: Floats) -> Floats:
        """No pose is quite symmetrical. Let it settle only the twists, which bones leave open."""
        bones = transforms.normalised(skeleton.offsets)
        fits = 0.01 * transforms.to_matrices(corrections)[:, :3, :3]
        for joint, parent in enumerate(self._parents[1:], 1):
            if self._parents[self._twins[joint]] == self._twins[parent]:
                fits[parent] += np.outer(bones[joint], bones[self._twins[joint]] * _FLIP)
        left, _, right = np.linalg.svd(fits)
        left[:, :, 2] *= np.linalg.det(left @ right)[:, None]
        return transforms.from_matrices(left @ right)

    def _rest(self, skeleton: Skeleton, joints: Joints) -> Floats | None:
        """The rest pose's rotations, turned to face +Y, unless it is lopsided."""
        points = skeleton.model_matrices(skeleton.rest_pose())[:, 3, :3] - skeleton.offsets[0]
        across = points[joints.thighs[1]] - points[joints.thighs[0]]
        # Measured bodies are never quite even, so take the nearest axis.
        yaw = 90.0 * round(np.degrees(np.arctan2(across[1], across[0])) / 90)
        facing = transforms.from_axis_angle(UP, -yaw)
        points = transforms.rotate(facing, points)
        error = np.abs(points[self._twins] * _FLIP - points).max()
        even = error < 0.1 * np.ptp(points, axis=0).max()
        return np.tile(facing, (len(skeleton), 1)) if even else None
