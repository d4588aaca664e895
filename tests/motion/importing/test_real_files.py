"""Other people's files, as their exporters wrote them."""

import numpy as np
import pytest

from sheliak.motion.importing import SUFFIXES, read_motion
from tests.support.motion_files import z_up
from tests.support.slow_gltf import SlowGltf

CMU = 0.0254 / 0.45


@pytest.fixture
def folder(third_party_file):
    return third_party_file("motion")


@pytest.mark.parametrize("every", [20, pytest.param(1, marks=pytest.mark.slow)])
def test_every_file_imports(folder, every):
    paths = sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES)
    assert len(paths) >= 56
    for path in paths[2::every] if every > 1 else paths:
        file = read_motion(path)
        assert file.clips, path
        for clip in list(file.clips.values())[::every]:
            assert len(clip.clip()) == max(clip.frames, 2)
        if "cmu" in path.relative_to(folder).parts:
            unit = 0.01 if "salsa" in path.name else CMU
            assert [finding.value for finding in file.detected] == [unit, "y", True], path


@pytest.mark.parametrize(
    ("name", "detected", "joints", "frames"),
    [
        ("cmu_max_131_01", [CMU, "y", False], 31, 994),
        ("cmu_metres_131_01", [1, "y", False], 31, 995),
        ("makehuman_tpose", [0.1, "z", False], 173, 1),
        ("bvhtoolbox_walk01", [0.01, "y", False], 19, 101),
        ("pymo_walk", [0.0254, "y", False], 23, 1064),
        ("assimp_boxing_toes", [0.01, "y", False], 21, 3070),
    ],
)
def test_each_exporters_units_and_axes_are_found(folder, name, detected, joints, frames):
    file = read_motion(folder / "exporters/bvh" / f"{name}.bvh")
    assert [finding.value for finding in file.detected] == detected
    assert (len(file.joints), file.clip().frames) == (joints, frames)
    assert 1.25 < np.ptp(file.clip().positions(0)[0, :, 2]) < 1.8


def test_channels_of_near_zeros_leave_every_bone_its_length(folder):
    """pybvh does not read this file, and replacing its OFFSETs would collapse the body."""
    file = read_motion(folder / "exporters/bvh/makehuman_tpose.bvh")
    points = file.clip().positions()[0]
    bones = np.linalg.norm(points[1:] - points[list(file.parents[1:])], axis=1)
    np.testing.assert_allclose(bones, np.linalg.norm(file.skeleton.offsets[1:], axis=1), atol=1e-9)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "pattern", ["cmu/pairs/18_01.bvh", pytest.param("**/*.bvh", marks=pytest.mark.slow)]
)
def test_joint_positions_agree_with_pybvh(folder, pattern):
    pybvh = pytest.importorskip("pybvh")
    for path in sorted(folder.glob(pattern)):
        if path.stem in ("makehuman_tpose", "assimp_boxing_toes"):
            with pytest.raises(ValueError):
                pybvh.read_bvh_file(path)
            continue
        file, theirs = read_motion(path, t_pose=False), pybvh.read_bvh_file(path)
        expected = z_up(theirs.joint_positions()) * file.detected.units.value
        assert np.linalg.norm(file.clip().positions() - expected, axis=-1).max() < 1e-4, path


@pytest.mark.parametrize(
    "name",
    [
        "exporters/gltf/Fox.glb",
        "exporters/gltf/cesium_man.gltf",
        "exporters/gltf/rigged_simple.gltf",
        "exporters/gltf/interpolation_test.gltf",
        pytest.param("characters/Knight.glb", marks=pytest.mark.slow),
        pytest.param(
            "characters/quaternius/AnimationLibrary_Godot_Standard.gltf", marks=pytest.mark.slow
        ),
    ],
)
def test_gltf_vertices_agree_with_a_slow_evaluation(folder, name):
    file, slow = read_motion(folder / name), SlowGltf(folder / name)
    holders = {
        node.get("name") or slow.json["meshes"][node["mesh"]]["name"]: n
        for n, node in enumerate(slow.nodes)
        if "mesh" in node
    }
    meshes = {mesh.name: mesh for mesh in reversed(file.meshes)}
    assert meshes.keys() == holders.keys()
    for index, clip in enumerate(file.clips.values()):
        time = 0.377 * clip.seconds
        expected, world = slow.world(index, slow.start(index) + time), clip.world_at(time)[0]
        for key, mesh in meshes.items():
            vertices = z_up(slow.vertices(holders[key], expected, every=17))
            np.testing.assert_allclose(mesh.posed(world)[::17], vertices, atol=2e-5, rtol=1e-5)


def test_the_knight_has_his_clips_texture_and_helmet(folder):
    file = read_motion(folder / "characters/Knight.glb")
    assert (len(file.joints), len(file.clips)) == (41, 76)
    chop = file.clips["1H_Melee_Attack_Chop"]
    assert (chop.frames, chop.rate) == (33, 30)
    helmet = next(mesh for mesh in file.meshes if mesh.name == "Knight_Helmet")
    assert (helmet.joints == file.joints.index("head")).all()
    assert helmet.texture.mime_type == "image/png" and helmet.texture is file.meshes[0].texture
