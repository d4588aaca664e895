import numpy as np
import pytest

from sheliak.core import SheliakError
from sheliak.generate.actions import action_clips
from sheliak.geometry.transforms import angle_between, from_angles, normalised, rotate
from sheliak.motion import Clip, Pose, Skeleton
from sheliak.motion.anatomy import make_skeleton
from sheliak.motion.importing import read_motion
from sheliak.motion.retargeting import Stance, retarget

MANNEQUIN = make_skeleton((1, 1, 1))
BONES = [
    (f"{top}_{side}", f"{end}_{side}")
    for side in ("left", "right")
    for top, end in (
        ("upper_arm", "forearm"),
        ("forearm", "hand"),
        ("thigh", "shin"),
        ("shin", "foot"),
    )
]
KNIGHT = "characters/Knight.glb"
QUATERNIUS = "characters/quaternius/AnimationLibrary_Godot_Standard.gltf"


def places(skeleton, clip):
    return skeleton.model_matrices(Pose(clip.rotations, clip.roots))[..., 3, :3]


def directions(stance, positions):
    """Of the eight long bones, as seen by a body that faces +Y."""
    tops, ends = ([stance.joints[bone[i]] for bone in BONES] for i in (0, 1))
    return normalised(positions[:, ends] - positions[:, tops]) @ stance.facing[:3, :3].T


def degrees_apart(a, b):
    return np.degrees(np.arccos((a * b).sum(-1).clip(-1, 1)))


def other_body(arms, yaw, size):
    """The mannequin with its arms raised by some degrees at rest, turned and resized."""
    offsets = MANNEQUIN.offsets * size
    for side, sign in (("left", 1), ("right", -1)):
        joints = [MANNEQUIN.index(f"{name}_{side}") for name in ("forearm", "hand")]
        offsets[joints] = rotate(from_angles((0, 0, sign * arms)), offsets[joints]) * 1.2
    return Skeleton(MANNEQUIN.names, MANNEQUIN.parents, rotate(from_angles((yaw, 0, 0)), offsets))


@pytest.fixture(scope="module")
def dance():
    clip = action_clips(MANNEQUIN)["dance"]
    travel = np.linspace(0, 1, len(clip))[:, None] * (0, 3, 0)
    return Clip(clip.rotations, clip.roots + travel, clip.seconds, True, {"x": travel[:, 1]})


@pytest.mark.parametrize(("arms", "yaw", "size"), [(0, 0, 1), (45, 90, 0.5), (90, 180, 1.3)])
def test_limbs_point_alike_travel_is_scaled_and_a_round_trip_changes_nothing(
    dance, arms, yaw, size
):
    other = other_body(arms, yaw, size)
    there = retarget(dance, MANNEQUIN, other)
    before, after = places(MANNEQUIN, dance), places(other, there)
    apart = degrees_apart(directions(Stance(MANNEQUIN), before), directions(Stance(other), after))
    assert apart.max() < 0.01
    feet = [MANNEQUIN.index(name) for name in ("toe_left", "toe_right")]
    assert after[:, feet] == pytest.approx(
        rotate(from_angles((yaw, 0, 0)), before[:, feet] * size), abs=1e-6
    )

    back = retarget(there, other, MANNEQUIN)
    assert angle_between(back.rotations, dance.rotations).max() < 0.01
    assert back.roots == pytest.approx(dance.roots, abs=1e-6)
    assert (back.seconds, back.loop, list(back.curves)) == (dance.seconds, True, ["x"])


def test_a_part_of_a_clip_can_be_taken_and_kept_in_place(dance):
    part = retarget(dance, MANNEQUIN, MANNEQUIN, start=0.8, end=1.6)
    assert part.seconds == pytest.approx(0.8)
    assert part.roots[0] == pytest.approx(dance.sample(0.8).root, abs=1e-6)
    still = retarget(dance, MANNEQUIN, MANNEQUIN, in_place=True)
    assert np.abs(still.roots[:, :2]).max() < 0.2
    with pytest.raises(SheliakError, match=r"3\.2 s has no part from 5 s"):
        retarget(dance, MANNEQUIN, MANNEQUIN, start=5)


@pytest.mark.parametrize(
    ("path", "name", "onto"),
    [
        ("cmu/locomotion/16_17.bvh", None, KNIGHT),
        ("cmu/pairs/salsa_02_a.bvh", None, None),
        ("exporters/bvh/bvhtoolbox_walk01.bvh", None, "exporters/gltf/cesium_man.gltf"),
        ("exporters/bvh/pymo_walk.bvh", None, "exporters/bvh/makehuman_tpose.bvh"),
        ("exporters/gltf/cesium_man.gltf", None, "cmu/locomotion/16_35.bvh"),
        (KNIGHT, "1H_Melee_Attack_Chop", None),
        (QUATERNIUS, "Walk_Loop", None),
    ],
)
def test_real_clips_keep_their_limb_directions_and_their_feet_on_the_ground(
    third_party_file, path, name, onto
):
    file = read_motion(third_party_file(f"motion/{path}"))
    target = Stance.of(read_motion(third_party_file(f"motion/{onto}")) if onto else MANNEQUIN)
    source = file.clip(name)
    clip = retarget(source, file, target)
    before = source.world_at(np.linspace(0, source.seconds, len(clip)))[..., 3, :3]
    after = places(target.skeleton, clip)
    apart = degrees_apart(directions(Stance.of(file), before), directions(target, after))
    assert apart.max() < 0.1
    feet = [joint for name, joint in target.joints.items() if name.startswith(("foot", "toe"))]
    lowest = after[:, feet, 2].min(1)
    assert lowest.min() > -0.03
    assert np.median(lowest) < 0.08
