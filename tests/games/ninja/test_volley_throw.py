import pytest

from sheliak.games.ninja.rules.boss import Boss
from sheliak.lab import Scenario
from sheliak.motion import Montages


@pytest.mark.slow
def test_each_ember_leaves_at_the_release_of_its_own_throw():
    with Scenario("ninja_boss", seed=1, bots=1, phase="Game.Playing") as fight:
        fight.players[0].abilities.tags.add("Status.Immune.Damage")
        (boss,), releases = fight.find(Boss), []
        fight.wait_for("Boss.Attack", attack="Volley", within=60)
        fight.forget()
        boss.get(Montages).event.connect(lambda _: releases.append(fight.scene.clock.tick))
        fight.wait_until(lambda: boss.get(Boss).resting)
        embers = fight.cues("Cue.Boss.Throw")
        launches = {launch.tick for launch in fight.events("Projectile.Launched")}
        _wind_up, *throws = releases
        assert len(throws) == len(embers) >= 3
        assert launches >= set(throws)
