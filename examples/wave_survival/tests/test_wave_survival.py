"""Run these with `sheliak test`. They need no window."""

import pytest


def start(scenario, **options):
    game = scenario("wave_survival", phase="Game.Playing", **options)
    return game, game.add_player("Ada", at=(0, 0, 0.4))


def clear_wave(game, ada):
    while not game.events("Wave.Cleared"):
        for enemy in game.game.living(team=2):
            game.hurt(enemy, 1000, by=ada)
        game.run(0.5)
    game.wait_until(lambda: ada.actor.components["Shopper"].open)
    game.forget()


def shopping(scenario, coins):
    game, ada = start(scenario)
    clear_wave(game, ada)
    shopper = ada.actor.components["Shopper"]
    shopper.coins = coins
    return game, ada, shopper


def buy(game, ada, ware):
    game.request(ada, "Buy", ware=f"wave_survival:wares/{ware}")


def test_a_kill_drops_a_coin(scenario):
    game, ada = start(scenario)
    game.hurt(game.spawn("grunt", at=(0, 6, 0), team=2), 60, by=ada)
    game.step()
    game.walk_to(ada, game.find("Coin")[0].position)
    assert ada.actor.components["Shopper"].coins == 5


def test_hollow_points_hurt_more(scenario):
    game, ada, shopper = shopping(scenario, 100)
    buy(game, ada, "power")
    buy(game, ada, "power")
    assert shopper.coins == 100 - 20 - 35
    game.hurt(game.spawn("brute", at=(0, 9, 0), team=2), 10, by=ada)
    game.wait_for("Damage", amount=16)


@pytest.mark.parametrize(
    ("ware", "reason"),
    [
        ("rifle", "You need 10 more coins"),
        ("cake", "That is not for sale"),
        ("bandage", "You are not hurt"),
    ],
)
def test_a_refusal_costs_nothing(scenario, ware, reason):
    game, ada, shopper = shopping(scenario, 30)
    buy(game, ada, ware)
    game.expect("Request.Refused", reason=reason)
    assert shopper.coins == 30


def test_ready_shuts_the_shop_and_calls_the_wave(scenario):
    game, ada, _ = shopping(scenario, 100)
    game.request(ada, "Ready")
    game.wait_for("Wave.Started", wave=2, within=1)
    buy(game, ada, "rifle")
    game.expect("Request.Refused", reason="The shop is shut")


def test_the_fallen_return_with_what_they_bought(scenario):
    game, ada, _ = shopping(scenario, 100)
    buy(game, ada, "rifle")
    bob = game.add_player("Bob")
    game.request(ada, "Ready")
    game.kill(ada)
    clear_wave(game, bob)
    game.run(1)
    assert sorted(game.items(ada)) == ["pistol", "rifle"]


def test_the_best_score_outlasts_the_match(scenario, tmp_path):
    game, ada = start(scenario, saves=tmp_path)
    clear_wave(game, ada)
    game.kill(ada)
    game.wait_for("Match.Decided", winner=2)
    again, _ = start(scenario, saves=tmp_path)
    assert again.find("Survival")[0].components["Survival"].best == 200


def test_bots_fight_shop_and_fall(scenario):
    game = scenario("wave_survival", bots=2)
    game.wait_for("Match.Decided", within=900)
    game.expect("Shop.Bought")
    game.expect("Wave.Cleared", wave=3)
