"""Listeners that change the match under it, and values that make no sense."""

import pytest

from sheliak import Command, Match
from sheliak.core import CommandError, Component, SheliakError, replicated
from tests.support.matches import FEATURES, face_off, hurt, open_match


class Pocket(Component):
    thing: object = replicated(None)


@pytest.mark.parametrize("deed", ["leave", "reset", "respawn"])
@pytest.mark.parametrize(
    "event", ["Damage", "Death.Started", "Death.Finished", "Inventory.Cleared", "Pawn.Spawned"]
)
def test_every_player_ends_with_one_pawn_whatever_a_listener_does_in_a_death(event, deed):
    with open_match() as match:
        ada, bob = face_off(match)

        def meddle(_):
            listener.close()
            match.game.reset() if deed == "reset" else getattr(match.game, deed)(bob)

        listener = match.listen(event, meddle)
        hurt(match, bob, 500, ada)
        match.run(4)
        pawns = [actor for actor in match.scene.actors.values() if actor.kind == "pawn"]
        assert listener.closed
        assert pawns == [player.pawn for player in match.players]


def test_a_player_turned_away_as_it_joins_leaves_nothing_behind():
    with open_match() as match:
        before = list(match.scene.actors)
        match.listen("Player.Joined", lambda joined: match.leave(match.game.players[joined.player]))
        match.join("Ada")
        assert list(match.scene.actors) == before


def test_a_listener_may_close_the_match():
    match = open_match()
    ada, bob = face_off(match)
    match.listen("Damage", lambda _: match.close())
    hurt(match, bob, 5, ada)
    tick = match.tick
    match.run(10)
    assert match.tick == tick + 1
    assert not match.scene.actors


def test_a_message_that_is_not_plain_data_stays_out_of_frames(caplog):
    with open_match() as match:
        ada, viewer = match.join("Ada"), match.watch()
        for _ in range(2):
            match.scene.messages.send("Picked", pawn=ada.pawn)
        match.scene.messages.send("Dropped", pawn=ada.pawn.id)
        assert [event.name for event in viewer.frame().events] == ["Dropped"]
    assert caplog.text.count("Picked") == 1


@pytest.mark.parametrize("value", [object(), 1 << 70])
def test_a_field_that_cannot_be_replicated_is_named(value):
    with open_match() as match:
        match.join("Ada").pawn.add(Pocket()).thing = value
        for encode in (match.hash, match.watch().frame):
            with pytest.raises(SheliakError, match=r"Pocket\.thing of shooter:pawns/mannequin"):
                encode()


@pytest.mark.parametrize("number", [float("nan"), float("inf")])
def test_damage_and_time_must_be_finite(number):
    with open_match() as match:
        with pytest.raises(SheliakError, match="finite"):
            hurt(match, match.join("Ada"), number)
        with pytest.raises(SheliakError, match="finite"):
            match.run(number)


def test_a_command_takes_only_real_requests():
    with pytest.raises(CommandError, match="Request"):
        Command(requests=("buy",))


def test_one_override_needs_no_list():
    with Match("range", content=FEATURES, overrides="experiences/range.title='Mine'") as match:
        assert match.experience.title == "Mine"


def test_an_experience_whose_pawns_cannot_spawn_is_refused_by_line(tmp_path):
    feature = tmp_path / "mine"
    (feature / "experiences").mkdir(parents=True)
    (feature / "feature.toml").write_text('format = 1\nname = "mine"\ndependencies = ["shooter"]')
    (feature / "maps").mkdir()
    (feature / "maps" / "blank.toml").write_text("")
    for name, line in {
        "empty": "map = 'blank'",
        "bare": "pawn_data = { template = { components = {} } }",
        "still": "physics = false",
    }.items():
        text = f'extends = "shooter:experiences/elimination"\n{line}'
        (feature / "experiences" / f"{name}.toml").write_text(text)
    with pytest.raises(SheliakError) as refusal:
        Match("empty", content=feature)
    assert "empty.toml:2: map: mine:maps/blank has no starts" in str(refusal.value)
    assert "bare.toml:2: pawn_data: its template needs a PawnExtension" in str(refusal.value)
    assert "still.toml:2: physics: must be true" in str(refusal.value)
