import pytest

from sheliak import Command
from sheliak.gameplay import Health
from sheliak.match import Replica
from sheliak.motion import Montages
from sheliak.net import Link
from tests.support.matches import FIRE, catalog, face_off, heard, hold, open_match

EMOTE = "Input.Ability.Emote"


def dancing(pawn):
    return any(montage.clip == "dance" for montage, _ in pawn.get(Montages).showing())


@pytest.fixture
def yard():
    with open_match() as match:
        ada, bob = face_off(match)
        match.run(1)
        yield match, ada, bob


@pytest.mark.parametrize("own", [False, True])
def test_an_emote_dances_to_its_end_with_four_bars_of_sound_for_any_viewer(yard, own):
    match, ada, bob = yard
    with Replica(catalog(), "range", predict=own) as replica:
        link, bars = Link(match, replica, ada if own else bob, 0.1 if own else 0), []
        for _ in range(10):
            link.tick(Command())
        copy = replica.game.players[ada.id].pawn
        copy.get(Montages).event.connect(bars.append)
        if not own:
            match.step({ada: Command(pressed=EMOTE)})
        link.tick(Command(pressed=EMOTE if own else ()))
        for _ in range(90):
            link.tick(Command())
            assert dancing(copy)
        for _ in range(20):
            link.tick(Command())
        assert bars == ["Cue.Emote.Call", "Cue.Emote.Answer"] * 2
        assert not dancing(copy) and not dancing(ada.pawn)


@pytest.mark.parametrize(
    "command",
    [
        Command(move=(1, 0)),
        Command(pressed="Input.Jump"),
        Command(held="Input.Crouch"),
        Command(held=FIRE),
        Command(held="Input.Weapon.Aim"),
        Command(pressed="Input.Slot.2"),
        None,
    ],
)
def test_moving_using_a_weapon_or_dying_ends_it_and_its_music(yard, command):
    match, ada, _ = yard
    match.step({ada: Command(pressed=EMOTE)})
    match.run(0.5)
    assert dancing(ada.pawn)
    events = []
    ada.pawn.get(Montages).event.connect(events.append)
    if command is None:
        ada.pawn.get(Health).kill()
    hold(match, {ada: command or Command()}, 0.1)
    assert not dancing(ada.pawn)
    match.run(2)
    assert not [tag for tag in events if tag.startswith("Cue.Emote")]


def test_it_does_not_start_on_the_move_nor_hold_up_a_shot(yard):
    match, ada, _ = yard
    match.step({ada: Command(move=(0, 1), pressed=EMOTE)})
    assert not dancing(ada.pawn)
    match.run(0.5)
    match.step({ada: Command(pressed=EMOTE)})
    shots = heard(match, "Weapon.Fired")
    assert dancing(ada.pawn)
    match.step({ada: Command(held=FIRE)})
    assert len(shots) == 1


def test_each_life_has_the_emote_once(yard):
    match, ada, _ = yard
    for _ in range(2):
        ada.pawn.get(Health).kill()
        match.run(3.5)
        match.game.respawn(ada)
    assert [grant.ability.id for grant in ada.abilities.grants].count("base:abilities/emote") == 1
