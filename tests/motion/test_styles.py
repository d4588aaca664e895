from math import cos, radians, sin

import numpy as np
import pytest

from sheliak.generate import Prop
from sheliak.motion import Montage
from tests.support.characters import GAMES, brawler, heavy, light, mannequin, shipped, weapon

GUNS = [
    file.stem
    for file in sorted(GAMES.glob("shooter/props/*.toml"))
    if "muzzle" in shipped(Prop, file.stem).sockets
]


def test_the_brawler_is_as_tall_as_the_athlete_and_far_broader():
    slim, broad = (np.ptp(rig.mesh.positions, axis=0) for rig in (mannequin(), brawler()))
    assert broad[2] == pytest.approx(slim[2], abs=0.02)
    assert broad[0] > 1.35 * slim[0]
    assert len(brawler().mesh.triangles) <= 5500
    assert set(brawler().clips) == set(mannequin().clips)


def test_the_heavy_gait_is_wider_lower_and_rolls_but_its_steps_keep_the_same_pace():
    def measure(walker):
        frames = [
            (
                walker.joint("toe_right").copy(),
                walker.joint("head").copy(),
                walker.animator.footfalls,
            )
            for _ in walker.run(1).frames(2)
        ]
        toes, heads, falls = zip(*frames, strict=True)
        return np.mean(toes, 0)[0], np.max(toes, 0)[2], np.ptp(heads, axis=0)[0], falls

    width, lift, sway, falls = measure(light(velocity=(0, 6, 0)))
    heavy_width, heavy_lift, heavy_sway, heavy_falls = measure(heavy(velocity=(0, 6, 0)))
    assert heavy_width > 1.7 * width and heavy_lift < 0.7 * lift and heavy_sway > 3 * sway
    assert sum(map(len, heavy_falls)) == pytest.approx(sum(map(len, falls)), abs=1)


@pytest.mark.parametrize("body", [light, heavy])
@pytest.mark.parametrize("gun", GUNS)
@pytest.mark.parametrize(
    "state", [{}, {"aiming": True}, {"crouched": True}, {"velocity": (4, 4, 0)}]
)
def test_both_bodies_keep_both_hands_on_every_weapon(body, gun, state):
    prop = weapon(gun)
    walker = body(hold=prop.hold, left_hand=prop.sockets["left_hand"], **state).run(0.3)
    for pitch in range(-80, 81, 10):
        walker.step(aim_pitch=pitch)
        assert walker.left_hand_to(prop.sockets["left_hand"]) < 0.01, pitch


@pytest.mark.parametrize("bearing", range(0, 360, 90))
def test_heavy_feet_neither_slide_nor_sink_while_they_keep_time(bearing):
    walker = heavy(velocity=(6 * sin(radians(bearing)), 6 * cos(radians(bearing)), 0)).run(1)
    path = []
    for frame in walker.frames(2):
        if frame % 23 == 0:
            walker.animator.keep_time()
            assert walker.vertices()[:, 2].min() > -0.03
        path.append(walker.in_world("toe_left"))
    path = np.array(path)
    down = path[:, 2] < 0.02501
    moves = np.linalg.norm(np.diff(path, axis=0), axis=1)[down[1:] & down[:-1]]
    assert len(moves) > 12 and moves.max() < 0.002


@pytest.mark.parametrize("offset", range(0, 19, 3))
def test_the_feet_fall_in_with_a_beat_within_two_steps(offset):
    walker, falls = light(velocity=(0, 6, 0)).run(1), []
    beats = range(offset, 170, 19)
    for frame in walker.frames(3):
        if walker.animator.footfalls:
            falls.append(frame)
        if frame in beats:
            walker.animator.keep_time()
    assert max(min(abs(fall - beat) for fall in falls) for beat in beats[2:]) <= 1


@pytest.mark.parametrize("body", [light, heavy])
def test_a_throw_a_bash_and_a_stoop_reach_out_at_their_moments(body):
    def at(clip, share, joint, hold="rifle", slot="upper"):
        walker = body(hold=hold)
        playing = walker.play(Montage(clip=clip, seconds=1, slot=slot))
        next(done for done in playing if done >= share)
        return walker.joint(joint)

    wound, released = at("throw", 0.27, "hand_left"), at("throw", 0.45, "hand_left")
    assert released[1] > wound[1] + 0.2 and released[2] > 1.6
    assert at("melee", 0.35, "hand_right")[1] > at("melee", 0.17, "hand_right")[1] + 0.25
    assert at("place", 0.45, "hand_right", "unarmed", "full")[2] < 0.35
