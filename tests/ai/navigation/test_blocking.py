"""Boxes that are cut out of a navmesh while a scene runs."""

from itertools import pairwise
from random import Random

import pytest

from sheliak.ai.navigation import AgentSize, bake_navmesh
from sheliak.core import SheliakError
from sheliak.geometry.mesh import Mesh
from tests.support.navigation import (
    AGENT,
    Walkers,
    box,
    clutter,
    length_of,
    level,
    two_storeys,
    wall_with_doors,
)

WEST, EAST = (-5, 0, 0), (5, 0, 0)
MIDDLE_DOOR = ((-0.2, -1, 0), (0.2, 1, 3))


@pytest.mark.parametrize("seed", range(5))
def test_a_cut_mesh_leads_where_a_bake_with_the_box_in_it_does(seed):
    rng = Random(seed)
    mesh, x = clutter(rng, 8), rng.randint(-20, 20) / 5
    low, high = (x, -11, 0), (x + 0.4, rng.choice((3, 11)), 6)
    cut = bake_navmesh(mesh, AGENT).without(low, high)
    baked = bake_navmesh(Mesh.joined([mesh, box(*low, *high)]), AGENT)
    points = [(rng.uniform(-9, 9), rng.uniform(-9, 9), 0) for _ in range(80)]
    points = [point for point in points if cut.nearest(point, 0.05) and baked.nearest(point, 0.05)]
    assert len(points) > 30
    for a, b in pairwise(points):
        path, expected = cut.find_path(a, b), baked.find_path(a, b)
        assert (path is not None) == (expected is not None) == cut.reachable(a, b)
        if path is not None:
            assert length_of(path) == pytest.approx(length_of(expected), rel=0.2, abs=1)
            assert all(baked.walkable_line(*leg) for leg in pairwise(path))


def test_a_box_leaves_the_storey_above_and_the_original_alone():
    whole = bake_navmesh(two_storeys(), AGENT)
    cut = whole.without((-1, 3, 0), (1, 9, 3))
    assert not cut.walkable_line((-3, 6, 0), (3, 6, 0))
    assert cut.walkable_line((-3, 6, 3.5), (3, 6, 3.5))
    assert whole.walkable_line((-3, 6, 0), (3, 6, 0))


def test_a_drop_does_not_lead_through_a_box():
    whole = bake_navmesh(level(box(-10, -10, 0, 0, 10, 2)), AgentSize(max_drop=3))
    assert whole.without((3, 5, 0), (4, 6, 3)).reachable((-5, 0, 2), EAST)
    assert not whole.without((0, -10, 0), (0.1, 10, 5)).reachable((-5, 0, 2), EAST)


def test_a_walker_goes_round_a_block_and_takes_the_short_way_once_it_is_lifted():
    walkers = Walkers(level(*wall_with_doors(0, 8)))
    block = walkers.navigation.block(*MIDDLE_DOOR)
    pawn = walkers.add(WEST, EAST)
    assert max(corner.y for corner in pawn.navigator.path) > 7
    walkers.run(0.3)
    block.close()
    walkers.run(10)
    assert pawn.results == [True]
    assert max(position.y for position in pawn.trail) < 3
    assert pawn.navigator.path == ()


def test_a_walker_gives_up_when_its_only_way_is_blocked():
    walkers = Walkers(level(*wall_with_doors(0)))
    pawn = walkers.add(WEST, EAST)
    first, second = (walkers.navigation.block(*MIDDLE_DOOR) for _ in range(2))
    assert walkers.run(5) < 0.1
    assert pawn.results == [False]
    first.close()
    assert not pawn.navigator.go_to(EAST)
    second.close()
    assert pawn.navigator.go_to(EAST)


@pytest.mark.parametrize("high", [(-30, 0, 1), (float("nan"), 0, 1), (20, 20, 9)])
def test_a_box_that_is_inside_out_or_covers_everything_is_refused(high):
    with pytest.raises(SheliakError, match="box"):
        bake_navmesh(level(), AGENT).without((-20, -20, -1), high)
