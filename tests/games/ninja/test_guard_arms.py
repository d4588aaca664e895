"""The guards' weapons, their defeat, what viewers get of them, and their page in the manual."""

from math import dist

import pytest

from sheliak.ai import Brain, tree_diagram
from sheliak.gameplay import Health
from sheliak.games.ninja.rules.guards import Guard
from sheliak.match import Replica
from tests.support.matches import ROOT
from tests.support.ninja_guards import Drill

TAKEDOWN = "Input.Ability.Takedown"
ARMED_WITH_A_BOW = 'ninja:pawns/soldier.components.Loadout.items=["bow"]'


@pytest.fixture(scope="module")
def loaded():
    with Drill() as drill:
        yield drill


@pytest.fixture
def drill(loaded):
    return loaded.cleared()


def fight(drill, kind):
    """How far off the guard was at its first hit on a ninja who stood 13.5 m away."""
    drill.post(kind).put((0, 13.5, 0))
    drill.wait_for("Damage", within=8)
    (blow,) = drill.events("Damage")
    assert (blow.actor, blow.instigator) == (drill.ada.pawn.id, drill.pawn.id)
    return dist(drill.pawn.position, (0, 13.5, 0))


def test_the_weapon_alone_sets_the_distance_so_one_line_makes_the_soldier_an_archer(drill):
    assert 0.8 < fight(drill, "soldier") <= 1.7
    tree = drill.controller.get(Brain).tree
    archers = fight(drill.cleared(), "archer")
    assert 9 < archers <= 10
    assert drill.controller.get(Brain).tree is tree
    with Drill(ARMED_WITH_A_BOW) as rearmed:
        rearmed.forget()
        assert fight(rearmed, "soldier") == pytest.approx(archers, abs=0.3)
        (used,) = rearmed.events("Ability.Activated")
        assert used.ability == "ninja:abilities/bow_shot"


def test_an_archer_follows_a_player_who_backs_out_of_range_and_never_shoots_blind(drill):
    drill.post("archer").bring_to("Alerted")
    drill.put((0, 16, 0))
    drill.wait_until(lambda: drill.pawn.position.y > 6, within=4)
    drill.wait_until(lambda: len(drill.events("Ability.Activated")) == 2, within=3)
    drill.hide()
    for _ in range(45):
        drill.step()
        assert not drill.find("arrow")


def test_a_knocked_out_guard_stops_thinking_and_goes_with_its_controller(drill):
    drill.post().bring_to("Alerted")
    drill.hurt(drill.pawn, 60, by=drill.ada)
    drill.run(1)
    assert drill.events("Death.Started")[0].montage == "ninja:montages/knocked_out"
    assert (drill.guard.state, drill.speed) == ("", 0)
    assert drill.controller.get(Brain).active_path == ()
    drill.run(3.5)
    assert drill.pawn.destroyed
    assert drill.controller.destroyed
    assert drill.states == ["Roam", "Spotted", "Alerted"]


def test_a_guard_is_taken_down_from_behind_without_raising_the_alarm(drill):
    drill.post().put((0, -1.8, 0))
    drill.run(0.3)
    before = drill.states
    drill.hold(drill.ada, TAKEDOWN, seconds=2)
    assert not drill.pawn.get(Health).alive
    assert drill.events("Death.Started")[0].instigator == drill.ada.pawn.id
    assert drill.states == before == ["Roam"]


def test_an_alerted_guard_cannot_be_taken_down(drill):
    drill.post("archer").bring_to("Alerted")
    drill.put(drill.pawn.position - drill.pawn.forward * 1.8, drill.bob)
    drill.hold(drill.bob, TAKEDOWN, seconds=1.5)
    drill.expect_no("Interaction.Started")


def test_a_viewer_knows_the_state_and_when_the_guard_will_alert(drill):
    with Replica(drill.catalog, "drill") as replica:
        drill.post().bring_to("Spotted")
        replica.apply(drill.watch(drill.ada).frame())
        seen = replica.scene.actors[drill.pawn.id].get(Guard)
        assert (seen.state, seen.alert_tick) == ("Spotted", drill.tick + 60)


def test_the_manuals_diagram_is_the_tree_as_it_is_now(drill):
    diagram = tree_diagram(drill.game.library.get("ninja:trees/guard"))
    page = (ROOT / "docs/guards.md").read_text(encoding="utf-8")
    assert f"```mermaid\n{diagram}\n```" in page
