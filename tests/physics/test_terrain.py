from itertools import pairwise
from math import cos, radians, sin

import numpy as np
import pytest
from pytest import approx

from tests.support.physics import RECAST_SIZE, Rig, box, floor, quad, ramp, stairs

SIZES = pytest.mark.parametrize("size", [{}, RECAST_SIZE], ids=["usual", "large"])


@SIZES
@pytest.mark.parametrize("rate", [20, 60])
@pytest.mark.parametrize("tilt", [0.1, 1])
@pytest.mark.parametrize("yaw", [0, 60])
@pytest.mark.parametrize(("share", "climbs"), [(0.2, True), (1, True), (1.05, False)])
def test_a_step_is_climbed_only_up_to_the_step_height(size, rate, tilt, yaw, share, climbs):
    rise = size.get("step_height", 0.45) * share
    rig = Rig(floor(), box((-30, 30), (1, 30), (0, rise)), tick_rate=rate)
    pawn = rig.pawn(**size)
    pawn.steer(0, tilt, yaw)
    assert all(rig.run(0.7 / tilt, lambda: pawn.grounded))
    assert pawn.actor.position.z == approx(rise if climbs else 0, abs=0.001)


@SIZES
@pytest.mark.parametrize(("rise", "tread"), [(0.18, 0.28), (0.25, 0.25), (0.45, 0.5)])
@pytest.mark.parametrize("speed", [1, 6, 14])
def test_stairs_cost_no_speed_and_are_never_left(size, rise, tread, speed):
    rig = Rig(floor(), *stairs(rise, tread, 8))
    pawn = rig.pawn(**size, run_speed=speed, acceleration=10_000)
    for forward, height in ((1, 8 * rise), (-1, 0)):
        pawn.steer(0, forward, 0)
        readings = rig.run(8 / speed, lambda: (pawn.grounded, round(pawn.speed, 6)))
        assert set(readings) == {(True, speed)}
        assert pawn.actor.position.z == approx(height, abs=0.001)


@pytest.mark.parametrize("tilt", [0.2, 1])
def test_a_bevelled_kerb_is_a_step(tilt):
    rig = Rig(floor(), ramp(65, 1, 0.14), box((-5, 5), (1.14, 9), (0, 0.3)))
    pawn = rig.pawn()
    pawn.steer(0, tilt, 0)
    assert rig.path(pawn, 0.5 / tilt)[-1, 2] == approx(0.3, abs=0.001)


def test_a_threshold_under_a_low_lintel_is_passed():
    rig = Rig(floor(), box((-5, 5), (2, 3), (0, 0.2)), box((-5, 5), (2, 3), (2.05, 4)))
    pawn = rig.pawn()
    pawn.steer(0, 1, 0)
    assert rig.path(pawn, 1)[-1, 1] == approx(5.7, abs=0.05)


@SIZES
@pytest.mark.parametrize("degrees", [10, 30, 45])
def test_a_walkable_slope_is_run_both_ways_and_stood_on(size, degrees):
    rig = Rig(floor(), ramp(degrees))
    pawn = rig.pawn(**size)
    pawn.steer(0, 1, 0)
    assert rig.path(pawn, 1.5)[-1, 1] == approx(8.7)
    pawn.steer(0, 0, 0)
    assert np.ptp(rig.path(pawn, 1)[10:], axis=0).max() == 0
    pawn.launch((0, -14, 0), seconds=0.7)
    assert all(rig.run(1, lambda: pawn.grounded))
    assert pawn.actor.position.z == approx(0, abs=0.001)


@SIZES
@pytest.mark.parametrize("degrees", [50, 70])
def test_a_steep_slope_is_neither_walked_nor_jumped_up(size, degrees):
    rig = Rig(floor(), ramp(degrees))
    pawn = rig.pawn(**size)
    pawn.steer(0, 1, 0)
    rig.run(1)
    assert all(rig.run(1, lambda: pawn.grounded and pawn.actor.position.z < 0.02))
    heights = rig.run(5, lambda: pawn.steer(0, 1, 0, jump=True) or pawn.actor.position.z)
    assert max(heights) < 1.2


@pytest.mark.parametrize("forward", [0, 1])
def test_a_pawn_slides_off_a_steep_slope(forward):
    rig = Rig(floor(), ramp(55))
    pawn = rig.pawn((0, 5, 5))
    pawn.steer(0, forward, 0)
    assert rig.path(pawn, 3)[-1, 2] == approx(0, abs=0.02)


def test_a_pawn_wedged_between_steep_slopes_can_walk_and_jump():
    rig = Rig(ramp(65, 0, 3), ramp(-65, 0, -3))
    pawn = rig.pawn((0, 0.5, 3))
    rig.run(2)
    pawn.steer(1, 0, 0)
    assert all(rig.run(1, lambda: pawn.grounded))
    start = pawn.actor.position
    assert start.x == approx(5.7, abs=0.1)
    pawn.steer(0, 0, 0, jump=True)
    assert rig.path(pawn, 1)[:, 2].max() - start.z == approx(1.15, rel=0.02)


@pytest.mark.parametrize("jump", [False, True])
@pytest.mark.parametrize("angle", [5, 30, 60])
def test_seams_in_walls_and_floors_catch_nothing(angle, jump):
    marks = list(pairwise(np.arange(-2, 20, 0.37)))
    tiles = [box((-3, 1), y, (-1, 0)) for y in marks]
    bricks = [box((0.35, 1), y, (z, z + 0.5)) for y in marks for z in np.arange(0, 4, 0.5)]
    rig = Rig(*tiles, *bricks)
    pawn = rig.pawn()
    pawn.steer(0, 1, -angle)
    rig.run(1)
    pawn.steer(0, 1, -angle, jump=jump)
    path = rig.path(pawn, 1.5)
    assert np.diff(path[:, 1]) == approx(0.2 * cos(radians(angle)), rel=0.01)
    assert np.abs(path[:, 0]).max() < 0.002
    assert path[:, 2].max() == approx(1.15 * jump, abs=0.01)


@pytest.mark.parametrize("half_angle", [10, 45, 70])
def test_a_corner_holds_a_pawn_still_and_lets_it_go(half_angle):
    x, y = 20 * sin(radians(half_angle)), 8 - 20 * cos(radians(half_angle))
    walls = [quad((0, 8, 0), (end, y, 0), (end, y, 3), (0, 8, 3)) for end in (x, -x)]
    rig = Rig(floor(), *walls)
    pawn = rig.pawn((0.3, 0, 0))
    pawn.steer(0, 1, 3)
    rig.run(3)
    assert np.ptp(rig.path(pawn, 1), axis=0).max() < 0.001
    pawn.steer(0, -1, 0)
    path = rig.path(pawn, 0.5)
    assert path[0, 1] - path[-1, 1] > 2.5


@pytest.mark.parametrize(("height", "mounts"), [(1.1, True), (1.4, False)])
def test_a_jump_mounts_what_is_under_its_height(height, mounts):
    rig = Rig(floor(), box((-5, 5), (1, 30), (0, height)))
    pawn = rig.pawn()
    pawn.steer(0, 1, 0)
    rig.run(0.5)
    pawn.steer(0, 1, 0, jump=True)
    assert rig.path(pawn, 1.5)[-1, 2] == approx(height * mounts, abs=0.001)


@pytest.mark.parametrize(("overhang", "stays"), [(0.2, True), (0.32, False)])
def test_a_ledge_holds_a_pawn_that_is_not_too_far_out(overhang, stays):
    rig = Rig(floor(), box((-5, 5), (-5, 0), (0, 3)))
    pawn = rig.pawn((0, overhang, 3))
    assert (rig.path(pawn, 2)[-1, 2] > 2.8) == stays
