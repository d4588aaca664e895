"""Two-bone inverse kinematics.

Naming core.kernels here makes an edit to this file renew their cache.
"""

from math import sqrt

from ..core import Triple
from .scalar import Quat, clamp, from_axes, multiply

# Keeps a limb from folding or stretching to where its bend has no direction.
_MARGIN = 1e-4


def two_bone_ik(
    root: Triple, target: Triple, pole: Triple, upper: float, lower: float, bend: float = 1.0
) -> tuple[Quat, Quat, Triple, Triple]:
    """Reach from `root` for `target`, with the middle joint towards the direction `pole`.

    Unrotated, both bones hang along -Z and hinge about X. `bend` is 1 if the middle joint points
    along +Y (a knee), -1 if along -Y (an elbow). Returns the two bones' rotations, the middle
    joint and the end, which stops short of a target that is out of reach.
    """
    x, y, z = root
    dx, dy, dz = target[0] - x, target[1] - y, target[2] - z
    distance = sqrt(dx * dx + dy * dy + dz * dz)
    dx, dy, dz = (dx / distance, dy / distance, dz / distance) if distance else (0.0, 0.0, -1.0)
    distance = clamp(distance, abs(upper - lower) + _MARGIN, upper + lower - _MARGIN)

    px, py, pz = pole
    along = px * dx + py * dy + pz * dz
    px, py, pz = px - dx * along, py - dy * along, pz - dz * along
    size = sqrt(px * px + py * py + pz * pz)
    if size < 1e-6:
        px, py, pz = (0.0, -dz, dy) if abs(dx) < 0.9 else (-dy, dx, 0.0)
        size = sqrt(px * px + py * py + pz * pz)
    px, py, pz = px / size, py / size, pz / size

    c = clamp((upper * upper + distance * distance - lower * lower) / (2 * upper * distance), -1.0)
    s = sqrt(1.0 - c * c)
    bx, by, bz = dx * c + px * s, dy * c + py * s, dz * c + pz * s
    px, py, pz, s = px * bend, py * bend, pz * bend, s * bend
    first = from_axes(
        (dy * pz - dz * py, dz * px - dx * pz, dx * py - dy * px),
        (px * c - dx * s, py * c - dy * s, pz * c - dz * s),
        (-bx, -by, -bz),
    )
    fold = clamp((distance * distance - upper * upper - lower * lower) / (2 * upper * lower), -1.0)
    hinge = (sqrt((1.0 + fold) / 2), -bend * sqrt((1.0 - fold) / 2), 0.0, 0.0)
    middle = (x + bx * upper, y + by * upper, z + bz * upper)
    end = (x + dx * distance, y + dy * distance, z + dz * distance)
    return first, multiply(first, hinge), middle, end
