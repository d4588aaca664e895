"""A move or an attack cut short at any moment leaves nothing behind."""

import pytest

from sheliak.gameplay import Hits, PawnExtension
from sheliak.games.ninja.rules.band import Ninja
from sheliak.games.ninja.rules.boss import Boss
from sheliak.games.ninja.rules.guards import Guard
from sheliak.lab import Scenario
from sheliak.physics import Movement
from tests.support.matches import heard
from tests.support.ninja_band import dojo, press, soldier

pytestmark = pytest.mark.slow
HELD = ("Status.Busy", "Status.Rooted", "Status.Interacting", "Status.Downed", "Status.Choosing")


def cut(match, player, how):
    if how == "leave":
        match.game.leave(player)
    elif how == "reset":
        match.game.reset()
    else:
        match.scene.get(Hits).deal(player.pawn, 1000)


def is_free(player):
    return not player.abilities.tags.has_any(HELD) and player.pawn.get(Movement).solid


@pytest.mark.parametrize("after", [0.05, 0.4, 1.1])
@pytest.mark.parametrize("how", ["leave", "reset", "down"])
def test_a_takedown_cut_short_frees_both(how, after):
    with dojo("tansy", "sorrel") as (match, me, partner):
        started, guard = heard(match, "Interaction.Started"), soldier(match, (0, 1.6, 0))
        me.pawn.get(Movement).teleport((0, 0, 0))
        match.run(0.3)
        press(match, me, "Takedown", after + 0.1, yaw=0)
        assert started
        cut(match, me, how)
        match.run(3)
        if not guard.destroyed and guard.get(Guard).state:
            assert "Status.Interacting" not in guard.get(PawnExtension).abilities.tags
            partner.pawn.get(Movement).teleport(guard.position + guard.forward * 3)
            match.run(0.6)
            assert guard.get(Guard).state in ("Spotted", "Alerted")
        if how == "down" and me.pawn.get(Ninja).downed:
            me.pawn.get(Ninja).revive()
            match.run(2)
        assert how == "leave" or is_free(me)


@pytest.mark.parametrize("how", ["leave", "reset", "down"])
@pytest.mark.parametrize("attack", ["Scratch", "TailSwipe", "Volley"])
def test_the_boss_fights_on_when_both_go_during_an_attack(attack, how):
    with Scenario("ninja_boss", seed=1, players=["tansy", "sorrel"]) as fight:
        for player in fight.players:
            fight.request(player, "pick", ninja=player.nickname)
            fight.set_attributes(player, MaxHealth=900, Health=900)
        fight.wait_for("Boss.Attack", attack=attack, within=60)
        fight.run(1.4 if attack == "Volley" else 0.6)
        for player in tuple(fight.players):
            cut(fight, player, how)
        if how == "leave":
            fight.run(8)
            assert not fight.find(Boss)[0].get(Boss).attack
            assert not [a for a in fight.scene.actors.values() if a.template.endswith("_mark")]
            fight.request(fight.add_player("Cy"), "pick", ninja="burdock")
        elif how == "down":
            fight.wait_for("Mission.Retry")
        fight.step()
        assert all(is_free(player) for player in fight.players)
        fight.forget()
        attack = fight.wait_for("Boss.Attack", within=15)
        assert attack.target in [player.pawn_id for player in fight.players]
