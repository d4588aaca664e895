from tests.support.matches import FIRE, STEADY

RULES = "shooter:experiences/elimination.rules.EliminationScoring"


def test_an_enemy_kill_scores_one_and_others_who_hurt_that_life_get_an_assist(open_range):
    match = open_range()
    ada, bob, helper, _, earlier = (match.join(name) for name in "ABCDE")
    match.hurt(bob, 10, by=earlier)
    match.hurt(bob, 100, by=bob)
    match.run(3.2)
    assert match.scores == {1: 0, 2: 0} and earlier.assists == 1
    for attacker, amount in ((helper, 10), (ada, 10), (ada, 100)):
        match.hurt(bob, amount, by=attacker)
    match.step()
    assert match.scores == {1: 1, 2: 0}
    assert (ada.kills, ada.assists, helper.assists, earlier.assists) == (1, 0, 1, 1)
    assert (bob.deaths, bob.kills, bob.killer) == (2, 0, "A")


def test_two_pawns_that_kill_each_other_in_one_tick_both_score_and_a_tie_plays_on(face_off):
    match, ada, bob = face_off(
        *STEADY, "shooter:items/rifle.weapon.damage=100", f"{RULES}.target=1"
    )
    for shooter, target in ((ada, bob), (bob, ada)):
        match.look_at(shooter, target)
        match.hold(shooter, FIRE)
    match.step()
    match.stop(ada), match.stop(bob)
    match.run(3.2)
    assert match.scores == {1: 1, 2: 1} and match.winner is None
    match.hurt(ada, 100, by=bob)
    match.run(0.1)
    assert match.winner == 2


def phases_of(match):
    return [(round(m.time, 1), m.event[6:], m.phase) for m in match.events("Phase")]


def test_each_phase_starts_the_next_and_the_first_and_last_make_players_immune(open_range):
    match = open_range(f"{RULES}.target=1", experience="duel", players=["Ada", "Bob"])
    ada, bob = match.players
    match.hurt(bob, 100, by=ada)
    match.run(5)
    assert (bob.abilities["Health"], match.scores) == (100, {1: 0, 2: 0})
    match.hurt(bob, 100, by=ada)
    match.run(1)
    match.hurt(ada, 100)
    match.run()
    assert ada.abilities["Health"] == 100 and match.finished and match.winner == 1
    assert phases_of(match) == [
        (0.0, "Started", "Game.Warmup"),
        (4.0, "Ended", "Game.Warmup"),
        (4.0, "Started", "Game.Playing"),
        (5.1, "Ended", "Game.Playing"),
        (5.1, "Started", "Game.PostGame"),
        (13.1, "Ended", "Game.PostGame"),
    ]


def test_warm_up_waits_for_players_or_its_time_limit_and_then_counts_down(open_range):
    for joins_at, plays_at in ((2, 6.0), (30, 14.0)):
        match = open_range(experience="duel", players=["Ada"])
        match.run(joins_at)
        match.join("Bob")
        match.run(5)
        assert phases_of(match)[2] == (plays_at, "Started", "Game.Playing")


def test_the_time_limit_gives_the_match_to_the_leader_or_makes_it_a_draw(open_range):
    for kills, winner in ((0, None), (1, 2)):
        match = open_range(f"{RULES}.time_limit=10", experience="duel", players=["A", "B"])
        match.run(5)
        match.hurt(match.players[0], 100 * kills, by=match.players[1])
        match.run()
        assert (match.finished, match.winner, round(match.time)) == (True, winner, 22)


def test_a_reset_clears_scores_and_inventories_and_respawns_every_pawn_even_the_dying(face_off):
    match, ada, bob = face_off()
    match.hurt(bob, 100, by=ada)
    match.press(ada, "Input.Slot.2")
    old = [ada.pawn.id, bob.pawn.id]
    match.forget()
    match.game.reset()
    match.run(5)
    assert [message.actor for message in match.events("Inventory.Cleared")] == old
    assert [message.actor for message in match.events("Pawn.Spawned")] == [ada.pawn.id, bob.pawn.id]
    assert not set(old) & set(match.scene.actors)
    assert (match.scores, ada.kills, bob.deaths) == ({1: 0, 2: 0}, 0, 0)
    assert bob.abilities["Health"] == 100 and "Status.Dead" not in bob.abilities.tags
