from functools import cache

import numpy as np
from numpy.testing import assert_allclose

from sheliak.generate import Body
from tests.support.characters import Walker

PATH = [(0, -0.1, 0.98), (0, -0.2, 0.7), (0, -0.3, 0.4), (0, -0.5, 0.2), (0, -0.8, 0.15)]
JOINTS = [f"tail_{number}" for number in range(1, 5)]


@cache
def tailed():
    return Body(frame="animal", tail={"path": PATH, "radii": [0.03], "seconds": 1.0}).build()


def spin(walker, rate, seconds=0.6):
    for _ in range(round(seconds / walker.dt)):
        walker.step(yaw=walker.state.yaw + rate * walker.dt)
    return walker.joint("tail_4")


def test_a_tail_sways_by_itself_and_never_stretches():
    walker = Walker(tailed())
    places = np.array([[walker.joint(name) for name in JOINTS] for _ in walker.frames(1.0)])
    assert np.ptp(places[:, -1, 0]) > 0.1
    lengths = np.linalg.norm(np.diff(PATH, axis=0), axis=1)[:-1]
    assert_allclose(np.linalg.norm(np.diff(places, axis=1), axis=2), [lengths] * 60, atol=1e-6)


def test_each_joint_carries_its_skin_to_the_next():
    walker = Walker(tailed())
    spin(walker, 400)
    for name, following, end in zip(JOINTS, JOINTS[1:], PATH[1:], strict=False):
        skin = walker.animator.skin[walker.rig.skeleton.index(name)]
        assert_allclose(((*end, 1) @ skin)[:3], walker.joint(following), atol=1e-4)


def test_a_spin_flings_it_out_behind_the_turn_and_it_settles_again():
    left, right = Walker(tailed()), Walker(tailed())
    to_left, to_right = spin(left, 500), spin(right, -500)
    assert min(to_left[2], to_right[2]) > 0.7
    assert to_left[0] < to_right[0] - 0.3
    assert spin(left, 0, 2.0)[2] < 0.35


def test_it_streams_behind_a_runner_at_any_frame_rate():
    fast, slow = (
        Walker(tailed(), rate).run(1.0, velocity=(0, 6, 0)).joint("tail_4") for rate in (120, 20)
    )
    assert fast[1] < -0.6
    assert_allclose(fast, slow, atol=0.15)


def test_it_lies_on_the_ground_when_the_body_crouches():
    walker = Walker(tailed()).run(1.0, crouched=True)
    on_tail = walker.rig.mesh.joints[:, 0] >= walker.rig.skeleton.index("tail_1")
    assert -0.02 < walker.vertices()[on_tail, 2].min() < 0.06


def test_it_goes_with_a_ragdoll_that_falls_below_where_it_stood():
    walker = Walker(tailed())
    before = walker.vertices()
    transforms = np.array([bone.transform for bone in walker.animator.ragdoll_bones(walker.world)])
    transforms[:, 3, 2] -= 5
    walker.animator.pose_from_ragdoll(transforms)
    assert_allclose(walker.vertices(), before - (0, 0, 5), atol=1e-4)
