import random
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from sheliak.content import ContentError, parse_definition
from sheliak.core import Scene, angles_of, direction_of
from sheliak.generate import Body
from sheliak.motion import BodySockets, Keyframes, Montage, Montages
from tests.support.characters import Walker, mannequin


@cache
def giant():
    return Body(height=2.4).build()


def montage_of(*poses, slot="full", aim=0.0, **fields):
    """One second, with the poses spread evenly over it. A lone pose is held throughout."""
    poses = poses * 2 if len(poses) == 1 else poses
    keys = [{"time": index / (len(poses) - 1), **pose} for index, pose in enumerate(poses)]
    fields = {"seconds": 1.0, "blend_in": 0.0, "blend_out": 0.0, **fields}
    return Montage(keyframes=Keyframes(keys=keys, aim=aim), slot=slot, **fields)


def posed(montage, time=0.5, rig=None, **state):
    return Walker(rig, montages=[(montage, time)], **state)


def playing(*montages, seconds=0.5, **settings):
    scene = Scene()
    actor = scene.spawn(Montages(), BodySockets(**settings))
    for montage in montages:
        actor.get(Montages).play(montage)
    for _ in range(round(seconds * scene.clock.tick_rate)):
        scene.step()
    return actor.get(BodySockets)


def yaw_of(direction):
    return angles_of(tuple(direction))[0]


@pytest.mark.parametrize(
    ("ease", "yaw"), [("linear", 20), ("smooth", 12.5), ("in", 5), ("out", 46.25)]
)
def test_a_key_eases_the_way_to_itself(ease, yaw):
    montage = montage_of({"turn": {"head": 0}}, {"turn": {"head": (80, 0, 0)}, "ease": ease})
    assert yaw_of(posed(montage, 0.25).animator.socket("head")[1, :3]) == approx(yaw, abs=0.1)


def test_what_a_key_leaves_out_moves_on_through_it():
    end = {"turn": {"head": (80, 0, 0)}, "ease": "linear"}
    montage = montage_of({"turn": {"head": 0}}, {"turn": {"forearm": 90}}, end)
    assert yaw_of(posed(montage).animator.socket("head")[1, :3]) == approx(40, abs=0.1)


def test_targets_are_met_on_a_body_of_any_size():
    pose = {
        "shift": (0, 0, -0.3),
        "turn": {"chest": (30, -10, 0)},
        "reach": {"both": (-90, 0, 0.8)},
        "grip": {"right": (40, 10, 0)},
        "step": {"left": (0.3, 0.2, 0.1)},
    }
    for rig, size in ((mannequin(), 1.0), (giant(), 2.4 / 1.8)):
        walker = posed(montage_of(pose), rig=rig)
        for side, out in (("left", -1), ("right", 1)):
            arm = walker.joint(f"hand_{side}") - walker.joint(f"upper_arm_{side}")
            assert_allclose(arm / size, (out * 0.8 * 0.57, 0, 0), atol=1e-3)
        assert_allclose(walker.joint("hips") / size, (0, 0, 0.69), atol=1e-3)
        assert_allclose(walker.joint("foot_left") / size, (-0.3, 0.2, 0.19), atol=1e-3)
        assert_allclose(walker.joint("foot_right") / size, (0.12, 0, 0.09), atol=1e-3)
        assert_allclose(walker.animator.socket("weapon")[1, :3], direction_of(40, 10), atol=1e-3)


@pytest.mark.parametrize(
    ("hold", "socket", "free"), [("club", "weapon", "left"), ("bow", "left_grip", "right")]
)
def test_one_hand_carries_while_the_other_swings(hold, socket, free):
    walker, empty = Walker(hold=hold).run(0.3), Walker().run(0.3)
    assert_allclose(walker.joint(f"hand_{free}"), empty.joint(f"hand_{free}"), atol=1e-6)
    carried = walker.animator.socket(socket)
    assert carried[2, 2] > 0.6 > empty.animator.socket(socket)[2, 2]
    glancing = posed(montage_of({"turn": {"head": (50, 0, 0)}}, slot="upper"), hold=hold)
    assert_allclose(glancing.animator.socket(socket), carried, atol=0.1)
    waving = posed(montage_of({"reach": {"both": (0, 90, 1)}}), hold=hold)
    assert waving.animator.socket(socket)[3, 2] > 1.9


def test_turning_the_head_alone_turns_its_socket():
    glance = montage_of({"turn": {"head": (60, 0, 0)}}, slot="upper")
    sockets = playing(glance)
    sockets.actor.yaw = 90.0
    assert yaw_of(sockets.socket("head")[1]) == approx(150)
    assert yaw_of(sockets.socket("hip")[1]) == approx(90)
    assert yaw_of(playing(glance, seconds=1.1).socket("head")[1]) == approx(0)


def test_an_upper_montage_rides_the_hips_of_a_full_one():
    full = montage_of({"spin": (90, 0, 0), "turn": {"head": (-40, 0, 0)}})
    upper = montage_of({"turn": {"head": (20, 0, 0), "hips": (50, 0, 0)}}, slot="upper")
    sockets = playing(full, upper)
    assert yaw_of(sockets.socket("hip")[1]) == approx(90)
    assert yaw_of(sockets.socket("head")[1]) == approx(110)


def test_a_socket_keeps_as_much_aim_and_crouch_as_the_montage_leaves():
    for slot, aim, pitch, height in (("upper", 1.0, 30, 1.1), ("full", 0.0, 0, 1.65)):
        sockets = playing(montage_of({"shift": (0, 0, 0)}, slot=slot, aim=aim))
        sockets.pitch, sockets.crouched = 30.0, True
        position, facing = sockets.socket("head")
        assert (angles_of(facing)[1], position.z) == approx((pitch, height), abs=1e-6)


def test_sockets_agree_with_the_animator_on_random_clips():
    draw, rig = random.Random(5), giant()

    def pose():
        def angles(most):
            return tuple(draw.uniform(-most, most) for _ in range(3))

        return {
            "spin": (draw.uniform(-300, 300), 0, 0),
            "shift": angles(0.2),
            "turn": {joint: angles(30) for joint in ("hips", "spine", "chest", "head")},
            "reach": {"right": (*angles(80)[:2], draw.uniform(0.4, 1))},
            "grip": {"right": angles(60)},
        }

    for _ in range(12):
        montage, time = montage_of(pose(), pose(), pose()), draw.randrange(1, 30) / 30
        sockets, walker = playing(montage, seconds=time, height=2.4), posed(montage, time, rig)
        hips, head = walker.animator.joints[0], walker.animator.socket("head")
        for name, drawn, near in (
            ("hip", hips, 0.001),
            ("head", head, 0.06),
            ("hand", walker.animator.socket("weapon"), 0.03),
        ):
            assert np.linalg.norm(drawn[3, :3] - sockets.socket(name)[0]) < near
        assert_allclose(sockets.socket("hip")[1], hips[1, :3], atol=0.01)
        assert_allclose(sockets.socket("head")[1], head[1, :3], atol=0.01)


@pytest.mark.parametrize(
    ("second_key", "cause"),
    [
        ("time = 1\nturn.haed = 5", "no joint 'haed'.*'head'"),
        ("time = 0", "must come later"),
        ("time = 61", "60"),
        ("time = 1\nturn.head = true", "head"),
        ("time = 1\nturn.head = nan", "finite"),
        ("time = 1\nease = 'bouncy'", "smooth"),
        ("time = 1\nreach.left = [0, 0, 2]", "reach"),
        ("time = 1\nreach.both = [0, 0, 1]\nturn.forearm_left = 9", "posed by `reach`"),
        ("time = 1\nstep.right = [0, 0, 0]\nturn.shin = 9", "posed by `step`"),
    ],
)
def test_a_bad_clip_is_refused_with_its_cause(second_key, cause):
    with pytest.raises(ContentError, match=cause):
        parse_definition(Keyframes, f"[[keys]]\ntime = 0\n[[keys]]\n{second_key}\n")


def test_a_montage_has_one_source_and_no_stray_prop_time():
    with pytest.raises(ValueError, match="takes no `clip`"):
        montage_of({}, clip="dance")
    with pytest.raises(ValueError, match="needs a `prop`"):
        montage_of({}, prop_until=0.5)
