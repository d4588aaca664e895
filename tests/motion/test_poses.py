import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sheliak.core import SheliakError
from sheliak.geometry.transforms import angle_between, from_angles, rotate
from sheliak.motion import Clip, Pose, Skeleton, two_bone_ik

ARM = Skeleton(("a", "b", "c"), (-1, 0, 1), np.array([(0, 0, 1.0), (0, 1, 0), (0, 2, 0)]))


def yawed(*angles):
    return from_angles([(angle, 0, 0) for angle in angles])


def turning(**fields):
    frames = np.stack((yawed(0, 0, 0), yawed(90, 0, 0)))
    return Clip(frames, np.array([(0, 0, 0.0), (4, 0, 0)]), 2.0, **fields)


def test_forward_kinematics_carries_children_and_takes_batches():
    pose = Pose(np.stack((yawed(0, 0, 0), yawed(90, 90, 0))), np.array([(0, 0, 1), (5, 0, 0)]))
    assert_allclose(ARM.model_matrices(pose)[:, 2, 3, :3], [(0, 3, 1), (4, -2, 0)], atol=1e-12)


def test_a_mask_blends_only_a_joint_and_those_below_it():
    other = Pose(yawed(80, 80, 80), np.zeros(3))
    pose = ARM.rest_pose().blended(other, 0.5, ARM.mask("b"))
    assert angle_between(pose.rotations, yawed(0, 40, 40)).max() < 1e-9
    assert_allclose(pose.root, (0, 0, 1))


def test_a_clip_interpolates_and_then_holds_or_loops():
    assert angle_between(turning().sample(1).rotations, yawed(45, 0, 0)).max() < 1e-9
    assert [turning().sample(time).root[0] for time in (-1, 0.5, 9)] == [0, 1, 4]
    assert turning(loop=True).sample(4.5).root[0] == 1


def test_curves_are_sampled_and_a_missing_one_is_zero():
    clip = turning(curves={"pull": np.array([1.0, 3.0])})
    assert (clip.curve("pull", 1), clip.curve("other", 1)) == (2, 0)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Skeleton(("a", "b"), (-1, 1), np.zeros((2, 3))), "after its parent"),
        (lambda: Skeleton(("a", "a"), (-1, 0), np.zeros((2, 3))), "different names"),
        (lambda: ARM.mask("bb"), "did you mean 'b'"),
        (lambda: turning(curves={"x": np.zeros(3)}), "each frame"),
        (lambda: turning(curves={"x": np.full(2, np.nan)}), "finite"),
    ],
)
def test_malformed_skeletons_and_clips_are_refused(make, cause):
    with pytest.raises(SheliakError, match=cause):
        make()


points = st.tuples(*[st.integers(-10, 10).map(lambda n: n / 10)] * 3)


@given(points, points, st.sampled_from((-1, 1)))
def test_a_limb_keeps_its_lengths_and_gets_as_near_as_it_can(target, pole, bend):
    upper, lower, middle, end = two_bone_ik((0, 0, 0), target, pole, 0.5, 0.4, bend)
    assert_allclose(rotate(upper, (0, 0, -0.5)), middle, atol=1e-6)
    assert_allclose(middle + rotate(lower, (0, 0, -0.4)), end, atol=1e-6)
    distance = np.linalg.norm(target)
    shortfall = abs(distance - np.clip(distance, 0.1, 0.9))
    assert np.linalg.norm(np.subtract(end, target)) == pytest.approx(shortfall, abs=2e-4)
    assert np.dot(np.cross(end, middle), np.cross(end, pole)) > -1e-9
