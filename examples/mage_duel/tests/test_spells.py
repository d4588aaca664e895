"""Each spell, and its answer."""

import pytest


@pytest.fixture
def duel(scenario):
    game = scenario("mage_duel", players=["Ada", "Bob"], phase="Game.Playing")
    ada, bob = game.players
    game.place(ada, (0, -4, 0))
    game.place(bob, (0, 4, 0))
    game.look_at(ada, bob)
    game.look_at(bob, ada)
    return game, ada, bob


def test_a_firebolt_costs_mana_hurts_and_goes_on_burning(duel):
    game, ada, bob = duel
    game.press(ada, "Input.Firebolt")
    assert game.attribute(ada, "Mana") < 93
    game.run(0.4)
    assert game.attribute(bob, "Health") == 94
    game.run(5)
    assert game.attribute(bob, "Health") == 88


def test_a_stun_breaks_a_comet_and_stops_spells(duel):
    game, ada, bob = duel
    game.press(bob, "Input.Comet")
    game.press(ada, "Input.Shock")
    game.wait_until(lambda: game.has_tag(bob, "Status.Hex.Stunned"))
    game.press(bob, "Input.Firebolt")
    game.run(3)
    game.expect_no("Damage", actor=ada)


def test_a_stunned_mage_can_dispel(duel):
    game, ada, bob = duel
    game.apply(bob, "stunned", by=ada)
    game.apply(bob, "burning", by=ada)
    game.press(bob, "Input.Dispel")
    assert not game.has_tag(bob, "Status.Hex")


def test_a_ward_stops_a_shock_until_it_is_dispelled(duel):
    game, ada, bob = duel
    game.press(bob, "Input.Ward")
    game.press(ada, "Input.Shock")
    game.run(1)
    assert game.attribute(bob, "Health") == 100 and not game.has_tag(bob, "Status.Hex")
    game.press(ada, "Input.Dispel")
    assert not game.has_tag(bob, "Status.Warded")


def test_a_kill_takes_the_round_and_the_next_starts_afresh(duel):
    game, ada, bob = duel
    game.press(ada, "Input.Ward")
    game.apply(bob, "burning", by=ada)
    game.kill(bob)
    game.wait_for("Score", team=ada.team, score=1)
    game.wait_for("Round.Started", round=2)
    game.run(0.1)
    assert game.scores[ada.team] == 1
    assert game.attribute(bob, "Health") == game.attribute(ada, "Mana") == 100
    game.press(ada, "Input.Ward")
    assert game.has_tag(ada, "Status.Warded")


def test_bots_use_every_spell_and_one_wins(scenario):
    game = scenario("mage_duel", bots=2)
    game.wait_for("Match.Decided", within=600)
    for spell in ("firebolt", "shock", "ward", "dispel", "comet"):
        game.expect("Ability.Activated", ability=spell)
