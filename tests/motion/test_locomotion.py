"""The shipped bodies move by motion matching."""

from dataclasses import replace
from math import cos, radians, sin
from random import Random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sheliak.core import SheliakError
from sheliak.generate.repertoire import standard_clips, standard_sockets
from sheliak.motion import AnimationInput, AnimationStyle, Animator, Overlay, Skeleton
from sheliak.motion.rehearsal import library
from tests.support.characters import Walker, heavy, light, mannequin, weapon


def wander(walker, seed, speed, seconds):
    """Starts, stops, strafes and reversals under a swinging aim, as a player makes them."""
    random, velocity = Random(seed), np.zeros(2)
    for frame in range(round(seconds / walker.dt)):
        if frame % round(0.8 / walker.dt) == 0:
            angle, going = radians(45 * random.randrange(8)), random.random() < 0.75
            wanted = np.array((sin(angle), cos(angle))) * speed * going
        gap = wanted - velocity
        velocity += gap * min(1, 60 * walker.dt / max(np.linalg.norm(gap), 1e-9))
        walker.step(velocity=(*velocity, 0), yaw=60 * sin(frame * walker.dt))
        yield frame


def toes(walker):
    return [walker.in_world("toe_left"), walker.in_world("toe_right")]


def slide(path, toe_height):
    """The mean metres a frame that toes move while they are within 3 mm of the ground."""
    path = np.array(path)
    down = path[..., 2] < toe_height + 0.003
    assert down.mean() > 0.15
    return np.linalg.norm(np.diff(path, axis=0), axis=2)[down[1:] & down[:-1]].mean()


@pytest.mark.parametrize("body", [light, heavy])
@pytest.mark.parametrize(
    ("state", "clip"),
    [
        ({}, "relaxed still"),
        ({"hold": "rifle"}, "armed still"),
        ({"velocity": (0, 1.4, 0)}, "relaxed 1.4 m/s at 0°"),
        ({"velocity": (-3.6, 0, 0), "hold": "rifle"}, "relaxed 3.6 m/s at 90°"),
        ({"velocity": (0, -6, 0)}, "relaxed 6 m/s at -180°"),
        ({"velocity": (3, 0, 0), "crouched": True}, "crouched 3 m/s at -90°"),
    ],
)
def test_steady_motion_settles_on_the_clip_for_it_and_the_feet_are_that_clips(body, state, clip):
    walker = body().run(2.5, **state)
    matcher, skeleton = walker.animator.matcher, walker.rig.skeleton
    feet = [skeleton.index("foot_left"), skeleton.index("foot_right")]
    names = []
    for _ in walker.frames(0.7):
        names.append(matcher.clip.name)
        frames = [matcher.frame, matcher.database.records["next"][matcher.frame]]
        recorded = skeleton.model_matrices(matcher.database.pose(frames))[:, :, 3]
        shown = walker.animator.joints[:, 3]
        misses = (shown[feet] - shown[0]) - (recorded[:, feet] - recorded[:, :1])
        assert np.linalg.norm(misses, axis=-1).min(0).max() < 0.12
    assert max(names, key=names.count) == clip


def test_the_legs_are_whatever_the_database_holds(monkeypatch):
    database = Animator(mannequin()).matcher.database
    plain = Walker().joint("toe_left").copy()
    bent = database.rotations.copy()
    bent[:, mannequin().skeleton.index("thigh_left")] = (cos(radians(15)), 0, sin(radians(15)), 0)
    monkeypatch.setattr(database, "rotations", bent)
    assert Walker().joint("toe_left")[0] < plain[0] - 0.3


def test_a_stop_plays_a_stop_and_then_the_idle():
    walker = light(hold="rifle", velocity=(0, 6, 0)).run(1)
    names = [walker.animator.matcher.clip.name for _ in walker.frames(2, velocity=(0, 0, 0))]
    assert names[2].startswith("armed still after")
    assert names[-1] == "armed still"


@pytest.mark.parametrize(
    ("body", "speed", "state"),
    [
        (light, 6, {"hold": "rifle"}),
        (light, 1.4, {}),
        (heavy, 3.6, {"hold": "rifle", "aiming": True}),
        (heavy, 3, {"hold": "pistol", "crouched": True}),
    ],
)
def test_on_a_winding_route_feet_hold_hips_stay_near_and_hands_stay_on(body, speed, state):
    walker, path = body(**state), []
    for _ in wander(walker, 1, speed, 10):
        path.append(toes(walker))
        assert np.linalg.norm(walker.joint("hips")[:2]) < 0.15
        if "hold" in state:
            assert walker.left_hand_to(weapon(state["hold"]).sockets["left_hand"]) < 0.01
    assert slide(path, 0.025) < 0.001
    assert np.min(path, axis=(0, 1))[2] > 0.024


@pytest.mark.parametrize("flick", [90, -135, 180])
def test_a_flick_of_the_mouse_never_crosses_the_legs_and_they_catch_up(flick):
    walker, still = light(hold="rifle").run(0.2), light(hold="rifle").run(2)
    for _ in walker.frames(1.8, yaw=flick):
        assert np.linalg.norm(walker.joint("toe_left") - walker.joint("toe_right")) > 0.2
    for toe in ("toe_left", "toe_right"):
        assert np.linalg.norm(walker.joint(toe) - still.joint(toe)) < 0.13


def test_a_glance_leaves_the_feet_where_they_are():
    walker = light(hold="rifle").run(0.2)
    before = toes(walker)
    assert_allclose(toes(walker.run(1, yaw=25)), before, atol=1e-3)


def test_the_trajectory_is_where_the_pawn_wants_to_go():
    walker = light(velocity=(0, 6, 0)).run(1)
    assert_allclose(walker.animator.trajectory[-1], (0, 6 * 0.45, 0), atol=0.01)
    walker.step(desired_velocity=(6, 0, 0))
    assert walker.animator.trajectory[-1][0] > 2


def test_without_detail_the_legs_are_the_same_and_a_weapon_is_still_held():
    full, plain = light(velocity=(0, 1.4, 0)), light(velocity=(0, 1.4, 0))
    plain.animator.detailed = False
    assert_allclose(toes(plain.run(1)), toes(full.run(1)), atol=0.02)
    assert np.linalg.norm(plain.joint("head") - full.joint("head")) < 0.04
    assert plain.run(1, hold="rifle").left_hand_to(weapon("rifle").sockets["left_hand"]) < 0.005


def test_an_overlay_replaces_the_whole_pose_and_fades_when_it_is_taken_away():
    rig = mannequin()
    dance, walker = rig.clips["dance"], light(hold="rifle", aim_pitch=50).run(0.1)
    standing = walker.joint("hand_right").copy()
    walker.step(overlay=Overlay(dance, 0.8))
    assert_allclose(walker.animator.joints, rig.skeleton.model_matrices(dance.sample(0.8)))
    dancing = walker.joint("hand_right").copy()
    walker.step(overlay=None)
    assert np.linalg.norm(walker.joint("hand_right") - dancing) < 0.1
    assert np.linalg.norm(walker.run(0.2).joint("hand_right") - standing) < 0.02


def test_an_overlay_for_another_skeleton_is_refused():
    dance = mannequin().clips["dance"]
    other = replace(dance, rotations=dance.rotations[:, :5])
    with pytest.raises(SheliakError, match="another skeleton"):
        Animator(mannequin()).update(0.1, AnimationInput(overlay=Overlay(other, 0.0)))


def test_a_database_is_shared_by_style_and_read_back_without_rehearsing(monkeypatch):
    database = Animator(mannequin()).matcher.database
    assert Animator(mannequin(), AnimationStyle()).matcher.database is database
    assert light().animator.matcher.database is not database
    monkeypatch.setattr(library, "rehearsed_clips", None)
    again = Animator(replace(mannequin())).matcher.database
    assert again is not database
    assert_allclose(again.rotations, database.rotations)


@pytest.mark.slow
def test_a_stubby_body_walks_and_runs_without_sliding():
    rig = mannequin()
    offsets = rig.skeleton.offsets.copy()
    offsets[rig.skeleton.mask("shin_left", "shin_right") > 0] *= 0.4
    offsets[0, 2] = 0.03 + 0.96 * 0.4
    skeleton = Skeleton(rig.skeleton.names, rig.skeleton.parents, offsets)
    clips = standard_clips(skeleton, rig.mesh, rig.inverse_binds)
    stubby = replace(rig, skeleton=skeleton, clips=clips, sockets=standard_sockets(skeleton))
    for speed in (1.4, 6):
        walker = Walker(stubby, hold="rifle")
        path = []
        for _ in wander(walker, 2, speed, 10):
            path.append(toes(walker))
            assert 0.25 < walker.joint("hips")[2] < 0.45
        assert slide(path, 0.01) < 0.003
