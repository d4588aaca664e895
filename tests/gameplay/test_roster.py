"""Who fills each slot, who controls it, and where bots are sent."""

from math import dist

import pytest

from sheliak import Command, Match, SheliakError, Slot
from sheliak.gameplay import Inventory, Pilot
from tests.support.matches import FEATURES, catalog, hold, open_match
from tests.support.pages import write_files


def with_roster(folder, rows, **options):
    files = {
        "feature.toml": 'format = 1\nname = "seats"\ndependencies = ["range"]',
        "experiences/seats.toml": f'extends = "range"\nroster = [\n{rows}\n]',
    }
    return Match("seats", content=[FEATURES, write_files(folder / "seats", files)], **options)


ROWS = '{ name = "Boss", team = 2, skill = "hard" },\n{ controller = "human", team = 1 },'


@pytest.mark.slow
def test_humans_take_their_slots_first_and_bots_the_rest(tmp_path):
    def seats(**options):
        with with_roster(tmp_path, ROWS, **options) as match:
            return [(p.nickname, p.team, p.skill and p.skill.id[12:]) for p in match.players]

    assert seats(players=["Ada"]) == [("Ada", 1, None), ("Boss", 2, "hard")]
    assert seats(players=["Ada", "Bob"]) == [("Ada", 1, None), ("Bob", 2, None)]
    assert seats() == [("Vega", 1, "normal"), ("Boss", 2, "hard")]
    assert seats(bots=0) == []


@pytest.mark.parametrize(
    ("row", "cause"), [("{ team = 3 }", "teams 1 to 2"), ('{ controller = "humen" }', "humen")]
)
def test_a_bad_slot_is_named_by_line(tmp_path, row, cause):
    with pytest.raises(SheliakError, match=rf"seats.toml:3: .*{cause}"):
        with_roster(tmp_path, row)


def test_a_slot_goes_from_bot_to_human_and_back_with_all_its_state():
    with open_match(roster=[Slot(skill="hard")]) as match:
        (player,) = match.players
        match.run(1)
        pawn, player.kills = player.pawn, 3
        match.game.give(player, "shotgun")

        match.hand_over(player, "human", name="Ada")
        match.run(0.5)
        rest = pawn.position
        match.run(0.5)
        assert pawn.position == rest and not player.bot and player.nickname == "Ada"
        hold(match, {player: Command(move=(0, 1))}, 0.3)
        match.run(0.5)
        assert dist(rest, rest := pawn.position) > 0.5

        match.hand_over(player, "bot")
        match.run(1.5)
        assert dist(pawn.position, rest) > 2 and player.bot
        assert player.controller.actor.get(Pilot).skill.id == "base:skills/hard"
        assert (player.pawn, player.kills, len(pawn.get(Inventory).items)) == (pawn, 3, 3)


@pytest.mark.slow
@pytest.mark.parametrize("experience", ["control", "arena", "ninja"])
def test_every_games_bots_can_be_taken_over_and_given_back(experience):
    with Match(experience, catalog=catalog(), seed=1, bots=2) as match:
        player = match.players[0]
        match.run(7)
        match.hand_over(player, "human")
        match.run(0.7)
        rest = player.pawn.position
        match.run(0.3)
        assert player.pawn.position == rest
        match.hand_over(player, "bot")
        farthest = 0.0
        for _ in range(20):
            match.run(0.25)
            farthest = max(farthest, dist(player.pawn.position, rest) if player.pawn else 0.0)
        assert farthest > 0.9


@pytest.mark.logs_errors
def test_a_function_that_fails_idles_only_its_own_player():
    roster = [Slot(controller=lambda _: None), Slot(controller=lambda _: Command(yaw=45))]
    with open_match(roster=roster) as match:
        match.run(0.2)
        assert match.players[1].pawn.yaw == 45


@pytest.mark.slow
def test_a_goal_may_move_and_outlasts_a_life():
    with open_match(bots=1) as match:
        game, (bot,) = match.game, match.players
        mark = game.spawn("base:actors/statue", (-12, 0, 0))
        game.set_goal(bot, mark)
        match.run(0.5)
        game.respawn(bot)
        game.move(mark, (-12, 10, 0))
        match.run(9)
        assert dist(bot.pawn.position, mark.position) < 1
        game.set_goal(bot, None)
        match.run(2)
        assert dist(bot.pawn.position, mark.position) > 3
