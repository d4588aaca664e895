import json
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from sheliak import Match, SheliakError
from sheliak.gameplay import QuickBar
from tests.support.commands import sheliak
from tests.support.matches import FEATURES, ROOT, rounds, set_rounds

KEEP = Path(__file__).with_name("keep")


@dataclass
class Door:
    name: str


def purse(player):
    return player.actor.components["Purse"]


def rich_match(start):
    match = start(bots=1, skill="hard")
    ada = match.players[0]
    match.game.give(ada, "shotgun")
    ada.pawn.get(QuickBar).cycle(-1)
    set_rounds(ada, 2, 9)
    ada.abilities.set_base("Health", 60)
    purse(ada).coins = 7
    match.game.state.actor.components["Campaign"].chapter = 2
    return match


def test_players_arrive_with_their_state_and_begin_the_first_round_with_it(start):
    match = rich_match(start)
    match.game.saves.save("note", "kept in memory")
    match.game.travel("bout", data=Door("north"))
    assert match.finished and match.trip.experience == "keep:experiences/bout"
    with match.follow() as bout, start("bout", players=(), arrival=match.trip) as again:
        assert [(p.nickname, p.team, p.bot) for p in bout.players] == [
            (p.nickname, p.team, p.bot) for p in match.players
        ]
        assert bout.players[2].skill.id == "base:skills/hard"
        assert bout.game.arrival.data(Door) == Door("north")
        assert bout.game.saves.load("note") == "kept in memory"
        assert bout.game.state.actor.components["Campaign"].chapter == 2
        while not bout.game.phases.is_active("Game.Playing"):
            bout.step()
            again.step()
        ada = bout.players[0]
        assert (purse(ada).coins, ada.abilities["Health"], rounds(ada)) == (7, 60, (2, 9))
        assert bout.hash() == again.hash()


def test_what_is_not_carried_stays_behind_and_the_dead_arrive_alive(start):
    match = rich_match(start)
    match.game.damage(match.players[1], 1000)
    match.run(0.2)
    match.game.travel("camp", carry=["attributes"])
    with match.follow() as camp:
        ada, bob, _ = camp.players
        assert (purse(ada).coins, ada.abilities["Health"]) == (0, 60) and rounds(ada) != (2, 9)
        assert bob.abilities["Health"] == 100


def test_mistakes_are_named_and_the_match_goes_on(start):
    match = start()
    with pytest.raises(SheliakError, match="bout"):
        match.game.travel("boot")
    with pytest.raises(SheliakError, match="'items'"):
        match.game.travel("bout", carry=["item"])
    with pytest.raises(SheliakError, match="nothing to follow"):
        match.follow()
    assert not match.finished


def test_a_phase_travels(start):
    match = start("road", players=())
    match.run(5)
    assert match.time == pytest.approx(1) and match.trip.experience == "keep:experiences/bout"


@pytest.mark.slow
def test_sim_follows_only_when_asked(tmp_path):
    command = ("sim", "road", "--content", FEATURES, "--content", KEEP, "--json", "--seconds", 3)
    assert json.loads(sheliak(*command).out)["travel"] == "keep:experiences/bout"
    lines = sheliak(*command, "--follow", "--events", tmp_path / "e.jsonl").out.splitlines()
    assert [json.loads(line)["experience"][17:] for line in lines] == ["road", "bout"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["e.2.jsonl", "e.jsonl"]


def test_the_manuals_best_score_lasts_from_match_to_match(tmp_path):
    page = (ROOT / "docs/saves.md").read_text("utf-8")
    for name, text in re.findall(r"```\w+\n# (records/\S+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    shown = []
    for kills in (3, 1, 0):
        options = {"content": tmp_path / "records", "saves": tmp_path / "saves"}
        with Match("records", bots=0, players=["Ada"], **options) as match:
            shown.append(match.game.state.actor.components["Record"].best)
            match.players[0].kills = kills
            match.game.state.decide(1)
    assert shown == [0, 3, 3]
