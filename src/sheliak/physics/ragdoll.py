"""Limp bodies, for show: nothing in a match reads them. Importing this loads Rapier.

Matrices are 4 × 4 and for row vectors, with the translation in the last row.
"""

from collections.abc import Sequence
from math import atan2, ceil, hypot, isfinite, radians
from typing import Any, Protocol

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray

from sheliak.core import SheliakError, Triple
from sheliak.geometry.mesh import Mesh

__all__ = ["Bone", "Ragdoll", "RagdollWorld"]

Floats = NDArray[np.float64]

MAX_BONES = 64
MAX_SPEED = 25.0
LONGEST_STEP = 1 / 90
LONGEST_FRAME = 0.1
REST_SPEED = 0.12
"""A body whose bones all move slower than this for `REST_SECONDS` is frozen."""
REST_SECONDS = 0.5
LIFE_SECONDS = 8.0
"""One that has not come to rest by now is trapped or falling for ever, and is frozen too."""
_JOINT_DRAG = 6.0
# A surface whose normal's Z is less than this is a wall.
_WALL = 0.7
_AXES = (rapier.JointAxis.ANG_X, rapier.JointAxis.ANG_Y, rapier.JointAxis.ANG_Z)


class Bone(Protocol):
    """A capsule from its joint with its parent along its own +Y."""

    @property
    def parent(self) -> int:
        """The index of an earlier bone; -1 for none."""

    @property
    def transform(self) -> Floats:
        """Where it is in the world."""

    @property
    def length(self) -> float: ...

    @property
    def radius(self) -> float: ...

    @property
    def mass(self) -> float: ...

    @property
    def joint(self) -> str:
        """`ball`, or `hinge`, which turns about X."""

    @property
    def neutral(self) -> Floats:
        """Its frame in its parent's, from which `limits` count."""

    @property
    def limits(self) -> Sequence[tuple[float, float]]:
        """The least and most degrees about X, Y and Z."""


class Ragdoll:
    """Made by `RagdollWorld.add`. Once `resting` or closed, it keeps its pose at no cost."""

    def __init__(
        self, world: "RagdollWorld", bodies: list[rapier.RigidBodyHandle], bones: Sequence[Bone]
    ) -> None:
        self.closed = False
        self._world = world
        self._bodies = bodies
        self._pose = np.zeros((0, 4, 4))
        self._age = self._still = 0.0
        self._bones = tuple(bones)
        # A limb that begins in a wall would hang the body there, so it is a ghost until it is out.
        self._ghosts = {
            index: self._shape(index).collision_groups
            for index in range(1, len(bones))
            if any(abs(normal.z) < _WALL for normal in self._in_the_way(index))
        }
        for index in self._ghosts:
            self._shape(index).collision_groups = rapier.InteractionGroups.none()

    @property
    def resting(self) -> bool:
        return not self._bodies

    def transforms(self) -> Floats:
        """Each bone's world matrix, N × 4 × 4."""
        if self._bodies:
            bodies = self._world._rapier.rigid_bodies
            poses = [bodies[body].position.to_matrix() for body in self._bodies]
            self._pose = np.array(poses, np.float64).reshape(-1, 4, 4).transpose(0, 2, 1)
        return self._pose.copy()

    def close(self) -> None:
        self.closed = True
        self._freeze()

    def _shape(self, index: int) -> rapier.Collider:
        world = self._world._rapier
        shape: rapier.Collider = world.colliders[
            world.rigid_bodies[self._bodies[index]].colliders[0]
        ]
        return shape

    def _in_the_way(self, index: int) -> list[rapier.Vec3]:
        """The normals of what lies between the first bone's middle and each end of this one."""
        world = self._world._rapier
        start = _triple(self._shape(0).translation)
        place = world.rigid_bodies[self._bodies[index]].position
        normals = []
        for along in (0.0, self._bones[index].length):
            way = _triple(np.subtract(_triple(place.transform_point((0.0, along, 0.0))), start))
            hit = world.query_pipeline.cast_ray_and_get_normal(
                rapier.Ray(start, way), 1.0, True, rapier.QueryFilter.exclude_dynamic()
            )
            if hit is not None:
                normals.append(hit[1].normal)
        return normals

    def _watch(self, dt: float) -> None:
        for index in tuple(self._ghosts):
            if not self._in_the_way(index):
                self._shape(index).collision_groups = self._ghosts.pop(index)
        bodies = self._world._rapier.rigid_bodies
        moving = any(hypot(*bodies[body].linvel) > REST_SPEED for body in self._bodies)
        self._age, self._still = self._age + dt, 0.0 if moving else self._still + dt
        if self._still >= REST_SECONDS or self._age >= LIFE_SECONDS:
            self._freeze()

    def _freeze(self) -> None:
        if self._bodies:
            self.transforms()
            self._world._moving.remove(self)
            while self._bodies:
                self._world._rapier.remove_body(self._bodies.pop())


class RagdollWorld:
    """A level, and the ragdolls that fall in it. They meet it and themselves, not each other."""

    def __init__(self, mesh: Mesh, gravity: float = 14.0) -> None:
        self._rapier = rapier.PhysicsWorld(gravity=(0.0, 0.0, -gravity))
        self._rapier.set_num_threads(1)
        tuning = self._rapier.integration_parameters
        # A pose may begin with an arm in a wall or in the chest, which must ease out.
        tuning.normalized_max_corrective_velocity = 1.0
        self._moving: list[Ragdoll] = []
        self._added = 0
        if len(mesh.triangles):
            level = rapier.Collider.trimesh(
                np.ascontiguousarray(mesh.vertices, np.float32),
                np.ascontiguousarray(mesh.triangles, np.uint32),
            )
            self._rapier.add_collider(level.friction(0.9))
            self._rapier.update_query_pipeline()

    def add(
        self,
        bones: Sequence[Bone],
        velocity: Triple = (0.0, 0.0, 0.0),
        impulse: Triple = (0.0, 0.0, 0.0),
    ) -> Ragdoll:
        """Let a body go. The `impulse`, in N·s, strikes its trunk, and the higher bones more."""
        _check(bones, velocity, impulse)
        heights = np.array(
            [bone.transform[3, 2] + bone.transform[1, 2] * bone.length / 2 for bone in bones]
        )
        shares = heights - heights.min() + 0.2
        shares /= shares @ [bone.mass for bone in bones]
        group = rapier.Group(1 << self._added % 32)
        self._added += 1
        bodies: list[rapier.RigidBodyHandle] = []
        for bone, share in zip(bones, shares, strict=True):
            start = np.add(velocity, np.multiply(impulse, share))
            start *= MAX_SPEED / max(hypot(*start), MAX_SPEED)
            bodies.append(self._add_bone(bone, start, group))
            if bone.parent >= 0:
                joint = _joint(bone, bones[bone.parent])
                self._rapier.impulse_joints.insert(bodies[bone.parent], bodies[-1], joint)
        self._moving.append(Ragdoll(self, bodies, bones))
        return self._moving[-1]

    def step(self, dt: float) -> None:
        """Move on by a frame of any length. A long stall counts as a short one."""
        if not (self._moving and dt > 0.0):
            return
        dt = min(dt, LONGEST_FRAME)
        steps = ceil(dt / LONGEST_STEP)
        self._rapier.integration_parameters.dt = dt / steps
        for _ in range(steps):
            self._rapier.step()
        for ragdoll in tuple(self._moving):
            ragdoll._watch(dt)

    def close(self) -> None:
        while self._moving:
            self._moving[-1].close()
        self._rapier.clear()

    def _add_bone(self, bone: Bone, start: Floats, group: rapier.Group) -> rapier.RigidBodyHandle:
        body = (
            rapier.RigidBody.dynamic()
            .position(_isometry(bone.transform))
            .linvel(_triple(start))
            .linear_damping(0.1)
            .angular_damping(1.5)
            .soft_ccd_prediction(1.0)
            .additional_solver_iterations(2)
        )
        shape = (
            rapier.Collider.capsule_y(max(bone.length / 2 - bone.radius, 0.01), bone.radius)
            .translation((0.0, bone.length / 2, 0.0))
            .mass(bone.mass)
            .friction(0.9)
            .collision_groups(rapier.InteractionGroups(group, group))
        )
        handle: rapier.RigidBodyHandle = self._rapier.add_body(body, colliders=[shape])
        return handle


def _joint(bone: Bone, parent: Bone) -> rapier.GenericJoint:
    """A joint that the pose at death already satisfies, so that nothing snaps."""
    pose = bone.transform @ np.linalg.inv(parent.transform)
    frame = _rotation(bone.neutral)
    turn = frame.inverse() * _rotation(pose)
    sign = -1.0 if turn.w < 0.0 else 1.0
    angles = [2.0 * atan2(part * sign, turn.w * sign) for part in (turn.i, turn.j, turn.k)]
    locked = rapier.JointAxesMask.LOCKED_SPHERICAL_AXES
    if bone.joint == "hinge":
        locked, angles = rapier.JointAxesMask.LOCKED_REVOLUTE_AXES, angles[:1]
        frame = _rotation(pose) * rapier.Rotation3.from_scaled_axis((-angles[0], 0.0, 0.0))
    joint = rapier.GenericJointBuilder(locked).contacts_enabled(False)
    joint = joint.local_frame1(rapier.Isometry3(_triple(pose[3]), frame))
    for axis, angle, (low, high) in zip(_AXES, angles, bone.limits, strict=False):
        joint = joint.limits(axis, min(radians(low), angle), max(radians(high), angle))
        joint = joint.motor_velocity(axis, 0.0, _JOINT_DRAG)
    return joint.build()


def _rotation(matrix: Floats) -> rapier.Rotation3:
    (a, b, c), (d, e, f), (g, h, i) = matrix[:3, :3].tolist()
    # Each row is the quaternion times one of its own parts; the longest is the most exact.
    rows = (
        (1 + a + e + i, f - h, g - c, b - d),
        (f - h, 1 + a - e - i, b + d, c + g),
        (g - c, b + d, 1 - a + e - i, f + h),
        (b - d, c + g, f + h, 1 - a - e + i),
    )
    best = max(rows, key=lambda row: hypot(*row))
    return rapier.Rotation3.from_quaternion(*(part / hypot(*best) for part in best))


def _isometry(matrix: Floats) -> rapier.Isometry3:
    return rapier.Isometry3(_triple(matrix[3]), _rotation(matrix))


def _triple(values: Any) -> Triple:
    x, y, z, *_ = values
    return float(x), float(y), float(z)


def _check(bones: Sequence[Bone], velocity: Triple, impulse: Triple) -> None:
    if not 1 <= len(bones) <= MAX_BONES:
        raise SheliakError(f"a ragdoll needs from 1 to {MAX_BONES} bones, not {len(bones)}")
    if not isfinite(sum(velocity) + sum(impulse)):
        raise SheliakError("a ragdoll's velocity and impulse must be finite")
    for index, bone in enumerate(bones):
        sizes = (bone.length, bone.radius, bone.mass)
        if not -1 <= bone.parent < index:
            raise SheliakError(f"bone {index} must come after its parent, {bone.parent}")
        if bone.joint not in ("ball", "hinge"):
            raise SheliakError(f"bone {index}'s joint must be ball or hinge, not {bone.joint!r}")
        total = sum(sizes) + bone.transform.sum() + bone.neutral.sum() + np.sum(bone.limits)
        if not (isfinite(total) and min(sizes) > 0.0):
            raise SheliakError(f"bone {index} must be finite, with a length, a radius and a mass")
        if abs(np.linalg.det(bone.transform) - 1.0) > 0.05:
            raise SheliakError(f"bone {index}'s transform may only turn and move it")
