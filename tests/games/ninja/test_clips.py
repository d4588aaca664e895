"""The ninja game's clips, as a match's sockets and as a window's bodies show them."""

import numpy as np
import pytest
from pytest import approx

from sheliak.content import Library
from sheliak.core import Scene, angles_of, wrap_angle
from sheliak.motion import BodySockets, Montage, Montages
from tests.support.characters import Walker
from tests.support.matches import catalog
from tests.support.ninja_bodies import asset, rig


def ticks_of(name, height=1.8):
    """Yields the sockets, and the time into the montage, at each tick of it."""
    scene, montage = Scene(), asset(Montage, name)
    actor = scene.spawn(Montages(), BodySockets(height=height))
    actor.get(Montages).play(montage)
    while scene.clock.now < montage.seconds:
        yield actor.get(BodySockets), scene.clock.now
        scene.step()


def hitbox_window(name):
    times = {event.tag: event.time for event in asset(Montage, name).events}
    return times["Event.Hitbox.On"], times["Event.Hitbox.Off"]


def test_every_montage_plays_its_clip_at_the_speed_that_it_was_written_at():
    library = Library(catalog())
    montages = [library.get(name) for name in library.ids("montages") if name.startswith("ninja:")]
    keyed = [montage for montage in montages if montage.keyframes]
    assert len(keyed) >= 25
    assert [montage.id for montage in keyed if montage.keyframes.seconds != montage.seconds] == []


def test_a_guard_looks_level_and_60_degrees_each_way():
    gazes = np.array([angles_of(s.socket("head")[1]) for s, _ in ticks_of("look_around")])
    assert (gazes[:, 0].min(), gazes[:, 0].max()) == approx((-60, 60), abs=2)
    assert np.abs(gazes[:, 1]).max() < 5


def test_the_hips_go_all_the_way_round_while_the_tail_hurts():
    on, off = hitbox_window("tail_swipe")
    yaws = [
        angles_of(sockets.socket("hip")[1])[0]
        for sockets, time in ticks_of("tail_swipe", 3.0)
        if on - 1e-6 <= time <= off + 1e-6
    ]
    turns = [wrap_angle(turn) for turn in np.diff(yaws)]
    assert sum(turns) > 350
    assert 0 < min(turns) <= max(turns) < 30


@pytest.mark.parametrize(("name", "height"), [("club_swing", 1.8), ("scratch", 3.0)])
def test_an_enemy_shows_a_raised_hand_for_a_while_and_strikes_in_front(name, height):
    on, off = hitbox_window(name)
    hands = [(time, sockets.socket("hand")[0]) for sockets, time in ticks_of(name, height)]
    assert sum(hand.z > height for time, hand in hands if time < on) / 30 > 0.45
    assert max(hand.y for time, hand in hands if on <= time <= off) > 0.5 * height


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "height", "names"),
    [
        ("soldier", 1.8, ("look_around", "club_swing", "knocked_out")),
        ("cinder", 3.0, ("scratch", "tail_swipe", "volley")),
        ("burdock", 2.0, ("kick", "spin_kick", "staff_sweep", "downed", "revive")),
    ],
)
def test_a_body_is_drawn_where_its_sockets_are_and_above_the_ground(body, height, names):
    for name in names:
        walker, montage = Walker(rig(body), 30), asset(Montage, name)
        for sockets, time in ticks_of(name, height):
            walker.step(montages=[(montage, time)])
            for socket, drawn in (
                ("head", walker.animator.socket("head")),
                ("hip", walker.animator.joints[0]),
            ):
                position, facing = sockets.socket(socket)
                if time > montage.blend_in:
                    assert np.linalg.norm(drawn[3, :3] - position) < 0.05 * height, (name, time)
                    assert drawn[1, :3] @ facing > 0.99, (name, time)
            assert walker.vertices()[:, 2].min() > -0.03 * height, (name, time)
