"""Why Plaza's interactions are picked, or not."""

import pytest

from sheliak.gameplay.interactions import Interactor, Offer
from sheliak.match import Why

HANDSHAKE = "base:interactions/handshake"


@pytest.fixture
def square(scenario):
    game = scenario("plaza", floor=True)
    ada = game.add_player("Ada", at=(0, 0, 0), yaw=0)
    bob = game.add_player("Bob", at=(0, 1.4, 0), yaw=180)
    game.run(0.3)

    def offer(player, name=HANDSHAKE, **terms):
        made = Offer(interaction=game.game.library.get(name), **terms)
        return player.pawn.get(Interactor).offer(made)

    def verdict(name="handshake"):
        game.run(0.1)
        return why.interaction(ada, name)

    why = Why(game, record=True)
    return game, ada, bob, offer, verdict


def test_with_no_offer_it_names_who_lacks_one_and_the_ability_that_makes_it(square):
    _, ada, _, offer, verdict = square
    answer = verdict()
    assert answer.code == "no_offer"
    assert verdict("takedown").find("would_offer")["ability"] == "base:abilities/takedown"
    offer(ada)
    assert "Bob does not offer handshake" in str(verdict())


def test_out_of_radius(square):
    _, ada, bob, offer, verdict = square
    offer(ada, radius=1), offer(bob)
    miss = verdict().because[0]
    assert (miss.code, miss["radius"], miss["distance"]) == ("radius", 1, pytest.approx(1.4, 0.01))


def test_a_missing_tag(square):
    _, ada, bob, offer, verdict = square
    offer(ada), offer(bob, requires=["Status.Dazed"])
    assert verdict().because[0].text == "Bob requires Status.Dazed, which Ada does not offer"


def test_both_want_one_role(square):
    _, ada, bob, offer, verdict = square
    offer(ada, roles=["first"]), offer(bob, roles=["first"])
    assert verdict().code == "roles"


def test_back_to_back_costs_too_much_and_history_keeps_that(square):
    game, ada, bob, offer, verdict = square
    game.place(ada, (0, 0, 0), yaw=180)
    game.place(bob, (0, 1.4, 0), yaw=0)
    mine = offer(ada)
    offer(bob)
    game.run(0.6)
    miss = verdict().because[0]
    assert miss.code == "cost"
    assert miss["cost"] > miss["limit"]
    mine.close()
    later = verdict()
    assert later.code == "no_offer"
    assert later.find("history").find("cost")["cost"] == pytest.approx(miss["cost"], 0.1)


def test_a_pick_its_beaten_rival_and_the_cooldown_after(square):
    game, ada, bob, offer, verdict = square
    game.place(bob, (0, 2.5, 0), yaw=180)
    handles = [offer(ada), offer(bob)]
    game.move(ada, 0, 1)
    game.move(bob, 0, 1)
    game.wait_until(lambda: ada.pawn.get(Interactor).busy)
    game.stop(ada)
    game.stop(bob)
    picked = verdict()
    assert (picked.code, picked["partners"]) == ("picked", [bob.pawn.id])
    assert picked.find("started")["cost"] < 1
    beaten = verdict("high_five")
    assert (beaten.code, beaten.because[0]["rival"]) == ("rival", HANDSHAKE)
    for handle in handles:
        handle.close()
    game.wait_until(lambda: not ada.pawn.get(Interactor).busy)
    after = verdict()
    assert after.code == "cooldown"
    assert after.because[0]["remaining"] == pytest.approx(2.9, abs=0.05)
    assert after.find("ended")["reason"] == "finished"
