"""Relates one humanoid's joints to the standard humanoid's, from how it stands."""

from collections.abc import Mapping

import numpy as np

from ...core import SheliakError
from ...geometry import transforms
from ...geometry.transforms import Floats, normalised
from ..humanoid import ARM, LEG, SIDES, TORSO
from ..importing import MotionFile, rigid
from ..skeleton import Pose, Skeleton
from .mapping import JOINTS, map_humanoid

_AT = {name: index for index, name in enumerate(JOINTS)}
_PARENT_NAMES = dict(zip(TORSO[1:], TORSO, strict=False)) | {
    f"{part}_{side}": f"{limb[index - 1]}_{side}" if index else base
    for side in SIDES
    for limb, base in ((ARM, "chest"), (LEG, "hips"))
    for index, part in enumerate(limb)
}
PARENTS = tuple(_AT.get(_PARENT_NAMES.get(name, ""), -1) for name in JOINTS)
THIGHS = [_AT[f"thigh_{side}"] for side in SIDES]
FEET = [_AT[f"{part}_{side}"] for side in SIDES for part in LEG[2:]]
LONG_BONES = [_AT[f"{part}_{side}"] for side in SIDES for part in (*ARM[1:3], *LEG[:2])]
"""Each ends at the next joint."""

_DOWN = np.array((0.0, 0.0, -1.0))
# A limb bent by more than this shows which way its elbow or knee works.
_BENT = np.sin(np.radians(25.0))
# Legs spread wider than this were swung out whole, with their feet off the level.
_SPREAD = np.cos(np.radians(12.0))


class Stance:
    """A humanoid standing upright in any pose of its arms: T, A or hanging.

    Its standard frames are those of the standard humanoid's joints, turned to face +Y.
    """

    def __init__(
        self,
        skeleton: Skeleton,
        standing: Floats | None = None,
        joints: Mapping[str, str] | None = None,
    ) -> None:
        """`standing` is each joint's rigid 4 × 4, if not that of the unrotated skeleton."""
        self.skeleton = skeleton
        if standing is None:
            standing = skeleton.model_matrices(skeleton.rest_pose())
        self.standing = standing
        self.joints = map_humanoid(skeleton.names, skeleton.parents, joints, standing[:, 3, :3])
        self.carriers: list[int] = []
        """For each standard joint, the skeleton's joint that moves it."""
        for name, parent in zip(JOINTS, PARENTS, strict=True):
            self.carriers.append(self.joints.get(name, self.carriers[parent] if parent >= 0 else 0))

        places = standing[self.carriers, 3, :3]
        x, y, _ = places[THIGHS[1]] - places[THIGHS[0]]
        yaw = np.degrees(np.arctan2(y, x))
        # Bodies are modelled along an axis, but their hips are not always quite square to it.
        yaw = 90.0 * round(yaw / 90.0) if abs((yaw + 45.0) % 90.0 - 45.0) < 10.0 else yaw
        self.facing = transforms.to_matrices(transforms.from_angles((yaw, 0.0, 0.0)))
        """Turns +Y to the way that it faces."""
        places = places @ self.facing[:3, :3].T
        lengths = np.linalg.norm(places[np.add(LONG_BONES, 1)] - places[LONG_BONES], axis=1)
        self.leg = float(lengths[[2, 3, 6, 7]].sum() / 2)
        """From hip to ankle."""
        _check_standing(places, lengths)
        self._fill_in(places)

        self.frames = transforms.to_matrices(_rotations(places), places)
        """The standard frames while it stands."""
        self.fittings: Floats = self.frames @ self.facing @ np.linalg.inv(standing[self.carriers])
        """Each standard frame, in its carrier's."""
        lowest = float(places[FEET, 2].min())
        self.on_floor = bool(-0.05 * self.leg < lowest < 0.3 * self.leg)
        """Whether it stands on Z = 0. A capture's skeleton is often left hanging from its hips."""
        self.floor = 0.0 if self.on_floor else lowest - 0.025 * self.leg

    @classmethod
    def of(
        cls, body: "Stance | Skeleton | MotionFile", joints: Mapping[str, str] | None = None
    ) -> "Stance":
        """A file's is its leading T-pose if it has one, and otherwise its rest pose."""
        if isinstance(body, Stance):
            return body
        if isinstance(body, Skeleton):
            return cls(body, None, joints)
        standing = body.rest_world if body.t_pose_world is None else body.t_pose_world
        try:
            stance = cls(body.skeleton, rigid(standing), joints)
        except SheliakError as error:
            raise SheliakError(f"{body.path}: {error}") from None
        if body.format == "BVH" and stance.on_floor:
            # A T-pose is put wherever the capture begins, which says nothing about the soles.
            stance.on_floor = False
            stance.floor = float(stance.frames[FEET, 3, 2].min()) - 0.025 * stance.leg
        return stance

    def read(self, world: Floats) -> Floats:
        """The standard frames (F × 21 × 4 × 4) of the skeleton's joints' rigid frames."""
        frames: Floats = self.fittings @ world[:, self.carriers] @ self.facing.T
        # Joints between the standard ones may have moved, so point each bone at its true end.
        bones = frames[:, np.add(LONG_BONES, 1), 3, :3] - frames[:, LONG_BONES, 3, :3]
        turns = transforms.to_matrices(_arc(-frames[:, LONG_BONES, 2, :3], bones))[..., :3, :3]
        frames[:, LONG_BONES, :3, :3] = frames[:, LONG_BONES, :3, :3] @ turns
        return frames

    def pose(self, frames: Floats) -> Pose:
        """The skeleton's poses that turn its joints as these standard frames are turned."""
        turned = (np.linalg.inv(self.fittings) @ frames @ self.facing)[..., :3, :3]
        driven = {joint: _AT[name] for name, joint in self.joints.items()}
        standing = self.standing[:, :3, :3]
        world = np.empty((len(frames), len(standing), 3, 3))
        local = np.empty_like(world)
        for joint, parent in enumerate(self.skeleton.parents):
            above = world[:, parent] if joint else np.eye(3)
            if joint in driven:
                world[:, joint] = turned[:, driven[joint]]
            else:
                world[:, joint] = standing[joint] @ (standing[parent].T @ above if joint else above)
            local[:, joint] = world[:, joint] @ np.swapaxes(above, -1, -2)
        return Pose(transforms.from_matrices(local), np.zeros((len(frames), 3)))

    def clearance(self, frames: Floats) -> Floats:
        """How far the lower foot is above Z = 0, in each row of standard frames."""
        heights = self.frames[FEET, 3, 2] - self.floor
        return np.asarray((frames[:, FEET, 3, 2] - heights).min(1))

    def fitted(self, scale: float = 1.0) -> Skeleton:
        """The standard skeleton with this one's proportions, standing on Z = 0."""
        local = self.frames @ np.linalg.inv(self.frames[list(PARENTS)])
        offsets = local[:, 3, :3].copy()
        offsets[np.add(LONG_BONES, 1), :2] = 0.0
        ankle = FEET[0]
        sole = self.frames[ankle, 3, 2] - self.floor
        offsets[0] = (0.0, 0.0, sole - offsets[THIGHS[0] : ankle + 1, 2].sum())
        return Skeleton(JOINTS, PARENTS, offsets * scale)

    def _fill_in(self, places: Floats) -> None:
        """Put the joints that it lacks where a person has them."""

        def put(name: str, place: Floats) -> None:
            if name not in self.joints:
                places[_AT[name]] = place

        hips, chest = places[0], places[_AT["chest"]]
        shoulders = places[[_AT[f"upper_arm_{side}"] for side in SIDES]]
        collar = shoulders.mean(0)
        put("chest", hips + 0.6 * (collar - hips))
        put("spine", hips + 0.4 * (chest - hips))
        put("head", collar - 0.18 * self.leg * _DOWN)
        put("neck", (collar + places[_AT["head"]]) / 2)
        for side, shoulder in zip(SIDES, shoulders, strict=True):
            put(f"clavicle_{side}", collar + 0.2 * (shoulder - collar))
            ankle = places[_AT[f"foot_{side}"]]
            drop = min(0.07 * self.leg, ankle[2]) if ankle[2] > 0 else 0.07 * self.leg
            put(f"toe_{side}", ankle + np.array((0.0, 0.14 * self.leg, -drop)))


def _check_standing(places: Floats, lengths: Floats) -> None:
    if not lengths.min() > 1e-3 * lengths.max():
        name = JOINTS[LONG_BONES[int(lengths.argmin())]]
        raise SheliakError(f"the skeleton is not a humanoid: its {name} has no length")
    hips = places[THIGHS].mean(0)
    shoulders = places[[_AT[f"upper_arm_{side}"] for side in SIDES]].mean(0)
    rises = normalised((shoulders - hips, hips - places[FEET[::2]].mean(0)))[:, 2]
    if rises.min() < 0.7:
        raise SheliakError(
            "the skeleton does not stand upright on two legs in its rest pose"
            " (if it is a humanoid, set `up`)"
        )


def _rotations(places: Floats) -> Floats:
    """What turns each standard joint, from hanging straight, to lie as these places do."""
    rotations = np.tile(transforms.IDENTITY, (len(JOINTS), 1))
    for top in LONG_BONES[::2]:
        is_leg = top in THIGHS
        upper, lower = normalised(np.diff(places[top : top + 3], axis=0))
        rotation = _arc(_DOWN, upper)
        bend = lower - upper * (lower @ upper)
        if np.linalg.norm(bend) > _BENT:
            hinge = transforms.rotate(rotation, (0.0, -1.0 if is_leg else 1.0, 0.0))
            angle = np.degrees(np.arctan2(np.cross(hinge, bend) @ upper, hinge @ bend))
            rotation = transforms.multiply(transforms.from_axis_angle(upper, angle), rotation)
        rotations[top] = rotation
        rotations[top + 1] = transforms.multiply(_arc(upper, lower), rotation)
        if not is_leg:
            rotations[top + 2] = rotations[top + 1]
        elif np.hypot(lower[1], lower[2]) < _SPREAD:
            rotations[top + 2 : top + 4] = rotations[top + 1]
    return rotations


def _arc(start: Floats, end: Floats) -> Floats:
    """The least rotation from one direction to another."""
    start, end = normalised(start), normalised(end)
    # The nudge picks an axis for opposite directions.
    axis = np.cross(start, end) + np.array((0.0, 1e-12, 0.0))
    return normalised(np.concatenate((1.0 + (start * end).sum(-1, keepdims=True), axis), -1))
