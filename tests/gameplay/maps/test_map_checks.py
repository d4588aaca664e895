"""What `sheliak check` finds in maps."""

import pytest

from sheliak.content import Library
from sheliak.gameplay.maps.checks import check_map
from sheliak.match import open_catalog
from tests.support.commands import sheliak
from tests.support.level_files import FLOOR, FLOOR_OBJ, KEEP, feature, with_nodes

YARD = """materials = { a = {} }
brushes = [
  { position = [0, 0, -1], size = [24, 24, 1], material = "a" },
  { position = [0, 8, 0], size = [6, 6, 4], material = "a" },
  { position = [8, 0, 0], size = [3, 3, 1], material = "a" },
]
"""
START = "starts = [{ position = [0, -8, 0] }]\n"
ON_THE_TOWER = '{ template = "health_pickup", position = [0, 8, 4] }'


def findings(root):
    library = Library(open_catalog(root))
    return list(check_map(library.get("mine:maps/level"), library))


@pytest.mark.parametrize(
    ("place", "cause"),
    [("0, 8, 0", "inside a wall"), ("0, 5, 0", "inside a wall"), ("20, 0, 0", "over nothing")],
)
def test_a_bad_start_is_found(tmp_path, place, cause):
    starts = f"starts = [{{ position = [0, 0, 0.5] }}, {{ position = [{place}] }}]"
    (found,) = findings(feature(tmp_path, YARD + starts))
    assert found.path == ("starts", 1)
    assert f"[{place}], is {cause}" in found.cause


def test_a_start_whose_symmetric_copy_is_in_a_wall_is_found(tmp_path):
    text = YARD.replace('4], material = "a"', '4], material = "a", once = true')
    (found,) = findings(feature(tmp_path, f"{text}{START}symmetry = {{}}"))
    assert found.cause.startswith("in the symmetric half, this start, at [0, 8, 0]")


@pytest.mark.parametrize(
    ("more", "reached"),
    [
        (f"actors = [{ON_THE_TOWER}]", False),
        ('actors = [{ template = "point_a", position = [0, 8, 4] }]', False),
        (f"actors = [{ON_THE_TOWER[:-1]}, remote = true }}]", True),
        ('actors = [{ template = "health_pickup", position = [8, 0, 1] }]', True),
        (f'actors = [{ON_THE_TOWER}, {{ template = "launch_pad", position = [0, 1, 0] }}]', True),
        (f'actors = [{ON_THE_TOWER}, {{ template = "launch_pad", yaw = 180 }}]', False),
        (
            f"actors = [{ON_THE_TOWER}]\n[[platforms]]\nwaypoints = [[0, 4, 0], [0, 4, 3.8]]\n"
            'brushes = [{ size = [2, 2, 0.2], material = "a" }]',
            True,
        ),
    ],
)
def test_what_is_out_of_reach_is_found(tmp_path, more, reached):
    found = findings(feature(tmp_path, YARD + START + more))
    assert [finding.path for finding in found] == ([] if reached else [("actors", 0)])


def test_a_guard_must_be_able_to_walk_its_round_and_a_ninja_may_grapple(tmp_path):
    text = """actors = [
      { template = "scroll", position = [0, 8, 4] },
      { template = "anchor", position = [0, 5, 4.1] },
      { pawn = "soldier", components.Guard.waypoints = [[4, 0, 0], [8, 0, 1]] },
    ]"""
    (found,) = findings(feature(tmp_path, YARD + START + text, needs="ninja"))
    assert "cannot walk from [4, 0, 0] to its waypoint at [8, 0, 1]" in found.cause


def test_nodes_are_named_and_slips_are_warnings(tmp_path):
    nodes = (
        {"name": "Spawn", "extras": {"teem": 1}},
        {"name": "Spawn.001", "translation": [30, 0, 0]},
        {"name": "Spwan"},
    )
    found = findings(with_nodes(tmp_path, FLOOR, *nodes))
    assert [(finding.warning, finding.cause.removeprefix("level.gltf: ")) for finding in found] == [
        (True, "node 'Spawn': the property 'teem' does nothing; did you mean 'team'?"),
        (True, "node 'Spwan': its name places nothing; did you mean 'spawn'?"),
        (False, "node 'Spawn.001': this start, at [30, 0, 0], is over nothing"),
    ]


def test_a_missing_material_library_is_only_a_warning(tmp_path):
    root = feature(tmp_path, 'mesh = "a.obj"', {"a.obj": f"mtllib gone.mtl\n{FLOOR_OBJ}"})
    (found,) = findings(root)
    assert found.warning
    assert "gone.mtl" in found.cause


def test_blenders_export_passes(tmp_path):
    assert findings(feature(tmp_path, 'mesh = "keep.glb"', {"keep.glb": KEEP})) == []


@pytest.mark.slow
def test_the_shipped_maps_pass():
    library = Library(open_catalog())
    for map_id in library.ids("maps"):
        assert list(check_map(library.get(map_id), library)) == [], map_id


@pytest.mark.slow
def test_the_command_gives_the_line(tmp_path):
    root = feature(tmp_path, f"{YARD}{START}actors = [\n{ON_THE_TOWER},\n]")
    result = sheliak("check", root, status=1)
    assert "level.toml:9: " in result.out
