from sheliak import Command
from tests.support.matches import FIRE, STEADY, aim, face_off, heard, hurt, open_match

RULES = "shooter:experiences/elimination.rules.EliminationScoring"


def test_an_enemy_kill_scores_one_and_others_who_hurt_that_life_get_an_assist():
    with open_match() as match:
        ada, bob, helper, _, earlier = (match.join(name) for name in "ABCDE")
        hurt(match, bob, 10, by=earlier)
        hurt(match, bob, 100, by=bob)
        match.run(3.2)
        assert match.scores == {1: 0, 2: 0} and earlier.assists == 1
        for attacker, amount in ((helper, 10), (ada, 10), (ada, 100)):
            hurt(match, bob, amount, by=attacker)
        match.step()
        assert match.scores == {1: 1, 2: 0}
        assert (ada.kills, ada.assists, helper.assists, earlier.assists) == (1, 0, 1, 1)
        assert (bob.deaths, bob.kills, bob.killer) == (2, 0, "A")


def test_two_pawns_that_kill_each_other_in_one_tick_both_score_and_a_tie_plays_on():
    with open_match(*STEADY, "shooter:items/rifle.weapon.damage=100", f"{RULES}.target=1") as match:
        ada, bob = face_off(match)
        match.step({ada: aim(ada, bob, pressed=FIRE), bob: aim(bob, ada, pressed=FIRE)})
        match.run(3.2)
        assert match.scores == {1: 1, 2: 1} and match.winner is None
        hurt(match, ada, 100, by=bob)
        match.run(0.1)
        assert match.winner == 2


def phases_of(match):
    messages = heard(match, "Phase")
    return lambda: [(round(m.time, 1), m.event[6:], m.phase) for m in messages]


def test_each_phase_starts_the_next_and_the_first_and_last_make_players_immune():
    with open_match(
        f"{RULES}.target=1", experience="duel", players=["Ada", "Bob"], wait=False
    ) as match:
        phases, (ada, bob) = phases_of(match), match.players
        hurt(match, bob, 100, by=ada)
        match.run(5)
        assert (bob.abilities["Health"], match.scores) == (100, {1: 0, 2: 0})
        hurt(match, bob, 100, by=ada)
        match.run(1)
        hurt(match, ada, 100)
        match.run()
        assert ada.abilities["Health"] == 100 and match.finished and match.winner == 1
        assert phases() == [
            (0.0, "Started", "Game.Warmup"),
            (4.0, "Ended", "Game.Warmup"),
            (4.0, "Started", "Game.Playing"),
            (5.1, "Ended", "Game.Playing"),
            (5.1, "Started", "Game.PostGame"),
            (13.1, "Ended", "Game.PostGame"),
        ]


def test_warm_up_waits_for_players_or_its_time_limit_and_then_counts_down():
    for joins_at, plays_at in ((2, 6.0), (30, 14.0)):
        with open_match(experience="duel", players=["Ada"]) as match:
            phases = phases_of(match)
            match.run(joins_at)
            match.join("Bob")
            match.run(5)
            assert phases()[1] == (plays_at, "Started", "Game.Playing")


def test_the_time_limit_gives_the_match_to_the_leader_or_makes_it_a_draw():
    for kills, winner in ((0, None), (1, 2)):
        with open_match(f"{RULES}.time_limit=10", experience="duel", players=["A", "B"]) as match:
            match.run(5)
            hurt(match, match.players[0], 100 * kills, by=match.players[1])
            match.run()
            assert (match.finished, match.winner, round(match.time)) == (True, winner, 22)


def test_a_reset_clears_scores_and_inventories_and_respawns_every_pawn_even_the_dying():
    with open_match() as match:
        ada, bob = face_off(match)
        hurt(match, bob, 100, by=ada)
        match.step({ada: Command(pressed="Input.Slot.2")})
        old = [ada.pawn.id, bob.pawn.id]
        cleared, spawned = heard(match, "Inventory.Cleared"), heard(match, "Pawn.Spawned")
        match.game.reset()
        match.run(5)
        assert [message.actor for message in cleared] == old
        assert [message.actor for message in spawned] == [ada.pawn.id, bob.pawn.id]
        assert not set(old) & set(match.scene.actors)
        assert (match.scores, ada.kills, bob.deaths) == ({1: 0, 2: 0}, 0, 0)
        assert bob.abilities["Health"] == 100 and "Status.Dead" not in bob.abilities.tags
