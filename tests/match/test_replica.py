import pytest

from sheliak import Command, Match
from sheliak.core import InitState
from sheliak.gameplay import Appearance, Health, Hero, Inventory
from sheliak.match import HudModel, Replica, open_catalog
from sheliak.match.frame_reader import FrameReader, _Outline
from sheliak.match.frames import Frame, decode_frame
from sheliak.net import Link
from tests.support.matches import FIRE, STEADY, aim, catalog, face_off, hurt, open_match


@pytest.fixture
def duel():
    with open_match(*STEADY) as match, Replica(catalog(*STEADY), "range") as replica:
        ada, bob = face_off(match)
        yield match, replica, Link(match, replica, ada), ada, bob


def run(link, command, ticks):
    for _ in range(ticks):
        link.tick(command)


def test_a_replica_mirrors_the_match_and_runs_its_own_init_states(duel):
    _, replica, link, ada, bob = duel
    assert not replica.pawn.get(Appearance).shown
    run(link, aim(ada, bob, held=FIRE, move=(0, 1)), 10)
    for player in (ada, bob):
        copy = replica.game.players[player.id]
        assert (copy.nickname, copy.team) == (player.nickname, player.team)
        assert copy.pawn.position == player.pawn.position
        assert copy.abilities["Health"] == player.abilities["Health"]
        assert copy.pawn.init.reached("Hero", InitState.GAMEPLAY_READY)
        assert copy.pawn.get(Appearance).shown
    assert bob.abilities["Health"] < 100


def test_inventory_effects_and_controller_go_only_to_their_owner(duel):
    match, replica, link, ada, bob = duel
    viewer = match.watch(ada)
    match.game.respawn(bob)
    frame = viewer.frame()
    assert [state.owner for state in frame.actors if state.kind == "controller"] == [ada.id]
    assert "Pawn.Spawned" in [event.name for event in frame.events]
    assert "Item.Added" not in [event.name for event in frame.events]
    link.tick()
    rival = replica.game.players[bob.id]
    assert len(replica.pawn.get(Inventory).items) == 2 and rival.pawn.get(Inventory).items == []
    assert replica.player.abilities.grants and not rival.abilities.grants
    assert rival.pawn.get(Appearance).prop_id == "shooter:props/rifle"


def test_input_stays_bound_once_across_lives(duel):
    match, replica, link, ada, _ = duel
    bound = replica.input.bindings
    for _ in range(3):
        ada.pawn.get(Health).kill()
        run(link, Command(), 100)
        assert sorted(c.id for c in replica.input.bindings) == sorted(c.id for c in bound)
    assert set(replica.scene.actors) < set(match.scene.actors)


def test_an_abilitys_camera_mode_reaches_its_owner(duel):
    _, replica, link, _, _ = duel
    run(link, Command(held="Input.Weapon.Aim"), 2)
    assert replica.pawn.get(Hero).camera_override.id == "shooter:cameras/aim"
    run(link, Command(), 2)
    assert replica.pawn.get(Hero).camera_override is None


def test_a_pose_lies_between_the_last_two_ticks(duel):
    _, replica, link, ada, _ = duel
    run(link, Command(move=(1, 0), yaw=359), 20)
    before = ada.pawn.position
    link.tick(Command(move=(1, 0), yaw=3))
    position, yaw = replica.pose(replica.pawn, 0.5)
    assert position == pytest.approx(before.lerp(ada.pawn.position, 0.5))
    assert yaw % 360 == pytest.approx(1)


def test_the_hud_model_follows_a_fight(duel):
    match, replica, link, ada, bob = duel
    hud = HudModel(replica)
    hurt(match, ada, 30, by=bob)
    link.tick(aim(ada, bob, pressed="Input.Ability.Dash"))
    assert hud.get("cues.Cue.Hit.Taken.magnitude") == 30
    assert hud.get("cues.Cue.Hit.Taken.angle") == pytest.approx(0, abs=1)
    assert hud.get("cues.Cue.Hit.Dealt.age") is None
    assert hud.get("cooldowns.Cooldown.Dash.fraction") == pytest.approx(1)
    while bob.deaths == 0:
        link.tick(aim(ada, bob, held=FIRE))
    expected = {
        "attributes.Health": 70,
        "weapon.title": "Rifle",
        "weapon.magazine": 21,
        "team.mine.score": 1,
        "team.other.name": "Orange",
        "player.Player.kills": 1,
        "cues.Cue.Kill.age": 0,
        "match.target": 25,
        "no.such.path": None,
        "player.Player.controller": None,
    }
    assert {path: hud.get(path) for path in expected} == expected
    assert [(row["killer"], row["victim"], row["mine"]) for row in hud.get("feed")] == [
        ("Ada", "Bob", True)
    ]
    assert [slot["title"] for slot in hud.get("slots")] == ["Rifle", "Pistol", ""]


def test_the_crosshair_spread_grows_with_fire_and_shrinks_with_aiming():
    with open_match() as match, Replica(catalog(), "range") as replica:
        link, spreads = Link(match, replica, match.join("Ada")), []
        hud = HudModel(replica)
        for held, ticks in (((), 5), (FIRE, 45), ((), 45), ("Input.Weapon.Aim", 2)):
            run(link, Command(held=held), ticks)
            spreads.append(hud.get("weapon.spread"))
        assert spreads == pytest.approx([1.12, 4.8, 1.12, 0.56])


def test_a_users_component_replicates_with_no_network_code(tmp_path):
    feature = tmp_path / "coins"
    (feature / "experiences").mkdir(parents=True)
    (feature / "feature.toml").write_text(
        'format = 1\nname = "coins"\ndependencies = ["shooter"]\nmodule = "rules"'
    )
    (feature / "rules.py").write_text(
        "from sheliak.core import Component, replicated\n"
        "class Purse(Component):\n"
        "    coins: list[int] = replicated([])\n"
        "    secret: str = replicated('', owner_only=True)\n"
    )
    (feature / "experiences/coins.toml").write_text('extends = "shooter:experiences/elimination"')
    content = open_catalog(feature)
    with Match("coins", bots=0, players=["Ada", "Bob"], catalog=content) as match:
        replica = Replica(content, "coins")
        link = Link(match, replica, match.players[0])
        for player in match.players:
            purse = player.actor.add(match.game.library.component_class("Purse")())
            purse.secret = "shh"
            link.tick()
            purse.coins.append(5)
        link.tick()
        purses = [player.actor.components["Purse"] for player in replica.game.players.values()]
        assert [(purse.coins, purse.secret) for purse in purses] == [([5], "shh"), ([5], "")]
        match.players[1].actor.remove(purse)
        link.tick()
        assert not purses[1].attached
        replica.close()


def test_a_reader_gives_the_same_frames_and_shares_the_actors_that_stay_the_same(duel):
    match, _, link, ada, bob = duel
    viewer, reader, frames = match.watch(ada), FrameReader(), []
    for _ in range(12):
        link.tick(aim(ada, bob, held=FIRE, move=(0, 1)))
        data = viewer.encoded_frame()
        frames.append(reader.read(data))
        assert frames[-1] == decode_frame(data)
    assert any(frame.cues and frame.events for frame in frames)
    shared = [a is b for a, b in zip(frames[-2].actors, frames[-1].actors, strict=True)]
    assert any(shared) and not all(shared)
    assert _Outline.__struct_fields__ == Frame.__struct_fields__


def test_what_the_hud_prefetches_is_what_it_would_be_asked_for(duel):
    match, replica, link, ada, bob = duel
    hud, asked = HudModel(replica), HudModel(replica)
    paths = ["weapon.magazine", "attributes.Health", "team.mine.score", "cues.Cue.Weapon.Fire.age"]
    for path in paths:
        hud.get(path)
    magazines = set()
    for tick in range(12):
        if tick == 5:
            hurt(match, ada, 30)
        link.tick(aim(ada, bob, held=FIRE))
        for hud.blend in (0.0, 0.5):
            values, asked.blend = {}, hud.blend
            hud.prefetch(values)
            assert values == {path: asked.get(path) for path in paths}
        magazines.add(values["weapon.magazine"])
    assert len(magazines) > 1 and values["attributes.Health"] < 100 and None not in values.values()
