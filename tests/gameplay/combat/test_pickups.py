import pytest

from sheliak import Command
from sheliak.content import ContentError
from sheliak.core import SheliakError
from sheliak.gameplay import Model, QuickBar, Zone
from sheliak.gameplay.combat import LaunchPad, Pickup, pickups_in
from sheliak.match import open_catalog
from sheliak.physics import Movement
from tests.support.matches import face_off, heard, hold, hurt, open_match, place, rounds, set_rounds


def put(match, name, position=(0, 0, 0)):
    return match.game.spawn(match.game.library.get(f"shooter:actors/{name}"), position).get(Pickup)


def test_a_new_weapon_takes_the_free_slot_and_comes_back_later(match):
    ada, _ = face_off(match)
    taken, pickup = heard(match, "Pickup.Taken"), put(match, "shotgun_pickup")
    match.step()
    bar = ada.pawn.get(QuickBar)
    assert [item.definition.title for item in bar.slots] == ["Rifle", "Pistol", "Shotgun"]
    assert (taken[0].actor, taken[0].item) == (ada.pawn.id, "shooter:items/shotgun")
    assert bar.active == 0 and list(pickups_in(match.scene)) == [pickup]
    match.run(19.9)
    assert not pickup.available and not pickup.actor.get(Model).visible
    match.run(0.2)
    assert [message.rounds for message in taken] == [0, 12]
    match.run(21)
    assert len(taken) == 2 and pickup.available and pickup.actor.get(Model).visible


def test_a_weapon_already_held_gives_rounds_up_to_its_limit(match):
    ada, _ = face_off(match)
    set_rounds(ada, 7, 120)
    first, second = put(match, "rifle_pickup"), put(match, "rifle_pickup")
    match.run(0.5)
    assert rounds(ada) == (7, 150)
    assert not first.available and second.available and not second.wanted_by(ada.pawn)


def test_a_weapon_is_refused_with_no_free_slot():
    with open_match("shooter:pawns/mannequin.components.QuickBar.size=2") as match:
        face_off(match)
        pickup = put(match, "shotgun_pickup")
        match.run(0.5)
        assert pickup.available


def test_health_waits_until_the_pawn_standing_on_it_is_hurt(match):
    ada, _ = face_off(match)
    pickup = put(match, "health_pickup")
    match.run(1)
    assert pickup.available and pickup.heals
    hurt(match, ada, 80)
    match.run(0.2)
    assert ada.abilities["Health"] == 80 and not pickup.available


def test_the_dead_take_nothing(match):
    ada, _ = face_off(match)
    pickup = put(match, "health_pickup")
    match.run(0.5)
    hurt(match, ada, 100)
    match.step()
    match.run(1)
    assert pickup.available


def test_only_one_of_two_pawns_gets_it_and_a_reset_restores_it(match):
    _, bob = face_off(match)
    place(bob, (0.75, 0, 0))
    taken, pickup = heard(match, "Pickup.Taken"), put(match, "shotgun_pickup", (0.4, 0, 0))
    match.run(1)
    assert len(taken) == 1
    match.game.reset()
    match.run(0.2)
    assert pickup.available and pickup.actor.get(Model).visible
    place(bob, (0, 0, 0))
    match.run(0.2)
    assert len(taken) == 2


@pytest.mark.parametrize("move", [(0, 0), (1, 0), (0, -1)])
def test_a_pad_lands_a_pawn_on_one_spot_however_it_steers(match, move):
    ada = match.join("Ada")
    pad = match.scene.spawn(Zone(), LaunchPad(distance=9, height=4), yaw=90).get(LaunchPad)
    place(ada, (0.3, 0.5, 0))
    match.run(0.1)
    top = 0
    while not ada.pawn.get(Movement).grounded:
        hold(match, {ada: Command(move=move)}, 1 / 30)
        top = max(top, ada.pawn.position.z)
    assert pad.landing == pytest.approx((-9, 0, 0))
    assert ada.pawn.position == pytest.approx(pad.landing, abs=0.3)
    assert top == pytest.approx(4, abs=0.02)


def test_senseless_settings_are_refused_by_name(match):
    with pytest.raises(SheliakError, match="cannot reach a rise of 5"):
        match.scene.spawn(Zone(), LaunchPad(rise=5, height=4))
    with pytest.raises(SheliakError, match="gives nothing"):
        match.scene.spawn(Zone(), Pickup())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [("Pickup = {}", "gives nothing"), ("LaunchPad = { rise = 5 }", "cannot reach a rise of 5")],
)
def test_senseless_settings_in_a_file_are_refused_by_line(tmp_path, settings, cause):
    (tmp_path / "mine" / "actors").mkdir(parents=True)
    (tmp_path / "mine" / "feature.toml").write_text('format = 1\nname = "mine"')
    (tmp_path / "mine" / "actors" / "odd.toml").write_text(f"[components]\nZone = {{}}\n{settings}")
    with pytest.raises(ContentError, match=rf"odd\.toml:3: .*{cause}"):
        open_catalog(tmp_path).check(["mine"])


def test_a_misspelt_attribute_is_named_once_and_nothing_is_given(match, caplog):
    face_off(match)
    pickup = put(match, "health_pickup")
    pickup.only_below = {"Helth": "MaxHealth"}
    match.run(0.5)
    assert pickup.available and caplog.text.count("'Helth'") == 1 and "'Health'" in caplog.text
