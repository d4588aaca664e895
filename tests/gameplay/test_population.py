"""Pawns that no player has, and the settings that a map gives what it places."""

import pytest

from sheliak import Match
from sheliak.ai import Brain
from sheliak.content import ContentError
from sheliak.core import SheliakError
from sheliak.gameplay import Driver, Health, PawnExtension
from sheliak.match import Replica, open_catalog
from sheliak.physics import Movement

FILES = {
    "feature.toml": 'format = 1\nname = "farm"\ndependencies = ["base"]',
    "experiences/farm.toml": 'map = "field"\nbots = { controller = { components = {} } }',
    "pawns/goose.toml": """extends = "base:pawns/character"
[components]
Movement = { run_speed = 4, radius = 0.3 }
Abilities = { ability_sets = [{ attributes = ["base:attributes/health"] }] }
Health = {}
[controller.components]
Driver = {}
Brain.autostart = false
Brain.tree = { blackboard.keys.SelfActor = "actor", root = { type = "Wait", seconds = 60 } }
""",
}
FIELD = """materials = { grass = { colour = [0.3, 0.6, 0.3] } }
brushes = [{ position = [0, 0, -1], size = [20, 20, 1], material = "grass" }]
actors = [
    { pawn = "goose", team = 2, position = [5, 0, 0] },
    { pawn = "goose", team = 2, components = %s },
]
"""


def farm(folder, changes="{ Movement.run_speed = 2 }"):
    for name, text in {**FILES, "maps/field.toml": FIELD % changes}.items():
        path = folder / "farm" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return open_catalog(folder / "farm")


@pytest.fixture
def match(tmp_path):
    with Match("farm", catalog=farm(tmp_path)) as match:
        yield match


def mind(pawn):
    return pawn.get(PawnExtension).controller.actor


def test_a_placement_changes_only_what_it_names_in_the_match_and_in_a_replica(match):
    with Replica(match.catalog, "farm") as replica:
        replica.apply(match.watch().frame())
        for game in (match.game, replica.game):
            geese = game.living()
            bodies = [goose.get(Movement) for goose in geese]
            assert [(body.run_speed, body.radius) for body in bodies] == [(4, 0.3), (2, 0.3)]
            assert {goose.template for goose in geese} == {"farm:pawns/goose"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ("{ Movement.run_sped = 2 }", "did you mean 'run_speed'"),
        ("{ Movement.run_speed = -1 }", "at least 0"),
        ("{ Movment = {} }", "did you mean 'Movement'"),
        ("3", "a table of components"),
    ],
)
def test_a_bad_setting_in_a_map_is_reported_at_its_line(tmp_path, changes, cause):
    with pytest.raises(ContentError, match=rf"field.toml:5.*{cause}"):
        Match("farm", catalog=farm(tmp_path, changes))


def test_a_driver_walks_and_turns_its_pawn_unless_it_is_rooted(match):
    goose = match.game.living()[0]
    driver = mind(goose).get(Driver)
    assert mind(goose).get(Brain).blackboard["SelfActor"] is goose
    driver.speed = 1.5
    driver.navigator.go_to((5, -8, 0))
    match.run(1)
    assert goose.get(Movement).speed == pytest.approx(1.5, abs=0.01)
    assert goose.yaw == pytest.approx(180, abs=2)
    with driver.abilities.tags.grant("Status.Rooted"):
        match.run(0.5)
        assert goose.get(Movement).speed == 0
    match.run(0.5)
    assert goose.get(Movement).speed > 1


def test_a_new_round_restores_the_maps_pawns_and_those_that_asked(match):
    game, count = match.game, len(match.scene.actors)
    spawned = []
    match.listen("Pawn.Spawned", spawned.append)
    game.spawn_pawn("farm:pawns/goose", (-5, 0, 0), restore=True)
    game.spawn_pawn("farm:pawns/goose", (-7, 0, 0))
    assert [sent.player for sent in spawned] == [None, None]
    game.living()[0].get(Health).kill()
    match.run(0.2)
    assert len(match.scene.actors) == count + 2
    for _ in range(2):
        game.reset()
        match.run(0.2)
        assert [round(goose.position.x) for goose in game.living()] == [5, 0, -5]
        assert game.living()[1].get(Movement).run_speed == 2
        assert all(mind(goose).get(Brain).active_path for goose in game.living())
        assert len(match.scene.actors) == count + 2


def test_a_bad_setting_from_python_spawns_nothing(match):
    before = list(match.scene.actors)
    with pytest.raises(SheliakError, match="run_speed"):
        match.game.spawn_pawn("farm:pawns/goose", components={Movement: {"run_speed": -1}})
    assert list(match.scene.actors) == before
