"""The joints that the animator expects, and a pose of them that is being worked on.

Unrotated, a humanoid stands facing +Y with its limbs hanging straight down, palms inwards.

Naming core.kernels here makes an edit to this file renew their cache.
"""

from math import dist
from typing import NamedTuple

from ..core import Triple
from .ik import two_bone_ik
from .scalar import Quat, lerp, multiply, nlerp, place, rotate
from .skeleton import Skeleton

SIDES = ("left", "right")
TORSO = ("hips", "spine", "chest", "neck", "head")
ARM = ("clavicle", "upper_arm", "forearm", "hand")
LEG = ("thigh", "shin", "foot", "toe")

# Distances in this package's tuning are for a leg of this length, from hip to ankle.
STANDARD_LEG = 0.87
# The hips sink before a leg is straighter than this.
LEG_STRETCH = 0.99

# For each joint of the torso, the share of an effect that reaches it.
HEADING_SHARES = (0.66, 0.42, 0.16, 0.08, 0.0)
HUNCH_SHARES = (0.3, 0.7, 1.0, 0.9, 0.0)


class Limb(NamedTuple):
    root: int
    middle: int
    end: int
    upper: float
    lower: float
    bend: float


class Humanoid:
    """Finds a skeleton's joints by name. Pairs are left, then right."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.parents = skeleton.parents
        self.offsets: list[Triple] = [(x, y, z) for x, y, z in skeleton.offsets.tolist()]
        self.torso = [skeleton.index(name) for name in TORSO]
        arms = [[skeleton.index(f"{name}_{side}") for name in ARM] for side in SIDES]
        legs = [[skeleton.index(f"{name}_{side}") for name in LEG] for side in SIDES]
        self.clavicles = [arm[0] for arm in arms]
        self.toes = [leg[3] for leg in legs]
        self.arms = [self._limb(*arm[1:], bend=-1.0) for arm in arms]
        self.legs = [self._limb(*leg[:3], bend=1.0) for leg in legs]
        self.scale = (self.legs[0].upper + self.legs[0].lower) / STANDARD_LEG
        known = {*self.torso, *(joint for limb in (*arms, *legs) for joint in limb)}
        self.others = [joint for joint in range(len(skeleton)) if joint not in known]
        rest = skeleton.model_matrices(skeleton.rest_pose())
        self.toe_height = float(rest[self.toes[0], 3, 2])

    def _limb(self, root: int, middle: int, end: int, *, bend: float) -> Limb:
        upper, lower = (dist(self.offsets[joint], (0, 0, 0)) for joint in (middle, end))
        return Limb(root, middle, end, upper, lower, bend)


class Figure:
    """Joints' rotations and positions in model space, filled in from the hips outwards."""

    __slots__ = ("body", "local", "positions", "rotations")

    def __init__(self, body: Humanoid, local: list[Quat], root: Triple) -> None:
        self.body = body
        self.local = local
        self.rotations = list(local)
        self.positions = [root] * len(local)

    def locate(self, joint: int) -> Triple:
        """Where the joint's parent puts it."""
        parent = self.body.parents[joint]
        return place(self.positions[parent], self.rotations[parent], self.body.offsets[joint])

    def follow(self, joint: int) -> None:
        """Pose a joint as the clips have it."""
        body, rotations, positions = self.body, self.rotations, self.positions
        parent = body.parents[joint]
        rotation = rotations[parent]
        positions[joint] = place(positions[parent], rotation, body.offsets[joint])
        rotations[joint] = multiply(rotation, self.local[joint])

    def follow_limb(self, limb: Limb) -> None:
        for joint in limb[:3]:
            self.follow(int(joint))

    def reach(
        self, limb: Limb, target: Triple, rotation: Quat, pole: Triple, weight: float
    ) -> None:
        """Move a limb's end from where the clips have it towards a target."""
        root, middle, end, upper, lower, bend = limb
        rotations, positions = self.rotations, self.positions
        if weight < 1.0:
            self.follow_limb(limb)
            if weight <= 0.0:
                return
            target = lerp(positions[end], target, weight)
            pole = lerp(rotate(rotations[root], (0.0, bend, 0.0)), pole, weight)
            rotation = nlerp(rotations[end], rotation, weight)
        else:
            positions[root] = self.locate(root)
        rotations[root], rotations[middle], positions[middle], positions[end] = two_bone_ik(
            positions[root], target, pole, upper, lower, bend
        )
        rotations[end] = rotation
