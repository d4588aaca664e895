import pytest

from sheliak import Command
from sheliak.abilities import Ability
from sheliak.gameplay import Health
from sheliak.gameplay.interactions import Offer, find_interaction
from tests.support.greetings import arrive, interactor, offer, open_square, ring, until
from tests.support.matches import heard, hold


@pytest.fixture
def match():
    with open_square() as match:
        yield match


def ask(match, player, results, timeout=None):
    """Start an ability that looks for a handshake, notes what it finds, and then lingers."""
    handshake = Offer(interaction=match.game.library.get("interactions/handshake"))

    class Ask(Ability):
        async def run(self, use):
            results.append((await find_interaction(use, handshake, timeout=timeout), use.target))
            await use.wait(10)

    player.abilities.grant(Ask).activate()


def stalk(match):
    (attacker, victim), commands = arrive(match, (0, -3, 0), (0, 0, 0))
    offer(match, victim, "takedown", roles=("victim",))
    match.step({attacker: Command(pressed="Input.Takedown")})
    assert until(match, {attacker: commands[attacker]}, lambda: interactor(victim).busy, 3)
    return attacker, victim


def test_an_ability_awaits_its_result_and_targets_the_partner(match):
    (ada, bob), commands = arrive(match, *ring(2))
    results = []
    offer(match, bob, "handshake", roles=("first",))
    ask(match, ada, results)
    assert until(match, commands, lambda: results)
    [(result, target)] = results
    assert (result.role, result.partners, target) == ("second", (bob.pawn.id,), bob.pawn)
    hold(match, commands, 1)
    assert interactor(ada).busy


def test_it_gives_none_when_the_time_runs_out_and_offers_no_more(match):
    (ada, bob), commands = arrive(match, *ring(2))
    results = []
    ask(match, ada, results, timeout=0.2)
    match.run(0.3)
    assert results == [(None, None)]
    offer(match, bob, "handshake")
    assert not until(match, commands, lambda: interactor(bob).busy, 2)


def test_cancelling_withdraws_even_what_was_published_a_tick_ago(match):
    (ada, bob), _ = arrive(match, *ring(2, radius=0.55))
    started = heard(match, "Interaction.Started")
    offer(match, ada, "cheer")
    offer(match, bob, "handshake")
    ask(match, ada, [])
    match.step()
    ada.abilities.cancel()
    match.run(1)
    assert not started
    ask(match, ada, [])
    match.step()
    match.step()
    assert started


def test_cancelling_leaves_the_interaction(match):
    (ada, bob), commands = arrive(match, *ring(2))
    ended = heard(match, "Interaction.Ended")
    ask(match, ada, [])
    ask(match, bob, [])
    until(match, commands, lambda: interactor(ada).busy)
    ada.abilities.cancel()
    assert [message.reason for message in ended] == ["left"] * 2


def test_the_greeting_ability_runs_for_as_long_as_its_greeting(match):
    players, commands = arrive(match, *ring(2))
    messages, ended = heard(match, "Interaction.Ended"), heard(match, "Ability.Ended")
    match.step(dict.fromkeys(players, Command(pressed="Input.Greet")))
    assert until(match, commands, lambda: ended)
    assert [(m.ability, m.cancelled) for m in ended] == [("base:abilities/greet", False)] * 2
    assert [message.reason for message in messages] == ["finished"] * 2


def test_the_takedown_dazes_its_victim_at_the_impact(match):
    attacker, victim = stalk(match)
    assert until(match, {}, lambda: "Status.Dazed" in victim.abilities.tags)
    assert interactor(victim).result.time == pytest.approx(2.3)
    assert victim.abilities["SpeedScale"] == pytest.approx(0.6)
    assert "Status.Dazed" not in attacker.abilities.tags


def test_a_takedown_whose_attacker_dies_first_has_no_effect(match):
    attacker, victim = stalk(match)
    attacker.pawn.get(Health).kill()
    assert not until(match, {}, lambda: "Status.Dazed" in victim.abilities.tags, 3)


def test_a_deadly_takedown_ends_cleanly_from_inside_its_own_event():
    deadly = 'effects/dazed.modifiers=[{ attribute = "Damage", add = 500 }]'
    with open_square(deadly, "effects/dazed.period=1") as match:
        attacker, victim = stalk(match)
        ended = heard(match, "Interaction.Ended")
        assert until(match, {}, lambda: ended)
        assert [message.reason for message in ended] == ["died"] * 2
        assert "Status.Rooted" not in attacker.abilities.tags
        assert not victim.pawn.get(Health).alive


def test_no_one_is_taken_down_from_the_front(match):
    (attacker, victim), commands = arrive(match, (0, -3, 0), (0, 0, 180))
    offer(match, victim, "takedown", roles=("victim",))
    match.step({attacker: Command(pressed="Input.Takedown")})
    assert not until(match, {attacker: commands[attacker]}, lambda: interactor(victim).busy, 3)
