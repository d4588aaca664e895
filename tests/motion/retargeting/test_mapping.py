import numpy as np
import pytest

from sheliak.core import SheliakError
from sheliak.geometry.transforms import from_angles, rotate
from sheliak.motion import Skeleton
from sheliak.motion.anatomy import make_skeleton
from sheliak.motion.importing import read_motion
from sheliak.motion.retargeting import Stance, map_humanoid

MANNEQUIN = make_skeleton((1, 1, 1))
MIXAMO = "Hips Spine Spine2 Neck Head", "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase"
UNREAL = (
    "pelvis spine_01 spine_03 neck_01 head",
    "clavicle upperarm lowerarm hand thigh calf foot ball",
)
RIGIFY = (
    "spine spine.001 spine.003 spine.004 spine.006",
    "shoulder upper_arm forearm hand thigh shin foot toe",
)
BIPED = "Pelvis Spine Spine1 Neck Head", "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0"
DAZ = "hip abdomen chest neck head", "Collar Shldr ForeArm Hand Thigh Shin Foot Toe"
VRM = "Hips Spine Chest Neck Head", "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase"


def named(scheme, pattern, sides, prefix=""):
    trunk, limbs = (part.split() for part in scheme)
    return [prefix + n for n in trunk + [pattern.format(s, n) for s in sides for n in limbs]]


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    "names",
    [
        named(MIXAMO, "{}{}", ("Left", "Right")),
        named(MIXAMO, "{}{}", ("Left", "Right"), "mixamorig7:"),
        named(MIXAMO, "{}{}", ("Left", "Right"), "mixamorig"),
        named(MIXAMO, "{}{}", ("Left", "Right"), "Top_Hero1_"),
        named(UNREAL, "{1}_{0}", "lr"),
        named(RIGIFY, "{1}.{0}", "LR"),
        named(RIGIFY, "{1}.{0}", "LR", "DEF-"),
        named(BIPED, "{} {}", "LR", "Bip01 "),
        named(DAZ, "{}{}", "lr"),
        named(VRM, "{}_{}", "LR", "J_Bip_"),
        list(MANNEQUIN.names),
    ],
    ids=lambda names: names[7],
)
def test_common_naming_schemes_are_mapped_in_any_letter_case(names, case):
    found = map_humanoid([case(name) for name in names], MANNEQUIN.parents)
    assert found == {name: index for index, name in enumerate(MANNEQUIN.names)}


def test_ik_and_twist_bones_are_skipped():
    helpers = ["ik_hand_l", "ik_foot_r", "lowerarm_twist_01_l", "MCH-foot.L", "head_end"]
    names = [*named(UNREAL, "{1}_{0}", "lr"), *helpers]
    assert max(map_humanoid(names, (*MANNEQUIN.parents, 0, 0, 6, 0, 0)).values()) == 20


def test_an_override_names_a_joint_that_is_not_recognised():
    names = [name.replace("shin_left", "Schienbein") for name in MANNEQUIN.names]
    with pytest.raises(SheliakError, match=r"not a humanoid: no joint was found for shin_left \("):
        map_humanoid(names, MANNEQUIN.parents)
    assert map_humanoid(names, MANNEQUIN.parents, {"shin_left": "Schienbein"})["shin_left"] == 10
    with pytest.raises(SheliakError, match=r"no joint 'Schinbein'.*Schienbein"):
        map_humanoid(names, MANNEQUIN.parents, {"shin_left": "Schinbein"})
    with pytest.raises(SheliakError, match=r"no joint 'shin_lft'.*shin_left"):
        map_humanoid(names, MANNEQUIN.parents, {"shin_lft": "Schienbein"})


@pytest.mark.parametrize("yaw", [0, 90, 180, 270])
def test_a_skeleton_with_no_names_is_known_by_its_shape_whichever_way_it_faces(yaw):
    offsets = rotate(from_angles((yaw, 0, 0)), MANNEQUIN.offsets)
    nameless = Skeleton(tuple(f"n{i}" for i in range(21)), MANNEQUIN.parents, offsets)
    assert Stance(nameless).joints == {name: i for i, name in enumerate(MANNEQUIN.names)}


def test_a_skeleton_that_lies_down_or_lacks_a_bone_is_refused():
    lying = rotate(from_angles((0, 90, 0)), MANNEQUIN.offsets)
    with pytest.raises(SheliakError, match="does not stand upright"):
        Stance(Skeleton(MANNEQUIN.names, MANNEQUIN.parents, lying))
    short = MANNEQUIN.offsets * (np.arange(21) != MANNEQUIN.index("hand_left"))[:, None]
    with pytest.raises(SheliakError, match="forearm_left has no length"):
        Stance(Skeleton(MANNEQUIN.names, MANNEQUIN.parents, short))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("cmu/locomotion/16_35.bvh", "Hips Spine1 LeftArm LeftHand LeftUpLeg LeftLeg"),
        ("cmu/pairs/salsa_02_a.bvh", "hip chest lShldr lHand lThigh lShin"),
        ("exporters/bvh/cmu_max_131_01.bvh", "Hips Chest2 LeftShoulder lhand LeftHip LeftKnee"),
        (
            "exporters/bvh/makehuman_tpose.bvh",
            "root spine01 upperarm01.L wrist.L upperleg01.L lowerleg01.L",
        ),
        ("characters/Knight.glb", "hips chest upperarm.l hand.l upperleg.l lowerleg.l"),
    ],
)
def test_real_files_are_mapped(third_party_file, path, expected):
    file = read_motion(third_party_file(f"motion/{path}"))
    found = map_humanoid(file.joints, file.parents)
    asked = ("hips", "chest", "upper_arm_left", "hand_left", "thigh_left", "shin_left")
    assert [file.joints[found[name]] for name in asked] == expected.split()


def test_a_fox_is_told_what_it_lacks_and_is_no_humanoid_even_when_given_it(third_party_file):
    fox = read_motion(third_party_file("motion/exporters/gltf/Fox.glb"))
    with pytest.raises(SheliakError, match=r"Fox\.glb: .*not a humanoid.*thigh_left, thigh_right"):
        Stance.of(fox)
    legs = {"thigh_left": "b_LeftLeg01_015", "shin_left": "b_LeftLeg02_016"}
    legs |= {"thigh_right": "b_RightLeg01_019", "shin_right": "b_RightLeg02_020"}
    with pytest.raises(SheliakError, match="does not stand upright"):
        Stance.of(fox, legs)
