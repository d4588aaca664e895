import itertools
import re

import numpy as np
import pytest

from sheliak.core import SheliakError
from sheliak.motion.importing import read_motion
from tests.support.motion_files import ARM_BVH, z_up

ELBOWS = [(2, 0, 1), (1.5, 0, 3), (3, 2, 1)]


@pytest.fixture
def read(tmp_path):
    def read(text, name="arm.bvh", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_motion(tmp_path / name, **{"units": "m", **options})

    return read


def test_an_arm_comes_out_with_z_up(read):
    file = read(ARM_BVH)
    clip = file.clips["arm"]
    assert (file.joints, file.parents, file.warnings) == (("shoulder", "elbow"), (-1, 0), ())
    assert (clip.frames, clip.rate, clip.seconds) == (3, 25, 0.08)
    np.testing.assert_allclose(clip.positions()[:, 1], ELBOWS, atol=1e-12)
    np.testing.assert_allclose(file.ends["elbow"], (0, -0.5, 0))
    np.testing.assert_allclose(file.rest.rotations, [(1, 0, 0, 0)] * 2)


def test_between_frames_a_joint_swings_along_its_arc(read):
    world = read(ARM_BVH).clip().world_at([0.02, -1, 9])
    halfway = (0.75 + 2**0.5, 0, 1 + 2**0.5)
    np.testing.assert_allclose(world[:, 1, 3, :3], [halfway, ELBOWS[0], ELBOWS[2]], atol=1e-12)


def test_frames_are_picked_by_number_slice_or_list(read):
    file = read(ARM_BVH)
    clip = file.clip("arm")
    for frames, rows in ((1, [1]), (slice(1, None), [1, 2]), ((2, 0), [2, 0]), ([], [])):
        np.testing.assert_array_equal(clip.world(frames), clip.world()[rows])
    with pytest.raises(SheliakError, match="only frames 0 to 2"):
        clip.world(3)
    with pytest.raises(SheliakError, match="did you mean 'arm'"):
        file.clip("arms")


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_rotations_apply_in_the_order_listed(read, order):
    channels = " ".join(f"{'XYZ'[axis]}rotation" for axis in order)
    text = ARM_BVH.replace("3 Zrotation Xrotation Yrotation", f"3 {channels}")
    turn = np.eye(3)
    for axis, angle in zip(order, np.radians([10, 20, 30]), strict=True):
        a, b = (axis + 1) % 3, (axis + 2) % 3
        step = np.eye(3)
        step[a, a] = step[b, b] = np.cos(angle)
        step[b, a], step[a, b] = np.sin(angle), -np.sin(angle)
        turn = turn @ step
    shoulder, elbow = read(text, up="z").clip().world(2)[0, :, :3, :3]
    np.testing.assert_allclose((elbow @ shoulder.T).T, turn, atol=1e-12)


@pytest.mark.parametrize(
    ("rows", "offsets"),
    [
        (["0 0 0", "0 0 0"], [(2, 0, 0), (2, 0, 0)]),
        (["0.00002 0 0", "0 -0.000001 0"], [(2, 0, 0), (2, 0, 0)]),
        (["0 0 0", "0 3 0"], [(0, 0, 0), (0, 3, 0)]),
    ],
)
def test_position_channels_replace_the_offset_unless_always_zero(read, rows, offsets):
    head = ARM_BVH.partition("MOTION")[0].replace("3 Zrot", "6 Xposition Yposition Zposition Zrot")
    frames = "".join(f"0 0 0 0 0 0 {row} 0 0 0\n" for row in rows)
    points = read(f"{head}MOTION\nFrames: 2\nFrame Time: 0.1\n{frames}").clip().positions()
    np.testing.assert_allclose(points[:, 0], [(0, 0, 1)] * 2)
    np.testing.assert_allclose(points[:, 1] - points[:, 0], z_up(offsets))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n", 9).replace("0\n", "0\r"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.lower(),
        lambda text: text.replace(" ", "\t").replace("\n", " \n\n") + "\x1a",
        lambda text: re.sub(r"\n *\{", " {", text),
        lambda text: text.replace(".", ",").replace("Frames: ", "Frames:").rstrip(),
        lambda text: f"# exported\n{text}# the end\n",
    ],
)
def test_other_ways_to_write_the_same_file(read, change):
    file = read(change(ARM_BVH), "ARM.BVH")
    assert file.joints == ("shoulder", "elbow")
    np.testing.assert_array_equal(file.clip().world(), read(ARM_BVH).clip().world())


@pytest.mark.parametrize("name", ["End", "End Site", "Bip01 L Arm", "rig:arm.L", "肘", "#1", "{a}"])
def test_odd_names_are_kept(read, name):
    assert read(ARM_BVH.replace("elbow", name)).joints == ("shoulder", name)


def test_repeated_and_blank_names_are_made_unique(read):
    assert read(ARM_BVH.replace("elbow", "shoulder")).joints == ("shoulder", "shoulder_2")
    assert read(ARM_BVH.replace("elbow", "")).joints == ("shoulder", "joint_1")


@pytest.mark.parametrize("declared", [2, 4])
def test_a_frame_count_off_by_one_is_a_warning(read, declared):
    file = read(ARM_BVH.replace("Frames: 3", f"Frames: {declared}"))
    assert file.clip().frames == 3
    assert f"arm.bvh:17: the file declares {declared} frames but holds 3" in file.warnings[0]


def test_several_roots_share_an_added_one_and_need_no_motion(read):
    tree = ARM_BVH.partition("MOTION")[0]
    file = read(tree + tree.removeprefix("HIERARCHY"))
    assert file.joints == ("root", "shoulder", "elbow", "shoulder_2", "elbow_2")
    assert (file.parents, file.clips) == ((-1, 0, 1, 0, 3), {})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (ARM_BVH, "", "1: the file ends where HIERARCHY should be"),
        ("HIERARCHY", "<html>", "1: expected HIERARCHY, not '<html>'"),
        ("OFFSET 2 0 0", "OFFSET 2 nan 0", "8: the OFFSET's Y must be finite"),
        ("OFFSET 2 0 0", "OFFSET 2 0", "9: the OFFSET's Z must be a number, not 'CHANNELS'"),
        ("OFFSET 2 0 0", "", "14: the joint 'elbow' has no OFFSET"),
        ("3 Zrotation", "3 Zrotatoin", "9: .*did you mean 'Zrotation'"),
        ("3 Zrotation", "3 Xrotation", "9: the joint 'elbow' has Xrotation twice"),
        ("CHANNELS 3", "CHANNELS 999999999", "10: .*declares 999999999 channels"),
        ("}\nMOTION", "MOTION", "15: expected OFFSET, .* in the joint 'shoulder', not 'MOTION'"),
        ("Frames: 3", "Frames: 9", "21: the file declares 9 frames but holds 3; is it cut short"),
        ("Frames: 3", "Frames: 1", "21: the file declares 1 frames but holds more"),
        ("Frames: 3", "Frames: -3", "17: the number of frames must be a whole number"),
        ("Frames: 3", "Frames: 900000000", "17: .*900,000,000 frames; the limit is 500,000"),
        (".04", "0", "18: the frame time must be"),
        (".04", "1e6", "18: the clip lasts 2e\\+06 s; the limit is 14,400 s"),
        (" 20 30\n", "", "21: frame 2 has 7 numbers, but the hierarchy has 9 channels"),
        (" 20 30", " 20 30 40", "21: frame 2 has over 9 numbers"),
        (" 20 30", " inf 30", "21: Xrotation of 'elbow' must be finite"),
        (" 20 30", " -1.#IND 30", "21: Xrotation of 'elbow' must be a number"),
        ("JOINT elbow", "JOINT a {\n" * 2000, "1029: too many joints; the limit is 1,024"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_give_the_line_and_the_cause(read, old, new, message):
    with pytest.raises(SheliakError, match=rf"arm\.bvh:{message}"):
        read(ARM_BVH.replace(old, new))


def test_files_that_cannot_be_read_say_why(tmp_path):
    (tmp_path / "folder.bvh").mkdir()
    (tmp_path / "pointer.glb").write_text("version https://git-lfs.github.com/spec/v1\n")
    with (tmp_path / "huge.bvh").open("wb") as stream:
        stream.truncate(64 * 2**20 + 1)
    for name, cause in {
        "absent.bvh": "No such file",
        "folder.bvh": "not a file",
        "pointer.glb": "Git LFS pointer",
        "huge.bvh": "the limit is 67,108,864",
        "walk.c3d": "ends in one of .bvh, .gltf, .glb, .fbx",
    }.items():
        with pytest.raises(SheliakError, match=f"{name}: .*{cause}"):
            read_motion(tmp_path / name)
