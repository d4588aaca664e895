import subprocess
import sys
from math import inf, nan

import numpy as np
import pytest
from pytest import approx

from sheliak.core import Scene, SheliakError, Tracer
from sheliak.physics import Movement, Physics
from tests.support.physics import Rig, box, floor, heard

RATES = [20, 30, 60]


def test_a_pawn_reaches_full_speed_in_a_tenth_of_a_second_and_stops_in_a_short_step():
    rig = Rig(floor())
    pawn = rig.pawn()
    pawn.steer(0, 1, 0)
    assert rig.run(0.2, lambda: pawn.speed) == approx([2, 4, 6, 6, 6, 6])
    start = pawn.actor.position
    pawn.steer(0, 0, 0)
    rig.run(0.5)
    assert pawn.actor.position - start == approx((0, 0.36, 0), abs=0.01)
    assert (pawn.velocity, pawn.grounded, pawn.surface) == ((0, 0, 0), True, "grass")


@pytest.mark.parametrize(
    ("steering", "velocity"),
    [
        ((1, 0, 0), (6, 0, 0)),
        ((0, 1, 90), (-6, 0, 0)),
        ((1, 0, 90), (0, 6, 0)),
        ((0, -0.5, 0), (0, -3, 0)),
        ((1, 1, 45), (0, 6, 0)),
    ],
)
def test_steering_is_relative_to_yaw_and_no_faster_on_a_diagonal(steering, velocity):
    rig = Rig(floor())
    pawn = rig.pawn()
    pawn.steer(*steering)
    rig.run(0.5)
    assert pawn.velocity == approx(velocity, abs=1e-9)


def test_speed_follows_its_scale_and_a_changed_setting():
    rig = Rig(floor())
    pawn = rig.pawn()
    pawn.steer(0, 1, 0)
    pawn.speed_scale = 0.5
    assert rig.run(0.5, lambda: pawn.speed)[-1] == approx(3)
    pawn.speed_scale, pawn.run_speed = 1.5, 8
    assert rig.run(0.5, lambda: pawn.speed)[-1] == approx(12)


def test_a_jump_is_as_high_at_any_tick_rate():
    heights = []
    for rate in RATES:
        rig = Rig(floor(), tick_rate=rate)
        pawn = rig.pawn()
        jumps, landings = heard(pawn.jumped), heard(pawn.landed)
        pawn.steer(0, 0, 0, jump=True)
        heights.append(rig.path(pawn, 2)[:, 2].max())
        assert len(jumps) == 1
        assert landings == approx([7.1], abs=22 / rate)
    assert heights == approx([1.15] * 3, rel=0.01)


def test_a_ceiling_ends_a_jump():
    rig = Rig(floor(), box((-5, 5), (-5, 5), (2.2, 3)))
    pawn = rig.pawn()
    pawn.steer(0, 0, 0, jump=True)
    assert rig.path(pawn, 0.4)[:, 2].max() == approx(0.4, abs=0.001)
    assert pawn.grounded


@pytest.mark.parametrize(("ticks_late", "jumps"), [(0, 1), (1, 1), (4, 0)])
def test_a_jump_just_after_an_edge_still_counts(ticks_late, jumps):
    rig = Rig(box((-2, 2), (-2, 2), (-1, 0)))
    pawn = rig.pawn()
    jumped = heard(pawn.jumped)
    pawn.steer(0, 1, 0)
    while pawn.grounded:
        rig.scene.step()
    rig.run(ticks_late / 30)
    for _ in range(3):
        pawn.steer(0, 1, 0, jump=True)
        rig.scene.step()
    assert len(jumped) == jumps


@pytest.mark.parametrize(("pressed_at", "jumps"), [(0.3, 1), (0.6, 2)])
def test_a_press_just_before_landing_jumps_again(pressed_at, jumps):
    rig = Rig(floor())
    pawn = rig.pawn()
    jumped = heard(pawn.jumped)
    for seconds in (pressed_at, 2):
        pawn.steer(0, 0, 0, jump=True)
        pawn.steer(0, 0, 0)
        rig.run(seconds)
    assert len(jumped) == jumps


def test_the_air_keeps_speed_and_gives_less_control():
    rig = Rig(floor())
    pawn = rig.pawn((0, 0, 30))
    pawn.steer(0, 1, 0)
    assert rig.run(0.1, lambda: pawn.speed) == approx([0.6, 1.2, 1.8])
    pawn.steer(0, 0, 0)
    assert rig.run(0.5, lambda: (pawn.speed, pawn.surface))[-1] == (approx(1.8), "")


def test_a_crouched_pawn_is_slower_and_lower_and_cannot_rise_under_a_ceiling():
    rig = Rig(floor(), box((-5, 5), (2, 6), (1.3, 3)))
    pawn = rig.pawn()
    pawn.steer(0, 1, 0)
    assert rig.path(pawn, 1)[-1] == approx((0, 1.65, 0), abs=0.001)
    assert pawn.eye.z == approx(1.65)
    pawn.steer(0, 1, 0, crouch=True)
    rig.run(0.5)
    pawn.steer(0, 1, 0)
    rig.run(0.5)
    assert (pawn.crouched, pawn.speed, pawn.eye.z) == (True, approx(3), approx(1.05))
    rig.run(1)
    assert (pawn.crouched, pawn.speed) == (False, approx(6))


@pytest.mark.parametrize("rate", RATES)
def test_a_dash_carries_four_metres(rate):
    rig = Rig(floor(), tick_rate=rate)
    pawn = rig.pawn()
    pawn.launch(pawn.actor.forward * 14)
    assert rig.path(pawn, 1)[-1] == approx((0, 4, 0), abs=0.15)


@pytest.mark.parametrize("rate", RATES)
def test_a_held_dash_ignores_steering_and_ends_at_a_run(rate):
    rig = Rig(floor(), tick_rate=rate)
    pawn = rig.pawn()
    pawn.steer(1, 0, 0)
    pawn.launch((0, 14, 0), seconds=0.2)
    assert rig.path(pawn, 0.2)[-1] == approx((0, 2.8, 0), abs=1e-6)
    assert pawn.speed == approx(6)


def test_an_upward_launch_flies_a_whole_arc():
    rig = Rig(floor())
    pawn = rig.pawn()
    pawn.launch((0, 12, 11))
    assert rig.path(pawn, 0.5)[-1] == approx((0, 6, 2.75))


def test_a_withdrawn_launch_gives_way_to_the_one_before():
    rig = Rig(floor())
    pawn = rig.pawn()
    pawn.launch((14, 0, 0)).close()
    assert rig.path(pawn, 0.2)[-1] == approx((0, 0, 0))
    kept = pawn.launch((0, 14, 0))
    pawn.launch((14, 0, 0)).close()
    rig.scene.step()
    kept.close()
    assert rig.path(pawn, 1)[-1] == approx((0, 4, 0), abs=0.1)


def test_no_speed_passes_a_wall_of_no_thickness():
    rig = Rig(floor(), box((-9, 9), (3, 3), (0, 9)), tick_rate=1)
    pawn = rig.pawn()
    pawn.launch((0, 200, 0), seconds=2)
    assert rig.path(pawn, 3)[:, 1].max() == approx(2.65, abs=0.001)


def test_falling_out_is_signalled_once_for_each_fall():
    rig = Rig(floor())
    pawn = rig.pawn((60, 0, 0))
    depths = []
    pawn.fell_out.connect(lambda _: depths.append(pawn.actor.position.z))
    rig.run(5)
    assert pawn.velocity.z == -50
    pawn.teleport((60, 0, 0))
    rig.run(5)
    assert depths == approx([-10.4, -10.4], abs=0.4)


@pytest.mark.parametrize("place", [(0, 0, -0.2), (0, 0, -0.9), (0, 1.9, 0), (0, 1.8, -0.3)])
def test_a_pawn_put_partly_inside_the_level_is_freed(place):
    rig = Rig(floor(), box((-5, 5), (2, 6), (0, 3)))
    pawn = rig.pawn((9, 9, 9))
    landings = heard(pawn.landed)
    pawn.teleport(place)
    rig.scene.step()
    assert pawn.actor.position == approx((0, min(place[1], 1.65), 0), abs=0.06)
    assert rig.physics.fits(pawn.actor.position, 0.35, 1.8)
    assert pawn.grounded
    assert not landings


def test_pawns_keep_their_state_as_others_come_and_go():
    rig = Rig(floor())
    pawns = [rig.pawn((i - 20, 0, 0), run_speed=1 + i / 10) for i in range(40)]
    for pawn in pawns:
        pawn.steer(0, 1, 0)
    for pawn in pawns[::2]:
        pawn.actor.destroy()
    rig.run(1)
    assert [pawn.speed for pawn in pawns[1::2]] == approx(np.arange(1.1, 5, 0.2))
    assert [pawn.actor.position.x for pawn in pawns] == approx(np.arange(-20, 20))
    assert pawns[0].speed == 0


@pytest.mark.logs_errors
def test_a_failing_listener_does_not_silence_other_pawns():
    rig = Rig(floor())
    first, second = rig.pawn(), rig.pawn((3, 0, 0))
    first.jumped.connect(lambda _: 1 / 0)
    jumped = heard(second.jumped)
    for pawn in (first, second):
        pawn.steer(0, 0, 0, jump=True)
    rig.scene.step()
    assert len(jumped) == 1


def test_with_no_level_pawns_hang_and_with_another_they_find_it():
    rig = Rig(floor())
    pawn = rig.pawn()
    rig.physics.set_level(None)
    assert rig.path(pawn, 1)[-1] == approx((0, 0, 0))
    assert rig.physics.ground_below((0, 0, 1)) is None
    rig.physics.set_level(Rig(box((-5, 5), (-5, 5), (-4, -3))).physics.collision_mesh)
    assert rig.path(pawn, 1)[-1] == approx((0, 0, -3))


def test_physics_closes_with_its_scene():
    rig = Rig(floor())
    rig.pawn()
    assert rig.scene.get(Tracer) is rig.scene.get(Physics) is rig.physics
    rig.scene.close()
    assert rig.scene.find(Tracer) is rig.physics.collision_mesh is None
    assert rig.physics.overlap_sphere((0, 0, 0), 9) == []


@pytest.mark.parametrize(
    "misuse",
    [
        lambda pawn: pawn.steer(nan, 0, 0),
        lambda pawn: pawn.steer(0, 0, inf),
        lambda pawn: pawn.launch((0, nan, 0)),
        lambda pawn: pawn.launch((0, 1e6, 0)),
        lambda pawn: pawn.launch((0, 1, 0), -1),
        lambda pawn: pawn.teleport((inf, 0, 0)),
        lambda pawn: setattr(pawn, "speed_scale", nan),
        lambda pawn: setattr(pawn, "radius", 0),
        lambda pawn: setattr(pawn, "state", (1.0, 2.0)),
        lambda pawn: Movement(gravity=nan),
        lambda pawn: Movement(run_speed="fast"),
        lambda pawn: Physics(pawn.scene, None),
        lambda pawn: Scene().spawn(Movement()),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(misuse):
    rig = Rig(floor())
    pawn = rig.pawn()
    with pytest.raises(SheliakError):
        misuse(pawn)
    assert rig.path(pawn, 0.2)[-1] == approx((0, 0, 0))


def test_the_schema_loads_no_compiler():
    code = "import sys, sheliak.physics.schema; print({'numba', 'rapier3d'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
