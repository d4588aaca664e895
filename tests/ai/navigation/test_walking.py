from math import dist, hypot, inf, nan
from random import Random

import pytest

from sheliak.ai.navigation import AgentSize, Navigation, Navigator, NavObstacle, bake_navmesh
from sheliak.core import Scene, SheliakError, TickStage
from tests.support.navigation import (
    AGENT,
    Walkers,
    box,
    clutter,
    level,
    turned,
    two_storeys,
    wall_with_doors,
)


def door_taken(pawn):
    return round(min(pawn.trail, key=lambda point: abs(point.x)).y)


def wait(walkers, seconds):
    for _ in range(round(seconds * 30)):
        walkers.step()


def deck():
    """A deck 2 m up, with a ramp from the west."""
    return level(box(-8, -2, 0, -3, 2, 0, east_top=2), box(-3, -2, 0, 4, 2, 2))


@pytest.mark.parametrize("tick_rate", [20, 30, 60])
def test_a_pawn_walks_through_a_door_and_stops_at_its_goal(tick_rate):
    walkers = Walkers(level(*wall_with_doors(6)), tick_rate=tick_rate)
    pawn = walkers.add((-5, 0, 0), (5, 0, 0), accept=0.3)
    assert pawn.navigator.goal == (5, 0, 0)
    assert walkers.run(10) < 3.3
    wait(walkers, 0.5)
    assert pawn.results == [True]
    assert dist(pawn.position, (5, 0, 0)) < 0.3
    assert (pawn.navigator.goal, pawn.navigator.direction, pawn.jumps) == (None, (0, 0), 0)


def test_a_goal_behind_a_wall_is_not_reached_from_this_side():
    walkers = Walkers(level(*wall_with_doors(6)))
    pawn = walkers.add((-0.7, 0, 0), (0.7, 0, 0), accept=2)
    walkers.run(10)
    assert pawn.position.x > 0


def test_an_unreachable_goal_is_refused_and_stops_the_pawn():
    pawn = Walkers(level(*wall_with_doors())).add((-5, 0, 0), (-5, 5, 0))
    assert not pawn.navigator.go_to((5, 0, 0))
    assert not pawn.navigator.moving
    assert pawn.results == []


def test_stairs_and_ramps_lead_to_the_upper_storey():
    walkers = Walkers(two_storeys())
    pawns = [walkers.add((x, 2, 0), (x / 5, 3, 3.5)) for x in (-25, 25)]
    assert walkers.run(20) < 9
    assert [(pawn.results, round(pawn.position.z, 1)) for pawn in pawns] == [([True], 3.5)] * 2


def test_a_path_of_very_many_corners_is_followed_to_its_end():
    walls = [
        box(x, -20 if x % 4 else -1, 0, x + 0.2, 1 if x % 4 else 20, 3) for x in range(-18, 19, 2)
    ]
    walkers = Walkers(level(*walls, half=20))
    assert len(walkers.navmesh.find_path((-19, 0, 0), (19, 0, 0))) > 32
    pawn = walkers.add((-19, 0, 0), (19, 0, 0))
    walkers.run(40)
    assert pawn.results == [True]


def test_a_pawn_walks_off_a_ledge_when_that_is_shorter():
    walkers = Walkers(deck(), AgentSize(max_drop=2.5))
    pawn = walkers.add((2, 0, 2), (8, 0, 0))
    assert walkers.run(10) < 2.5
    assert pawn.results == [True]


@pytest.mark.parametrize("angle", [0, 30, 45])
def test_a_pawn_drops_from_a_bridge_to_the_ground_under_it(angle):
    walkers = Walkers(level(turned(box(-4, -2, 3, 4, 2, 3.3), angle)), AgentSize(max_drop=4))
    pawn = walkers.add((0, 0, 3.3), (0, 0, 0))
    assert walkers.run(10) < 2.5
    assert (pawn.results, pawn.jumps) == ([True], 0)
    assert pawn.position.z < 0.1


def test_a_pawn_knocked_off_its_storey_climbs_back():
    walkers = Walkers(deck())
    pawn = walkers.add((-2, 0, 2), (3, 0, 2))
    pawn.movement.launch((0, 14, 3))
    walkers.run(15)
    assert min(point.z for point in pawn.trail) < 0.1
    assert pawn.results == [True]
    assert pawn.position.z == pytest.approx(2, abs=0.1)


def test_a_pawn_moved_to_where_no_path_leads_gives_up():
    walkers = Walkers(level(*wall_with_doors()))
    pawn = walkers.add((-5, 0, 0), (-5, 8, 0))
    pawn.movement.teleport((5, 0, 0))
    assert walkers.run(10) < 1.5
    assert pawn.results == [False]


def test_a_pawn_hops_over_what_the_mesh_does_not_know():
    walkers = Walkers(level(), solid=level(box(0, -10, 0, 0.3, 10, 0.7)))
    pawn = walkers.add((-5, 0, 0), (5, 0, 0))
    walkers.run(10)
    assert (pawn.results, pawn.jumps) == ([True], 1)


def test_a_pawn_sidesteps_what_it_cannot_hop():
    walkers = Walkers(level(), solid=level(box(0, -0.7, 0, 1, 0.7, 3)))
    pawn = walkers.add((-5, 0, 0), (5, 0, 0))
    walkers.run(10)
    assert pawn.results == [True]


def test_a_pawn_that_gets_nowhere_gives_up():
    walkers = Walkers(level(), solid=level(*wall_with_doors()))
    pawn = walkers.add((-5, 0, 0), (5, 0, 0))
    assert walkers.run(20) < 12
    assert pawn.results == [False]


@pytest.mark.parametrize("width", [1.4, 1.8])
@pytest.mark.parametrize("x", [-0.4, 0, 0.4])
def test_a_pawn_standing_in_a_doorway_makes_another_take_the_other_door(x, width):
    walkers = Walkers(level(*wall_with_doors(0, 7, width=width)))
    walkers.add((x, 0, 0))
    wait(walkers, 0.6)
    pawn = walkers.add((-6, 0, 0), (6, 0, 0))
    assert walkers.run(15) < 4
    assert (pawn.results, door_taken(pawn)) == ([True], 7)


def test_two_pawns_together_close_a_wide_door():
    walkers = Walkers(level(*wall_with_doors(0, 7, width=2.4)))
    walkers.add((0, -0.55, 0))
    walkers.add((0, 0.55, 0))
    wait(walkers, 0.6)
    pawn = walkers.add((-6, 0, 0), (6, 0, 0))
    assert walkers.run(15) < 4
    assert door_taken(pawn) >= 6


def test_a_path_being_followed_changes_when_its_door_is_closed():
    walkers = Walkers(level(*wall_with_doors(0, 7)))
    pawn = walkers.add((-9, 0, 0), (6, 0, 0))
    walkers.add((0, 0, 0))
    walkers.run(15)
    assert (pawn.results, door_taken(pawn)) == ([True], 7)
    assert min(dist(point, (0, 0, 0)) for point in pawn.trail) > 3


def test_a_corridor_with_a_pawn_in_it_is_left_and_entered_from_its_other_end():
    walkers = Walkers(level(*wall_with_doors(0, 7, thickness=12)))
    walkers.add((0, 0, 0))
    wait(walkers, 0.6)
    pawn = walkers.add((-3, 0, 0), (3, 0, 0))
    walkers.run(20)
    assert (pawn.results, door_taken(pawn)) == ([True], 7)


def test_a_disabled_obstacle_closes_nothing():
    walkers = Walkers(level(*wall_with_doors(0, 7)))
    corpse = walkers.add((0, 0, 0))
    wait(walkers, 0.6)
    corpse.get(NavObstacle).enabled = corpse.movement.solid = False
    pawn = walkers.add((-6, 0, 0), (6, 0, 0))
    walkers.run(15)
    assert max(abs(point.y) for point in pawn.trail) < 0.01


@pytest.mark.parametrize("solids", [[], wall_with_doors(0, 8, width=3.4)])
def test_a_standing_pawn_with_room_beside_it_is_walked_round(solids):
    walkers = Walkers(level(*solids))
    walkers.add((0, 0, 0))
    wait(walkers, 0.6)
    pawn = walkers.add((-6, 0, 0), (6, 0, 0))
    assert walkers.run(15) < 2.5
    assert min(point.length for point in pawn.trail) > 0.72


def test_a_goal_that_someone_stands_on_is_reached_beside_them():
    walkers = Walkers(level())
    walkers.add((3, 0, 0))
    pawn = walkers.add((-6, 0, 0), (3, 0, 0))
    assert walkers.run(15) < 2.5
    assert pawn.results == [True]


@pytest.mark.parametrize(("width", "seconds"), [(3.0, 3.5), (2.0, 3.6), (1.6, 9), (1.2, 9)])
def test_two_who_meet_in_a_corridor_both_get_through(width, seconds):
    walkers = Walkers(level(*wall_with_doors(0, width=width, thickness=8)))
    pawns = [walkers.add((x, 0, 0), (-x, 0, 0)) for x in (-8, 8)]
    assert walkers.run(20) < seconds
    assert [pawn.results for pawn in pawns] == [[True], [True]]


def test_two_crowds_swap_sides_through_one_door():
    walkers = Walkers(level(*wall_with_doors(0, width=2)))
    pawns = [walkers.add((x, y, 0), (-x, y, 0)) for x in (-6, 6) for y in (-3, -1, 1, 3)]
    assert walkers.run(30) < 10
    assert [pawn.results for pawn in pawns] == [[True]] * 8


@pytest.mark.parametrize("direction", [(1, 0), (0, 1), (0.7, -0.7), (0.9, 0.2)])
def test_a_drift_stops_short_of_ledges(direction):
    walkers = Walkers(deck())
    pawn = walkers.add((0, 0, 2))
    pawn.navigator.drift(*direction)
    walkers.step()
    assert not pawn.navigator.blocked
    assert pawn.navigator.direction == pytest.approx(direction, abs=0.01)
    blocked = []
    for _ in range(60):
        walkers.step()
        blocked.append(pawn.navigator.blocked)
    assert any(blocked)
    assert all(point.x < 3.9 and abs(point.y) < 1.9 for point in pawn.trail)


def test_turning_round_unblocks_a_drift():
    walkers = Walkers(level(*wall_with_doors()))
    pawn = walkers.add((-2, 0, 0))
    pawn.navigator.drift(1, 0)
    wait(walkers, 0.7)
    assert pawn.navigator.blocked
    pawn.navigator.drift(-1, 0)
    assert not pawn.navigator.blocked
    wait(walkers, 0.5)
    assert pawn.position.x < -2


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 30))]
)
def test_nobody_in_a_crowd_sticks(seed):
    rng = Random(seed)
    walkers = Walkers(clutter(rng, 24, half=14), AgentSize(max_drop=3 * (seed % 2)))
    assert walkers.roam(rng, walkers.navmesh.nearest((13, 13, 0), 9), 10, 60) < 4
    results = [result for pawn in walkers.pawns for result in pawn.results]
    assert results.count(True) > 120
    assert results.count(False) == 0
    assert all(hypot(*pawn.navigator.direction) < 1 + 1e-9 for pawn in walkers.pawns)


def test_a_seed_gives_the_same_walks():
    def trails():
        walkers = Walkers(level(*wall_with_doors(-3, 3)))
        walkers.roam(Random(5), (5, 5, 0), 8, 10)
        return [pawn.trail for pawn in walkers.pawns]

    assert trails() == trails()


def test_an_order_given_by_a_tree_steers_the_next_tick():
    walkers = Walkers(level())
    pawn = walkers.add((0, 0, 0))
    walkers.scene.ticker.add(TickStage.TREES, lambda _dt: pawn.navigator.go_to((0, 5, 0)))
    walkers.step()
    assert pawn.navigator.direction == pytest.approx((0, 1), abs=1e-3)


def test_a_listener_may_give_the_next_goal_or_destroy_the_pawn():
    walkers = Walkers(level())
    pawn = walkers.add((0, 0, 0), (3, 0, 0))
    orders = [pawn.destroy, lambda: pawn.navigator.go_to((3, 4, 0))]
    pawn.navigator.finished.connect(lambda _arrived: orders.pop()())
    walkers.run(10)
    assert pawn.destroyed
    assert pawn.results == [True, True]


def test_navigation_adopts_earlier_pawns_and_leaves_nothing_behind():
    scene = Scene()
    navigator = scene.spawn(NavObstacle(), Navigator()).get(Navigator)
    entries = len(scene.ticker)
    with pytest.raises(SheliakError, match="Navigation"):
        navigator.go_to((5, 0, 0))
    navigation = Navigation(scene, bake_navmesh(level(), AGENT))
    assert navigator.go_to((5, 0, 0))
    with pytest.raises(SheliakError, match="already"):
        Navigation(scene, navigation.navmesh)
    navigation.close()
    assert not navigator.moving
    assert (scene.find(Navigation), len(scene.ticker), len(navigator.handles)) == (None, entries, 0)


def test_bad_orders_are_refused():
    walkers = Walkers(level())
    navigator = walkers.add((0, 0, 0)).navigator
    for order in (
        lambda: navigator.go_to((nan, 0, 0)),
        lambda: navigator.go_to((1, 0, 0), accept=-1),
        lambda: navigator.drift(inf, 0),
        lambda: walkers.scene.spawn(NavObstacle(radius=nan)),
    ):
        with pytest.raises(SheliakError):
            order()
