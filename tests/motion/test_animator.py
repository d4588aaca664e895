from math import cos, radians, sin
from random import Random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sheliak.core import Scene, SheliakError, direction_of
from sheliak.generate import Body
from sheliak.geometry.transforms import from_angles, to_matrices, transform_points
from sheliak.motion import AnimationInput, Animator, BodySockets, Montage
from tests.support.characters import Walker, mannequin, shipped, weapon

SIDES = ("left", "right")
TOE_HEIGHT = 0.025
STATES = [
    {},
    {"aiming": True},
    {"crouched": True},
    {"crouched": True, "velocity": (-2, 2, 0), "aiming": True},
    {"velocity": (0, 6, 0)},
    {"velocity": (-6, 0, 0)},
    {"velocity": (6, 0, 0), "aiming": True},
    {"velocity": (4, -4, 0)},
    {"velocity": (0, 5, 4), "grounded": False},
]


def slides(walker, frames):
    """How far a toe moved in the world, for each frame that it spent on the ground."""
    moves, before = [], {}
    for _ in frames:
        for side in SIDES:
            now = walker.in_world(f"toe_{side}")
            down = abs(now[2] - TOE_HEIGHT) < 1e-5
            if down and before.get(side) is not None:
                moves.append(np.linalg.norm(now - before[side]))
            before[side] = now if down else None
    return moves


@pytest.mark.parametrize("hold", ["rifle", "pistol"])
@pytest.mark.parametrize("state", STATES)
def test_the_weapon_follows_the_pitch_with_both_hands_on_it(hold, state):
    walker = Walker(hold=hold, **state).run(0.6)
    for pitch in range(-90, 91, 5):
        walker.step(aim_pitch=pitch)
        assert_allclose(walker.animator.socket("weapon")[1, :3], direction_of(0, pitch), atol=1e-6)
        assert walker.left_hand_to(weapon(hold).sockets["left_hand"]) < 0.005, pitch


@pytest.mark.slow
@pytest.mark.parametrize(("height", "bulk"), [(1.4, 0.8), (1.4, 1.3), (2.4, 1.3)])
def test_other_builds_hold_a_rifle_and_stand_on_the_ground(height, bulk):
    walker = Walker(Body(height=height, bulk=bulk).build(), hold="rifle")
    assert walker.left_hand_to(weapon("rifle").sockets["left_hand"]) < 0.005
    assert walker.vertices()[:, 2].min() == pytest.approx(0, abs=0.003)


def test_the_left_hand_goes_where_the_prop_says():
    walker = Walker(hold="rifle", left_hand=(0, 0.2, -0.03))
    assert walker.left_hand_to((0, 0.2, -0.03)) < 1e-6


@pytest.mark.parametrize("crouched", [False, True])
def test_the_match_puts_the_muzzle_and_head_near_the_drawn_ones(crouched):
    sockets = Scene().spawn(BodySockets()).get(BodySockets)
    sockets.crouched = crouched
    animator = Walker(hold="rifle", crouched=crouched).animator
    muzzle = transform_points(animator.socket("weapon"), weapon("rifle").sockets["muzzle"])
    assert np.linalg.norm(muzzle - sockets.socket("muzzle")[0]) < 0.12
    assert np.linalg.norm(animator.socket("head")[3, :3] - sockets.socket("head")[0]) < 0.12


@pytest.mark.parametrize("bearing", range(0, 360, 45))
@pytest.mark.parametrize(("speed", "crouched"), [(1.5, False), (6, False), (3, True)])
def test_planted_feet_do_not_slide(bearing, speed, crouched):
    velocity = (speed * sin(radians(bearing)), speed * cos(radians(bearing)), 0)
    walker = Walker(hold="rifle", crouched=crouched, velocity=velocity).run(1)
    moves = slides(walker, walker.frames(2))
    assert len(moves) > 35
    assert max(moves) < 1e-4


@pytest.mark.parametrize("state", [*STATES[:-1], {"velocity": (0, 3, 0), "crouched": True}])
def test_nothing_sinks_into_the_ground(state):
    walker = Walker(rate=30, hold="rifle", **state).run(1)
    assert min(walker.vertices()[:, 2].min() for _ in walker.frames(0.7)) > -0.02


@pytest.mark.parametrize("rate", [15, 60, 240])
def test_footfalls_alternate_at_a_running_cadence_whatever_the_frame_rate(rate):
    walker = Walker(rate=rate, velocity=(0, 6, 0)).run(1)
    falls = [foot for _ in walker.frames(5) for foot in walker.animator.footfalls]
    assert len(falls) in (15, 16)
    assert len({*falls[::2]}) == len({*falls[1::2]}) == 1
    assert falls[0] != falls[1]


@pytest.mark.parametrize("state", [{}, {"velocity": (0, 6, 0), "grounded": False}])
def test_there_are_no_footfalls_standing_or_in_the_air(state):
    walker = Walker(hold="rifle", **state)
    assert not any(walker.animator.footfalls for _ in walker.frames(2))


def test_turning_on_the_spot_shuffles_the_feet_round_without_sliding():
    walker, falls = Walker(hold="rifle"), []
    start = walker.joint("toe_left").copy()

    def turn():
        for frame in range(180):
            walker.step(yaw=min(1.5 * frame, 180))
            falls.extend(walker.animator.footfalls)
            yield

    assert max(slides(walker, turn())) < 1e-4
    assert len(falls) >= 4
    assert np.linalg.norm(walker.joint("toe_left") - start) < 0.12


def test_stopping_brings_the_feet_to_rest_on_the_ground():
    walker = Walker(velocity=(0, 6, 0)).run(1.1).run(1.2, velocity=(0, 0, 0))
    assert len(slides(walker, walker.frames(0.5))) == 2 * 29
    assert abs(walker.joint("toe_left")[1] - walker.joint("toe_right")[1]) < 0.22


def test_the_body_leans_further_while_it_accelerates():
    walker = Walker(hold="rifle")
    starting = max(walker.joint("head")[0] for _ in walker.frames(0.3, velocity=(6, 0, 0)))
    walker.run(1)
    assert starting > max(walker.joint("head")[0] for _ in walker.frames(0.6)) + 0.02


def test_an_idle_body_breathes():
    walker = Walker(rate=10)
    heads = np.array([walker.joint("head") for _ in walker.frames(3.2)])
    assert 0.005 < np.ptp(heads, axis=0).max() < 0.05


def test_a_harder_landing_dips_deeper_and_recovers():
    def dip(speed):
        walker = Walker(grounded=False, velocity=(0, 0, -speed)).run(0.4)
        frames = walker.frames(1, grounded=True, velocity=(0, 0, 0))
        hips = [walker.joint("hips")[2] for _ in frames]
        assert hips[-1] > 0.95
        return hips[-1] - min(hips)

    assert dip(10) > dip(4) + 0.1 > 0.15


def test_a_shot_kicks_the_weapon_back_and_up_and_it_returns():
    walker = Walker(hold="pistol")
    before = walker.animator.socket("weapon")
    walker.animator.kick()
    kicked = walker.run(0.04).animator.socket("weapon")
    assert kicked[3, 1] < before[3, 1] - 0.03
    assert kicked[1, 2] > sin(radians(7))
    assert walker.left_hand_to(weapon("pistol").sockets["left_hand"]) < 0.005
    assert_allclose(walker.run(0.5).animator.socket("weapon")[1, :3], (0, 1, 0), atol=1e-4)


def test_a_hit_pushes_the_head_its_way_and_a_hail_of_them_stays_bounded():
    hit, spared = Walker(), Walker()
    hit.animator.flinch((-5, 0, 0))
    assert hit.run(0.06).joint("head")[0] < spared.run(0.06).joint("head")[0] - 0.04
    for _ in range(200):
        hit.animator.flinch((-1, 0, 0))
    assert min(hit.joint("head")[0] for _ in hit.frames(0.3)) > -0.3


@pytest.mark.parametrize("hold", ["rifle", "pistol"])
def test_a_reload_takes_the_left_hand_to_the_magazine_the_belt_and_back(hold):
    montage, sockets = shipped(Montage, f"reload_{hold}"), weapon(hold).sockets
    walker = Walker(rate=100, hold=hold)
    path = {
        share: (walker.left_hand_to(sockets["magazine"]), walker.animator.socket("left_grip")[3])
        for share in walker.play(montage)
    }

    def at(time):
        return path[min(path, key=lambda share: abs(share - time / montage.seconds))]

    assert [event.tag for event in montage.events] == [
        "Event.Reload.MagazineOut",
        "Event.Reload.Done",
    ]
    assert all(at(event.time)[0] < 0.03 for event in montage.events)
    belt = at(0.45 * montage.seconds)[1]
    assert np.linalg.norm(belt[:3] - walker.joint("hips")) < 0.28
    assert walker.left_hand_to(sockets["left_hand"]) < 0.005


def test_an_upper_montage_leaves_the_legs_running():
    reloading, plain = (Walker(hold="rifle", velocity=(0, 6, 0)) for _ in range(2))
    for _ in reloading.play(shipped(Montage, "reload_rifle")):
        plain.step()
        assert_allclose(reloading.joint("shin_left"), plain.joint("shin_left"), atol=1e-9)


def test_a_clip_is_stretched_to_its_montage():
    def half_way(seconds):
        montage = Montage(clip="death_back", seconds=seconds, slot="full")
        return Walker(montages=[(montage, seconds / 2)]).animator.joints

    assert_allclose(half_way(1), half_way(5), atol=1e-9)


@pytest.mark.parametrize("name", ["death_back", "death_front", "death_twist"])
def test_a_death_ends_lying_on_the_ground(name):
    walker = Walker(rate=30, hold="rifle", aim_pitch=40)
    assert min(walker.vertices()[:, 2].min() for _ in walker.play(shipped(Montage, name))) > -0.04
    heights = walker.vertices()[:, 2]
    assert abs(heights.min()) < 0.01
    assert heights.max() < 0.5
    assert max(walker.joint(joint)[2] for joint in ("hips", "head", "foot_left")) < 0.3
    gun = transform_points(walker.animator.socket("weapon"), weapon("rifle").mesh.positions)
    assert -0.04 < gun[:, 2].min() < 0.12


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 20))]
)
def test_no_change_of_state_makes_a_joint_jump_or_a_bone_stretch(seed):
    random, walker = Random(seed), Walker(rate=240, hold="rifle")
    names = ("reload_rifle", "reload_pistol", "equip", "dash", "cheer")
    parents, lengths = walker.rig.skeleton.parents[1:], walker.rig.skeleton.offsets[1:]
    for _ in range(30):
        state = {"aiming": False, "crouched": False, "grounded": True, "velocity": (0, 0, 0)}
        state |= {**random.choice(STATES), "hold": random.choice(("rifle", "pistol", "unarmed"))}
        montage = shipped(Montage, random.choice(names)) if random.random() < 0.5 else None
        for frame in range(random.randrange(10, 100)):
            before = walker.animator.joints[:, 3]
            walker.step(**state, montages=[(montage, frame / 240)] if montage else [])
            after = walker.animator.joints[:, 3]
            assert np.linalg.norm(after - before, axis=1).max() < 0.18
        bones = np.linalg.norm(after[1:] - after[list(parents)], axis=1)
        assert_allclose(bones, np.linalg.norm(lengths, axis=1), atol=1e-6)


def test_a_missing_clip_is_reported_once_and_skipped(caplog):
    montage = Montage(clip="relaod_rifle", seconds=1)
    with_it, without = Walker(montages=[(montage, 0.5)]).run(0.1), Walker().run(0.1)
    assert_allclose(with_it.animator.skin, without.animator.skin)
    assert caplog.text.count("did you mean 'reload_rifle'") == 1


@pytest.mark.parametrize(
    ("state", "cause"), [({"aim_pitch": float("nan")}, "finite"), ({"hold": "rifel"}, "'rifle'")]
)
def test_bad_input_is_refused_and_spoils_nothing(state, cause):
    animator = Animator(mannequin())
    with pytest.raises(SheliakError, match=cause):
        animator.update(0.1, AnimationInput(**state))
    animator.update(0.1, AnimationInput())
    assert np.isfinite(animator.skin).all()


def test_a_ragdoll_starts_in_the_animated_pose_and_carries_the_skin():
    walker = Walker(hold="rifle", yaw=70, velocity=(2, 5, 0)).run(0.4)
    before = walker.vertices()
    transforms = np.array([bone.transform for bone in walker.animator.ragdoll_bones(walker.world)])
    assert len(transforms) == 11
    walker.animator.pose_from_ragdoll(transforms)
    assert_allclose(walker.vertices(), before, atol=1e-5)
    fall = to_matrices(from_angles((10, 80, 0)), (1, 2, 3))
    walker.animator.pose_from_ragdoll(transforms @ fall)
    expected = transform_points(walker.world @ fall, before)
    assert_allclose(transform_points(walker.world, walker.vertices()), expected, atol=1e-4)


def test_ragdoll_limbs_run_along_y_and_hinge_within_their_limits():
    walker = Walker(hold="rifle", crouched=True, yaw=30)
    bones = walker.animator.ragdoll_bones(walker.world)
    hinges = [bone for bone in bones if bone.joint == "hinge"]
    assert len(hinges) == 4
    for bone in hinges:
        parent = bones[bone.parent]
        tip = transform_points(parent.transform, (0, parent.length, 0))
        assert_allclose(tip, bone.transform[3, :3], atol=0.01)
        turn = bone.transform @ np.linalg.inv(bone.neutral @ parent.transform)
        assert_allclose(turn[[0, 3]], np.eye(4)[[0, 3]], atol=1e-6)
        assert abs(np.degrees(np.arctan2(turn[1, 2], turn[1, 1]))) < bone.limits[0][1]


def test_the_skin_and_a_socket_can_be_written_to_a_renderers_arrays():
    walker, twin = (Walker(hold="rifle", velocity=(0, 3, 0)) for _ in range(2))
    skin, prop = np.zeros_like(twin.animator.skin), np.zeros((4, 4), np.float32)
    walker.animator.write_to(skin, prop, "weapon")
    for seconds in (0.0, 0.2):
        walker.run(seconds)
        assert_allclose(skin, twin.run(seconds).animator.skin)
        assert_allclose(prop, twin.animator.socket("weapon"), atol=1e-6)
    for wrong in (skin[1:], skin.astype(float), skin[::-1]):
        with pytest.raises(SheliakError, match="float32"):
            walker.animator.write_to(wrong, prop, "weapon")
