"""The pose that an animator's kernels fill in, from the hips outwards: a row for each joint."""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from ..core import Triple, wrap_angle
from ..core.kernels import kernel, subkernel
from ..geometry.transforms import Floats
from . import scalar, stride
from .humanoid import Humanoid
from .ik import two_bone_ik
from .scalar import Quat, lerp, multiply, nlerp, place, rotate

# A joint's columns. The local rotation is as the clips have it; the next two are in model space.
LOCAL, ROTATION, POSITION, _OFFSET, _PARENT = 0, 4, 8, 11, 14
# A limb's row is its `Limb`, and then a leg's toe or an arm's clavicle.
ROOT, MIDDLE, END, UPPER, LOWER, _BEND, EXTRA = range(7)

# Python still calls these as they are.
_jitable: Any = register_jitable
for _function in (
    *(scalar.clamp, scalar.from_axes, scalar.smoothstep, scalar.tilt, scalar.turn),
    *(stride.aheadness, stride.cadence_at, wrap_angle),
    *(lerp, multiply, nlerp, place, rotate, two_bone_ik),
):
    _jitable(error_model="numpy", no_cfunc_wrapper=True)(_function)


def blank_pose(body: Humanoid) -> Floats:
    pose = np.zeros((len(body.parents), _PARENT + 1))
    pose[:, _OFFSET:_PARENT], pose[:, _PARENT] = body.offsets, body.parents
    return pose


def leg_rows(body: Humanoid) -> Floats:
    return np.column_stack((body.legs, body.toes))


def arm_rows(body: Humanoid) -> Floats:
    return np.column_stack((body.arms, body.clavicles))


@subkernel
def quat_at(pose: Floats, joint: int, column: int) -> Quat:
    w, x = pose[joint, column], pose[joint, column + 1]
    return w, x, pose[joint, column + 2], pose[joint, column + 3]


@subkernel
def point_at(pose: Floats, joint: int, column: int) -> Triple:
    return pose[joint, column], pose[joint, column + 1], pose[joint, column + 2]


@subkernel
def put(pose: Floats, joint: int, column: int, values: tuple[float, ...]) -> None:
    for index in range(len(values)):
        pose[joint, column + index] = values[index]


@subkernel
def locate(pose: Floats, joint: int) -> Triple:
    """Where the joint's parent puts it."""
    parent = int(pose[joint, _PARENT])
    origin, rotation = point_at(pose, parent, POSITION), quat_at(pose, parent, ROTATION)
    return place(origin, rotation, point_at(pose, joint, _OFFSET))


@subkernel
def follow(pose: Floats, joint: int) -> None:
    """Pose a joint as the clips have it."""
    above = quat_at(pose, int(pose[joint, _PARENT]), ROTATION)
    put(pose, joint, POSITION, locate(pose, joint))
    put(pose, joint, ROTATION, multiply(above, quat_at(pose, joint, LOCAL)))


@subkernel
def follow_limb(pose: Floats, limb: Floats) -> None:
    for column in range(END + 1):
        follow(pose, int(limb[column]))


@subkernel
def reach(
    pose: Floats, limb: Floats, target: Triple, rotation: Quat, pole: Triple, weight: float
) -> None:
    """Move a limb's end from where the clips have it towards a target."""
    root, middle, end, bend = int(limb[ROOT]), int(limb[MIDDLE]), int(limb[END]), limb[_BEND]
    follow_limb(pose, limb)
    if weight <= 0.0:
        return
    if weight < 1.0:
        target = lerp(point_at(pose, end, POSITION), target, weight)
        pole = lerp(rotate(quat_at(pose, root, ROTATION), (0.0, bend, 0.0)), pole, weight)
        rotation = nlerp(quat_at(pose, end, ROTATION), rotation, weight)
    start = point_at(pose, root, POSITION)
    upper, lower, bent, reached = two_bone_ik(start, target, pole, limb[UPPER], limb[LOWER], bend)
    put(pose, root, ROTATION, upper)
    put(pose, middle, ROTATION, lower)
    put(pose, end, ROTATION, rotation)
    put(pose, middle, POSITION, bent)
    put(pose, end, POSITION, reached)


@subkernel
def write_joints(pose: Floats, joints: Floats) -> None:
    """Each joint's matrix."""
    for joint in range(len(pose)):
        w, x, y, z = quat_at(pose, joint, ROTATION)
        px, py, pz = point_at(pose, joint, POSITION)
        rows = (
            (1.0 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y), 0.0),
            (2 * (x * y - w * z), 1.0 - 2 * (x * x + z * z), 2 * (y * z + w * x), 0.0),
            (2 * (x * z + w * y), 2 * (y * z - w * x), 1.0 - 2 * (x * x + y * y), 0.0),
            (px, py, pz, 1.0),
        )
        for row in range(4):
            for column in range(4):
                joints[joint, row, column] = rows[row][column]


@kernel("void(f8[:, :, ::1], f8[:, :, ::1], f4[:, :, ::1])")
def write_skin(inverse_binds: Floats, joints: Floats, skin: Any) -> None:
    for joint in range(len(skin)):
        for row in range(4):
            for column in range(4):
                total = 0.0
                for term in range(4):
                    total += inverse_binds[joint, row, term] * joints[joint, term, column]
                skin[joint, row, column] = total
