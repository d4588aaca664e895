from itertools import product
from math import atan2, degrees

import numpy as np
import pytest

from sheliak.ai.navigation import AgentSize, bake_navmesh
from sheliak.core import Scene, Vec3, direction_of
from sheliak.gameplay.maps import Map
from sheliak.physics import CollisionMesh, Physics
from tests.support.matches import open_match

EYE = (0, 0, 1.65)


@pytest.fixture(scope="module")
def level():
    with open_match() as match:
        return match.game.library.get("shooter:maps/observatory", Map)


@pytest.fixture(scope="module")
def physics(level):
    scene = Scene()
    yield Physics(scene, CollisionMesh(level.collision_mesh()))
    scene.close()


def eye(start):
    return Vec3(*start.position) + EYE


def test_each_team_has_four_opening_starts_among_twenty(level):
    teams = [start.team for start in level.all_starts()]
    assert (teams.count(1), teams.count(2), len(teams)) == (4, 4, 20)


def test_the_two_halves_collide_alike(level):
    points = level.collision_mesh().vertices
    assert np.array_equal(*(np.unique((points * (s, s, 1)).round(5) + 0, axis=0) for s in (1, -1)))


def test_starts_are_free_and_on_the_ground_and_face_open_space(level, physics):
    for start in level.all_starts():
        position = Vec3(*start.position)
        assert physics.fits(position + Vec3(0, 0, 0.05), 0.6, 2.5), start
        assert physics.ground_below(eye(start)).position[2] == pytest.approx(position.z, abs=0.01)
        assert physics.trace(eye(start), direction_of(start.yaw), 3) is None, start


def test_no_start_sees_one_in_the_other_half(level, physics):
    starts = level.all_starts()
    for south, north in product(starts[:10], starts[10:]):
        assert not physics.clear_line(eye(south), eye(north)), (south, north)


def test_every_start_and_deck_can_be_walked_to_without_drops_or_lifts(level):
    navmesh = bake_navmesh(level.collision_mesh(), AgentSize(radius=0.8))
    places = [start.position for start in level.all_starts()]
    places += [(0, 4, 3.5), (-10, 0, 3.5), (15, 8, 3.5), (0, 4, 0), (-20, -8, 0), (16, -5, 0)]
    for place in places:
        assert (navmesh.nearest(place) - place).length < 0.5, place
        assert navmesh.reachable(places[0], place), place


def test_nobody_can_leave_even_from_the_highest_roof(physics):
    for yaw in range(0, 360, 5):
        assert physics.trace((0, 0, 12), direction_of(yaw), 37) is not None


def test_slopes_are_gentle(level):
    slopes = [p.brush.size for p in level.pieces() if p.brush.shape in ("ramp", "stairs")]
    assert max(degrees(atan2(height, run)) for _, run, height in slopes) <= 30


def test_lifts_arrive_level_with_a_deck(level, physics):
    assert len(level.all_platforms()) == 2
    for lift in level.all_platforms():
        x, y, z = lift.waypoints[-1]
        assert physics.fits((x, y, 0.1), 1.1, 6)
        beside = physics.ground_below((x + np.sign(x) * 1.6, y, z + 1))
        assert beside.position[2] == pytest.approx(z)
