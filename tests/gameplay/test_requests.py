"""Typed requests, good and bad."""

from random import Random
from typing import Literal

import pytest
from pydantic import ValidationError

from sheliak import Command, Player, PlayerRequest, Refused, Script, SheliakError, on_request
from sheliak.core import Request
from sheliak.gameplay.hud import Button
from sheliak.match import HudModel, Replica
from tests.support.matches import catalog, heard, open_match


class Order(PlayerRequest):
    dish: Literal["soup", "pie", "air", "fire"]
    count: int = 1
    note: str = ""


class Kitchen(Script):
    def on_start(self):
        self.orders = []

    @on_request
    def take(self, request: Order, player: Player):
        if request.dish == "air":
            raise Refused("Sold out")
        if request.dish == "fire":
            raise RuntimeError("a bug")
        self.orders.append((player, request))


@pytest.fixture
def match():
    with open_match(players=["Ada", "Bob"]) as match:
        yield match


@pytest.fixture
def kitchen(match):
    return match.game.state.actor.add(Kitchen())


def send(match, player, *requests):
    match.step({player: Command(requests=requests)})


def test_a_handler_gets_the_object_and_its_sender(match, kitchen):
    ada, bob = match.players
    send(match, ada, Order(dish="pie", count=2))
    send(match, bob, Request("order", {"dish": "soup", "count": "3"}))
    assert kitchen.orders == [(ada, Order(dish="pie", count=2)), (bob, Order(dish="soup", count=3))]


def test_a_script_on_a_player_hears_only_that_player_while_it_lasts(match):
    ada, bob = match.players
    own = ada.actor.add(Kitchen())
    assert match.game.ask(ada, Order(dish="pie")) and not match.game.ask(bob, Order(dish="pie"))
    ada.actor.remove(own)
    assert not match.game.ask(ada, Order(dish="pie")) and len(own.orders) == 1


def test_only_well_formed_values_ever_reach_a_handler(match, kitchen):
    random, ada, refused = Random(6), match.players[0], heard(match, "Request.Refused")
    odd = ["pie", "soup", "", "x" * 5000, -1, 2.5, True, 10**30, "7"]
    for _ in range(150):
        names = random.sample(["dish", "count", "note", "id", "__class__"], random.randint(0, 2))
        send(match, ada, Request("Order", {name: random.choice(odd) for name in names}))
        match.run(0.1)
    assert kitchen.orders and len(kitchen.orders) + len(refused) == 150
    for _, order in kitchen.orders:
        assert order.dish in ("soup", "pie") and type(order.count) is int and len(order.note) <= 200
    assert all(len(message.reason) <= 200 for message in refused)


def test_a_flood_is_cut_to_the_rate_and_costs_others_nothing(match, kitchen):
    ada, bob = match.players
    for _ in range(31):
        send(match, ada, *[Order(dish="pie")] * 32)
    assert len(kitchen.orders) == 20 and ada.refusal[0] == "Too many requests"
    assert match.game.ask(bob, Order(dish="pie"))


def test_a_refusal_shows_only_to_its_player(match, kitchen):
    ada, bob = match.players
    send(match, ada, Order(dish="air"))
    for viewer, shown in ((ada, "Sold out"), (bob, "")):
        with Replica(catalog(), "range") as replica:
            replica.apply(match.watch(viewer).frame())
            assert HudModel(replica).get("player.refusal") == shown
            assert replica.game.players[ada.id].refusal[0] == shown
    send(match, ada, Order(dish="pie"))
    assert ada.refusal[0] == ""


@pytest.mark.logs_errors
def test_a_handler_that_fails_stops_nothing_else(match, kitchen):
    send(match, match.players[0], Order(dish="fire"), Order(dish="pie"))
    assert len(kitchen.orders) == 1


def test_a_handler_must_say_what_it_takes():
    with pytest.raises(SheliakError, match="request: Kind"):
        on_request(lambda self, request, player: None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"request": "Ordre"}, "did you mean 'Order'"),
        ({"request": "Order"}, "needs Order's field 'dish'"),
        ({"request": "Order", "values": {"dish": "pie", "cont": 1}}, "did you mean 'count'"),
        ({"text": "Buy"}, "needs an `action` or a `request`"),
    ],
)
def test_a_button_is_checked_against_its_request(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        Button(**fields)
