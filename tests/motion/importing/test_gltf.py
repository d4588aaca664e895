import re

import numpy as np
import pytest

from sheliak.core import SheliakError
from sheliak.motion import Pose
from sheliak.motion.importing import read_motion, rigid
from tests.support.motion_files import PNG, Y_UP_TO_Z_UP, Gltf, arm_gltf, z_up
from tests.support.slow_gltf import SlowGltf


def changed(field, value):
    gltf = arm_gltf()
    *steps, last = [int(step) if step.isdigit() else step for step in re.findall(r"\w+", field)]
    owner = gltf.json
    for step in steps:
        owner = owner[step]
    owner[last] = value
    return gltf


@pytest.mark.parametrize("name", ["arm.gltf", "ARM.GLB"])
@pytest.mark.parametrize("animation", range(4))
def test_joints_and_vertices_agree_with_a_slow_evaluation(tmp_path, name, animation):
    path = arm_gltf().write(tmp_path / name)
    file, slow = read_motion(path), SlowGltf(path)
    assert (file.joints, file.warnings) == (("shoulder", "elbow", "hand"), ())
    assert list(file.clips) == ["LINEAR", "STEP", "CUBICSPLINE", "clip_3"]
    clip = list(file.clips.values())[animation]
    assert (clip.frames, clip.seconds) == (33, 1.0)
    times = [0, 0.1, 0.25, 0.37, 0.5, 0.61, 0.75, 0.99, 1.0]
    for time, world in zip(times, clip.world_at(times), strict=True):
        expected = slow.world(animation, 0.25 + time)
        converted = Y_UP_TO_Z_UP.T @ expected[[3, 1, 0]].swapaxes(1, 2) @ Y_UP_TO_Z_UP
        np.testing.assert_allclose(world, converted, atol=1e-9)
        for mesh, node in zip(file.meshes, (5, 4), strict=True):
            vertices = z_up(slow.vertices(node, expected))
            np.testing.assert_allclose(mesh.posed(world), vertices, atol=2e-5)


def test_meshes_keep_their_names_colours_and_texture(tmp_path):
    torch, sleeve = read_motion(arm_gltf().write(tmp_path / "arm.glb")).meshes
    assert (torch.name, torch.rigid, sleeve.name, sleeve.rigid) == ("torch", True, "sleeve", False)
    assert (torch.joints == 2).all() and torch.triangles.tolist() == [[0, 1, 2], [1, 3, 2]]
    assert (sleeve.base_colour, sleeve.texture) == ((1, 0.5, 0.25, 1), (PNG, "image/png"))
    np.testing.assert_allclose(sleeve.uvs[:2], [(0, 1), (0.2, 0)])
    np.testing.assert_allclose(sleeve.colours[0], (1, 0.2, 0, 1))


@pytest.mark.parametrize("scale", [1, -1])
def test_faces_agree_with_their_normals_even_when_mirrored(tmp_path, scale):
    gltf = changed("nodes[5].scale", [scale, 1, 1])
    torch = read_motion(gltf.write(tmp_path / "arm.glb")).meshes[0]
    a, b, c = torch.positions[torch.triangles[0]]
    face = np.cross(b - a, c - a)
    np.testing.assert_allclose(face / np.linalg.norm(face), torch.normals[0], atol=1e-6)


def test_a_texture_transform_moves_the_uvs(tmp_path):
    change = {"offset": [0.5, 0], "rotation": np.pi / 2, "scale": [2, 3]}
    field = "materials[0].pbrMetallicRoughness.baseColorTexture.extensions"
    gltf = changed(field, {"KHR_texture_transform": change})
    gltf.json["extensionsRequired"] = ["KHR_texture_transform", "KHR_materials_unlit"]
    uvs = read_motion(gltf.write(tmp_path / "arm.glb")).meshes[1].uvs
    np.testing.assert_allclose(uvs[:2], [(3.5, 0), (0.5, -0.4)], atol=1e-6)


def test_the_four_strongest_of_more_joints_are_kept(tmp_path):
    gltf = arm_gltf()
    gltf.json["meshes"][0]["primitives"][0]["attributes"] |= {
        "JOINTS_1": gltf.accessor([[1, 1, 1, 1]] * 4, "uint8"),
        "WEIGHTS_1": gltf.accessor([[0.1, 0.5, 0.3, 0.2]] * 4),
    }
    file = read_motion(gltf.write(tmp_path / "arm.glb"))
    np.testing.assert_allclose(file.meshes[1].weights[0], [0.5, 0.25, 0.15, 0.1])
    assert "four strongest" in file.warnings[0]


def test_the_skeleton_takes_in_the_scale_at_rest(tmp_path):
    file = read_motion(arm_gltf().write(tmp_path / "arm.glb"))
    np.testing.assert_allclose(np.linalg.norm(file.skeleton.offsets[1:], axis=1), [2, 1])
    rest = file.skeleton.model_matrices(file.rest)
    np.testing.assert_allclose(rest, rigid(file.rest_world), atol=1e-12)


def test_a_clip_keeps_the_movement_of_hips_under_a_still_root(tmp_path):
    nodes = [{"children": [1]}, {"children": [2, 3]}, {"translation": [1, 0, 0]}, {}]
    gltf = Gltf(nodes=nodes, skins=[{"joints": [0, 1, 2, 3]}])
    rise = gltf.accessor([[0, 1, 0], [0, 2, 0]])
    gltf.animation("rise", (1, "translation", gltf.accessor([0, 1]), rise))
    file = read_motion(gltf.write(tmp_path / "a.gltf"))
    clip = file.clip().clip()
    world = file.skeleton.model_matrices(Pose(clip.rotations, clip.roots))
    np.testing.assert_allclose(world[[0, -1], 2, 3, :3], [(1, 0, 1), (1, 0, 2)])


def test_without_a_skin_the_animated_nodes_are_the_joints(tmp_path):
    gltf = changed("skins", None)
    del gltf.json["nodes"][4]["skin"]
    file = read_motion(gltf.write(tmp_path / "arm.glb"))
    assert file.joints == ("root", "stand", "shoulder", "elbow", "hand")
    assert [mesh.joints[0, 0] for mesh in file.meshes] == [4, 0]


def test_a_missing_image_is_a_warning(tmp_path):
    file = read_motion(changed("images[0]", {"uri": "lost.png"}).write(tmp_path / "arm.glb"))
    assert file.meshes[1].texture is None
    assert file.warnings == (f"{file.path}: images[0].uri: the image 'lost.png' is missing",)


@pytest.mark.parametrize("uri", ["sub/a%20b.bin", "sub\\a b.bin", "./sub/../sub/a b.bin"])
def test_a_buffer_may_be_anywhere_in_the_folder(tmp_path, uri):
    gltf = arm_gltf()
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "a b.bin").write_bytes(gltf.data)
    path = gltf.write(tmp_path / "arm.gltf", uri)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b", ", b",\r\n"))
    assert len(read_motion(path).clips) == 4


@pytest.mark.parametrize(
    "uri",
    [
        "../outside.bin",
        "..\\outside.bin",
        "%2e%2e%2Foutside.bin",
        "sub/../../outside.bin",
        "link.bin",
        "door/outside.bin",
        "{folder}/outside.bin",
        "file://{folder}/outside.bin",
        "C:outside.bin",
        "scheme:outside.bin",
        "outside.bin%00",
    ],
)
def test_a_uri_never_leaves_the_folder(tmp_path, uri):
    gltf, folder, uri = arm_gltf(), tmp_path / "model", uri.format(folder=tmp_path)
    folder.mkdir()
    (tmp_path / "outside.bin").write_bytes(gltf.data)
    (folder / "link.bin").symlink_to(tmp_path / "outside.bin")
    (folder / "door").symlink_to(tmp_path)
    with pytest.raises(SheliakError, match=r"buffers\[0\].uri: .* is not inside"):
        read_motion(gltf.write(folder / "arm.gltf", uri))
    with pytest.raises(SheliakError, match=r"images\[0\].uri: .* is not inside"):
        read_motion(changed("images[0]", {"uri": uri}).write(folder / "arm.glb"))


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("asset.version", "1.0", "asset.version: this is glTF '1.0'"),
        ("extensionsRequired", ["KHR_draco_mesh_compression"], "supported: 'KHR_draco_mesh_comp"),
        ("nodes", {}, "nodes: must be a list, not an object"),
        ("nodes[0].children", [9], "nodes[0].children[0]: there is no nodes[9]; the file has 6"),
        ("nodes[0].children", [-1], "nodes[0].children[0]: must be a whole number"),
        ("nodes[0].children", [2], "nodes[0]: it has no root: the nodes above it form a cycle"),
        ("nodes[4].children", [1], "nodes[4].children[0]: nodes[1] is already a child of nodes[3]"),
        ("nodes[1].scale", [1, float("nan"), 1], "nodes[1].scale: must be 3 finite numbers"),
        ("nodes[1].rotation", [0] * 4, "nodes[1].rotation: a quaternion of zeros"),
        ("skins[0].joints", [0, 3], "JOINTS_0: a vertex names joint 2, but its skin has 2"),
        ("skins[0].joints", [0] * 1025, "skins[0].joints: has 1,025 entries; the limit is 1,024"),
        ("skins[0].inverseBindMatrices", 1, "accessors[1].type: must be MAT4 for skins[0].inv"),
        ("accessors[0].count", 4, "accessors[0]: its 4 elements end at byte 256, but bufferViews"),
        ("accessors[0].count", 10**12, "accessors[0].count: decoding this brings the file to"),
        (
            "accessors[0]",
            {"count": 10**6, "type": "MAT4", "componentType": 5126},
            "accessors[0].count: must be at most 500,000 where there is no bufferView",
        ),
        ("accessors[1].count", 10**9, "1,000,000,004 vertices; the limit is 2,000,000"),
        ("accessors[1].sparse.count", 5, "sparse.count: must be at most the accessor's count"),
        ("accessors[2].count", 3, "TEXCOORD_0: has 3 elements, but POSITION has 4"),
        ("bufferViews[0].byteLength", 10**6, "bufferViews[0]: ends at byte 1,000,000, but its"),
        ("bufferViews[0].byteStride", 4, "bufferViews[0].byteStride: must be from 64 to 252"),
        ("buffers", [{"byteLength": 9, "uri": "a.bin"}], "buffers[0].uri: cannot read 'a.bin'"),
        ("buffers", [{"byteLength": 9, "uri": "data:;base64,$"}], "uri: its data is not valid"),
        ("buffers", [{"byteLength": 9, "uri": "data:,abc"}], "is 9, but there are only 3 bytes"),
        ("animations[0].samplers[0].interpolation", "BEZIER", "must be one of LINEAR, STEP"),
        ("animations[0].samplers[0].interpolation", "CUBICSPLINE", "4 CUBICSPLINE keys need 12"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_errors_give_the_field_and_the_cause(tmp_path, field, value, message):
    with pytest.raises(SheliakError, match=rf"arm\.gltf: .*{re.escape(message)}"):
        read_motion(changed(field, value).write(tmp_path / "arm.gltf"))


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([0, 1e9], r"animations\[0\]: the clip lasts 1e\+09 s"),
        ([0, 0.005, 14000], r"animations\[0\]: the clip has 2,800,001 frames"),
        ([0, 2, 1], r"samplers\[0\].input: key 2, at 1 s, is earlier"),
        ([0, np.nan], r"accessors\[0\]: element 1 is not finite"),
    ],
)
def test_impossible_key_times_are_refused(tmp_path, times, message):
    gltf = Gltf(nodes=[{}])
    gltf.animation("a", (0, "scale", gltf.accessor(times), gltf.accessor(np.ones((len(times), 3)))))
    with pytest.raises(SheliakError, match=message):
        read_motion(gltf.write(tmp_path / "a.glb"))


def test_damaged_containers_say_where(tmp_path):
    whole = arm_gltf().write(tmp_path / "a.glb").read_bytes()
    for data, message in {
        whole[:-9]: ": GLB header: declares .* cut short",
        whole[:4] + b"\1" + whole[5:]: ": GLB header: this is version 1",
        whole[:14] + b"\xff" + whole[15:]: ": GLB chunk 0: ends at byte",
        b'{\n"asset":\n{': ":3: not a glTF's JSON",
        b"[" * 100_000: ": the JSON is nested too deeply",
        b"[]," * 2_000_001: ": too much JSON",
    }.items():
        (tmp_path / "a.glb").write_bytes(data)
        with pytest.raises(SheliakError, match=rf"a\.glb{message}"):
            read_motion(tmp_path / "a.glb")
