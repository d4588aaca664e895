import pytest


@pytest.fixture
def match(face_off):
    return face_off("range:experiences/range.rules.EliminationScoring.target=1000")[0]


def kill(match, after_ticks=4):
    """The first player kills the second, this many ticks from now."""
    ada, bob = match.players
    match.game.respawn(bob)
    for _ in range(after_ticks - 1):
        match.step()
    match.hurt(bob, 1000, by=ada)
    match.step()


def earned(match):
    return [(message.kind, message.kills) for message in match.events("Accolade")]


@pytest.mark.parametrize(("ticks", "chained"), [(134, True), (135, True), (136, False)])
def test_kills_at_most_four_and_a_half_seconds_apart_chain(match, ticks, chained):
    kill(match)
    kill(match, ticks)
    assert match.tick_rate == 30
    assert earned(match) == ([("chain", 2)] if chained else [])


def test_each_kill_extends_a_chain_and_the_top_award_repeats(match):
    for _ in range(6):
        kill(match, 135)
    awards = match.events("Accolade")
    titles = [award.title for award in awards if award.kind == "chain"]
    assert titles == ["Double Star", "Triple Star", "Constellation", *["Meteor Storm"] * 2]
    assert {award.player for award in awards} == {match.players[0].id}


def test_streaks_award_at_five_ten_fifteen_and_twenty(match):
    awarded_at = []
    for count in range(1, 26):
        kill(match)
        awarded_at += [count for _ in match.events("Accolade", kind="streak")]
        match.forget()
    assert awarded_at == [5, 10, 15, 20]


@pytest.mark.parametrize("ending", ["death", "reset"])
def test_death_or_a_new_round_resets_the_streak_and_the_chain(match, ending):
    ada, _ = match.players
    for _ in range(4):
        kill(match)
    match.forget()
    if ending == "death":
        match.kill(ada)
        match.run(0.2)
    else:
        match.game.reset()
    kill(match)
    match.expect_no("Accolade")
    match.run(6)
    for _ in range(5):
        kill(match, 140)
    assert earned(match) == [("streak", 5)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_kill_traded_for_a_life_still_counts_toward_it(match, order):
    for _ in range(4):
        kill(match)
    match.game.respawn(match.players[1])
    match.run(0.2)
    match.forget()
    first, second = match.players[::order]
    match.hurt(first, 1000, by=second)
    match.hurt(second, 1000, by=first)
    match.run(0.2)
    assert earned(match) == [("chain", 5), ("streak", 5)]


def test_killing_oneself_or_a_teammate_earns_nothing(open_range):
    match = open_range("range:experiences/range.friendly_fire=true")
    ada, *friends = (match.add_player(name, team=1) for name in ("Ada", "Bo", "Cy"))
    match.run(0.2)
    for victim in (*friends, ada):
        match.hurt(victim, 1000, by=ada)
        match.run(0.2)
    match.expect("Death.Started", times=3)
    match.expect_no("Accolade")


def test_two_awards_at_once_show_one_after_the_other(match):
    for _ in range(4):
        kill(match, 120)
    accolades, shown = match.players[0].actor.components["Accolades"], []
    match.run(2)
    match.scene.cues.handle("Cue.Accolade", lambda _: shown.append((match.time, accolades.title)))
    kill(match)
    match.run(6)
    (first, chain), (second, streak) = shown
    assert (chain, streak) == ("Meteor Storm", "Rising Star")
    assert second - first == pytest.approx(1.8)
