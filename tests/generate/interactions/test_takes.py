from functools import cache

import numpy as np
import pytest

from sheliak.content import Library
from sheliak.core import SheliakError
from sheliak.generate.interactions import Interaction
from sheliak.generate.interactions.footwork import WALK_IN
from sheliak.generate.interactions.performance import PALM
from sheliak.geometry import transforms
from sheliak.motion import Pose
from sheliak.motion.anatomy import make_skeleton
from tests.support.greetings import catalog
from tests.support.motion_files import write_bvh

NAMES = ("handshake", "high_five", "takedown", "cheer")
ATHLETE, BRAWLER = make_skeleton((1, 1, 1)), make_skeleton((1.2, 1.2, 1))
CASTS = [(ATHLETE, BRAWLER, ATHLETE), (BRAWLER, ATHLETE, BRAWLER), (BRAWLER,) * 3]
ONE_TAKE = {"roles": ["a", "b"], "takes": [{"name": "t", "generator": "handshake"}]}


@cache
def shipped(name):
    return Library(catalog()).get(f"base:interactions/{name}")


def joints(asset, take, role, skeleton):
    """Each joint's matrices in the take's world, as a window would draw them."""
    clip, track = asset.clip(take, role, skeleton), asset.database().part(take, role).track
    turn = transforms.from_axis_angle((0, 0, 1), track[:, 2])
    capsule = transforms.to_matrices(turn, track * (1, 1, 0))
    world = skeleton.model_matrices(Pose(clip.rotations, clip.roots)) @ capsule[:, None]
    return dict(zip(skeleton.names, world.swapaxes(0, 1), strict=True))


def played(name, cast):
    asset = shipped(name)
    pairs = zip(asset.roles, cast, strict=False)
    return [joints(asset, asset.takes[0].name, role, skeleton) for role, skeleton in pairs]


def between(start, end):
    return slice(round((WALK_IN + start) * 30), round((WALK_IN + end) * 30) + 1)


def palms(name, cast, start, end):
    hands = (body["hand_right"][between(start, end)] for body in played(name, cast))
    return [transforms.transform_points(hand, PALM) for hand in hands]


@pytest.mark.parametrize("cast", CASTS)
def test_hands_meet_and_shake_together(cast):
    first, second = palms("handshake", cast, 0.1, 1.3)
    assert np.linalg.norm(first - second, axis=1).max() < 0.01
    assert np.ptp(first[:, 2]) > 0.1


@pytest.mark.parametrize("cast", CASTS)
def test_palms_meet_overhead_at_the_clap(cast):
    clap = shipped("high_five").events[0].time - WALK_IN
    first, second = palms("high_five", cast, clap - 0.15, clap)
    assert np.linalg.norm(first[0] - second[0]) > 0.8
    assert np.linalg.norm(first[-1] - second[-1]) < 0.04
    assert first[-1, 2] > 1.8


@pytest.mark.parametrize("cast", CASTS)
def test_three_hands_are_stacked_and_then_thrown_up(cast):
    hands = np.array(palms("cheer", cast, 0.45, 1.4))
    assert np.abs(hands[..., :2]).max() < 0.03
    assert np.diff(hands[..., 2], axis=0) == pytest.approx(0.055, abs=0.02)
    assert np.array(palms("cheer", cast, 1.85, 1.85))[..., 2].min() > 2


@pytest.mark.parametrize("cast", CASTS)
def test_the_attacker_holds_a_shoulder_and_the_victim_lands_at_the_impact(cast):
    attacker, victim = played("takedown", cast)
    held = between(0.1, 0.55)
    palm = transforms.transform_points(attacker["hand_right"][held], PALM)
    shoulder = transforms.transform_points(victim["chest"][held], (0.19, -0.07, 0.26))
    assert np.linalg.norm(palm - shoulder, axis=1).max() < 0.04
    impact = shipped("takedown").events[1].time
    assert np.argmax(victim["hips"][:, 3, 2] < 0.16) == round(impact * 30)


@pytest.mark.parametrize("takes", [1, pytest.param(None, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", NAMES)
def test_planted_feet_stay_put_and_every_take_ends_standing(name, takes):
    asset = shipped(name)
    for take in asset.takes[:takes]:
        for role in asset.roles:
            body = joints(asset, take.name, role, BRAWLER)
            for side in ("left", "right"):
                toe = body[f"toe_{side}"][:, 3, :3]
                down = np.abs(toe[:, 2] - 0.025) < 1e-4
                slides = np.linalg.norm(np.diff(toe, axis=0), axis=1)[down[1:] & down[:-1]]
                assert len(slides) > len(toe) / 2
                assert slides.max() < 0.001
                assert toe[:, 2].min() > 0.024
                assert down[-1]
            assert body["hips"][-1, 3, 2] > 0.94


@pytest.mark.parametrize("name", NAMES)
def test_no_joint_snaps(name):
    asset = shipped(name)
    for role in asset.roles:
        rotations = asset.clip(asset.takes[0].name, role, ATHLETE).rotations
        assert transforms.angle_between(rotations[1:], rotations[:-1]).max() < 45


def test_a_take_is_read_back_from_the_cache_or_made_again_if_that_is_damaged(tmp_path, monkeypatch):
    def track():
        return Interaction.model_validate(ONE_TAKE).database().part("t", "b").track

    monkeypatch.setenv("SHELIAK_CACHE", str(tmp_path))
    made = track()
    [file] = (tmp_path / "interactions").iterdir()
    written = file.stat().st_ino
    assert (track() == made).all()
    assert file.stat().st_ino == written
    file.write_bytes(file.read_bytes()[:500])
    assert (track() == made).all()


def test_a_take_can_come_from_motion_files(tmp_path):
    original = shipped("handshake").database().takes[0]
    files = [tmp_path / f"{role}.bvh" for role in "ab"]
    for file, clip in zip(files, original.clips, strict=True):
        write_bvh(file, ATHLETE, clip)
    take = {"name": "t", "files": files, "start": 0.5}
    asset = Interaction.model_validate({**ONE_TAKE, "takes": [take]})
    assert asset.database().takes[0].seconds == pytest.approx(original.seconds - 0.5, abs=0.01)
    hands = (joints(asset, "t", role, ATHLETE)["hand_right"][45] for role in "ab")
    first, second = (transforms.transform_points(hand, PALM) for hand in hands)
    assert np.linalg.norm(first - second) < 0.05


@pytest.mark.slow
def test_the_captured_handshake_brings_our_bodies_hands_together(third_party_file):
    files = [third_party_file(f"motion/cmu/pairs/{name}.bvh") for name in ("18_01", "19_01")]
    asset = Interaction.model_validate({**ONE_TAKE, "takes": [{"name": "t", "files": files}]})
    hands = (joints(asset, "t", role, ATHLETE)["hand_right"] for role in "ab")
    first, second = (transforms.transform_points(hand, PALM) for hand in hands)
    assert np.linalg.norm(first - second, axis=1).min() < 0.08


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"roles": ["a", "a"]}, "different names"),
        ({"roles": ["a", "b", "c"]}, "handshake has 2 roles, not 3"),
        ({"warp_weights": [1]}, "warp_weights needs 2 values"),
        ({"warp_weights": [0, 0]}, "at most one"),
        ({"events": [{"time": 1, "tag": "Event.X", "roles": ["c"]}]}, "no role 'c'"),
        ({"takes": [{"name": "t"}]}, "either generator or files"),
        ({"takes": [{"name": "t", "generator": "cheer", "end": 1}]}, "end does not go with"),
    ],
)
def test_an_asset_that_cannot_work_is_refused(change, complaint):
    with pytest.raises(ValueError, match=complaint):
        Interaction.model_validate({**ONE_TAKE, **change})


def test_an_event_after_the_end_of_a_take_is_refused():
    late = Interaction.model_validate({**ONE_TAKE, "events": [{"time": 9, "tag": "Event.X"}]})
    with pytest.raises(SheliakError, match=r"Event\.X at 9 s comes after the take 't' ends at 3"):
        late.database()
