"""Boxes that come and go."""

from math import nan

import pytest
from pytest import approx

from sheliak.core import SheliakError
from sheliak.physics import Blocker, PlatformPath
from tests.support.physics import Rig, box, floor


def walk(rig, pawn, forward, ticks=30):
    pawn.steer(0, forward, 0)
    for _ in range(ticks):
        rig.scene.step()
    return pawn.actor.position.y


def test_it_stops_pawns_and_traces_until_its_actor_goes():
    rig = Rig(floor())
    pawn = rig.pawn()
    crate = rig.scene.spawn(Blocker(material="wood"), position=(0, 3, 0))
    assert walk(rig, pawn, 1) == approx(2.5 - 0.35, abs=0.01)
    hit = rig.physics.trace((0, 9, 0.5), (0, -1, 0), 20)
    assert (hit.distance, hit.part) == (approx(5.5), "wood")
    crate.destroy()
    assert rig.physics.trace((0, 9, 0.5), (0, -1, 0), 20, pawns=False) is None
    assert walk(rig, pawn, 1) > 6


@pytest.mark.parametrize("size", [(1, 1, 1), (4, 4, 4)])
@pytest.mark.parametrize("start", [0, -0.7])
def test_a_pawn_inside_it_is_left_alone_walks_out_and_cannot_return(size, start):
    rig = Rig(floor())
    pawn = rig.pawn((0, start, 0))
    rig.scene.spawn(Blocker(size=size))
    assert walk(rig, pawn, 0) == approx(start)
    assert walk(rig, pawn, 1) > 4
    assert walk(rig, pawn, -1, 60) == approx(size[1] / 2 + 0.35, abs=0.01)


def test_a_pawn_stands_on_it_and_falls_when_it_goes():
    rig = Rig(floor())
    crate = rig.scene.spawn(Blocker())
    pawn = rig.pawn((0, 0, 1.5))
    walk(rig, pawn, 0)
    assert pawn.actor.position.z == approx(1, abs=0.01)
    crate.destroy()
    walk(rig, pawn, 0)
    assert pawn.actor.position.z == approx(0, abs=0.01)


def test_platforms_still_carry_among_a_hundred_blockers():
    rig = Rig(floor())
    for number in range(100):
        rig.scene.spawn(Blocker(), position=(5 + number % 10 * 2, number // 10 * 2, 0))
    path = PlatformPath(waypoints=((0, 0, 0.2), (0, 20, 0.2)), pause=0)
    rig.physics.add_platform(box((-1, 1), (-1, 1), (-0.2, 0)), path)
    assert walk(rig, rig.pawn((0, 0, 0.2)), 0) == approx(2, abs=0.15)
    assert rig.physics.trace((23, 18, 5), (0, 0, -1), 9).distance == approx(4)


def test_a_replica_predicts_leaving_it_and_meeting_it_bit_for_bit():
    server, client = Rig(floor()), Rig(floor(), authority=False)
    real, guess = server.pawn(), client.pawn()
    for rig in (server, client):
        rig.scene.spawn(Blocker())
    start, records = real.state, []
    client.physics.replay(guess, start, [])
    for tick in range(40):
        for pawn in (real, guess):
            pawn.steer(0, 1 if tick < 12 else -1, 0)
        server.scene.step()
        records.append(client.physics.predict(guess, server.scene.clock.tick))
        assert guess.state == real.state
    client.physics.replay(guess, start, records)
    assert guess.state == real.state and real.actor.position.y == approx(0.85, abs=0.01)


@pytest.mark.parametrize(("base", "size"), [((nan, 0, 0), (1, 1, 1)), ((0, 0, 0), (1, 0, 1))])
def test_a_senseless_box_is_refused(base, size):
    with pytest.raises(SheliakError, match="blocker"):
        Rig(floor()).physics.add_blocker(base, size)
