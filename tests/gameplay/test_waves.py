"""Waves of enemies, and the settings that make an enemy."""

import pytest

from sheliak import Match, Script, Waves
from sheliak.gameplay import Health
from tests.support.matches import catalog, heard, open_match

SQUADS = [{"pawn": "base:pawns/enemy", "count": 2}]


def send(match, kind=Waves, **settings):
    settings = {"squads": SQUADS, "interval": 0, "rest": 0} | settings
    return match.game.spawn(None, components={kind: settings}).get(Waves)


def clear(match):
    for pawn in match.game.living():
        pawn.get(Health).kill()


def test_the_first_rest_may_be_shorter_than_the_others():
    with open_match() as match:
        waves = send(match, first_rest=0.2, rest=1)
        match.run(0.5)
        assert (waves.wave, waves.remaining) == (1, 2)
        clear(match)
        match.run(0.8)
        assert waves.resting
        match.run(0.4)
        assert waves.wave == 2


def test_an_effect_grows_with_the_wave_and_pawns_start_whole():
    tougher = {"modifiers": [{"attribute": "MaxHealth", "multiply": [[1, 1], [3, 2]]}]}
    with open_match() as match:
        send(match, effect=tougher)
        for health in (100, 150, 200):
            match.run(0.3)
            pawns = match.game.living()
            assert [match.game.abilities_of(pawn)["Health"] for pawn in pawns] == [health] * 2
            clear(match)


@pytest.mark.logs_errors
def test_a_mistake_in_on_spawned_does_not_end_the_waves(caplog):
    with open_match() as match:
        waves, cleared = send(match), heard(match, "Wave.Cleared")
        waves.on_spawned = lambda pawn: 1 / 0
        match.run(0.3)
        assert len(match.game.living()) == 2 and "ZeroDivisionError" in caplog.text
        clear(match)
        match.run(0.1)
        assert cleared


def test_waves_come_when_the_first_phase_resets_at_once():
    rules = "experiences/range.rules"
    opening = catalog(
        f'{rules}.EliminationScoring={{ first_phase = "base:phases/playing" }}',
        f'{rules}.Waves={{ rest = 0, interval = 0, squads = [{{ pawn = "base:pawns/enemy" }}] }}',
    )
    with Match("range", catalog=opening) as match:
        match.run(0.3)
        assert match.game.phases.is_active("Game.Playing") and len(match.game.living()) == 1


def test_a_reset_that_comes_before_a_scripts_start_is_given_after_it():
    calls = []

    class Early(Script):
        def on_attach(self):
            self.scene.messages.send("Match.Reset")

    class Late(Script):
        def on_start(self):
            calls.append("start")

        def on_reset(self):
            calls.append("reset")

    class Maker(Script):
        def on_attach(self):
            self.game.spawn(None, components={Late: {}})
            self.game.spawn(None, components={Early: {}})

    with open_match() as match:
        match.game.spawn(None, components={Maker: {}})
    assert calls == ["start", "reset"]


def test_a_pawn_sets_and_adds_attributes_in_one_table():
    values = {"Abilities": {"attributes": {"MaxHealth": 300, "Power": 2}}}
    with open_match() as match:
        system = match.game.abilities_of(match.game.spawn("base:pawns/enemy", components=values))
        assert (system["Health"], system["Power"]) == (300, 2)
