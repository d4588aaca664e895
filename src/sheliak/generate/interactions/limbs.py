"""Two-bone inverse kinematics, for all of a clip's frames at once."""

import numpy as np

from ...geometry.transforms import Floats, normalised
from ...motion.humanoid import Limb

_MARGIN = 1e-4


def frames(y: Floats, z: Floats) -> Floats:
    """3 × 3 rotations whose Z is along `z`, and whose Y is as near `y` as can be."""
    z = normalised(z)
    x = normalised(np.cross(y, z))
    return np.stack((x, np.cross(z, x), z), -2)


def reach(limb: Limb, root: Floats, target: Floats, pole: Floats) -> tuple[Floats, Floats]:
    """Both bones' rotations, with the middle joint towards `pole`. See `motion.two_bone_ik`."""
    upper, lower = limb.upper, limb.lower
    way = normalised(target - root)
    far = np.linalg.norm(target - root, axis=-1, keepdims=True)
    far = np.clip(far, abs(upper - lower) + _MARGIN, upper + lower - _MARGIN)
    hinge = normalised(np.cross(way, pole))
    along = (upper * upper + far * far - lower * lower) / (2 * far)
    middle = way * along + np.cross(hinge, way) * np.sqrt(upper * upper - along * along)
    first, second = (
        frames(np.cross(hinge * limb.bend, bone), -bone) for bone in (middle, way * far - middle)
    )
    return first, second
