"""Whole matches of both levels, played by bots."""

import json
from collections import Counter
from typing import NamedTuple

import pytest

from sheliak.games.ninja.rules.level import MissionStatus
from tests.support.commands import sheliak
from tests.support.matches import heard, open_match

STATES = {"Roam", "Heard", "Spotted", "Search", "Alerted", "SmokeBombed"}
ATTACKS = {"Scratch", "TailSwipe", "Volley"}
NINJAS, ENEMIES = 1, 2
LONGEST = 420


class Played(NamedTuple):
    winner: int
    seen: Counter
    """States, attacks, and the last word of each ability's name."""


def play(experience, seed, bots=2, *overrides):
    """To a result that the mission explains: every goal met, or the last try spent."""
    with open_match(*overrides, experience=experience, seed=seed, bots=bots) as match:
        states, attacks = heard(match, "AI.State"), heard(match, "Boss.Attack")
        abilities, goals = heard(match, "Ability.Activated"), heard(match, "Mission.Goal")
        match.run(0.5)
        status = match.game.state.actor.get(MissionStatus)
        while not match.game.state.decided:
            assert match.time < LONGEST, f"seed {seed} stalls at {status.objective!r}"
            assert match.game.state.deadline_tick is None
            match.run(1)
        if match.winner == NINJAS:
            assert len(goals) == len(status.objectives)
        else:
            assert match.winner == ENEMIES and status.tries == 0
            assert all("Status.Downed" in player.abilities.tags for player in match.players)
        seen = Counter(message.state for message in states)
        seen.update(message.attack for message in attacks)
        seen.update(message.ability.replace("/", "_").split("_")[-1] for message in abilities)
        return Played(match.winner, seen)


def test_bots_play_the_temple_to_a_result():
    seen = play("ninja", 1).seen
    assert {"Roam", "Spotted", "Search", "Alerted", "combo", "use"} <= set(seen)


def test_bots_fight_the_boss_to_a_result():
    assert set(play("ninja_boss", 1).seen) >= ATTACKS


@pytest.mark.slow
@pytest.mark.parametrize("bots", [2, 1])
@pytest.mark.parametrize(
    ("experience", "expected"),
    [
        ("ninja", STATES | {"combo", "staff", "star", "takedown", "maker", "bomb", "grapple"}),
        ("ninja_boss", ATTACKS | {"combo", "staff", "star"}),
    ],
    ids=["ninja", "ninja_boss"],
)
def test_ten_seeds_show_everything_and_bots_win_some(experience, expected, bots):
    matches = [play(experience, seed, bots) for seed in range(1, 11)]
    assert expected <= {name for match in matches for name in match.seen}
    assert NINJAS in [match.winner for match in matches]


@pytest.mark.slow
def test_a_lone_bot_can_lose_to_the_boss():
    assert any(play("ninja_boss", seed, 1).winner == ENEMIES for seed in range(1, 11))


@pytest.mark.slow
def test_a_lone_bot_can_lose_a_harsher_temple():
    harsher = (
        "ninja:experiences/ninja.rules.Mission.tries=0",
        "ninja:actors/arrow.components.Projectile.hitbox.damage=100",
    )
    assert any(play("ninja", seed, 1, *harsher).winner == ENEMIES for seed in range(1, 11))


@pytest.mark.slow
@pytest.mark.parametrize("experience", ["ninja", "ninja_boss"])
def test_a_seed_gives_one_hash_in_any_process(experience):
    def result(seed, hash_seed):
        arguments = ("sim", experience, "--seed", seed, "--json")
        summary = json.loads(sheliak(*arguments, env={"PYTHONHASHSEED": hash_seed}).out)
        assert summary["finished"] and summary["winner"] in (NINJAS, ENEMIES)
        return summary["ticks"], summary["hash"]

    assert result(3, "1") == result(3, "2") != result(4, "1")
