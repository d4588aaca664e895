"""Each kernel against a slow and obvious way to the same answer."""

from heapq import heappop, heappush
from itertools import pairwise, product
from math import dist, hypot
from random import Random

import numpy as np
import pytest

from sheliak.ai.navigation import bake_navmesh
from sheliak.ai.navigation.baking import voxels
from tests.support.navigation import AGENT, box, clutter, length_of, level, two_storeys

SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 20))]


def ground_boxes(navmesh):
    """The rectangles of the mesh at ground level."""
    quads = navmesh.triangles()[::2]
    quads = quads[(quads[:, :, 2] == 0).all(axis=1)]
    return quads[:, 0, :2], quads[:, 2, :2]


def covered(boxes, points, slack=1e-9):
    points = np.asarray(points)[:, None, :2]
    return ((boxes[0] - slack <= points) & (points <= boxes[1] + slack)).all(axis=2).any(axis=1)


def maze(rng):
    """Walls on whole metres, and their outlines."""
    corners = [(rng.randrange(-9, 7), rng.randrange(-9, 7)) for _ in range(12)]
    plans = [(x, y, x + rng.randrange(1, 4), y + rng.randrange(1, 4)) for x, y in corners]
    return bake_navmesh(level(*(box(a, b, 0, c, d, 5) for a, b, c, d in plans)), AGENT), plans


@pytest.mark.parametrize("seed", SEEDS)
def test_voxels_hold_the_points_of_their_triangle(seed):
    rng = np.random.default_rng(seed)
    weights = np.array([(a, b, 200 - a - b) for a in range(201) for b in range(201 - a)]) / 200
    for _ in range(10):
        triangle, fragments = rng.uniform(1, 9, (1, 3, 3)), np.empty((100, 5))
        count = voxels.voxelise(triangle, np.ones(1), 10, fragments)
        points = weights @ triangle[0]
        columns = points[:, 1].astype(int) * 10 + points[:, 0].astype(int)
        assert set(columns) <= set(fragments[:count, voxels.COLUMN])
        for column, low, high, *_ in fragments[:count]:
            inside = points[columns == column, 2]
            if len(inside) > 100:
                assert low - 1e-4 <= inside.min() < low + 0.4
                assert high - 0.4 < inside.max() <= high + 1e-4


@pytest.mark.parametrize("seed", SEEDS)
def test_polygons_cover_exactly_the_cells_a_radius_from_walls(seed):
    navmesh, plans = maze(Random(seed))
    middles = list(product(np.arange(-9.5, 9.6, 0.2), repeat=2))
    clear = [
        all(hypot(max(a - x, 0, x - c), max(b - y, 0, y - d)) > 0.4 for a, b, c, d in plans)
        for x, y in middles
    ]
    lows, highs = boxes = ground_boxes(navmesh)
    found = covered(boxes, middles)
    assert not (found & ~np.array(clear)).any()
    assert found.sum() > sum(clear) - 8  # Specks between walls are left out.
    assert (highs - lows).prod(axis=1).sum() == pytest.approx(found.sum() * 0.04)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_nearest_point_is_the_nearest_of_all_polygons(seed):
    navmesh, _ = maze(rng := Random(seed))
    lows, highs = ground_boxes(navmesh)
    for _ in range(300):
        point = (rng.uniform(-11, 11), rng.uniform(-11, 11))
        gap = np.linalg.norm(np.clip(point, lows, highs) - point, axis=1).min()
        found = navmesh.nearest((*point, 0), 1.5)
        assert (
            found is None if gap > 1.5 else dist(found[:2], point) == pytest.approx(gap, abs=1e-3)
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_line_is_walkable_if_all_its_points_are(seed):
    navmesh, _ = maze(rng := Random(seed))
    boxes = ground_boxes(navmesh)
    for _ in range(60):
        a = navmesh.random_point(rng, (-9.5, -9.5, 0))
        b = navmesh.random_point(rng, a, radius=6)
        assert navmesh.walkable_line(a, b) == covered(boxes, np.linspace(a, b, 3000)).all()


def shortest_length(navmesh, corners, start, end):
    """Dijkstra over every straight walk between corners."""
    frontier, done = [(0.0, start)], set()
    while frontier:
        cost, point = heappop(frontier)
        if point == end:
            return cost
        if point not in done:
            done.add(point)
            for other in (*corners, end):
                if other not in done and navmesh.walkable_line(point, other):
                    heappush(frontier, (cost + dist(point, other), other))
    return None


@pytest.mark.parametrize("seed", SEEDS)
def test_paths_are_nearly_the_shortest(seed):
    navmesh, plans = maze(rng := Random(seed))
    corners = [
        (x + dx * (across + 1e-3), y + dy * (along + 1e-3), 0.0)
        for a, b, c, d in plans
        for (x, dx), (y, dy) in product(((a, -1), (c, 1)), ((b, -1), (d, 1)))
        for across, along in ((0.2, 0.4), (0.4, 0.2))
    ]
    ratios = []
    for _ in range(25):
        a, b = (navmesh.random_point(rng, (-9.5, -9.5, 0)) for _ in range(2))
        ratios.append(length_of(navmesh.find_path(a, b)) / shortest_length(navmesh, corners, a, b))
    assert min(ratios) > 0.999
    assert max(ratios) < 1.25
    assert np.mean(ratios) < 1.02


@pytest.mark.parametrize("seed", SEEDS)
def test_every_leg_of_a_path_is_walkable(seed):
    rng = Random(seed)
    navmesh = bake_navmesh(clutter(rng) if seed else two_storeys(), AGENT)
    home = navmesh.nearest((9, 9, 0), 9)
    for _ in range(3000):
        a, b = navmesh.random_point(rng, home), navmesh.random_point(rng, home)
        path = navmesh.find_path(a, b)
        assert dist(path[0], a) + dist(path[-1], b) < 1e-3
        assert all(navmesh.walkable_line(p, q) for p, q in pairwise(path)), path
