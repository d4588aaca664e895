import tomllib

import numpy as np
import pytest

from sheliak.client.render import build_map_art
from sheliak.gameplay.maps import Map

FLOOR = '{ position = [0, 0, -1], size = [30, 30, 1], material = "grey" }'
MATERIALS = "materials = { grey = {}, red = { colour = [1, 0, 0], glow = 4 } }"


def yard(*brushes):
    return Map.model_validate(
        tomllib.loads(f"{MATERIALS}\nbrushes = [{','.join([FLOOR, *brushes])}]")
    )


def floor_light(art, x, y):
    """The light map's red, green, blue and sky at a point on the floor."""
    rows = np.concatenate([batch.vertices for batch in art.batches])
    floor = rows[(rows[:, 2] == 0) & (rows[:, 5] == 1)]
    fit, *_ = np.linalg.lstsq(np.c_[floor[:, :2], np.ones(len(floor))], floor[:, 11:13], rcond=None)
    column, row = (np.array([x, y, 1]) @ fit * art.light_map.shape[1::-1]).astype(int)
    return art.light_map[row, column].astype(int)


def test_corners_and_covered_ground_are_darker_than_open_ground():
    wall = '{ position = [8, 0, 0], size = [1, 10, 3], material = "grey" }'
    roof = '{ position = [-8, 0, 3], size = [9, 9, 0.2], material = "grey" }'
    art = build_map_art(yard(wall, roof))
    open_ground, corner, covered = (floor_light(art, *at) for at in ((0, 13), (7.4, 0), (-8, 0)))
    assert corner[2] < 0.85 * open_ground[2]
    assert 0.5 * open_ground[2] < covered[2] < 0.85 * open_ground[2]
    assert covered[3] < 0.4 * open_ground[3]


def test_glow_lights_its_neighbours_but_not_through_walls():
    lamp = '{ position = [0, 0, 0.5], size = [0.4, 0.4, 0.4], material = "red" }'
    wall = '{ position = [-0.9, 0, 0], size = [0.7, 6, 3], material = "grey" }'
    lit, unlit = (build_map_art(yard(b, wall)) for b in (lamp, lamp.replace("red", "grey")))
    assert floor_light(lit, 0.8, 0)[0] > floor_light(unlit, 0.8, 0)[0] + 15
    assert floor_light(lit, -1.6, 0)[0] == pytest.approx(floor_light(unlit, -1.6, 0)[0], abs=2)


def test_clip_walls_are_not_drawn():
    art = build_map_art(yard("{ visible = false }"))
    assert sum(len(batch.triangles) for batch in art.batches) == 12


def test_a_damaged_cache_is_baked_again_to_the_same_light(monkeypatch, tmp_path):
    level = yard('{ material = "grey" }')
    expected = build_map_art(level).light_map
    monkeypatch.setenv("SHELIAK_CACHE", str(tmp_path))
    shares = []
    build_map_art(level, shares.append)
    assert shares == sorted(shares)
    assert len(shares) > 5
    assert shares[-1] == 1
    for path in (tmp_path / "art").iterdir():
        path.write_bytes(path.read_bytes()[:100])
    assert np.array_equal(build_map_art(level).light_map, expected)


def test_an_obj_level_is_drawn_and_lit(third_party_file):
    level = Map(mesh=third_party_file("levels/recast/nav_test.obj"))
    art = build_map_art(level)
    drawn = sum(len(batch.triangles) for batch in art.batches)
    assert drawn == pytest.approx(len(level.collision_mesh().triangles), rel=0.01)
    assert len(np.unique(art.light_map[..., 2])) > 50
