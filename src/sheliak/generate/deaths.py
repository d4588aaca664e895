"""The clips of falling dead."""

from dataclasses import replace

import numpy as np

from ..geometry.transforms import Floats
from ..motion.clip import Clip
from ..motion.rig import SkinnedMesh
from ..motion.skeleton import Pose, Skeleton
from .keyframes import Tracks, bake

# The height of a dying body's hips is not keyed: it is whatever rests the body on the ground.
_DEATH_BACK: Tracks = {
    "root": {0: (0, 0, 0), 0.2: (0, -0.12, 0), 0.5: (0, -0.5, 0), 0.72: (0, -0.68, 0)},
    "hips": {0: 0, 0.2: 8, 0.48: (4, 42, 0), 0.7: (8, 80, 0), 0.8: (8, 74, 0), 1: (8, 76, 0)},
    "spine": {0: 0, 0.15: 12, 0.5: -12, 0.72: -2},
    "chest": {0: 0, 0.15: 14, 0.5: -10, 0.72: 6},
    "neck": {0: 0, 0.15: 12, 0.55: -18, 0.78: 32},
    "head": {0: 0, 0.18: 16, 0.55: -14, 0.78: 10, 1: (34, 8, 0)},
    "thigh_left": {0: 10, 0.2: 14, 0.48: (0, 44, 6), 0.72: (0, 42, 10), 1: (-18, 14, 10)},
    "shin_left": {0: -14, 0.2: -28, 0.48: -78, 0.72: -40, 1: -4},
    "thigh_right": {0: 4, 0.2: -6, 0.48: (0, 42, 6), 0.72: (0, 52, 8), 1: (-14, 38, 10)},
    "shin_right": {0: -14, 0.2: -24, 0.48: -98, 0.72: -66, 1: -54},
    "foot": {0: 4, 0.2: 10, 0.48: 4, 1: -32},
    "upper_arm_left": {0: (20, 40, 10), 0.25: (0, 62, 42), 0.6: (0, 44, 62), 0.85: (0, -36, 58)},
    "upper_arm_right": {0: (0, 20, 20), 0.25: (0, 44, 46), 0.6: (0, 32, 52), 0.85: (0, -21, 42)},
    "forearm": {0: 80, 0.25: 50, 0.65: 40, 0.92: 14},
    "hand_right": {0.5: 0, 0.9: (-75, 0, 0)},
}
_DEATH_FRONT: Tracks = {
    "root": {0: (0, 0, 0), 0.4: (0, 0.2, 0), 0.8: (0, 0.6, 0)},
    "hips": {0: 0, 0.2: -12, 0.42: -14, 0.62: -48, 0.8: (-6, -88, 0), 0.88: -85, 1: (-4, -87, 0)},
    "spine": {0: 0, 0.15: -16, 0.42: -10, 0.7: 8, 0.85: 0},
    "chest": {0: 0, 0.15: -14, 0.42: -8, 0.7: 8, 0.85: -3},
    "head": {0: 0, 0.2: -20, 0.45: -22, 0.7: (25, 14, 0), 0.9: (72, -8, 0)},
    "thigh_left": {0: 10, 0.2: 42, 0.42: 26, 0.62: (0, 30, 6), 0.82: (-25, 10, 16)},
    "thigh_right": {0: 4, 0.2: 34, 0.42: 22, 0.62: (0, 26, 4), 0.82: (0, 4, 5)},
    "shin_left": {0: -14, 0.2: -62, 0.42: -96, 0.62: -70, 0.84: -38, 1: -6},
    "shin_right": {0: -14, 0.2: -58, 0.42: -94, 0.62: -68, 0.8: -26, 0.95: -3},
    "foot": {0: 4, 0.2: 26, 0.42: -10, 0.7: -58},
    "upper_arm_left": {0: (20, 40, 10), 0.2: (45, 22, 8), 0.55: (0, 50, 30), 0.85: (0, -2, 128)},
    "forearm_left": {0: 80, 0.2: 100, 0.55: 50, 0.85: 8},
    "upper_arm_right": {0: (0, 20, 20), 0.3: (0, 22, 24), 0.6: (0, 6, 78), 0.85: (0, 3, 52)},
    "forearm_right": {0: 80, 0.3: 60, 0.7: 0},
    "hand_right": {0.4: 0, 0.75: (-85, 0, -4)},
}
_DEATH_TWIST: Tracks = {
    "root": {0: (0, 0, 0), 0.35: (0.08, -0.08, 0), 0.78: (0.5, -0.28, 0)},
    "hips": {
        0: 0,
        0.2: (-40, 2, 4),
        0.45: (-85, -14, 16),
        0.74: (-118, -88, 0),
        0.84: (-118, -83, 0),
        1: (-118, -87, 0),
    },
    "spine": {0: 0, 0.15: (-18, 8, 0), 0.5: (-14, -10, 8), 0.8: (0, 0, 10)},
    "chest": {0: 0, 0.15: (-24, 10, 0), 0.5: (-14, -8, 6), 0.8: (0, -3, 10)},
    "head": {0: 0, 0.15: (-28, 18, 0), 0.5: (-10, -14, 14), 0.9: (-70, -8, 0)},
    "thigh_left": {0: 10, 0.2: (-20, 16, 4), 0.45: (0, 46, 0), 0.8: (0, 3, 2)},
    "shin_left": {0: -14, 0.2: -34, 0.45: -92, 0.8: -34, 1: -3},
    "thigh_right": {0: 4, 0.2: (20, 12, 8), 0.45: (0, 56, 14), 0.8: (-78, 44, 0)},
    "shin_right": {0: -14, 0.2: -30, 0.45: -84, 0.8: -72},
    "foot": {0: 4, 0.2: 14, 0.45: 18, 0.8: -58},
    "upper_arm_left": {
        0: (20, 40, 10),
        0.25: (20, 70, 30),
        0.5: (0, 20, 50),
        0.7: (0, -4, 44),
        0.9: (0, 5, 28),
    },
    "forearm_left": {0: 80, 0.3: 60, 0.68: 6},
    "upper_arm_right": {0: (0, 20, 20), 0.2: (0, -10, 66), 0.55: (0, 20, 84), 0.85: (0, 0, 118)},
    "forearm_right": {0: 80, 0.2: 35, 0.8: 0},
    "hand_right": {0.4: 0, 0.75: (-85, 0, -4)},
}


def death_clips(
    skeleton: Skeleton, mesh: SkinnedMesh, inverse_binds: Floats | None = None
) -> dict[str, Clip]:
    unbind = skeleton.inverse_rest_matrices() if inverse_binds is None else inverse_binds
    deaths = {"death_back": _DEATH_BACK, "death_front": _DEATH_FRONT, "death_twist": _DEATH_TWIST}
    return {
        name: _on_the_ground(bake(skeleton, 1.2, tracks), skeleton, mesh, unbind)
        for name, tracks in deaths.items()
    }


def _on_the_ground(clip: Clip, skeleton: Skeleton, mesh: SkinnedMesh, unbind: Floats) -> Clip:
    """Lower each frame until the body's lowest point touches the ground."""
    heights = (unbind @ skeleton.model_matrices(Pose(clip.rotations, clip.roots)))[..., 2]
    points = np.column_stack((mesh.positions, np.ones(len(mesh.positions)))).astype(np.float64)
    lowest = np.einsum("fnk,nk->fn", heights[:, mesh.joints[:, 0]], points).min(1)
    return replace(clip, roots=clip.roots - lowest[:, None] * (0.0, 0.0, 1.0))
