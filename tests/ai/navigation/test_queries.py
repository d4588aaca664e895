from itertools import pairwise
from math import dist, hypot, inf, nan
from random import Random

import pytest

from sheliak.ai.navigation import AgentSize, bake_navmesh
from sheliak.core import SheliakError
from tests.support.navigation import AGENT, box, length_of, level, wall_with_doors


@pytest.fixture
def bridge():
    """A ramp up from the west to a deck, which a path passes under."""
    ramp = box(-8, -1.5, 0, -2, 1.5, 0, east_top=3)
    return bake_navmesh(level(ramp, box(-2, -1.5, 2.7, 6, 1.5, 3)), AGENT)


@pytest.fixture
def split():
    return bake_navmesh(level(*wall_with_doors()), AGENT)


def test_open_ground_is_crossed_in_a_straight_line(bridge):
    start, end = bridge.find_path((2, -8, 0), (3, 8, 0))
    assert start == pytest.approx((2, -8, 0), abs=1e-3)
    assert end == pytest.approx((3, 8, 0), abs=1e-3)


def test_a_path_is_pulled_tight_through_a_door():
    navmesh = bake_navmesh(level(*wall_with_doors(5, width=2)), AGENT)
    path = navmesh.find_path((-5, 0, 0), (5, 0, 0))
    assert length_of(path) == pytest.approx(2 * hypot(4.6, 4.4) + 0.8, abs=0.05)
    assert len(path) <= 6


def test_the_deck_overhead_is_reached_by_the_ramp(bridge):
    path = bridge.find_path((2, 0, 0), (2, 0, 3))
    assert min(corner.x for corner in path) < -7
    assert path[-1].z == 3
    assert all(bridge.walkable_line(a, b) for a, b in pairwise(path))


def test_the_nearest_point_is_on_the_right_storey(bridge):
    assert bridge.nearest((2, 0, 3.1)).z == 3
    assert bridge.nearest((2, 0, 1.6)).z == 0
    assert bridge.nearest((2, 0, 9)) is None
    assert bridge.nearest((2, 0, 9), reach=7).z == 3
    assert bridge.nearest((500, 0, 0), reach=inf).x == pytest.approx(9.6, abs=1e-3)
    with pytest.raises(SheliakError, match="reach"):
        bridge.nearest((2, 0, 0), reach=-1)


def test_a_line_stops_at_walls_and_ledges(bridge):
    assert bridge.walkable_line((2, -5, 0), (2, 5, 0))
    assert bridge.walkable_line((-9, 0, 0), (5, 0, 3))
    assert not bridge.walkable_line((-3, -5, 0), (-3, 5, 0))
    assert not bridge.walkable_line((2, 0, 3), (2, 1.4, 3))
    assert not bridge.walkable_line((2, -5, 0), (2, 0, 3))


def test_a_pawn_against_a_wall_may_walk_away_from_it(split):
    assert split.walkable_line((-0.55, 0, 0), (-3, 0, 0))
    assert not split.walkable_line((-0.55, 0, 0), (3, 0, 0))


def test_a_partial_path_ends_as_near_as_it_can(split):
    assert split.find_path((-5, 0, 0), (5, 3, 0)) is None
    for goal in ((5, 3, 0), (50, 3, 0)):
        path = split.find_path((-5, 0, 0), goal, partial=True)
        assert path[-1] == pytest.approx((-0.6, 3, 0), abs=1e-3)


@pytest.mark.parametrize(("max_drop", "possible"), [(0, False), (1.9, False), (2, True)])
def test_drops_lead_down_only_and_only_so_far(max_drop, possible):
    navmesh = bake_navmesh(level(box(-3, -3, 0, 3, 3, 2)), AgentSize(max_drop=max_drop))
    assert navmesh.reachable((0, 0, 2), (8, 0, 0)) is possible
    assert (navmesh.find_path((0, 0, 2), (8, 0, 0)) is not None) is possible
    assert navmesh.find_path((8, 0, 0), (0, 0, 2)) is None
    assert not navmesh.walkable_line((0, 0, 2), (8, 0, 2))


def test_nobody_drops_through_a_railing():
    mesh = level(box(-10, -10, 0, 0, 10, 2), box(-0.1, -10, 2.8, 0, 10, 3))
    assert not bake_navmesh(mesh, AgentSize(max_drop=2.5)).reachable((-5, 0, 2), (5, 0, 0))


def test_random_points_are_reachable_and_even_by_area():
    walls = box(-0.2, -10, 0, 0.2, 10, 3), box(-6, 0, 0, -0.2, 10, 3)
    navmesh, rng = bake_navmesh(level(*walls), AGENT), Random(1)
    points = [navmesh.random_point(rng, (-5, -5, 0)) for _ in range(4000)]
    assert all(x < -0.59 and z == 0 for x, _, z in points)
    north = sum(y > -0.4 for _, y, _ in points) / len(points)
    assert north == pytest.approx(3.2 * 10 / (3.2 * 10 + 9 * 9.2), abs=0.02)


def test_random_points_keep_within_a_radius(split):
    rng = Random(1)
    points = [split.random_point(rng, (-5, 0, 0), (0, 0, 0), 3) for _ in range(300)]
    assert all(point.x < 0 and point.length <= 3 for point in points)
    assert dist(split.random_point(rng, (-5, 0, 0), radius=1), (-5, 0, 0)) <= 1
    assert split.random_point(rng, (-5, 0, 0), (5, 0, 0), 3) is None


def test_random_points_follow_the_seed(split):
    a, b, c = (split.random_point(Random(seed), (-5, 0, 0)) for seed in (1, 1, 2))
    assert a == b != c


@pytest.mark.parametrize("options", [{"near": (0, 0, 0)}, {"radius": -1}, {"radius": nan}])
def test_a_bad_radius_is_refused(split, options):
    with pytest.raises(SheliakError, match="radius"):
        split.random_point(Random(1), (-5, 0, 0), **options)


@pytest.mark.parametrize("bad", [(nan, 0, 0), (0, inf, 0), (-5, 0, nan), (1e300, 0, 0)])
def test_a_point_that_is_not_finite_is_nowhere(split, bad):
    good = (-5, 0, 0)
    assert split.nearest(bad) is None
    assert split.random_point(Random(1), bad) is None
    for a, b in ((good, bad), (bad, good)):
        assert split.find_path(a, b) is None
        assert not split.reachable(a, b)
        assert not split.walkable_line(a, b)
