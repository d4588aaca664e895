import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from sheliak.content import ContentError, load_definitions
from sheliak.gameplay.maps import CLIP, Map
from sheliak.gameplay.maps.schema import CLASSES
from sheliak.gameplay.visuals import Visual

MATERIALS = """
[materials]
stone = { colour = "#ff8000", surface = "Concrete" }
deck = { top = "grating" }
grating = { surface = "Metal" }
"""


def parse(text):
    return Map.model_validate(tomllib.loads(text + MATERIALS))


def extent(mesh):
    return mesh.vertices.min(axis=0).tolist(), mesh.vertices.max(axis=0).tolist()


def test_a_brush_stands_on_its_position():
    level = parse(
        'brushes = [{ position = [1, 2, 3], size = [4, 2, 1], yaw = 90, material = "stone" }]'
    )
    assert extent(level.collision_mesh()) == ([0, 0, 3], [2, 4, 4])


def test_decoration_does_not_collide_and_clip_walls_do():
    level = parse('brushes = [{ material = "stone", solid = false }, { visible = false }]')
    mesh = level.collision_mesh()
    assert (len(mesh.triangles), mesh.materials) == (12, (CLIP,))


def test_stairs_collide_as_a_ramp():
    level = parse('brushes = [{ shape = "stairs", size = [2, 8, 4], material = "stone" }]')
    assert len(level.collision_mesh().triangles) == 8


def test_prefabs_repeat_in_rows_and_circles():
    level = parse("""
    prefabs.post = [{ position = [0, 1, 0], material = "stone" }]
    brushes = [
      { prefab = "post", repeat = 2, step = [3, 0, 0] },
      { prefab = "post", position = [0, 4, 0], repeat = 2, turn = 90 },
    ]""")
    places = [piece.position for piece in level.pieces()]
    assert places == [(0, 1, 0), (3, 1, 0), (0, 5, 0), (-5, 0, 0)]


def test_symmetry_turns_everything_and_exchanges_teams_and_materials():
    level = parse("""
    symmetry = { swap = { deck = "stone" } }
    brushes = [{ position = [1, 2, 0], material = "stone" }, { material = "deck", once = true }]
    starts = [{ position = [3, 4, 1], yaw = 30, team = 1 }, { position = [5, 0, 0] }]
    [[platforms]]
    brushes = [{ position = [1, 0, 0], material = "deck" }]
    waypoints = [[2, 0, 0], [2, 0, 3]]
    """)
    assert [(piece.position, piece.material) for piece in level.pieces()] == [
        ((1, 2, 0), "stone"),
        ((0, 0, 0), "deck"),
        ((-1, -2, 0), "deck"),
    ]
    copies = [(start.position, start.yaw, start.team) for start in level.all_starts()[2:]]
    assert copies == [((-3, -4, 1), -150, 2), ((-5, 0, 0), -180, None)]
    lift = level.all_platforms()[1]
    assert lift.waypoints == ((-2, 0, 0), (-2, 0, 3))
    assert extent(lift.collision_mesh()) == ([-1.5, -0.5, 0], [-0.5, 0.5, 1])


def test_footsteps_hear_the_top_of_a_material():
    surfaces = map(parse("").surface_of, ("stone", "deck", CLIP))
    assert list(surfaces) == ["Concrete", "Metal", "Default"]


def test_colours_may_be_hexadecimal():
    assert parse("").materials["stone"].colour == (1, 128 / 255, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('brushes = [{ material = "stoen" }]', "unknown material 'stoen'; did you mean 'stone'"),
        ('prefabs.post = []\nbrushes = [{ prefab = "pots" }]', "did you mean 'post'"),
        ('prefabs.a = [{ prefab = "a" }]', "cannot hold another prefab"),
        ("brushes = [{}]", "needs a material"),
        ('brushes = [{ shape = "arch", material = "stone" }]', "does not fit"),
        ('brushes = [{ shape = "ring", material = "stone" }]', "needs a thickness"),
        ('brushes = [{ spin = 5, material = "stone" }]', "solid = false"),
        ('brushes = [{ size = [1, nan, 1], material = "stone" }]', "finite"),
        ('brushes = [{ size = [1, 0, 1], material = "stone" }]', "greater than"),
        ("sky.sun_direction = [1, 0, 0]", "above the horizon"),
        ('sky.zenith = "blue"', "#rrggbb"),
        ('brushes = [{ shape = "dome", sides = 48, repeat = 99, material = "stone" }]', "faces"),
        ("actors = [{}]", "either `template` or `pawn`"),
        (
            'prefabs.row = [{ repeat = 128, material = "stone" }]\n'
            'brushes = [{ prefab = "row", repeat = 128 }]',
            "16384 brushes in all; the limit is 8000",
        ),
    ],
)
def test_bad_maps_are_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text)


def test_an_unknown_material_is_reported_at_its_line(tmp_path):
    (tmp_path / "maps").mkdir()
    text = 'brushes = [\n{ material = "stone" },\n{ material = "stoen" },\n]'
    (tmp_path / "maps/yard.toml").write_text(text + MATERIALS)
    with pytest.raises(ContentError, match=r"yard.toml:3: .*did you mean 'stone'"):
        load_definitions(tmp_path, CLASSES).get("maps/yard")


def test_an_obj_file_joins_the_brushes(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "floor.obj").write_text("v 0 0 0\nv 9 0 0\nv 0 0 -9\nf 1 2 3\n")
    text = 'mesh = "floor.obj"\nbrushes = [{ material = "stone" }]'
    (tmp_path / "maps/yard.toml").write_text(text + MATERIALS)
    mesh = load_definitions(tmp_path, CLASSES).get("maps/yard").collision_mesh()
    assert len(mesh.triangles) == 13
    assert np.array_equal(mesh.vertices.max(axis=0), [9, 9, 1])


def test_maps_and_visuals_load_nothing_heavy():
    code = (
        "import sys, sheliak.gameplay.maps, sheliak.gameplay.visuals;"
        "sys.exit(any(name in sys.modules for name in ('numba', 'panda3d')))"
    )
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0


def test_the_manuals_examples_load():
    page = (Path(__file__).parents[3] / "docs/maps.md").read_text(encoding="utf-8")
    level, visual = map(tomllib.loads, re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
    assert [start.team for start in Map.model_validate(level).all_starts()] == [1, 2]
    assert Visual.model_validate(visual).layers[1].count == 8
