"""The recipes of docs/spells.md, in a match."""

import pytest

from sheliak.abilities import Ability, Effect
from sheliak.abilities.steps import WaitUntilCancelled
from sheliak.gameplay.damage import Hits
from sheliak.gameplay.hud import Scope
from sheliak.gameplay.hud.expressions import parse_expression
from sheliak.gameplay.presentation import CueHandler
from sheliak.lab import Scenario
from sheliak.match import HudModel, Replica, Why
from sheliak.motion import Montages
from sheliak.net import Link
from tests.support.pages import read_page, write_files

REST = {
    "feature.toml": """format = 1
name = "spells"
dependencies = ["base"]
tags = ["Status.Hex.Burning", "Status.Hex.Stunned", "Status.Warded", "Cue.Burning", "Cue.Stunned",
    "Ability.Action.Spell", "Input.Dispel"]""",
    "maps/yard.toml": """materials.sand = {}
starts = [{ position = [0, -4, 0], team = 1 }, { position = [0, 4, 0], team = 2 }]
brushes = [{ position = [0, 0, -1], size = [40, 40, 1], material = "sand" }]""",
    "pawn_data/mage.toml": """template = "base:pawns/hero"
camera = "third_person"
input_config = "hero"
ability_sets = ["hero", "mana", "spells"]""",
    "ability_sets/spells.toml": 'abilities = [{ ability = "dispel", input = "Input.Dispel" }]',
    "abilities/wave.toml": """[[steps]]
type = "PlayMontage"
montage = { clip = "cheer", seconds = 2 }
wait = true""",
    "experiences/spells.toml": """map = "yard"
pawn_data = "mage"
teams = [{ name = "Blue" }, { name = "Red" }]
action_sets = ["statuses"]
actions = [{ type = "AddWidgets", widgets = ["spells", "burning"] }]
[rules.LastTeamStanding]
first_phase = "playing"
target = 2
effects = [{ modifiers = [{ attribute = "Mana", override = 100 }] }]""",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("spells"), read_page("spells.md")[0] | REST)


@pytest.fixture
def duel(folder):
    with Scenario("spells", content=folder) as game:
        ada = game.add_player("Ada", at=(0, -4, 0), team=1)
        bob = game.add_player("Bob", at=(0, 4, 0), team=2)
        game.step()
        yield game, ada, bob


def test_a_projectile_deals_its_damage_as_well_as_its_effect(duel):
    game, ada, bob = duel
    game.game.launch("firebolt", (0, 0, 1), velocity=(0, 30, 0), by=ada.pawn)
    game.run(0.3)
    assert bob.abilities["Health"] == 94
    game.run(5)
    assert bob.abilities["Health"] == 86


def test_an_effect_that_reads_the_damage_takes_its_place(duel):
    game, ada, bob = duel
    drain = Effect(modifiers=[{"attribute": "Mana", "override": {"caller": "Damage"}}])
    game.game.scene.get(Hits).deal(bob.pawn, 7, ada.pawn, effect=drain)
    game.step()
    assert bob.abilities["Health"] == 100 and 7 <= bob.abilities["Mana"] <= 8


def test_a_stun_breaks_off_a_spell_unless_it_is_refused(duel):
    game, _, bob = duel
    channel = Ability.model_validate(
        {"tags": ["Ability.Action.Spell.Long"], "steps": [WaitUntilCancelled()]}
    )
    grant = bob.abilities.grant(channel)
    grant.activate()
    game.apply(bob, "warded")
    game.apply(bob, "stunned")
    assert grant.active is not None
    bob.abilities.remove_effects("Status.Warded")
    game.apply(bob, "stunned")
    assert grant.active is None


def test_an_area_can_spare_allies(duel):
    game, ada, bob = duel
    cy = game.add_player("Cy", at=(2, -4, 0), team=1)
    for player in (ada, bob, cy):
        game.apply(player, "warded")
    game.press(ada, "Input.Dispel")
    assert [game.has_tag(p, "Status.Warded") for p in (ada, bob, cy)] == [True, False, True]


def test_rounds_keep_the_score_and_start_afresh(duel):
    game, ada, bob = duel
    game.press(ada, "Input.Dispel")
    game.hurt(bob, 500, by=ada)
    game.wait_for("Round.Ended", round=1, winner=1)
    game.run(2)
    game.set_attributes(ada, Mana=0)
    game.apply(bob, "burning")
    game.wait_for("Round.Started", round=2)
    assert game.scores == {1: 1, 2: 0} and ada.kills == 1 and len(game.game.living()) == 2
    assert ada.abilities["Mana"] == 100 and not game.has_tag(ada, "Cooldown")
    assert not game.has_tag(bob, "Status.Hex")

    game.kill(ada)
    game.run(0.2)
    game.kill(bob)
    game.wait_for("Round.Ended", round=2, winner=None)
    game.wait_for("Round.Started", round=3)
    game.game.leave(bob)
    game.wait_for("Match.Decided", winner=1)
    game.run(5)
    game.expect_no("Round.Started", round=4)


def test_a_round_goes_on_while_two_teams_stand(duel):
    game, ada, _ = duel
    game.add_player("Cy", at=(2, -4, 0), team=1)
    game.kill(ada)
    game.run(2)
    game.expect_no("Round.Ended")


def test_the_hud_reads_abilities_and_effects(duel):
    game, ada, _ = duel
    with Replica(game.catalog, "spells") as replica:
        link = Link(game, replica, ada)
        link.tick()
        hud = HudModel(replica)

        def read(path):
            return parse_expression(path).read(Scope(hud))

        assert read("abilities.Input.Dispel.cost.Mana") == 15
        assert read("abilities.Input.Dispel.ready") is True
        assert read("abilities.Input.Nothing.ready") is read("effects.Status.Hex") is None

        ada.abilities.find_grant("spells:abilities/dispel").activate()
        game.set_attributes(ada, Mana=0)
        game.apply(ada, "burning")
        game.apply(ada, "burning")
        for _ in range(30):
            link.tick()
        spell = read("abilities.Input.Dispel")
        assert (spell["ready"], spell["affordable"], spell["active"]) == (False, False, False)
        assert (spell["remaining"], spell["fraction"]) == pytest.approx((9, 0.9), abs=0.05)
        assert read("effects.Status.Hex.Burning.stacks") == 2
        assert read("effects.Status.Hex.fraction") == pytest.approx(0.75, abs=0.02)
        hud.close()


def test_a_montage_that_is_written_inside_an_ability_reaches_other_viewers(duel):
    game, ada, bob = duel
    with Replica(game.catalog, "spells") as replica:
        link = Link(game, replica, ada)
        bob.abilities.grant(game.game.asset("spells:abilities/wave", Ability)).activate()
        for _ in range(10):
            link.tick()
        seen = replica.scene.actors[bob.pawn.id].get(Montages).showing()
        assert [montage.clip for montage, _ in seen] == ["cheer"]


def test_regeneration_does_not_crowd_a_cost_out_of_the_history(duel):
    game, ada, _ = duel
    why = Why(game)
    why.record()
    game.step()
    game.press(ada, "Input.Dispel")
    game.run(1.2)
    history = why.attribute(ada, "Mana").find("history").because
    assert [entry["by"] for entry in history] == [1, -15] and history[0]["count"] > 10


def test_only_a_lasting_cue_can_repeat_a_visual():
    with pytest.raises(ValueError, match='give on = "added"'):
        CueHandler(tag="Cue.Dash", every=1)
