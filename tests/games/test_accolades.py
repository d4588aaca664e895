import pytest

from sheliak.gameplay import Health
from tests.support.matches import heard, hurt, open_match


@pytest.fixture
def match():
    with open_match("range:experiences/range.rules.EliminationScoring.target=1000") as match:
        match.join("Ada"), match.join("Bob")
        match.run(0.2)
        yield match


def kill(match, after_ticks=4):
    """The first player kills the second, this many ticks from now."""
    ada, bob = match.players
    match.game.respawn(bob)
    for _ in range(after_ticks - 1):
        match.step()
    hurt(match, bob, 1000, by=ada)
    match.step()


def earned(messages):
    return [(message.kind, message.kills) for message in messages]


@pytest.mark.parametrize(("ticks", "chained"), [(134, True), (135, True), (136, False)])
def test_kills_at_most_four_and_a_half_seconds_apart_chain(match, ticks, chained):
    awards = heard(match, "Accolade")
    kill(match)
    kill(match, ticks)
    assert match.tick_rate == 30
    assert earned(awards) == ([("chain", 2)] if chained else [])


def test_each_kill_extends_a_chain_and_the_top_award_repeats(match):
    awards = heard(match, "Accolade")
    for _ in range(6):
        kill(match, 135)
    titles = [award.title for award in awards if award.kind == "chain"]
    assert titles == ["Double Star", "Triple Star", "Constellation", *["Meteor Storm"] * 2]
    assert {award.player for award in awards} == {match.players[0].id}


def test_streaks_award_at_five_ten_fifteen_and_twenty(match):
    awards, awarded_at = heard(match, "Accolade"), []
    for count in range(1, 26):
        kill(match)
        awarded_at += [count for award in awards if award.kind == "streak"]
        awards.clear()
    assert awarded_at == [5, 10, 15, 20]


@pytest.mark.parametrize("ending", ["death", "reset"])
def test_death_or_a_new_round_resets_the_streak_and_the_chain(match, ending):
    ada, _ = match.players
    for _ in range(4):
        kill(match)
    awards = heard(match, "Accolade")
    if ending == "death":
        ada.pawn.get(Health).kill()
        match.run(0.2)
    else:
        match.game.reset()
    kill(match)
    assert awards == []
    match.run(6)
    for _ in range(5):
        kill(match, 140)
    assert earned(awards)[0] == ("streak", 5) and len(awards) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_kill_traded_for_a_life_still_counts_toward_it(match, order):
    for _ in range(4):
        kill(match)
    match.game.respawn(match.players[1])
    match.run(0.2)
    awards = heard(match, "Accolade")
    first, second = match.players[::order]
    hurt(match, first, 1000, by=second)
    hurt(match, second, 1000, by=first)
    match.run(0.2)
    assert earned(awards) == [("chain", 5), ("streak", 5)]


def test_killing_oneself_or_a_teammate_earns_nothing():
    with open_match("range:experiences/range.friendly_fire=true") as match:
        ada, *friends = (match.game.join(name, team=1) for name in ("Ada", "Bo", "Cy"))
        match.run(0.2)
        awards, deaths = heard(match, "Accolade"), heard(match, "Death.Started")
        for victim in (*friends, ada):
            hurt(match, victim, 1000, by=ada)
            match.run(0.2)
        assert len(deaths) == 3 and awards == []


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
