from collections import Counter, defaultdict
from math import dist

import pytest

from sheliak import Command
from sheliak.ai import Brain
from sheliak.gameplay import QuickBar
from sheliak.lab import Scenario
from tests.support.matches import rounds, set_rounds

slow = pytest.mark.slow


def play(seed, **options):
    """Play to the end. Gives the match's result, who dealt damage, and the longest standstill."""
    with Scenario("elimination", seed=seed, bots=8, **options) as match:
        dealers, anchors, longest = Counter(), {}, 0.0
        match.listen(
            "Damage", lambda hit: dealers.update([match.scene.actors[hit.instigator].owner])
        )
        while not match.finished:
            match.run(0.2)
            for pawn in match.game.living():
                place, since = anchors.setdefault(pawn.id, (pawn.position, match.time))
                if dist(place, pawn.position) > 0.5:
                    anchors[pawn.id] = (pawn.position, match.time)
                longest = max(longest, match.time - since)
        return match.winner, match.scores, len(dealers), longest


@pytest.mark.parametrize("seeds", [[1], pytest.param(range(1, 11), marks=slow)])
def test_matches_end_on_the_kill_target_with_every_bot_fighting_and_none_standing_still(seeds):
    winners = set()
    for seed in seeds:
        winner, scores, dealers, standstill = play(seed)
        assert scores[winner] >= 25 and dealers == 8, seed
        assert standstill < 3.0, seed
        winners.add(winner)
    assert winners == {1, 2} or len(seeds) < 10


@pytest.mark.parametrize(("seeds", "needed"), [(1, 2), pytest.param(20, 30, marks=slow)])
def test_hard_bots_beat_easy_ones_from_either_side(seeds, needed):
    sides = {1: ("hard", "easy"), 2: ("easy", "hard")}
    wins = [play(seed, skill=sides[team])[0] == team for seed in range(seeds) for team in sides]
    assert sum(wins) >= needed


@pytest.fixture
def stand_off(open_range):
    """A bot at the origin, facing +Y, and an idle human."""

    def pose(skill="normal", seed=0):
        match = open_range(bots=1, skill=skill, seed=seed)
        (bot,), human = match.players, match.add_player("Ada", (0, 12, 0))
        match.place(bot, (0, 0, 0))
        match.step({bot: Command(yaw=0)})
        return match, bot, human

    return pose


def test_skills_differ_in_reaction_time_and_aim(stand_off):
    reaction, accuracy = {}, {}
    for skill in ("easy", "normal", "hard"):
        first, counts = [], defaultdict(int)
        for seed in range(4):
            match, _, _ = stand_off(skill, seed)
            match.run(3)
            shots, hits = match.events("Weapon.Fired"), match.events("Damage")
            first.append(shots[0].time)
            counts["shots"] += len(shots)
            counts["hits"] += len(hits)
        reaction[skill], accuracy[skill] = min(first), counts["hits"] / counts["shots"]
    assert reaction["easy"] >= 0.8 > reaction["normal"] >= 0.45 > reaction["hard"] >= 0.2
    assert accuracy["easy"] < accuracy["normal"] < accuracy["hard"]


def branch(bot):
    return bot.controller.actor.get(Brain).active_path


def test_a_bot_knows_nothing_of_an_enemy_behind_a_wall_until_it_hears_it(stand_off):
    match, bot, human = stand_off()
    board = bot.controller.actor.get(Brain).blackboard
    match.place(bot, (20, -6, 0))
    match.place(human, (20, 1, 0))
    match.run(0.3)
    assert (board["Target"], board["Lead"]) == (None, None) and "Patrol" in branch(bot)
    match.place(bot, (20, -6, 0))
    match.step({human: Command(yaw=0, pressed="Input.Weapon.Fire")})
    match.run(0.2)
    assert board["Lead"] == pytest.approx((20, 1, 0), abs=0.05) and "Hunt" in branch(bot)
    match.run(8)
    assert human.deaths or human.abilities["Health"] < 100


def test_a_bot_strafes_in_a_fight_and_retreats_when_badly_hurt(stand_off):
    match, bot, human = stand_off("easy")
    human.abilities.tags.add("Status.Immune.Damage")
    sideways = []
    for _ in range(30):
        match.run(0.1)
        sideways.append(bot.pawn.position.x)
    assert "Fight" in branch(bot) and max(sideways) - min(sideways) > 2
    before = dist(bot.pawn.position, human.pawn.position)
    match.hurt(bot, 80, by=human)
    match.run(0.6)
    assert "Retreat" in branch(bot)
    match.run(0.6)
    assert dist(bot.pawn.position, human.pawn.position) > before + 2


def test_a_bot_reloads_between_fights_and_draws_its_pistol_when_the_rifle_is_dry(stand_off):
    match, bot, human = stand_off()
    set_rounds(bot, 5, 40)
    match.kill(human)
    match.run(2.8)
    assert rounds(bot) == (30, 15)
    set_rounds(bot, 0, 0)
    match.run(0.6)
    assert bot.pawn.get(QuickBar).item.definition.id == "shooter:items/pistol"
