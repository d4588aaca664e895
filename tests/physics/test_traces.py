from math import inf, nan, sqrt
from random import Random

import numpy as np
import pytest
import rapier3d as rapier
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from sheliak.core import SheliakError, Vec3, direction_of
from sheliak.geometry.mesh import Mesh
from sheliak.physics import CollisionMesh
from tests.support.physics import Rig, box, crossings, distance_to, floor, standing_places

NORTH, DOWN = (0, 1, 0), (0, 0, -1)


def random_rays(physics, count):
    """Most start in a room; some start far outside the level and aim at it."""
    random, places = Random(1), standing_places(physics)
    for index in range(count):
        way = direction_of(random.uniform(0, 360), random.uniform(-60, 60))
        origin = Vec3(*random.choice(places)) + Vec3(0, 0, random.uniform(0.2, 1.7))
        yield origin - way * (0 if index % 4 else 120), way


def test_traces_agree_with_rapier(dungeon):
    physics, world = Rig(level=dungeon).physics, rapier.PhysicsWorld()
    vertices, triangles = dungeon.mesh.vertices, dungeon.mesh.triangles
    world.add_collider(rapier.Collider.trimesh(vertices.astype("f4"), triangles.astype("u4")))
    world.update_query_pipeline()
    hits = 0
    for origin, way in random_rays(physics, 3000):
        ours = physics.trace(origin, way, 150)
        theirs = world.query_pipeline.cast_ray(rapier.Ray(origin[:], way[:]), 150, True)
        assert (ours and ours.distance) == (theirs and approx(theirs[1], abs=0.005))
        hits += ours is not None
    assert hits > 2500


def test_one_line_and_many_agree_with_a_trace(dungeon):
    physics = Rig(level=dungeon).physics
    rays = list(random_rays(physics, 500))
    lines = np.array([(*origin, *(origin + way * 5)) for origin, way in rays])
    expected = [physics.trace(origin, way, 5) is None for origin, way in rays]
    assert physics.clear_lines(lines).tolist() == expected
    assert [physics.clear_line(line[:3], line[3:]) for line in lines] == expected
    assert 100 < sum(expected) < 400
    assert physics.clear_lines(np.zeros((0, 6))).tolist() == []
    assert physics.clear_line((1, 1, 1), (1, 1, 1))


def soup(seed):
    random = np.random.default_rng(seed)
    corners = random.uniform(-6, 6, (60, 1, 3)) + random.normal(0, 1.5, (60, 3, 3))
    return random, corners, Rig(Mesh.of(corners, np.arange(180))).physics


@settings(max_examples=20)
@given(st.integers(0, 10_000))
def test_traces_agree_with_solving_for_every_triangle(seed):
    random, corners, physics = soup(seed)
    for way in [*np.eye(3), *-np.eye(3), *random.normal(size=(14, 3))]:
        origin, way = random.uniform(-9, 9, 3), way / np.linalg.norm(way)
        parts, hit = crossings(corners, origin, origin + way * 12), physics.trace(origin, way, 12)
        assert (hit and hit.distance) == (approx(parts.min() * 12) if len(parts) else None)
        assert hit is None or hit.normal.dot(way) < 0


@settings(max_examples=20)
@given(st.integers(0, 10_000))
def test_sweeps_and_fits_agree_with_measuring_to_every_triangle(seed):
    random, corners, physics = soup(seed)
    for start, end in random.uniform(-8, 8, (8, 2, 3)):
        gap = distance_to(corners, np.linspace(start, np.add(start, (0, 0, 1)), 50)) - 0.4
        if abs(gap) > 0.015:
            assert physics.fits(start - (0, 0, 0.4), 0.4, 1.8) == (gap > 0)
        if gap > 0:
            part = physics.sweep_sphere(start, end, 0.4)
            path = np.linspace(start, start + (end - start) * part, 60)
            assert distance_to(corners, path) > 0.399
            assert part == 1 or distance_to(corners, path[-1:]) == approx(0.4, abs=0.001)


def test_a_level_hit_has_its_place_normal_and_material():
    physics = Rig(floor(), box((-5, 5), (3, 4), (0, 3), "brick")).physics
    assert physics.trace((0, 0, 1), NORTH, inf) == ((0, 3, 1), (0, -1, 0), 3, None, "brick")
    assert physics.trace((0, 0, 1), NORTH, 2.9) is None
    assert physics.ground_below((1, 1, 2))[2:] == (approx(2), None, "grass")
    assert physics.ground_below((1, 1, 0)).position == approx((1, 1, 0))
    assert physics.ground_below((1, 1, 2), 1) is None


def test_no_ray_slips_between_two_triangles():
    physics = Rig(floor()).physics
    assert all(physics.trace((x, x, 1), DOWN, 2) for x in np.arange(-48, 48, 0.1))


@pytest.mark.parametrize(
    ("x", "z", "crouch", "part", "distance"),
    [
        (0, 1, False, "body", 4.6),
        (0.39, 1, False, "body", 5 - sqrt(0.4**2 - 0.39**2)),
        (0.41, 1, False, None, None),
        (0, 1.63, False, "head", 4.78),
        (0.3, 1.63, False, None, None),
        (0, 1.86, False, None, None),
        (0, 1.63, True, None, None),
        (0, 1.03, True, "head", 4.78),
        (0, 0.5, True, "body", 4.6),
    ],
)
def test_hit_shapes_follow_the_stance(x, z, crouch, part, distance):
    rig = Rig(floor())
    pawn = rig.pawn((0, 5, 0))
    pawn.steer(0, 0, 0, crouch=crouch)
    rig.scene.step()
    hit = rig.physics.trace((x, 0, z), NORTH, 20)
    assert (hit and hit[2:]) == (part and (approx(distance), pawn.actor, part))
    assert hit is None or hit.normal.length == approx(1)


def test_a_ray_from_above_meets_the_head_or_a_shoulder():
    rig = Rig(floor())
    rig.pawn()
    parts = [rig.physics.trace((x, 0, 5), DOWN, 9).part for x in (0, 0.3, 0.5)]
    assert parts == ["head", "body", "grass"]


def test_a_trace_takes_the_nearest_pawn_that_is_solid_not_ignored_and_not_hidden():
    rig = Rig(floor(), box((-5, 5), (8, 9), (0, 3)))
    far, me, near, _hidden = (rig.pawn((0, y, 0)) for y in (6, 0, 3, 12))

    def first(**options):
        return rig.physics.trace((0, 0, 1), NORTH, 50, **options).actor

    assert (first(), first(ignore=me.actor), first(pawns=False)) == (me.actor, near.actor, None)
    near.solid = False
    assert first(ignore=me.actor) is far.actor
    far.actor.destroy()
    assert first(ignore=me.actor) is None


def test_pellets_hit_what_each_is_aimed_at():
    rig = Rig(floor())
    me, _ = rig.pawn(), rig.pawn((0, 5, 0))
    hits = rig.physics.trace_many(me.eye, [NORTH, DOWN, (1, 0, 0)], 20, ignore=me.actor)
    assert [hit and hit.part for hit in hits] == ["head", "grass", None]


def test_a_sphere_finds_the_solid_pawns_that_it_touches():
    rig = Rig(floor())
    edge, _out, dead, middle = (rig.pawn((x, 0, 0)) for x in (2.3, -2.4, 1, 0))
    dead.solid = False
    assert rig.physics.overlap_sphere((0, 0, 1), 2) == [edge.actor, middle.actor]
    assert rig.physics.overlap_sphere((0, 0, 2.7), 1) == [middle.actor]
    assert rig.physics.overlap_sphere((0, 0, 2.9), 1) == []


def test_a_capsule_fits_where_it_only_touches():
    rig = Rig(floor(), box((-5, 5), (-5, 5), (1.8, 3)))
    rig.pawn()
    fits = rig.physics.fits
    assert fits((0, 0, 0), 0.35, 1.8)
    assert not fits((0, 0, 0), 0.35, 1.81)
    assert fits((0.7, 0, 0), 0.35, 1.8, pawns=True)
    assert not fits((0.69, 0, 0), 0.35, 1.8, pawns=True)


def test_a_vast_mesh_with_triangles_of_no_area_still_works():
    corners = [(-1e6, -1e6, 0), (1e6, -1e6, 0), (0, 1e6, 0), (0, 0, 1e6)]
    rig = Rig(Mesh.of(corners, [(0, 1, 2), (3, 3, 3), (0, 1, 1), (0, 1, 3)]))
    assert rig.path(rig.pawn((0, 0, 1)), 1)[-1] == approx((0, 0, 0), abs=1e-6)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda physics: physics.trace((nan, 0, 0), NORTH, 1),
        lambda physics: physics.trace((0, 0, 0), NORTH, nan),
        lambda physics: physics.clear_line((0, 0, 0), (inf, 0, 0)),
        lambda physics: physics.clear_lines(np.full((2, 6), nan)),
        lambda physics: physics.clear_lines(np.zeros((2, 5))),
        lambda physics: physics.sweep_sphere((0, 0, 0), NORTH, nan),
        lambda physics: physics.fits((0, 0, 0), -1, 2),
        lambda physics: physics.overlap_sphere((0, 0, 0), nan),
        lambda physics: physics.set_level(None, nan),
        lambda physics: CollisionMesh(Mesh.of([(0, 0, nan)] * 3, [(0, 1, 2)])),
        lambda physics: CollisionMesh(Mesh.of([(0, 0, 0)], [(0, 1, 2)])),
    ],
)
def test_bad_input_is_refused(misuse):
    with pytest.raises(SheliakError):
        misuse(Rig(floor()).physics)
