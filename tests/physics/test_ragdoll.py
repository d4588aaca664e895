from math import nan

import numpy as np
import pytest
from pytest import approx

from sheliak.core import SheliakError
from sheliak.generate import Body
from sheliak.geometry.mesh import Mesh
from sheliak.motion import AnimationInput, Animator
from sheliak.physics.ragdoll import RagdollWorld
from tests.support.physics import box, floor, stairs


@pytest.fixture(scope="module")
def posed():
    rig = Body().build()

    def posed(place=(0, 0, 0), **given):
        animator, world = Animator(rig), np.eye(4)
        world[3, :3] = place
        for _ in range(10):
            animator.update(0.05, AnimationInput(**given))
        return animator.ragdoll_bones(world)

    return posed


def fall(world, doll, seconds=6, rate=60):
    poses = [doll.transforms()]
    while not doll.resting and len(poses) < seconds * rate:
        world.step(1 / rate)
        poses.append(doll.transforms())
    return np.array(poses)


def centres(bones, poses):
    lengths = np.array([bone.length for bone in bones])[:, None]
    return poses[..., 3, :3] + poses[..., 1, :3] * lengths / 2


def widest_gap(bones, poses):
    """How far any joint came apart."""
    gaps = []
    for index, bone in enumerate(bones[1:], 1):
        socket = bone.transform[3] @ np.linalg.inv(bones[bone.parent].transform)
        gaps.append(np.linalg.norm(socket @ poses[:, bone.parent] - poses[:, index, 3], axis=1))
    return np.max(gaps)


@pytest.mark.parametrize("rate", [15, 60, 240])
@pytest.mark.parametrize(
    "pose",
    [{}, {"hold": "rifle", "aiming": True, "velocity": (0, 6, 0)}, {"crouched": True}],
    ids=["idle", "running", "crouched"],
)
def test_a_body_falls_whole_and_comes_to_rest_on_the_floor(posed, pose, rate):
    world, bones = RagdollWorld(floor()), posed(**pose)
    doll = world.add(bones, pose.get("velocity", (0, 0, 0)), (20, -90, 0))
    poses = fall(world, doll, rate=rate)
    assert poses[0] == approx(np.array([bone.transform for bone in bones]), abs=1e-4)
    assert doll.resting
    heights = centres(bones, poses)[..., 2]
    assert heights[-1].max() < 0.55
    assert heights.max() < heights[0].max() + 0.15
    assert np.all(heights[-1] > [bone.radius - 0.02 for bone in bones])
    assert widest_gap(bones, poses) < 0.03


def test_joints_keep_to_their_limits(posed):
    world, bones = RagdollWorld(Mesh.joined([floor(), *stairs(0.3, 0.4, 9)])), posed((0, 6, 3))
    poses = fall(world, world.add(bones, (0, -4, 0), (50, -200, 0)))
    assert centres(bones, poses[-1])[0, 2] < 2.5
    for index, bone in enumerate(bones):
        if bone.joint == "hinge":
            turns = poses[:, index] @ np.linalg.inv(bone.neutral @ poses[:, bone.parent])
            bends = np.degrees(np.arctan2(turns[:, 1, 2], turns[:, 1, 1]))
            assert np.abs(bends).max() < bone.limits[0][1] + 10
            assert turns[:, 0, 0].min() > 0.95


def test_a_blow_throws_a_body_its_way(posed):
    world, bones = RagdollWorld(floor()), posed()
    left, right = (world.add(bones, impulse=(x, 0, 0)) for x in (-200, 200))
    fall(world, left)
    assert left.transforms()[0, 3, 0] < -0.7
    assert right.transforms()[0, 3, 0] > 0.7


@pytest.mark.parametrize(
    ("place", "velocity"), [((0, 0, 30), (0, 0, -50)), ((0, 0, 0), (0, 14, 0))]
)
def test_a_fast_body_passes_neither_floor_nor_wall(posed, place, velocity):
    world, bones = RagdollWorld(Mesh.joined([floor(), box((-9, 9), (2, 2), (0, 9))])), posed(place)
    doll = world.add(bones, velocity)
    last = centres(bones, fall(world, doll)[-1])
    assert doll.resting
    assert last[:, 2].min() > 0
    assert last[:, 1].max() < 2


def test_one_that_dies_with_its_arms_in_a_wall_is_neither_flung_nor_hung(posed):
    world = RagdollWorld(Mesh.joined([floor(), box((-9, 9), (0.35, 1), (0, 9))]))
    bones = posed(hold="rifle", aiming=True)
    poses = fall(world, world.add(bones))
    assert np.abs(centres(bones, poses)).max() < 2
    assert centres(bones, poses[-1])[0, 2] < 0.5
    assert centres(bones, poses[-1])[:, 2].max() < 0.9
    assert widest_gap(bones, poses) < 0.05


def test_a_closed_ragdoll_keeps_its_pose_and_an_endless_fall_ends(posed):
    world = RagdollWorld(Mesh.of([], []))
    closed, falling = world.add(posed()), world.add(posed())
    world.step(1e9)
    closed.close()
    pose = closed.transforms()
    fall(world, falling, seconds=9, rate=10)
    world.close()
    closed.close()
    assert falling.resting
    assert np.array_equal(closed.transforms(), pose)
    assert pose[0, 3, 2] > 0.5


@pytest.mark.parametrize(
    "change",
    [{"parent": 5}, {"mass": 0}, {"length": nan}, {"joint": "x"}, {"transform": np.zeros((4, 4))}],
)
def test_a_bad_bone_is_named(posed, change):
    bones = list(posed())
    bones[2] = bones[2]._replace(**change)
    with pytest.raises(SheliakError, match="bone 2"):
        RagdollWorld(floor()).add(bones)
