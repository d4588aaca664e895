import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from sheliak.core import SheliakError
from sheliak.geometry import transforms
from sheliak.motion import Clip, Pose, Skeleton
from sheliak.motion.matching import MatchSettings, Tuning, build_database, foot_slide
from tests.support.walker import NAMES, TOES, skeleton, walk

ONE_SIDED = MatchSettings(mirror=False)


def build(clip, settings=ONE_SIDED, bones=None):
    return build_database(bones or skeleton(), {"clip": clip}, settings)


def positions(clip, bones=None):
    return (bones or skeleton()).model_matrices(Pose(clip.rotations, clip.roots))[..., 3, :3]


@pytest.mark.parametrize("loop", [True, False])
@pytest.mark.parametrize("yaw", [0, 180, -73])
def test_a_walk_has_the_same_features_whichever_way_it_faces(yaw, loop):
    database = build(walk(1.2, cycles=2, yaw=yaw, loop=loop))
    assert database.velocities == pytest.approx(np.tile((0, 1.2), (len(database), 1)))
    assert database.turn_rates == pytest.approx(0, abs=1e-6)
    future = [0, 1.2 * 0.33, 0, 1.2 * 0.67, 0, 1.2, 0, 1, 0, 1, 0, 1]
    assert database.raw_features[-1, 15:] == pytest.approx(future, abs=1e-6)
    # At 0.3 s the left foot stands under its hip.
    row = database.raw_features[18]
    assert row[:3] == pytest.approx((-0.1, 0, 0.08), abs=1e-6)
    assert row[6:9] == pytest.approx(0, abs=1e-6)
    assert row[12:15] == pytest.approx((0, 1.2, 0), abs=1e-6)


def test_root_and_pose_together_are_the_clip_again():
    clip = walk(1.0, cycles=2, yaw=40, turn=50, loop=False)
    database = build(clip)
    assert database.world_positions(database.ranges[0]) == pytest.approx(positions(clip), abs=1e-5)


def test_a_turning_loop_goes_on_turning_past_its_seam():
    database = build(walk(1.0, turn=60))
    assert database.usable.all()
    assert database.turn_rates == pytest.approx(60)
    facing = (-np.sin(np.radians(60)), np.cos(np.radians(60)))
    assert database.raw_features[:, -2:] == pytest.approx(np.tile(facing, (60, 1)))


def test_clips_are_resampled_and_their_ends_are_not_searched():
    database = build(walk(1.0, cycles=2, loop=False, rate=120), MatchSettings(30, False))
    assert len(database) == 61
    assert database.usable.tolist() == [True] * 55 + [False] * 6
    assert database.speeds == pytest.approx(1.0)


def test_feet_are_planted_while_they_are_down():
    left, right = build(walk(1.2)).contacts.T
    assert left[1:36].all()
    assert not left[38:59].any()
    assert (right == np.roll(left, 30)).all()


def test_curves_can_give_the_facing_and_the_contacts():
    clip = walk(1.0)
    ones = np.ones(len(clip))
    curves = {"root_yaw": 90 * ones, "contact_left": ones, "contact_right": 0 * ones}
    database = build(replace(clip, curves=curves))
    assert database.velocities[7] == pytest.approx((1, 0))
    assert (database.contacts == (True, False)).all()


def with_other_axes(bones, clip):
    """The same motion, on a skeleton whose joints each have axes of their own."""
    axes = transforms.normalised(np.random.default_rng(0).normal(size=(len(bones), 4)))
    above = transforms.inverse(np.array([transforms.IDENTITY, *axes[list(bones.parents[1:])]]))
    rotations = transforms.multiply(above, transforms.multiply(clip.rotations, axes))
    offsets = transforms.rotate(above, bones.offsets)
    return Skeleton(bones.names, bones.parents, offsets), replace(clip, rotations=rotations)


@pytest.mark.parametrize("odd_axes", [False, True])
def test_a_mirrored_clip_is_the_reflection_with_sides_swapped(odd_axes):
    bones, clip = skeleton(), walk(1.0, turn=60, yaw=25)
    if odd_axes:
        bones, clip = with_other_axes(bones, clip)
    database = build(clip, MatchSettings(), bones)
    plain, mirrored = database.ranges
    assert (plain.mirrored, mirrored.mirrored) == (False, True)
    reflection = database.world_positions(plain)[:, [0, 1, 6, 7, 8, 9, 2, 3, 4, 5]] * (-1, 1, 1)
    assert database.world_positions(mirrored) == pytest.approx(reflection, abs=2e-4)
    assert database.turn_rates[mirrored.start :] == pytest.approx(-60)
    assert (database.contacts[mirrored.start :] == database.contacts[: plain.stop, ::-1]).all()


@pytest.mark.parametrize(
    "leg",
    [
        "mixamorig:{Side}UpLeg mixamorig:{Side}Leg mixamorig:{Side}Foot mixamorig:{Side}ToeBase",
        "DEF-thigh.{S} DEF-shin.{S} DEF-foot.{S} DEF-toe.{S}",
        "thigh_{s} calf_{s} foot_{s} ball_{s}",
        "{s}Thigh {s}Shin {s}Foot {s}End",
        "{s}femur {s}tibia {s}foot {s}toes",
        "Bip01_{S}_Thigh Bip01_{S}_Calf Bip01_{S}_Foot Bip01_{S}_Toe0",
    ],
)
def test_legs_are_found_by_common_names(leg):
    sides = (leg.format(Side=s, S=s[0], s=s[0].lower()).split() for s in ("Left", "Right"))
    names = ("Root", "Spine", *(name for side in sides for name in side))
    joints = build(walk(1), bones=skeleton(names)).joints
    assert joints[:5] == (0, (2, 6), (3, 7), (4, 8), (5, 9))


def test_feet_with_other_names_must_be_named():
    bones = skeleton("abcdefghij")
    with pytest.raises(SheliakError, match="name them in `feet`"):
        build(walk(1), bones=bones)
    database = build(walk(1), MatchSettings(feet=("e", "i")), bones)
    assert database.joints.toes == tuple(TOES)
    assert foot_slide(database.world_positions(database.ranges[1])[:, TOES]) < 1e-4


def test_a_capture_fault_cuts_its_clip_in_two():
    clip = walk(1.0, cycles=3, loop=False)
    clip.rotations[90, NAMES.index("thigh_l")] = transforms.from_axis_angle((0, 1, 0), 80)
    database = build(clip)
    assert [(c.name, c.stop - c.start) for c in database.ranges] == [("clip", 88), ("clip", 88)]
    assert database.skipped == (("clip", 88 / 60, 92 / 60, "fault"),)


def test_a_jump_is_left_out_unless_it_is_wanted():
    clip = walk(0, cycles=5, loop=False)
    clip.roots[:, 2] += np.maximum(0.4 - 4.9 * (np.arange(301) / 60 - 2.5) ** 2, 0)
    database = build(clip)
    assert [skip.reason for skip in database.skipped] == ["jump"]
    assert database.origins[:, 2] == pytest.approx(0.85)
    assert len(build(clip, replace(ONE_SIDED, skip_jumps=False))) == 301


def test_a_clip_whose_floor_is_a_little_high_is_lowered():
    high = walk(1.0)
    high.roots[:, 2] += 0.02
    database = build_database(skeleton(), {"a": walk(1), "b": walk(0.5), "high": high})
    assert database.origins[:, 2] == pytest.approx(0.85)


def test_each_group_of_features_is_spread_by_its_weight():
    spread = build_database(skeleton(), {"on": walk(1.2), "back": walk(-1.2)}).features.var(0)
    groups = [spread[a:b].mean() ** 0.5 for a, b in ((0, 6), (6, 12), (12, 15), (15, 21))]
    assert groups == pytest.approx([0.75, 1, 1, 1.5], rel=1e-4)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: build_database(skeleton(), {}), "at least one clip"),
        (lambda: build_database(skeleton(), {"walk": walk(1)}, tags={"wlak": []}), "mean 'walk'"),
        (lambda: build(Clip(np.ones((2, 3, 4)), np.ones((2, 3)), 1.0)), "'clip' has 3 joints"),
        (lambda: build(replace(walk(1), seconds=1e9)), "holds 2,000,000"),
        (lambda: build(replace(walk(0, loop=False), seconds=0.1)), "no clip loops or has 0.3 s"),
        (lambda: build(walk(1), MatchSettings(hips="hisp")), "mean 'hips'"),
        (lambda: build(walk(1), MatchSettings(toes=("toe_r", "toe_l"))), "not part of the foot"),
        (lambda: MatchSettings(rate=float("nan")), "rate must be from 10 to 240"),
        (lambda: MatchSettings(times=(1, 0.5)), "rising"),
        (lambda: Tuning(blend_halflife=0), "blend_halflife must be"),
    ],
)
def test_bad_input_is_refused_with_its_cause(make, cause):
    with pytest.raises(SheliakError, match=cause):
        make()


def test_foot_slide_counts_skating_and_not_steps():
    toes = positions(walk(1.2, cycles=2))[:, TOES]
    assert foot_slide(toes) < 1e-6
    assert foot_slide(toes + np.arange(121)[:, None, None] * (0.004, 0, 0)) == pytest.approx(
        0.004, abs=1e-4
    )
    gliding = positions(walk(0))[:, TOES] + np.arange(61)[:, None, None] * (0, 0.1, 0)
    assert foot_slide(gliding) == pytest.approx(0.1)


def test_building_loads_no_kernels():
    code = (
        "import sys; from sheliak.motion.matching import build_database, cached_database, Steering;"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
