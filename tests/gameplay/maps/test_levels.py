"""Levels from Blender: what names and properties place, and what is refused."""

import json
import re
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from sheliak import Match
from sheliak.ai import navigation
from sheliak.content import ContentError, Library
from sheliak.core import Component, SheliakError
from sheliak.gameplay import ActorTemplate, Gate, Trigger, Zone
from sheliak.gameplay.maps import CLIP, Map, MapPoint
from sheliak.geometry.levels import read_level
from sheliak.match import open_catalog
from sheliak.physics import Movement
from tests.support.commands import sheliak
from tests.support.level_files import FLOOR, FLOOR_OBJ, KEEP, feature, gltf, load, with_nodes


@pytest.fixture(scope="module")
def keep_feature(tmp_path_factory):
    return feature(tmp_path_factory.mktemp("keep"), 'mesh = "keep.glb"', {"keep.glb": KEEP})


@pytest.fixture(scope="module")
def keep(keep_feature):
    return load(keep_feature)


def settings(placed):
    return {cls.name: values for cls, values in placed.components}


def corners_of(mesh, material):
    return mesh.corners[mesh.material_ids == mesh.materials.index(material)]


def test_spawns_come_from_empties_and_stand_in_meshes(keep):
    assert [(s.position, s.yaw, s.team, s.reserved) for s in keep.all_starts()] == [
        ((-9, -9, 0), -45, 1, False),
        ((9, 9, 0), 135, 2, True),
        ((0, -9, 0), 0, None, False),
    ]


def test_templates_take_settings_from_properties(keep):
    placed = {actor.position: actor for actor in keep.all_actors()}
    assert placed[0, 0, 0].template.id == "shooter:actors/health_pickup"
    assert settings(placed[0, 0, 0])["Zone"] == {"radius": 1.5, "height": 1.5}
    assert settings(placed[3, -3, 0])["Model"]["spin"] == 10
    assert settings(placed[0, 7, 0]) == {"Waypoint": {"label": "Keep"}}
    vault = placed[-8, 8, 0]
    assert vault.yaw == 90
    assert settings(vault)["Trigger"] == {"label": "Vault", "size": (4, 2, 2), "signal": "door"}
    assert keep.routes == {"south": ((-5, -10, 0), (0, -10, 0), (5, -10, 0))}


def test_a_camera_is_a_view_and_a_sun_lights_the_sky(keep, tmp_path):
    view = keep.views["overview"]
    assert (*view.position, view.yaw, view.pitch, round(view.fov)) == (0, -11, 7, 0, -28, 84)
    assert keep.sky.sun_direction == (0.7071, 0, 0.7071)
    text = 'mesh = "keep.glb"\nsky = { sun_direction = [0, 1, 1], fog = 0.1 }'
    sky = load(feature(tmp_path, text, {"keep.glb": KEEP})).sky
    assert (sky.sun_direction, sky.fog) == ((0, 1, 1), 0.1)


def test_a_mirrored_child_faces_outward_and_has_its_parents_surface(keep):
    deck = corners_of(keep.collision_mesh(), "Steel (Metal)")
    assert deck.min(axis=(0, 1)) == pytest.approx((5, 2, 0), abs=1e-4)
    assert deck.max(axis=(0, 1)) == pytest.approx((7, 6, 0.4), abs=1e-4)
    normals = np.cross(deck[:, 1] - deck[:, 0], deck[:, 2] - deck[:, 0])
    assert ((deck.mean(axis=1) - (6, 4, 0.2)) * normals).sum(axis=1).min() > 0
    surfaces = map(keep.surface_of, ("Steel (Metal)", "Tiles", "Brick"))
    assert list(surfaces) == ["Metal", "Concrete", "Default"]


def test_only_solid_meshes_collide_and_instances_count(keep):
    mesh = keep.collision_mesh()
    assert len(corners_of(mesh, "Brick")) == 12 * (4 + 2), "walls and pillars; no banner or spawn"
    assert corners_of(mesh, CLIP).mean(axis=(0, 1)) == pytest.approx((6, -6, 1))


def test_a_trigger_is_a_turned_box_that_opens_gates(keep_feature):
    with Match("elimination", map="level", content=keep_feature, bots=0, players=["A"]) as match:
        heard = []
        for channel in ("Trigger.Entered", "Trigger.Left"):
            match.listen(channel, lambda m, channel=channel: heard.append((channel, m.label)))
        gate = match.scene.spawn(Gate(signal="Door")).get(Gate)
        for place, opening in (((-6.5, 8, 0), False), ((-8, 9.8, 0), True), ((-8, 2, 0), True)):
            match.players[0].pawn.get(Movement).teleport(place)
            match.run(0.1)
            assert gate.opening == opening
        assert heard == [("Trigger.Entered", "Vault"), ("Trigger.Left", "Vault")]
        zones = [actor.find(Zone) for actor in match.scene.actors.values()]
        assert sum(isinstance(zone, Trigger) for zone in zones) == 1


def test_guards_walk_their_children_or_a_named_route(tmp_path):
    root = with_nodes(
        tmp_path,
        FLOOR,
        {"name": "pawn_soldier.004", "translation": [1, 0, 0], "children": [2, 3]},
        {"name": "Waypoint.010", "translation": [0, 0, -4]},
        {"name": "WAYPOINT.002"},
        {"name": "Guard", "extras": {"Pawn": "archer", "route": "Wall", "Guard.pause": 3.0}},
        {"name": "Waypoint_wall_10", "translation": [5, 0, 0]},
        {"name": "Waypoint_Wall_9", "translation": [4, 0, 0]},
        text='actors = [{ pawn = "soldier", route = "wall" }]',
        needs="ninja",
    )
    guards = [settings(actor)["Guard"] for actor in load(root).all_actors()]
    wall = ((4, 0, 0), (5, 0, 0))
    assert [guard["waypoints"] for guard in guards] == [wall, ((1, 0, 0), (1, 4, 0)), wall]
    assert guards[2]["pause"] == 3


class Sentry(Component):
    waypoints: tuple[tuple[float, float, float], ...] = ()
    watches: MapPoint | None = None
    offset: tuple[float, float, float] = (0, 0, 0)


def test_symmetry_turns_points_and_nothing_else():
    sentry = {"waypoints": [[1, 2, 3]], "watches": [4, 5, 6], "offset": [7, 8, 9]}
    template = ActorTemplate.model_validate({"components": {Sentry: sentry}})
    level = Map.model_validate({"symmetry": {}, "actors": [{"template": template}]})
    turned = {"waypoints": ((-1, -2, 3),), "watches": (-4, -5, 6), "offset": (7, 8, 9)}
    assert settings(level.all_actors()[1])["Sentry"] == turned


def test_scenery_may_have_a_name_like_a_markers(tmp_path):
    names = ("Spawn_Room", "View Tower", "Spawner", "Old_ignore")
    nodes = [{"name": name, "mesh": 0} for name in names]
    nodes.append({"name": "Trigger_Hall", "mesh": 0, "extras": {"role": "mesh", "cycles": {}}})
    level = load(with_nodes(tmp_path, *nodes))
    assert len(level.collision_mesh().triangles) == 8
    assert (level.chooses_starts, list(level.views), level.all_actors()) == (True, ["overview"], ())


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        ({"name": "Actor_helth_pickup.001"}, "health_pickup"),
        ({"name": "Actor"}, "needs a `template` property"),
        ({"name": "Spawn", "extras": {"team": "blue"}}, "team: must be a number"),
        ({"name": "Spawn", "extras": {"team": 1.5}}, "team: must be a whole number"),
        ({"name": "X", "extras": {"role": "spwan"}}, "did you mean 'spawn'"),
        ({"name": "Actor_point", "extras": {"Zone.radios": 1}}, "did you mean 'radius'"),
        ({"name": "Actor_point", "extras": {"components": "{ Zone ="}}, "not a TOML value"),
        ({"name": "Actor_point", "extras": {"route": "north"}}, "no route 'north'"),
        ({"name": "Far", "mesh": 0, "scale": [1e9, 1, 1]}, "from the origin"),
    ],
)
def test_a_mistake_names_the_file_the_node_and_the_cause(tmp_path, node, cause):
    with pytest.raises(ContentError) as raised:
        load(with_nodes(tmp_path, FLOOR, node))
    (problem,) = raised.value.problems
    assert re.search(rf"level.toml:1: .*level.gltf: node '{node['name']}': ", str(problem))
    assert cause in problem.cause


def test_a_file_that_is_cut_short_or_of_another_kind_is_refused(tmp_path):
    for name, cause in (("a.glb", "cut short"), ("a.blend", "Export > glTF")):
        with pytest.raises(ContentError, match=cause):
            load(feature(tmp_path, f'mesh = "{name}"', {name: KEEP.read_bytes()[:900]}))


def test_windows_spellings_change_nothing(tmp_path):
    obj = "mtllib Château fort.mtl\no Sol_surface_Glass\nusemtl pavé\n" + FLOOR_OBJ
    obj += "o SPAWN.001\nv 1 0 1\nv 3 0 1\nv 3 2 3\nf -3 -2 -1\n"
    mtl = "newmtl pavé\nKe 1 0 0\nmap_Kd -s 1 1 1 ..\\Mes Textures\\PAVÉ 2.png\n"
    files = {
        "Niveaux é/FORT.OBJ": obj.replace("\n", "\r\n").encode("utf-8-sig"),
        "Niveaux é/château fort.MTL": mtl.replace("\n", "\r\n").encode("cp1252"),
        "mes textures/pavé 2.PNG": b"picture",
    }
    root = feature(tmp_path / "Mes jeux é", "mesh = 'niveaux é\\fort.obj'", files)
    level = load(root)
    assert [start.position for start in level.all_starts()] == [(2, -2, 0)]
    assert level.surface_of(level.imported_mesh().materials[0]) == "Glass"
    assert level.files() == (level.mesh,), "a server reads no materials or pictures"
    drawn = read_level(level.mesh, root, drawn=True)
    assert (drawn.paints["pavé"].picture, drawn.paints["pavé"].emission) == (b"picture", (1, 0, 0))
    assert drawn.warnings == ()


@pytest.mark.parametrize("way", ["../secret.png", "..\\secret.png", "{}/secret.png", "link.png"])
def test_nothing_outside_the_feature_is_read(tmp_path, way):
    way = way.format(tmp_path)
    (tmp_path / "secret.png").write_bytes(bytes(72))
    painted = {
        "materials": [{"name": "a", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": way}],
    }
    files = {
        "a.obj": f"mtllib a.mtl\nusemtl a\n{FLOOR_OBJ}",
        "a.mtl": f"newmtl a\nmap_Kd {way}",
        "a.gltf": gltf(FLOOR, **painted),
        "b.gltf": gltf(FLOOR, buffers=[{"byteLength": 72, "uri": way}]),
    }
    root = feature(tmp_path, 'mesh = "b.gltf"', files)
    (root / "link.png").symlink_to(tmp_path / "secret.png")
    for name in ("a.obj", "a.gltf"):
        drawn = read_level(root / name, root, drawn=True)
        assert drawn.paints["a"].picture is None
        assert "leads out of the feature" in drawn.warnings[0]
        assert read_level(root / name, root).warnings == ()
    with pytest.raises(ContentError, match="leads out of the feature"):
        load(root)


def test_starts_are_chosen_on_the_floor_and_not_the_roof(tmp_path):
    roof = {"name": "Roof", "mesh": 0, "scale": [11, 1, 11], "translation": [0, -46, 0]}
    level = load(with_nodes(tmp_path, FLOOR | {"translation": [0, -50, 0]}, roof))
    starts = level.all_starts()
    assert level.kill_height == -60
    assert len(starts) == 20
    assert all(
        start.position[2] == -50 and max(map(abs, start.position[:2])) < 9 for start in starts
    )
    ours, theirs = (np.array([s.position for s in starts if s.team == team]) for team in (1, 2))
    assert np.linalg.norm(ours[:, None] - theirs, axis=2).min() > 12
    assert load(tmp_path / "mine").all_starts() == starts


def test_another_map_leaves_the_catalog_as_it_was():
    catalog = open_catalog()
    with Match("elimination", map="quarry", bots=0, catalog=catalog) as match:
        assert match.experience.map.id == "shooter:maps/quarry"
    assert Library(catalog).get("experiences/elimination").map.id == "shooter:maps/observatory"
    with pytest.raises(SheliakError, match="quarry"):
        Match("elimination", map="quary")


def test_the_load_tells_how_far_the_navmesh_is(keep_feature, monkeypatch):
    seen, bake = Event(), navigation.bake_navmesh

    def slow_bake(mesh, agent, progress):
        progress(0.4)
        seen.wait(20)
        return bake(mesh, agent)

    monkeypatch.setattr(navigation, "bake_navmesh", slow_bake)
    with Match("elimination", map="level", content=keep_feature, wait=False) as match:
        while not match.load_more():
            if match.game.loader.status == "Baking the navmesh: 40%":
                seen.set()
    assert seen.is_set()


def test_the_manuals_map_loads(tmp_path):
    page = (Path(__file__).parents[3] / "docs/levels.md").read_text(encoding="utf-8")
    text = "\n".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
    level = load(feature(tmp_path, text, {"levels/keep.glb": KEEP}))
    assert (level.sky.fog, level.surface_of("Brick")) == (0.01, "Concrete")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["recast/dungeon.obj", "three-pathfinding/level.glb"])
def test_bots_play_elimination_to_its_end_on_other_peoples_levels(tmp_path, third_party_file, name):
    file = third_party_file(f"levels/{name}")
    root = feature(tmp_path, f'mesh = "{file.name}"', {file.name: file})
    result = sheliak("sim", "elimination", "--map", "level", "--content", str(root), "--json")
    summary = json.loads(result.out)
    assert summary["finished"]
    assert max(summary["scores"].values()) >= 25, "won by kills, and not by the clock"
    assert min(summary["scores"].values()) >= 5
