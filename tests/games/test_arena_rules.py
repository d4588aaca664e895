"""Arena's bombs, power-ups, rounds and lanes."""

import pytest
from pytest import approx

from sheliak import Command
from sheliak.core import SheliakError
from sheliak.gameplay import Health, Model
from sheliak.games.arena.rules import Block
from sheliak.match import Replica
from sheliak.net import Link
from tests.support.arena import BARE, BOMB, Garden


@pytest.fixture
def garden():
    with Garden(BARE) as match:
        yield match


def test_each_round_lays_new_blocks_and_keeps_the_corners_clear():
    with Garden(players=("Ada", "Bob")) as garden:
        first = set(garden.board.obstacles)
        assert len(first) == round((113 - 4 * 5) * 0.7)
        assert not first & {(0, 0), (1, 0), (2, 0), (0, 2), (12, 10), (12, 8), (1, 1)}
        assert sum(block.prize is not None for block in garden.board.obstacles.values()) == 22
        garden.kill(garden.players[0])
        garden.run(4)
        assert len(garden.board.obstacles) == len(first) and set(garden.board.obstacles) != first


def test_no_one_moves_or_places_a_bomb_during_the_countdown(garden):
    ada, bob, cy = garden.players
    for player in (bob, cy):
        garden.kill(player)
    garden.run(4)
    start = ada.pawn.position
    garden.move(ada, 1, 0, seconds=0.5)
    garden.press(ada, BOMB)
    assert ada.pawn.position == approx(start, abs=0.01) and not garden.board.bombs


def test_a_bomb_lets_its_placer_off_then_is_solid_and_counts_against_the_limit(garden):
    ada = garden.players[0]
    garden.stand(ada, (4, 4))
    garden.press(ada, BOMB)
    garden.move(ada, 1, 0, seconds=0.6)
    assert garden.cell(ada) == (6, 4)
    garden.press(ada, BOMB)
    garden.move(ada, -1, 0, seconds=1)
    assert garden.cell(ada) == (5, 4) and list(garden.board.bombs) == [(4, 4)]


def test_a_blast_stops_at_pillars_breaks_one_block_and_lingers(garden):
    for cell in ((4, 2), (5, 2)):
        garden.put("crate", cell)
    garden.blasts.place((3, 2), 3)
    garden.run(2.3)
    assert not garden.board.flames
    garden.run(0.1)
    assert set(garden.board.flames) == {(0, 2), (1, 2), (2, 2), (3, 2), (4, 2)}
    assert list(garden.board.obstacles) == [(5, 2)]
    garden.run(0.4)
    assert garden.board.flames
    garden.run(0.1)
    assert not garden.board.flames


def test_walking_into_a_lingering_flame_kills_and_ones_own_bomb_is_named(garden):
    ada = garden.players[0]
    garden.stand(ada, (4, 4))
    garden.press(ada, BOMB)
    garden.stand(ada, (7, 4))
    garden.run(2.5)
    garden.expect_no("Damage")
    garden.move(ada, -1, 0, seconds=0.3)
    (damage,), (death,) = garden.events("Damage"), garden.events("Death.Started")
    assert damage.instigator == death.instigator == death.actor == ada.pawn.id
    assert ada.kills == 0


def test_a_chain_goes_off_at_once_and_each_flame_is_its_own_placers(garden):
    ada, bob, cy = garden.players
    garden.blasts.place((2, 4), 2, ada.pawn)
    garden.run(1)
    garden.blasts.place((4, 4), 2, bob.pawn)
    garden.blasts.place((4, 6), 2, ada.pawn)
    garden.stand(cy, (6, 4))
    garden.run(1.4)
    blasts = garden.events("Bomb.Exploded")
    assert [blast.chained for blast in blasts] == [False, True, True]
    assert len({blast.time for blast in blasts}) == 1 and (4, 8) in garden.board.flames
    (death,) = garden.events("Death.Started")
    assert (death.player, death.killer, death.instigator) == (cy.id, bob.id, bob.pawn.id)


def test_one_block_stops_every_blast_of_a_chain(garden):
    garden.put("crate", (4, 4))
    for cell in ((2, 4), (2, 2), (4, 2)):
        garden.blasts.place(cell, 4)
    garden.run(2.4)
    assert (4, 4) in garden.board.flames and not {(5, 4), (4, 5)} & set(garden.board.flames)


def test_a_dead_players_last_bomb_is_still_theirs(garden):
    ada, bob, _ = garden.players
    garden.stand(bob, (4, 4))
    garden.blasts.place((4, 4), 1, ada.pawn)
    garden.kill(ada)
    garden.run(2.5)
    assert garden.events("Death.Started")[-1].killer == ada.id


def test_a_power_up_appears_as_the_flame_dies_and_the_next_blast_destroys_it(garden):
    prize = garden.put("more_speed", (8, 8))
    template = garden.game.library.get(prize.template)
    prize.destroy()
    garden.put("crate", (4, 4)).get(Block).prize = template
    for left in ([(4, 4)], []):
        garden.blasts.place((3, 4), 1)
        garden.run(2.5)
        assert not garden.board.power_ups
        garden.run(0.5)
        assert list(garden.board.power_ups) == left


@pytest.mark.parametrize(
    ("name", "attribute", "values"),
    [
        ("more_bombs", "BombLimit", [1, 2, 3, 4, 5, 6, 6, 6]),
        ("longer_blast", "BlastRange", [2, 3, 4, 5, 6, 7, 8, 8]),
        ("more_speed", "SpeedScale", [1, 1.12, 1.24, 1.36, 1.48, 1.6, 1.6, 1.6]),
    ],
)
def test_power_ups_stack_to_a_limit_and_last_one_round(garden, name, attribute, values):
    ada, bob, cy = garden.players
    for value in values:
        assert ada.abilities[attribute] == approx(value)
        garden.put(name, garden.cell(ada))
        garden.step()
    assert not garden.board.power_ups and len(ada.abilities.effects) == 1
    for player in (bob, cy):
        garden.kill(player)
    garden.run(4)
    assert ada.abilities[attribute] == values[0]


def test_the_last_one_standing_takes_the_round_and_three_rounds_the_match(garden):
    ada, bob, cy = garden.players
    for won in (1, 2, 3):
        garden.kill(bob)
        garden.run(6)
        assert bob.pawn is None and garden.scores[ada.team] == won - 1
        garden.kill(cy)
        garden.run(7)
        assert garden.scores == {1: won, 2: 0, 3: 0, 4: 0}
    garden.run(9)
    assert garden.finished and garden.winner == ada.team


def test_falling_together_is_a_draw(garden):
    for player, cell in zip(garden.players, ((4, 4), (5, 4), (4, 5)), strict=True):
        garden.stand(player, cell)
    garden.blasts.place((4, 4), 1)
    garden.run(3.2)
    assert [end.winner for end in garden.events("Round.Ended")] == [None]
    assert not any(garden.scores.values()) and garden.game.state.banner == "Draw"


def test_the_last_rival_leaving_ends_the_round(garden):
    for player in garden.players[1:]:
        garden.leave(player)
    garden.run(1)
    assert garden.scores[1] == 1


def test_the_walls_close_in_on_players_who_hide_and_are_gone_next_round():
    with Garden(BARE, "arena:experiences/arena.rules.SuddenDeath.after=1") as garden:
        ada = garden.players[0]
        garden.stand(ada, (6, 4))
        garden.wait_for("Round.Ended", within=60 - garden.time)
        assert [death.instigator for death in garden.events("Death.Started")] == [None, None]
        assert garden.scores[ada.team] == 1 and not garden.board.is_open((0, 0))
        garden.run(3)
        assert not garden.board.walls and len(garden.board.floor) == 113


@pytest.mark.parametrize("off", [-0.55, -0.3, 0, 0.3, 0.55, 0.7, 1.0, -1.0])
def test_a_pawn_slides_into_a_lane_that_it_nearly_misses(garden, off):
    ada = garden.players[0]
    garden.stand(ada, (4, 4), (off, 0, 0))
    garden.move(ada, 0, 1, seconds=1)
    x, y, _ = ada.pawn.position - garden.board.grid.centre((4, 4))
    assert x == approx(0, abs=0.02) and y > 3


def test_a_pawn_square_to_a_pillar_stays_put(garden):
    ada = garden.players[0]
    garden.stand(ada, (5, 4))
    garden.move(ada, 0, 1, seconds=0.5)
    assert ada.pawn.position == approx(garden.board.grid.centre((5, 4)), abs=0.01)


def test_a_second_key_takes_the_next_turning(garden):
    ada = garden.players[0]
    garden.stand(ada, (2, 4))
    garden.move(ada, 1, 0, seconds=0.25)
    garden.move(ada, 1, 1, seconds=1)
    assert garden.cell(ada) in ((4, 6), (4, 7))


def test_a_predicting_replica_walks_the_lanes_with_no_corrections():
    with Garden() as garden, Replica(garden.catalog, "arena", predict=True) as replica:
        ada = garden.players[0]
        link, worst = Link(garden, replica, ada, 0.1), 0.0
        for tick in range(100):
            move = ((0, 0), (1, 0), (-1, -1), (0, -1), (0, 0))[tick // 20]
            link.tick(Command(move=move))
            worst = max(worst, replica.prediction.correction)
        assert garden.cell(ada) != (0, 10) and worst < 0.01
        assert replica.pawn.position == approx(ada.pawn.position, abs=0.01)


def test_only_a_living_human_has_an_arrow_overhead():
    with Garden(players=("Ada",), bots=2) as garden:
        human, bot, _ = (player.pawn.get(Model) for player in garden.players)
        assert (human.shown_prop, bot.shown_prop) == ("arena:props/pointer", "")
        human.actor.get(Health).kill()
        assert not human.visible and bot.visible


def test_a_player_who_leaves_takes_their_bombs_along(garden):
    ada, bob, _ = garden.players
    garden.press(ada, BOMB), garden.press(bob, BOMB)
    garden.leave(ada)
    assert [bomb.actor.owner for bomb in garden.board.bombs.values()] == [bob.id]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ('Blasts.bomb="crate"', "rules.Blasts.bomb: .*crate has no Bomb"),
        ('Rounds.prizes=[{power_up="bomb",count=1}]', "bomb has no PowerUp"),
        ("SuddenDeath=false", r"needs \[rules.SuddenDeath\]"),
        ("Board.grid.columns=5", r"the start at \(-7.2, 6\) is off the board"),
    ],
)
def test_rules_that_do_not_fit_together_are_refused_before_play(change, cause):
    with pytest.raises(SheliakError, match=cause):
        Garden(f"arena:experiences/arena.rules.{change}")
