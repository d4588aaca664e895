import subprocess
import sys
from math import inf, nan, radians, tan
from random import Random

import numpy as np
import pytest
from pydantic import ValidationError

from sheliak.ai.navigation import AgentSize, bake_navmesh
from sheliak.ai.navigation.baking import stages
from sheliak.core import SheliakError
from sheliak.geometry.mesh import Mesh
from tests.support.navigation import AGENT, box, clutter, level, turned, wall_with_doors


def area_of(navmesh):
    a, b, c = navmesh.triangles().transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 2].sum() / 2


def test_a_floor_is_one_polygon_a_radius_in_from_its_edges():
    navmesh = bake_navmesh(level(), AGENT)
    assert len(navmesh) == 1
    assert area_of(navmesh) == pytest.approx(19.2**2)
    assert navmesh.nearest((10, 0, 0)) == pytest.approx((9.6, 0, 0), abs=1e-3)


@pytest.mark.parametrize(("rise", "passable"), [(0.2, True), (0.45, True), (0.46, False)])
def test_steps_are_climbed_up_to_the_agents_climb(rise, passable):
    stairs = [box(i * 0.6, -2, 0, 8, 2, (i + 1) * rise) for i in range(6)]
    navmesh = bake_navmesh(level(*stairs), AGENT)
    assert navmesh.reachable((-5, 0, 0), (6, 0, 6 * rise)) is passable


@pytest.mark.parametrize(("slope", "passable"), [(20, True), (45, True), (47, False)])
def test_ramps_are_climbed_up_to_the_agents_slope(slope, passable):
    top = 4 * tan(radians(slope))
    mesh = level(box(0, -2, 0, 4, 2, 0, east_top=top), box(4, -2, 0, 8, 2, top))
    assert bake_navmesh(mesh, AGENT).reachable((-5, 0, 0), (6, 0, top)) is passable


@pytest.mark.parametrize(("headroom", "passable"), [(1.8, True), (1.79, False)])
def test_a_beam_must_leave_headroom(headroom, passable):
    navmesh = bake_navmesh(level(box(-1, -10, headroom, 1, 10, 3)), AGENT)
    assert navmesh.reachable((-5, 0, 0), (5, 0, 0)) is passable


@pytest.mark.parametrize("shift", [0.0, 0.07, 0.13])
@pytest.mark.parametrize(("width", "passable"), [(1.2, True), (0.75, False)])
def test_a_door_must_be_wider_than_the_agent(width, passable, shift):
    navmesh = bake_navmesh(level(*wall_with_doors(shift, width=width)), AGENT)
    assert navmesh.reachable((-5, 0, 0), (5, 0, 0)) is passable


@pytest.mark.parametrize("angle", [0, 17, 45, 90])
@pytest.mark.parametrize("x", [0.0, 0.1])
def test_a_wall_with_no_thickness_blocks(angle, x):
    points = [(x, -15, 0), (x, 15, 0), (x, 15, 3), (x, -15, 3)]
    sheet = turned(Mesh.of(points, [(0, 1, 2), (0, 2, 3)]), angle)
    assert not bake_navmesh(level(sheet), AGENT).reachable((-5, -5, 0), (5, 5, 0))


def test_floor_inside_solids_is_left_out():
    solids = box(-4, -4, 0, 4, 4, 6), box(-2, -2, -0.5, 6, 2, 4), box(-3, -3, 2.5, 0, 0, 3)
    navmesh = bake_navmesh(level(*solids), AGENT)
    assert navmesh.nearest((0, 0, 0), 3.0) is None
    assert navmesh.nearest((0, 3.5, 0)) == pytest.approx((0, 4.4, 0), abs=1e-3)
    assert navmesh.nearest((0, 0, 6)) == pytest.approx((0, 0, 6), abs=1e-3)


def test_floor_under_a_roof_is_kept():
    navmesh = bake_navmesh(level(box(-11, -11, 3, 11, 11, 4)), AGENT)
    assert navmesh.nearest((1, 1, 0)) == pytest.approx((1, 1, 0), abs=1e-3)


def test_drawn_triangles_follow_a_ramp():
    navmesh = bake_navmesh(level(box(0, -10, 0, 10, 10, 0, east_top=5)), AGENT)
    x, _, z = navmesh.triangles().reshape(-1, 3).T
    assert np.abs(z - np.maximum(x, 0) / 2).max() < 0.16


def test_progress_rises_from_nothing_to_all():
    shares = []
    bake_navmesh(level(), AGENT, shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert len(shares) > 3


def test_a_second_bake_comes_from_the_cache(monkeypatch):
    first = bake_navmesh(clutter(Random(1)), AgentSize(max_drop=3))
    monkeypatch.delattr(stages, "build_surface")
    second = bake_navmesh(clutter(Random(1)), AgentSize(max_drop=3))
    assert np.array_equal(first.triangles(), second.triangles())


def test_another_level_or_agent_is_baked_anew():
    assert area_of(bake_navmesh(level(), AGENT)) == pytest.approx(19.2**2)
    assert area_of(bake_navmesh(level(), AgentSize(radius=1))) == pytest.approx(18**2)
    assert area_of(bake_navmesh(level(half=5), AGENT)) == pytest.approx(9.2**2)


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-9], lambda data: data[:99] + b"?" + data[100:]]
)
def test_a_damaged_cache_is_rebuilt_to_the_same_bytes(navmesh_cache, damage):
    bake_navmesh(clutter(Random(2)), AGENT)
    (path,) = navmesh_cache.iterdir()
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    bake_navmesh(clutter(Random(2)), AGENT)
    assert path.read_bytes() == whole


def test_a_cache_that_cannot_be_written_is_done_without(navmesh_cache):
    navmesh_cache.rmdir()
    assert len(bake_navmesh(level(), AGENT)) == 1


@pytest.mark.parametrize(
    ("mesh", "cause"),
    [
        (Mesh.of([], []), "from 1 to"),
        (level(half=1000), "too big.*cell_size"),
        (box(0, 0, 0, 0.5, 0.5, 1), "no floor"),
        (Mesh.of([(0, 0, 0), (0, 9, 0), (9, 0, 0)], [(0, 1, 2)]), "face up"),
        (Mesh.of([(0, 0, 0)], [(0, 0, 0)]), "no floor"),
        (Mesh.of([(0, 0, 0)], [(0, 1, 2)]), "vertex"),
        (box(0, 0, 0, 5, 5, nan), "finite"),
        (box(0, 0, 0, inf, 5, 1), "finite"),
    ],
)
def test_a_level_that_cannot_be_baked_says_why(mesh, cause):
    with pytest.raises(SheliakError, match=cause):
        bake_navmesh(mesh, AGENT)


def test_too_much_surface_is_refused(monkeypatch):
    monkeypatch.setattr(stages, "MAX_FRAGMENTS", 1000)
    with pytest.raises(SheliakError, match="over 1,000 voxels"):
        bake_navmesh(level(), AGENT)


@pytest.mark.parametrize(
    "fields",
    [
        {"radius": 0},
        {"height": nan},
        {"climb": 2},
        {"slope": 90},
        {"cell_size": 1},
        {"max_drop": -1},
    ],
)
def test_impossible_agents_are_refused(fields):
    with pytest.raises(ValidationError):
        AgentSize(**fields)


def test_the_schema_loads_no_compiler():
    code = "import sys, sheliak.ai.navigation.schema; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
