import subprocess
import sys
import tomllib
from collections import Counter
from math import dist
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from sheliak.ai import BlackboardSchema, Brain, Perception, Senses, Tree, TreeRunner
from sheliak.ai.navigation import AgentSize, bake_navmesh
from sheliak.ai.queries import (
    Angle,
    Criterion,
    Distance,
    GridPoints,
    Height,
    Hidden,
    NavMeshPoints,
    PathLength,
    PointGenerator,
    Query,
    Reachable,
    RingPoints,
    RunQuery,
    Situation,
    Visible,
)
from sheliak.core import Clock, Scene, SheliakError, Tracer
from sheliak.geometry import Mesh

ORIGIN = (0.0, 0.0, 0.0)


class Listed(PointGenerator):
    listed: tuple[tuple[float, float, float], ...]

    def points(self, situation):
        return self.listed


class WallAtFive(Tracer):
    """Blocks every line that crosses x = 5, and notes the size of each batch."""

    def __init__(self):
        self.batches = []

    def clear_lines(self, lines):
        self.batches.append(len(lines))
        return (lines[:, 0] < 5) == (lines[:, 3] < 5)


def ask(points, *tests, near_best=0.0, **situation):
    query = Query(generator=Listed(listed=points), tests=tests, near_best=near_best)
    return query.run(Situation(ORIGIN, **situation))


def along_x(*xs):
    return [(x, 0, 0) for x in xs]


def test_a_ring_starts_ahead_and_goes_round_to_the_left():
    ring = RingPoints(radii=(2, 3), count=4, around="Flag")
    points = ring.points(Situation(ORIGIN, {"flag": (10, 0, 1)}))
    assert np.allclose(points[:5], [(10, 2, 1), (8, 0, 1), (10, -2, 1), (12, 0, 1), (10, 3, 1)])
    assert len(points) == 8


def test_a_grid_covers_its_square_and_is_bounded():
    points = GridPoints(extent=0.3, spacing=0.1).points(Situation(ORIGIN))
    assert len(points) == 49 and np.allclose(points[:2], [(-0.3, -0.3, 0), (-0.2, -0.3, 0)])
    with pytest.raises(ValidationError, match="at most 4096 points, but this grid has 4225"):
        GridPoints(extent=32)


def test_scores_are_normalised_over_the_points_that_pass_and_summed_by_weight():
    points = [(2, 0, 0), (4, 0, 3), (10, 0, 4), (50, 0, 100)]
    result = ask(points, Distance(flat=True, max=10, weight=-1), Height(weight=2))
    assert result.scores == pytest.approx({0: 1 + 0, 1: 0.75 + 1.5, 2: 0 + 2})
    assert result.point == (4, 0, 3)
    assert result.breakdown(1) == [("Distance", 4, 0.75), ("Height", 3, 1.5)]
    assert result.explain() == (
        "3 of 4 points passed; Distance dropped 1; (4, 0, 3) won with 2.25; "
        "Distance 4 gave 0.75; Height 3 gave 1.50"
    )
    with pytest.raises(SheliakError, match="point 3 is not among"):
        result.breakdown(3)


def test_a_scale_clamps_and_an_ideal_scores_by_nearness():
    points = along_x(0, 4, 10, 30)
    assert ask(points, Distance(weight=1, scale=(2, 10))).scores == {0: 0, 1: 0.25, 2: 1, 3: 1}
    assert ask(points, Distance(weight=1, ideal=10)).scores == {0: 0.5, 1: 0.7, 2: 1, 3: 0}


def test_angles_are_unsigned_and_seen_from_above():
    points = [(0, 5, 9), (5, 10, 0), (-5, 10, 0), (0, 20, 0), (0, 10, 0)]
    test = Angle(at="threat", toward="querier", weight=1)
    assert test.measure(points, Situation(ORIGIN, {"threat": (0, 10, 0)})) == [0, 90, 90, 180, 0]


def test_ties_go_to_the_lowest_index_and_no_survivor_gives_no_point():
    assert ask(along_x(1, 3, -3), Distance(weight=1)).index == 1
    assert ask(along_x(1, 3)).index == 0
    empty = ask(along_x(1, 3), Distance(min=4), Height(weight=1))
    assert empty.point is None and empty.explain() == "0 of 2 points passed; Distance dropped 2"


def test_a_random_pick_is_even_among_the_near_best_and_repeats_with_its_stream():
    def picks(random):
        points, test = along_x(0, 7.4, 7.5, 9, 10), Distance(weight=1)
        return [ask(points, test, near_best=0.25, random=random).index for _ in range(300)]

    counts = Counter(picks(Random(1)))
    assert sorted(counts) == [2, 3, 4] and min(counts.values()) > 75
    assert picks(Random(1)) == picks(Random(1)) != picks(Random(2))


def test_cheap_filters_run_first_and_sight_lines_go_in_one_batch():
    tracer, points = WallAtFive(), along_x(1, 4, 6, 7, 20, 30)
    result = ask(points, Hidden(), Distance(max=10), tracer=tracer)
    assert list(result.scores) == [2, 3] and tracer.batches == [4]
    scored = ask(points, Visible(weight=3), tracer=tracer)
    assert list(scored.scores.values()) == [3, 3, 0, 0, 0, 0]


@pytest.fixture(scope="module")
def navmesh():
    """A U with 4 m arms at x 0 to 4 and 8 to 12, joined at y 0 to 4; and an island beyond."""
    floors = [(0, 0, 4, 20), (4, 0, 8, 4), (8, 0, 12, 20), (20, 0, 24, 4)]
    corners = [[(a, b, 0), (c, b, 0), (c, d, 0), (a, d, 0)] for a, b, c, d in floors]
    faces = [np.add(face, 4 * n) for n in range(4) for face in ((0, 1, 2), (0, 2, 3))]
    return bake_navmesh(Mesh.of(corners, faces), AgentSize())


def test_paths_are_measured_round_corners_and_unreachable_points_are_dropped(navmesh):
    situation, points = Situation((2, 18, 0), navmesh=navmesh), [(2, 2, 0), (10, 18, 0), (22, 2, 0)]
    down, across, island = PathLength(weight=1).measure(points, situation)
    assert (down, across, island) == (pytest.approx(16), pytest.approx(34, abs=1), None)
    assert Reachable().measure(points, situation) == [1, 1, 0]
    assert Reachable(straight=True).measure(points, situation) == [1, 0, 0]
    nearest = Query(generator=Listed(listed=points[::-1]), tests=(PathLength(weight=-1),))
    assert nearest.run(situation).point == (2, 2, 0)


def test_generated_points_lie_on_the_navmesh(navmesh):
    situation = Situation((2, 18, 0), navmesh=navmesh)
    ring = RingPoints(radii=(8,), count=4, snap=0.5).points(situation)
    assert np.allclose(ring, [(2, 10, 0), (10, 18, 0)], atol=0.1)
    drawn = NavMeshPoints(count=50, radius=9).points(situation)
    assert len(drawn) == 50 and all(dist(point, (2, 18, 0)) <= 9.01 for point in drawn)
    with pytest.raises(SheliakError, match="needs a navmesh"):
        NavMeshPoints().points(Situation(ORIGIN))


def test_a_criterion_of_your_own_may_drop_points():
    class Eastward(Criterion):
        def measure(self, points, situation):
            return [x if x else None for x, _, _ in points]

    assert ask(along_x(0, 1, 2), Eastward(weight=1)).scores == {1: 0, 2: 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{ type = 'Distance' }", "needs a weight to score by"),
        ("{ weight = 1 }", "a test needs a type"),
        ("{ type = 'Distence', weight = 1 }", "Distance"),
        ("{ type = 'Distance', min = 2, max = 1 }", "nothing is at least 2 and at most 1"),
        ("{ type = 'Distance', weight = nan }", "finite"),
        ("{ type = 'Distance', weight = 1, scale = [1, 1] }", "from a lower measure"),
        ("{ type = 'Distance', min = 1, ideal = 3 }", "need a weight"),
    ],
)
def test_senseless_tests_are_refused(text, cause):
    data = tomllib.loads(f"generator = {{ type = 'GridPoints', extent = 1 }}\ntests = [{text}]")
    with pytest.raises(ValidationError, match=cause):
        Query.model_validate(data)


def test_a_missing_place_is_named():
    with pytest.raises(SheliakError, match=r"named 'thret'.*threat"):
        ask(along_x(1), Distance(to="thret", weight=1), places={"Threat": ORIGIN})


coordinate = st.integers(-50, 50)
weight = st.integers(-5, 5).filter(bool)


@given(
    st.lists(st.tuples(coordinate, coordinate, coordinate), max_size=12),
    weight,
    weight,
    st.integers(0, 90),
)
def test_the_winner_passes_every_filter_and_none_beats_it_in_any_order_of_tests(points, a, b, most):
    tests = (Distance(weight=a, max=most), Height(weight=b), Hidden())
    result, turned = (ask(points, *order, tracer=WallAtFive()) for order in (tests, tests[::-1]))
    passing = [n for n, point in enumerate(points) if point[0] >= 5 and dist(point, ORIGIN) <= most]
    assert list(result.scores) == passing and result.index == turned.index
    assert (result.index is None) == (not passing)
    for index, score in result.scores.items():
        assert 0 <= score <= min(abs(a) + abs(b), result.scores[result.index]) + 1e-9
        assert sum(part for _, _, part in result.breakdown(index)) == pytest.approx(score)


AWAY = Query(generator=RingPoints(radii=(5,), count=4), tests=(Distance(to="threat", weight=1),))
KEYS = BlackboardSchema.of(Threat="actor", Spot="vector", Health=1.0)


def test_the_task_writes_the_point_to_a_key_and_unsets_it_when_a_place_is_unknown():
    clock, tree = Clock(30), Tree(blackboard=KEYS, root=RunQuery(query=AWAY, result="Spot"))
    runner = TreeRunner(tree, SimpleNamespace(position=ORIGIN), clock)
    for threat, spot in ((SimpleNamespace(position=(9, 0, 0)), (-5, 0, 0)), (None, None)):
        runner.blackboard["Threat"] = threat
        for _ in range(6):
            clock.advance()
        assert runner.blackboard["Spot"] == (spot and pytest.approx(spot))


def test_the_task_places_an_actor_where_it_was_sensed_not_where_it_is():
    scene, tree = Scene(), Tree(blackboard=KEYS, root=RunQuery(query=AWAY, result="Spot"))
    guard = scene.spawn(Senses(), Brain(tree=tree), team=1)
    thief = scene.spawn(position=(9, 0, 0), team=2)
    Perception.of(scene).report_noise(thief, (0, 9, 0))
    guard.get(Brain).blackboard["Threat"] = thief
    for _ in range(6):
        scene.step()
    assert guard.get(Brain).blackboard["Spot"] == pytest.approx((0, -5, 0))
    scene.close()


@pytest.mark.parametrize(
    ("places", "cause"),
    [
        ({"threat": "Health"}, "'Health' is float, not actor or vector"),
        ({"threat": "Enemy"}, "needs the place 'threat', but .* no key 'Enemy'"),
        ({"treat": (1, 2, 3)}, "names no place 'treat'.*threat"),
    ],
)
def test_a_tree_checks_the_places_of_its_queries_as_it_loads(places, cause):
    with pytest.raises(ValidationError, match=cause):
        Tree(blackboard=KEYS, root=RunQuery(query=AWAY, result="Spot", places=places))


def test_queries_load_no_numba():
    code = "import sys, sheliak.ai.queries; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
