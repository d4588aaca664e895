"""Players who come and go while a level is under way."""

import pytest

from sheliak.gameplay import Health
from sheliak.games.ninja.rules.band import Ninja, Pick
from sheliak.games.ninja.rules.boss import Boss
from sheliak.lab import Scenario


@pytest.fixture
def fight():
    with Scenario("ninja_boss", seed=1, bots=1, phase="Game.Playing") as scenario:
        scenario.run(0.5)
        yield scenario


def test_a_latecomer_picks_where_they_stand_and_cannot_have_the_bots_ninja(fight):
    (bot,) = fight.players
    theirs, pawn = bot.actor.get(Pick).ninja, bot.pawn
    ada = fight.add_player("Ada", (3, 4, 0))
    pick = ada.actor.get(Pick)
    (other,) = {"tansy", "sorrel", "burdock"} - {theirs, pick.ninja}
    fight.hurt(ada, 50)
    fight.request(ada, "pick", ninja=theirs)
    fight.expect("Request.Refused")
    assert pick.choosing and pick.taken == (theirs,) and ada.pawn.get(Health).fraction == 1
    fight.request(ada, "pick", ninja=other)
    assert ada.pawn.get(Ninja).title == other.title() and bot.pawn is pawn
    assert ada.pawn.position == pytest.approx((3, 4, 0), abs=0.1)
    assert not pick.choosing
    assert not ada.abilities.tags.has_any(("Status.Rooted", "Status.Immune.Damage"))


@pytest.mark.slow
def test_a_latecomer_who_never_picks_is_left_alone_until_the_limit(fight):
    fight.players[0].abilities.tags.add("Status.Immune.Damage")
    ada = fight.add_player("Ada")
    fight.run(19.5)
    assert ada.actor.get(Pick).choosing
    fight.expect("Boss.Attack")
    fight.expect_no("Boss.Attack", target=ada.pawn)
    fight.run(1)
    assert not ada.actor.get(Pick).choosing and not fight.has_tag(ada, "Status.Rooted")
    fight.game.leave(ada)
    fight.game.leave(fight.add_player("Bob"))
    fight.run(21)
    fight.expect("Ninja.Picked", times=1)


def test_the_bosss_health_follows_the_size_of_the_band_and_keeps_its_share(fight):
    (boss,) = fight.find(Boss)
    fight.set_attributes(boss, Health=900)
    ada = fight.add_player("Ada")
    health = [fight.attribute(boss, name) for name in ("Health", "MaxHealth")]
    assert health == pytest.approx([900 * 1.6, 1200 * 1.6])
    fight.game.leave(ada)
    health = [fight.attribute(boss, name) for name in ("Health", "MaxHealth")]
    assert health == pytest.approx([900, 1200])
