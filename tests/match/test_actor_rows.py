"""Actors as rows of the HUD's model, on a replica."""

import pytest

from sheliak.abilities import AbilitySystem
from sheliak.gameplay.hud import Scope
from sheliak.gameplay.hud.expressions import parse_expression
from sheliak.match import HudModel, Replica
from sheliak.net import Link
from tests.support.matches import catalog, face_off, hurt, open_match


@pytest.fixture
def watched():
    with open_match() as match, Replica(catalog(), "range") as replica:
        ada, bob = face_off(match)
        link = Link(match, replica, ada)
        link.tick()
        hud = HudModel(replica)
        yield match, link, hud, bob
        hud.close()


def enemy(hud):
    return next(row for row in hud.get("actors.Health") if not row.get("me"))


def test_a_row_binds_replicated_fields_and_plain_settings(watched):
    _, _, hud, bob = watched
    scope = Scope(hud, enemy(hud))
    expected = {
        "item.id": bob.pawn.id,
        "item.name": "Bob",
        "item.Health.stage": "alive",
        "item.player.Player.nickname": "Bob",
        "item.attributes.Health": 100,
        "item.distance": pytest.approx(10, abs=0.1),
        "item.friendly": False,
        "item.Health": True,
        "item.Health.fatal": True,
        "item.Health.kill": None,
        "item.Health._system": None,
        "item.Nothing.here": None,
        "item.tags.Status.Dead": False,
    }
    assert {path: parse_expression(path).read(scope) for path in expected} == expected
    assert hud.get("actors.Nothing") == []


def test_health_follows_events_and_is_not_polled(watched, monkeypatch):
    match, link, hud, bob = watched
    row, reads, real = enemy(hud), [], AbilitySystem.get
    monkeypatch.setattr(AbilitySystem, "get", lambda *args: reads.append(args) or real(*args))
    for _ in range(5):
        link.tick()
        reads.clear()
        assert (enemy(hud).get("health"), row.get("hurt_age")) == (1.0, None)
        assert not reads
    hurt(match, bob, 25)
    link.tick()
    reads.clear()
    assert (row.get("health"), row.get("hurt_age")) == (0.75, 0.0)
    assert not reads
    bob.abilities.set_base("Health", 90)
    link.tick()
    assert row.get("health") == 0.9
    assert row.get("hurt_age") > 0


def test_a_row_goes_with_its_actor(watched):
    match, link, hud, bob = watched
    assert enemy(hud).get("alive")
    match.leave(bob)
    link.tick()
    assert [row.get("me") for row in hud.get("actors.Health")] == [True]


def test_an_input_counts_as_used_once_it_is_pressed(watched):
    _, link, hud, _ = watched
    assert not hud.get("used.Input.Jump")
    hud.actors.replica.input.feed("space", 1.0, 0.0)
    hud.actors.replica.input.feed("space", 0.0, 0.1)
    link.tick()
    assert hud.get("used.Input.Jump") and not hud.get("used.Input.Crouch")
