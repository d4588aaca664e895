from itertools import combinations
from math import dist

import pytest
from pytest import approx

from tests.support.physics import Rig, box, floor


def apart(one, other):
    return dist(one.actor.position[:2], other.actor.position[:2])


def test_a_pawn_stops_a_run_and_a_dash_without_being_moved():
    rig = Rig(floor())
    runner, post = rig.pawn(), rig.pawn((0, 3, 0))
    runner.steer(0, 1, 0)
    runner.launch((0, 100, 0), seconds=0.5)
    assert rig.path(runner, 1)[-1] == approx((0, 2.3, 0))
    assert post.actor.position == approx((0, 3, 0))


def test_a_pawn_slides_round_another():
    rig = Rig(floor())
    runner, post = rig.pawn((0.2, 0, 0)), rig.pawn((0, 3, 0))
    runner.steer(0, 1, 0)
    assert min(rig.run(1.5, lambda: apart(runner, post))) > 0.699
    assert runner.actor.position.y > 7


def test_the_dead_block_nobody_and_still_fall():
    rig = Rig(floor())
    runner, body = rig.pawn(), rig.pawn((0, 3, 1))
    body.solid = False
    runner.steer(0, 1, 0)
    assert rig.path(runner, 1)[-1] == approx((0, 5.7, 0))
    assert body.actor.position == approx((0, 3, 0))


def test_pawns_on_other_storeys_do_not_meet():
    rig = Rig(floor(), box((-5, 5), (-5, 9), (1.9, 2)))
    runner, _above = rig.pawn(), rig.pawn((0, 3, 2))
    runner.steer(0, 1, 0)
    assert rig.path(runner, 1)[-1] == approx((0, 5.7, 0))


def test_nobody_stands_on_a_head():
    rig = Rig(floor())
    under, over = rig.pawn(), rig.pawn((0, 0, 3))
    rig.run(1.5)
    assert over.actor.position.z == approx(0)
    assert apart(under, over) > 0.699


@pytest.mark.parametrize("half_width", [0.36, 0.5, 1])
def test_a_heap_in_a_dead_end_spreads_out_within_its_walls(half_width):
    sides = [box((x, x), (-1, 30), (0, 3)) for x in (-half_width, half_width)]
    rig = Rig(floor(), *sides, box((-2, 2), (-0.4, -0.4), (0, 3)))
    pawns = [rig.pawn() for _ in range(6)]
    rig.run(5)
    assert min(apart(*pair) for pair in combinations(pawns, 2)) > 0.69
    for pawn in pawns:
        x, y, _ = pawn.actor.position
        assert abs(x) < half_width - 0.349
        assert y > -0.051
