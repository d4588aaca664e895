"""Describes a posed humanoid as rigid bodies, and poses it from them again."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from ..core import SheliakError, Triple
from ..geometry.transforms import Floats, from_angles, to_matrices
from .humanoid import SIDES
from .skeleton import Skeleton


class RagdollBone(NamedTuple):
    """A capsule that runs from its origin along its own +Y. Matrices are for row vectors."""

    name: str
    parent: int
    """-1 for the first."""
    transform: Floats
    """In the world. Its origin is its joint with its parent."""
    length: float
    radius: float
    mass: float
    joint: Literal["ball", "hinge"]
    """A hinge turns about X."""
    neutral: Floats
    """Its frame in its parent's, at the middle of its limits."""
    limits: tuple[tuple[float, float], ...]
    """Degrees from `neutral`: the least and most about X, about Y (twist) and about Z."""


class _Plan(NamedTuple):
    name: str
    parent: str
    length: float
    radius: float
    mass: float
    middle: Triple
    """The yaw, pitch and roll from rest to the middle of its range."""
    swing: Triple
    up: bool = False


def _plans() -> list[_Plan]:
    plans = [
        _Plan("hips", "", 0.26, 0.13, 20.0, (0, 0, 0), (0, 0, 0), up=True),
        _Plan("chest", "hips", 0.24, 0.16, 20.0, (0, -10, 0), (35, 35, 25), up=True),
        _Plan("neck", "chest", 0.29, 0.11, 5.0, (0, -5, 0), (40, 50, 30), up=True),
    ]
    for side, out in zip(SIDES, (1, -1), strict=True):
        arm, thigh = f"upper_arm_{side}", f"thigh_{side}"
        plans += [
            _Plan(arm, "chest", 0.3, 0.06, 2.8, (0, 30, 40 * out), (80, 60, 55)),
            _Plan(f"forearm_{side}", arm, 0.38, 0.05, 2.2, (0, 72, 0), (70, 0, 0)),
            _Plan(thigh, "hips", 0.44, 0.085, 9.0, (0, 40, 12 * out), (62, 30, 28)),
            _Plan(f"shin_{side}", thigh, 0.5, 0.065, 5.5, (0, -70, 0), (68, 0, 0)),
        ]
    return plans


BONE_NAMES = tuple(plan.name for plan in _plans())


class RagdollBinding:
    """Each joint rides the nearest bone above it, as it lay when the bones were made."""

    def __init__(
        self,
        skeleton: Skeleton,
        joints: Floats,
        world: Floats,
        scale: float,
        girth: float = 1.0,
        capsules: Mapping[str, tuple[float, float]] | None = None,
    ) -> None:
        plans = _plans()
        names = [plan.name for plan in plans]
        along = to_matrices(from_angles([(0, 90 if plan.up else -90, 0) for plan in plans]))
        middles = to_matrices(from_angles([plan.middle for plan in plans]))
        frames = along @ joints[[skeleton.index(name) for name in names]]
        inverses = np.linalg.inv(frames)
        bones = []
        for index, plan in enumerate(plans):
            parent = names.index(plan.parent) if plan.parent else -1
            neutral = np.eye(4)
            if plan.parent:
                neutral = along[index] @ middles[index] @ along[parent].T
                neutral[3] = frames[index, 3] @ inverses[parent]
            usual = (plan.length * scale, plan.radius * scale * girth)
            length, radius = (capsules or {}).get(plan.name, usual)
            bone = RagdollBone(
                name=plan.name,
                parent=parent,
                transform=frames[index] @ world,
                length=length,
                radius=radius,
                mass=plan.mass * (1.0 if capsules else scale**3),
                joint="hinge" if plan.swing[0] and not plan.swing[2] else "ball",
                neutral=neutral,
                limits=tuple((-float(swing), float(swing)) for swing in plan.swing),
            )
            bones.append(bone)
        self.bones = tuple(bones)
        self._owners: list[int] = []
        for name, parent in zip(skeleton.names, skeleton.parents, strict=True):
            inherited = self._owners[parent] if parent >= 0 else 0
            self._owners.append(names.index(name) if name in names else inherited)
        self._riding = joints @ inverses[self._owners]
        self._to_model = np.linalg.inv(world)

    def joints(self, transforms: Floats) -> Floats:
        """Each joint's frame in model space, given each bone's in the world."""
        if transforms.shape != (len(self.bones), 4, 4) or not np.isfinite(transforms).all():
            raise SheliakError(f"a ragdoll's pose is {len(self.bones)} finite 4 × 4 matrices")
        joints: Floats = self._riding @ transforms[self._owners] @ self._to_model
        return joints
