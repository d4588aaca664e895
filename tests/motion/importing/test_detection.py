import numpy as np
import pytest

from sheliak.core import SheliakError
from sheliak.generate import Body
from sheliak.geometry import transforms
from sheliak.motion import Clip, Pose, Skeleton
from sheliak.motion.importing import read_motion
from tests.support.motion_files import write_bvh, write_gltf, z_up


@pytest.fixture(scope="module")
def rig():
    return Body().build()


def points(skeleton, clip):
    return skeleton.model_matrices(Pose(clip.rotations, clip.roots))[..., 3, :3]


def order(file, skeleton):
    return [file.joints.index(name) for name in skeleton.names]


@pytest.mark.parametrize("unit", [1, 0.1, 0.0254 / 0.45, 0.0254, 0.01, 0.001])
def test_units_are_judged_from_the_body(tmp_path, rig, unit):
    walk = rig.clips["walk"]
    file = read_motion(write_bvh(tmp_path / "a.bvh", rig.skeleton, walk, unit=unit))
    assert [finding.value for finding in file.detected] == [unit, "y", False]
    assert "longest path" in file.detected.units.reason
    found = points(file.skeleton, file.clip().clip())[:, order(file, rig.skeleton)]
    np.testing.assert_allclose(found, points(rig.skeleton, walk), atol=1e-5)


def test_a_body_that_stands_along_z_is_left_so(tmp_path, rig):
    skeleton = Skeleton(rig.skeleton.names, rig.skeleton.parents, z_up(rig.skeleton.offsets))
    rest = skeleton.rest_pose()
    still = Clip(np.array([rest.rotations] * 2), np.array([rest.root] * 2), 1.0)
    file = read_motion(write_bvh(tmp_path / "a.bvh", skeleton, still))
    assert file.detected.up.value == "z"
    np.testing.assert_allclose(
        file.skeleton.offsets[order(file, skeleton)], rig.skeleton.offsets, atol=1e-6
    )


def test_a_body_lying_on_the_floor_is_not_stood_up(tmp_path, rig):
    rotations = np.array([rig.skeleton.rest_pose().rotations] * 2)
    rotations[:, 0] = transforms.from_axis_angle((1, 0, 0), 90)
    lying = Clip(rotations, np.array([(0, 0, 0.1)] * 2), 1.0)
    assert read_motion(write_bvh(tmp_path / "a.bvh", rig.skeleton, lying)).detected.up.value == "y"


def test_a_leading_reference_pose_is_dropped_and_kept_apart(tmp_path, rig):
    run = rig.clips["run"]
    path = write_bvh(tmp_path / "a.bvh", rig.skeleton, run, t_pose=True)
    file, whole = read_motion(path), read_motion(path, t_pose=False)
    assert file.detected.t_pose.value and file.clip().frames == len(run)
    assert whole.t_pose is None and whole.detected.t_pose == (False, "as given")
    np.testing.assert_allclose(file.t_pose.rotations, file.rest.rotations, atol=1e-9)
    np.testing.assert_array_equal(file.clip().world(), whole.clip().world()[1:])
    np.testing.assert_array_equal(file.t_pose_world, whole.clip().world(0)[0])


def test_all_three_can_be_overridden(tmp_path, rig):
    path = write_bvh(tmp_path / "a.bvh", rig.skeleton, rig.clips["walk"])
    usual = read_motion(path).clip().positions()
    for units in ("Inches", 0.0254, "0.0254"):
        given = read_motion(path, units=units, up="Z", t_pose=True)
        np.testing.assert_allclose(z_up(given.clip().positions()), usual[1:] * 2.54, atol=1e-9)
    assert "give its units" in read_motion(path, units="m").warnings[0]


@pytest.mark.parametrize("up", ["x", "y", "z", "-x", "-y", "-z"])
def test_any_up_axis_becomes_z_without_mirroring(tmp_path, up):
    offsets = z_up(np.vstack(([0, 0, 0], np.eye(3))))
    path = write_gltf(tmp_path / "a.glb", Skeleton(tuple("oxyz"), (-1, 0, 0, 0), offsets), {})
    axes = read_motion(path, up=up).rest_world[1:, 3, :3]
    assert axes["xyz".index(up[-1]), 2] == (-1 if "-" in up else 1)
    assert np.linalg.det(axes) == pytest.approx(1)


@pytest.mark.parametrize(
    "options", [{"units": "furlong"}, {"units": 0}, {"units": float("nan")}, {"up": "w"}]
)
def test_impossible_overrides_are_refused(options):
    with pytest.raises(SheliakError, match="must be"):
        read_motion("a.bvh", **options)


def test_the_mannequin_comes_back_from_a_gltf(tmp_path, rig):
    run = rig.clips["run"]
    file = read_motion(write_gltf(tmp_path / "a.glb", rig.skeleton, {"run": run}, rig.mesh))
    world = file.clip("run").world_at(np.linspace(0, run.seconds, len(run)))
    expected = rig.skeleton.model_matrices(Pose(run.rotations, run.roots))
    np.testing.assert_allclose(world[:, order(file, rig.skeleton)], expected, atol=1e-5)
    skinned = rig.mesh.posed(rig.inverse_binds @ expected[5])
    np.testing.assert_allclose(file.meshes[0].posed(world[5]), skinned, atol=1e-5)
