"""Arena's bots, alone and in whole matches."""

from collections import Counter

import pytest

from sheliak.gameplay import Health
from sheliak.games.arena.rules import GridPilot
from tests.support.arena import BARE, Garden


def test_a_bot_escapes_a_chain_that_only_a_far_bomb_starts():
    with Garden(BARE, players=("Ada",), bots=1, skill="hard") as garden:
        bot = garden.players[1]
        garden.blasts.place((6, 6), 2)
        garden.run(1)
        garden.blasts.place((6, 4), 6)
        garden.stand(bot, (3, 4))
        garden.run(0.5)
        outlook = bot.controller.actor.get(GridPilot).outlook
        assert outlook.safety((3, 4), garden.time) == pytest.approx(0.9)
        garden.run(1.5)
        assert [blast.chained for blast in garden.events("Bomb.Exploded")][:2] == [False, True]
        assert bot.pawn.get(Health).alive


def test_a_bot_with_no_way_out_keeps_its_bomb():
    with Garden(BARE, players=("Ada",), bots=1) as garden:
        for cell in ((3, 4), (6, 4), (4, 3), (4, 5)):
            garden.put("crate", cell)
        garden.stand(garden.players[1], (4, 4))
        garden.run(6)
        garden.expect_no("Bomb.Placed")


def test_a_bot_digs_its_way_to_an_idle_player_collecting_as_it_goes():
    with Garden(players=("Ada",), bots=1, seed=2) as garden:
        ada, bot = garden.players
        death = garden.wait_for("Death.Started", within=300)
        garden.expect("PowerUp.Taken")
        assert (death.player, death.killer) == (ada.id, bot.id)


def test_the_same_seed_gives_the_same_match():
    hashes = []
    for seed in (3, 3, 4):
        with Garden(players=(), bots=4, seed=seed) as garden:
            garden.run(20)
            hashes.append(garden.hash())
    assert hashes[0] == hashes[1] != hashes[2]


@pytest.mark.parametrize(
    ("seeds", "target"), [([4], 1), pytest.param(range(1, 11), 3, marks=pytest.mark.slow)]
)
def test_matches_end_with_a_winner_and_rivals_bombs_decide_them(seeds, target):
    causes, deciders = Counter(), Counter()
    length = f"arena:experiences/arena.rules.Rounds.target={target}"
    for seed in seeds:
        with Garden(length, players=(), bots=4, seed=seed) as garden:
            garden.run(1800)
            assert garden.finished and garden.scores[garden.winner] == target
            for message in garden.events():
                if message.event == "Death.Started":
                    cause = {None: "wall", message.actor: "own"}.get(message.instigator, "rival")
                    causes[cause] += 1
                elif message.event == "Round.Ended":
                    deciders[cause] += 1
    print(causes, deciders)
    assert causes["own"] < causes.total() / 2
    assert deciders["wall"] < deciders.total() / 2


@pytest.mark.slow
def test_hard_bots_take_more_rounds_than_easy_ones():
    rounds = Counter()
    for seed in range(1, 7):
        with Garden(players=(), bots=4, seed=seed, skill=("hard", "easy")) as garden:
            garden.run(1800)
            rounds.update(garden.scores)
    print(rounds)
    assert rounds[1] + rounds[3] > 1.5 * (rounds[2] + rounds[4])
