import numpy as np
import pytest
from pytest import approx

from sheliak.core import SheliakError
from sheliak.physics import MovingPlatform, PlatformPath
from tests.support.physics import Rig, box, floor

SLAB = box((-2, 2), (-2, 2), (-0.25, 0), "steel")
WALL = box((-3, 3), (-0.2, 0), (0, 3), "steel")


def shuttle(rig, *waypoints, mesh=SLAB, speed=2, pause=0.5):
    path = PlatformPath(waypoints=waypoints, speed=speed, pause=pause)
    return rig.physics.add_platform(mesh, path)


def test_a_path_pauses_at_each_waypoint_and_comes_back_the_same_way():
    path = PlatformPath(waypoints=((0, 0, 0), (4, 0, 0), (4, 2, 0)), speed=2, pause=1)
    places = [path.position_at(time)[:2] for time in (0.5, 2, 3.5, 4.5, 5.5, 6.5, 9, 12, -1)]
    assert places == [(0, 0), (2, 0), (4, 0), (4, 1), (4, 2), (4, 1), (2, 0), (2, 0), (2, 0)]


def test_a_loop_goes_straight_home_and_a_phase_starts_it_late():
    points = ((0, 0, 0), (4, 0, 0), (4, 3, 0))
    path = PlatformPath(waypoints=points, speed=1, pause=0, loop=True, phase=7)
    assert path.position_at(2.5) == approx((2, 1.5, 0))
    assert PlatformPath(waypoints=points[2:], pause=0, loop=True).position_at(3) == (4, 3, 0)


@pytest.mark.parametrize("speed", [2, 30])
@pytest.mark.parametrize("end", [(0, 0, 9), (8, 0, 1), (-5, 6, 7)])
def test_riders_are_carried_there_and_back_without_slipping(end, speed):
    rig = Rig(floor())
    platform = shuttle(rig, (0, 0, 1), end, speed=speed)
    riders = [rig.pawn((0, 0, 1)), rig.pawn((0.7, 0, 1))]
    for _ in range(330):
        rig.scene.step()
        place = platform.position_at(rig.scene.clock.now)
        for rider, x in zip(riders, (0, 0.7), strict=True):
            assert rider.actor.position - place == approx((x, 0, 0), abs=0.002)
            assert (rider.grounded, rider.speed, rider.surface) == (True, 0, "steel")


@pytest.mark.parametrize("speed", [3, 9])
def test_a_jump_on_a_moving_platform_lands_where_it_left(speed):
    rig = Rig(floor())
    platform = shuttle(rig, (0, 0, 1), (40, 0, 1), speed=speed)
    pawn = rig.pawn((0, 0, 1))
    rig.run(1)
    pawn.steer(0, 0, 0, jump=True)
    rig.run(1.5)
    offset = pawn.actor.position - platform.position_at(rig.scene.clock.now)
    assert offset == approx((0, 0, 0), abs=speed / 29)


def test_a_pawn_walks_on_to_a_lift_and_off_at_the_top():
    rig = Rig(floor(), box((-5, 5), (6, 20), (0, 4)))
    shuttle(rig, (0, 4, 0.1), (0, 4, 4), pause=2)
    pawn = rig.pawn()
    pawn.steer(0, 1, 0)
    assert rig.path(pawn, 5)[-1, 2] == approx(4, abs=0.001)
    assert pawn.actor.position.y > 8


@pytest.mark.parametrize("speed", [2, 40])
def test_a_platform_pushes_a_pawn_that_it_meets(speed):
    rig = Rig(floor())
    shuttle(rig, (0, -2, 0), (0, 4, 0), mesh=WALL, speed=speed)
    pawn = rig.pawn()
    assert rig.path(pawn, 4)[-1] == approx((0, 4.35, 0), abs=0.01)


def test_a_wall_scrapes_a_rider_off():
    rig = Rig(floor(), box((3, 3), (-5, 5), (1.5, 5)))
    shuttle(rig, (0, 0, 1), (9, 0, 1))
    pawn = rig.pawn((0, 0, 1))
    path = rig.path(pawn, 5)
    assert path[:, 0].max() < 2.66
    assert path[-1, 2] == approx(0, abs=0.001)


@pytest.mark.parametrize("speed", [1, 20])
@pytest.mark.parametrize(
    ("mesh", "start", "end"),
    [(WALL, (0, -2, 0), (0, 4, 0)), (SLAB, (0, 0, 3), (0, 0, -2)), (SLAB, (0, 0, 0), (0, 0, 6))],
    ids=["wall", "floor", "ceiling"],
)
def test_no_platform_forces_a_pawn_through_the_level(mesh, start, end, speed):
    rig = Rig(box((-9, 9), (-9, 1), (0, 4)))
    shuttle(rig, start, end, mesh=mesh, speed=speed)
    pawn = rig.pawn()
    path = rig.path(pawn, 14)
    assert np.all(path.max(axis=0) < (8.652, 0.652, 2.202))
    assert np.all(path.min(axis=0) > (-8.652, -8.652, -0.002))
    pawn.steer(1, 0, 0)
    assert rig.path(pawn, 4)[-1, 0] == approx(8.65, abs=0.002)


def test_a_platform_is_traced_where_it_is_and_drops_its_rider_when_it_goes():
    rig = Rig(floor())
    platform = shuttle(rig, (0, 0, 1), (0, 0, 3), pause=1)
    pawn = rig.pawn((0, 0, 1))
    rig.run(2.2)
    hit = rig.physics.ground_below((1, 1, 9))
    assert (hit.position, hit.part, hit.actor) == (approx((1, 1, 3)), "steel", None)
    assert not rig.physics.clear_line((1, 1, 2), (1, 1, 4))
    assert not rig.physics.fits((1, 1, 2.9), 0.35, 1.8)
    assert rig.physics.sweep_sphere((1, 1, 5.5), (1, 1, 1.5), 0.5) == approx(0.5)
    platform.close()
    assert rig.path(pawn, 1)[-1] == approx((0, 0, 0))


@pytest.mark.parametrize("make", [MovingPlatform, lambda **given: MovingPlatform.of(SLAB, **given)])
def test_the_component_moves_its_actor_from_where_it_was_spawned(make):
    rig = Rig(floor())
    lift = rig.scene.spawn(make(waypoints=((0, 0, 0), (0, 0, 4))), position=(5, 0, 1))
    pawn = rig.pawn((5, 0, 1))
    rig.run(2 - 1 / 30)
    assert lift.position == approx((5, 0, 3))
    assert pawn.actor.position == approx((5, 0, 3))
    lift.destroy()
    assert rig.path(pawn, 1)[-1] == approx((5, 0, 0))


def test_a_viewer_who_comes_late_finds_the_platform_on_its_path():
    rig = Rig(floor(), authority=False)
    rig.scene.clock.set_tick(60)
    lift = MovingPlatform(waypoints=((0, 0, 0), (0, 0, 4)))
    rig.scene.spawn(lift, position=(5, 0, 3))
    lift.origin = (5, 0, 1)
    lift.on_replicated(("origin",))
    assert rig.physics.ground_below((5, 0, 9)).position == approx((5, 0, 3))


def test_a_bad_setting_is_named():
    with pytest.raises(SheliakError, match=r"MovingPlatform\.speed"):
        Rig(floor()).scene.spawn(MovingPlatform(speed=0))


@pytest.mark.parametrize("seed", range(4))
def test_a_crowd_among_fast_platforms_never_leaves_its_room(seed):
    random, rig = np.random.default_rng(seed), Rig(box((-4, 4), (-4, 4), (0, 4)))
    for mesh in (SLAB, WALL, box((-1, 1), (-1, 1), (0, 2))):
        stops = random.uniform((-5, -5, -2), (5, 5, 4), (4, 3)).tolist()
        shuttle(rig, *stops, mesh=mesh, speed=random.uniform(1, 25))
    pawns = [rig.pawn() for _ in range(8)]
    for _ in range(150):
        for pawn in pawns:
            pawn.steer(0, 1, random.uniform(0, 360), *random.random(2) < 0.3)
        random.choice(pawns).launch(random.uniform(-20, 20, 3))
        tops = np.array(
            rig.run(0.3, lambda: [(*p.actor.position, p.current_height) for p in pawns])
        )
        assert np.abs(tops[..., :2]).max() < 3.652
        assert tops[..., 2].min() > -0.002
        assert (tops[..., 2] + tops[..., 3]).max() < 4.002
