"""Scenarios: staging, orders, waits, and what their failures say."""

import logging
import re
from math import dist
from pathlib import Path

import pytest

from sheliak import Match, SheliakError
from sheliak.gameplay import Health
from sheliak.lab import Scenario, ScenarioFailure
from tests.support.matches import FEATURES, FIRE

PAGE = Path(__file__).parents[2] / "docs/testing.md"
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def game(scenario):
    game = scenario("range", content=FEATURES)
    game.add_player("Ada", (0, 0, 0), yaw=0)
    game.add_player("Bob", (0, 10, 0))
    game.run(0.5)
    return game


def failure(call, *arguments, **fields):
    with pytest.raises(ScenarioFailure) as caught:
        call(*arguments, **fields)
    return str(caught.value)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda text: text[9:30])
def test_the_manuals_examples_pass(scenario, example):
    names = {}
    exec(example, names)
    (test,) = (value for name, value in names.items() if name.startswith("test_"))
    test(scenario)


def test_the_floor_is_bare_and_the_warm_up_is_forgotten(scenario):
    game = scenario("elimination", floor=True, phase="Game.Playing", players=["Ada", "Bob"])
    assert game.time == pytest.approx(4, abs=0.1) and not game.find("Pickup")
    assert [start.phase for start in game.events("Phase.Started")] == ["Game.Playing"]
    assert [player.pawn.position.length for player in game.players] == pytest.approx([25, 25], 0.01)


def test_watching_changes_nothing():
    options = {"seed": 3, "bots": 4, "content": FEATURES}
    with Scenario("range", **options) as watched, Match("range", **options) as plain:
        watched.run(5), plain.run(5)
        assert watched.cues() and watched.hash() == plain.hash()


def test_a_walk_goes_round_a_wall_while_the_view_stays_on_its_mark(game):
    ada, bob = game.players
    game.place(ada, (20, -3, 0))
    game.look_at(ada, bob)
    game.walk_to(ada, (20, 10, 0))
    assert dist(ada.pawn.position, (20, 10, 0)) < 0.31
    assert ada.pawn.yaw == pytest.approx(90, abs=2)
    assert "Ada did not reach (20.0, 0.0, 4.0) in 3 s, and stands at (20.0, 0.6" in failure(
        game.walk_to, ada, (20, 0, 4), within=3
    )


def test_inputs_stay_down_until_released(game):
    ada, _ = game.players
    game.hold(ada, FIRE, "Input.Weapon.Aim")
    game.run(0.5)
    game.release(ada, FIRE.lower())
    game.step()
    assert len(game.events("Weapon.Fired", actor=ada)) >= 4
    game.forget()
    game.run(0.5)
    game.expect_no("Weapon.Fired")
    assert game.has_tag(ada, "Status.Aiming")
    game.release(ada)
    game.run(0.1)
    assert not game.has_tag(ada, "Status.Aiming")


def test_a_bot_obeys_orders_and_then_goes_its_own_way(game):
    bot = game.add_bot(at=(-10, -10, 0), team=1)
    game.look_at(bot, (-10, -20, 1))
    game.run(1.5)
    assert dist(bot.pawn.position, (-10, -10, 0)) < 0.1
    game.stop(bot)
    assert game.wait_until(lambda: dist(bot.pawn.position, (-10, -10, 0)) > 2) > 0


def test_staging_takes_no_time_and_finds_what_it_made(game):
    (ada, _), began = game.players, game.time
    pad = game.spawn("launch_pad", (-9, 9, 0))
    game.place(pad, (-8, 8, 0), yaw=90)
    game.give(ada, "shotgun")
    game.apply(ada, "damage_immunity")
    assert game.find("launch_pad") == game.find("LaunchPad") == [pad]
    assert (pad.position, pad.yaw, game.time) == ((-8, 8, 0), 90, began)
    assert game.find(Health) == [player.pawn for player in game.players]
    assert game.has_tag(ada, "Status.Immune")
    game.expect("Item.Added", actor=ada, item="shotgun", count=1)


def test_a_request_arrives_once(game):
    game.request(game.players[0], "wave", name="Bob")
    game.run(0.2)
    game.expect("Request", times=1, player=game.players[0], values={"name": "Bob"})


def test_each_wait_takes_the_next_event_and_a_player_is_known_across_lives(game):
    ada, bob = game.players
    first_life = bob.pawn
    game.hurt(bob, 40, by=ada), game.hurt(bob, 60, by=ada)
    assert [game.wait_for("Damage", actor=bob).amount for _ in range(2)] == [40, 60]
    assert "<- too early" in failure(game.wait_for, "Damage", within=0.5)
    assert game.wait_for("Pawn.Spawned", player=bob).actor != first_life.id
    game.expect("Death.Started", actor=bob, killer=ada, times=1)
    game.expect("Death.Started", actor=first_life)
    game.expect_no("Death.Started", actor=bob.pawn)


def test_failures_show_what_did_happen(game):
    ada, bob = game.players
    game.hurt(ada, 5, by=bob), game.hurt(bob, 100, by=ada)
    game.step()
    nearest = failure(game.expect, "Damage", actor=bob, amount=5, instigator=ada).splitlines()
    assert nearest[0].startswith("expected Damage with actor=Bob, amount=5, instigator=Ada")
    assert re.search(r"\(Bob\).*\(Ada\) amount=100.*differs in amount$", nearest[2])
    assert "Damage ×2" in nearest[-1]
    assert "expected 3 of Damage, not 2" in failure(game.expect, "Damage", times=3)
    assert "amount=5" in failure(game.expect_no, "Damage", actor=ada)
    assert "Death.Started actor" in failure(game.expect, "Death.Finished")
    assert "too early" in failure(game.expect_order, "Death.Started", ("Damage", {"actor": ada}))
    assert "still false after 0.2 s" in failure(game.wait_until, lambda: False, within=0.2)


def test_misspellings_get_hints_even_where_nothing_is_expected(game):
    assert "did you mean 'Damage'?" in failure(game.expect_no, "Damge")
    assert "did you mean 'Weapon.Fired'?" in failure(game.wait_for, "Weapon.Fird", within=0)
    game.forget()
    assert "did you mean 'template'?" in failure(game.expect_no, "Pawn.Spawned", templat="x")
    game.expect_no("Damage"), game.expect_no("Nothing.Like.It")


def test_bad_input_is_refused_with_its_cause(game, scenario):
    ada, _ = game.players
    for call, cause in (
        (lambda: game.press(ada, "Input.Jmp"), "did you mean 'Input.Jump'"),
        (lambda: game.has_tag(ada, "Status.Ded"), "did you mean 'Status.Dead'"),
        (lambda: game.wait_for_phase("Game.Plying"), "did you mean 'Game.Playing'"),
        (lambda: game.spawn("lunch_pad"), "did you mean 'launch_pad'"),
        (lambda: game.find("Helth"), "did you mean 'Health'"),
        (lambda: game.give(ada, "shotgn"), "did you mean 'shotgun'"),
        (lambda: game.set_attributes(ada, Helth=1), "did you mean 'Health'"),
        (lambda: game.place(ada, (1, 2)), r"a place is \(x, y, z\)"),
        (lambda: game.place(ada, (1, 2, float("nan"))), r"a place is \(x, y, z\)"),
        (lambda: game.press(ada.pawn, FIRE), "only a player"),
        (lambda: game.run(float("inf")), "finite"),
        (lambda: game.expect("Damage", times=0), "expect_no"),
        (lambda: scenario("range", catalog=game.catalog, floor=True), "open catalog"),
    ):
        with pytest.raises(SheliakError, match=cause):
            call()


@pytest.mark.logs_errors
def test_a_logged_error_fails_at_its_tick_or_at_the_close_unless_allowed():
    handlers = list(logging.getLogger("sheliak").handlers)
    game = Scenario("range", content=FEATURES)
    game.scene.clock.call_later(1, lambda: 1 / 0)
    assert re.search(r"(?s)by 1.00 s.*ZeroDivisionError", failure(game.run, 5))
    game.listen("Player.Joined", lambda _: [][0])
    game.add_player("Ada")
    assert "IndexError" in failure(game.close)
    with Scenario("range", content=FEATURES, allow_errors=True) as game:
        game.scene.clock.call_later(0.1, lambda: 1 / 0)
        game.run(1)
        assert len(game.errors) == 1
    assert logging.getLogger("sheliak").handlers == handlers
