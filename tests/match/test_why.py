"""Each question, put to a shipped game with a real cause."""

from pathlib import Path

import pytest

from sheliak.abilities import Ability, Effect
from sheliak.core import Component, InitComponent, InitState, Peer, SheliakError
from sheliak.gameplay import PawnExtension
from sheliak.match import Replica, Why
from sheliak.net import Link


def line_at(answer):
    return Path(answer.place.file).read_text().splitlines()[answer.place.line - 1]


@pytest.fixture
def duel(scenario):
    def open_duel(*overrides):
        game = scenario("elimination", floor=True, phase="Game.Playing", overrides=overrides)
        ada = game.add_player("Ada", at=(0, 0, 0), team=1)
        bob = game.add_player("Bob", at=(0, 10, 0), team=2)
        game.step()
        return game, Why(game), ada, bob

    return open_duel


def test_a_cooldown_says_how_long_is_left_and_history_keeps_the_failure(duel):
    game, why, ada, _ = duel()
    ready = why.ability(ada, "dash")
    assert ready.code == "can_start"
    assert "left_shift" in ready.find("binding")["keys"]
    game.press(ada, "Input.Ability.Dash")
    game.run(1)
    game.press(ada, "Input.Ability.Dash")
    answer = why.ability(ada, "Input.Ability.Dash")
    assert answer.code == "cooldown"
    assert answer.because[0]["remaining"] == pytest.approx(2, abs=0.05)
    assert line_at(answer.because[0]) == "cooldown = 3"
    assert answer.find("history") is None

    why.record()
    game.step()
    game.press(ada, "Input.Ability.Dash")
    game.run(3)
    later = why.ability(ada, "dash")
    assert later.code == "can_start"
    assert later.find("failed").find("cooldown")["remaining"] == pytest.approx(1.9, abs=0.05)


def test_a_blocking_tag_is_traced_to_its_effect_and_who_applied_it(duel):
    game, why, ada, bob = duel('abilities/dash.blocked_tags=["Status.Dazed"]')
    ada.abilities.apply(game.game.library.get("base:effects/dazed"), bob.abilities)
    game.run(1)
    answer = why.ability(ada, "dash")
    assert (answer.code, answer.because[0]["blocked_by"]) == ("tags", "Status.Dazed")
    assert answer.because[0].place.short == "--set"
    source = answer.find("from_effect")
    assert (source["effect"], source["source"]) == ("base:effects/dazed", "Bob")
    assert source["remaining"] == pytest.approx(4)
    assert line_at(source).startswith("granted_tags")
    assert "Status.Dazed comes from the effect dazed, applied by Bob, 4 s left" in str(answer)


def test_a_running_ability_and_a_line_of_code_are_named_as_holders(duel):
    game, why, ada, _ = duel()
    why.record()
    game.hold(ada, "Input.Weapon.Aim")
    game.run(0.2)
    assert why.ability(ada, "emote").find("from_ability")["ability"] == "shooter:abilities/aim"
    ada.abilities.tags.add("Status.Rooted")
    assert "tags.add" in line_at(why.ability(ada, "dash").find("from_code"))


def test_a_cost_says_by_how_much_it_is_short(duel):
    _, why, ada, _ = duel("abilities/dash.cost={Health=130}")
    cost = why.ability(ada, "dash").because[0]
    assert dict(cost.facts) == {"of": "Health", "needs": 130, "has": 100, "short": 30}


def test_a_check_in_python_gives_the_line_that_refused(duel):
    _, why, ada, _ = duel()
    refusal = why.ability(ada, "reload").because[0]
    assert refusal.code == "custom"
    assert line_at(refusal).strip() in refusal.text
    assert "def " not in line_at(refusal)


def test_an_ability_that_is_not_granted_or_not_bound(duel):
    game, why, ada, _ = duel()
    assert why.ability(ada, "greet").code == "not_granted"
    assert why.ability(ada, "Input.Ability.Greet").code == "no_binding"
    ada.abilities.grant(game.game.library.get("base:abilities/greet"), input="Input.Ability.Greet")
    answer = why.ability(ada, "greet")
    assert answer.code == "no_binding"
    assert "no input config binds" in str(answer)


def test_an_attribute_shows_each_modifier_the_arithmetic_and_the_clamp(duel):
    game, why, ada, bob = duel()
    for _ in range(2):
        game.apply(ada, "arena:effects/more_speed")
    ada.abilities.apply(game.game.library.get("base:effects/dazed"), bob.abilities)
    answer = why.attribute(ada, "speedscale")
    boost, daze = answer.find_all("modifier")
    assert (boost["stacks"], boost["amount"], boost["remaining"]) == (2, 0.24, None)
    assert (daze["operation"], daze["source"], daze["remaining"]) == (
        "multiply",
        "Bob",
        pytest.approx(5),
    )
    assert "multiply = 0.6" in line_at(daze)
    assert line_at(answer.find("base")).startswith("SpeedScale")
    assert answer.find("arithmetic").text == "(1 + 0.24) × 0.6 = 0.744"
    assert answer["value"] == ada.abilities["SpeedScale"]

    def change(**operation):
        modifiers = [{"attribute": "SpeedScale", **operation}]
        ada.abilities.apply(Effect(duration=9, modifiers=modifiers))
        return why.attribute(ada, "SpeedScale")

    assert change(percent=1900).find("clamped").text == "14.88 is clamped to its maximum, 10"
    assert len(change(override=2).find_all("overridden")) == 3


def test_health_recalls_who_took_it(duel):
    game, why, ada, bob = duel()
    why.record()
    ada.abilities.remove_effects("Status.Immune")
    game.hurt(ada, 30, by=bob)
    game.step()
    change = why.attribute(ada, "Health").find("change")
    assert (change["by"], change["source"]) == (-30, "Bob")


def test_a_pawn_with_no_controller_says_who_waits_for_what(duel):
    game, why, ada, _ = duel()
    assert why.ready(ada).code == "ready"
    data = game.experience.pawn_data
    pawn = game.game.spawn(data.template, kind="pawn")
    assert why.ready(pawn).because[0]["waits_for"] == "pawn data"
    pawn.get(PawnExtension).set_data(data)
    answer = why.ready(pawn)
    assert answer.code == "not_ready"
    assert "PawnExtension waits for a controller to reach DataAvailable" in str(answer)

    game.kill(ada)
    game.wait_until(lambda: ada.pawn is None)
    assert why.ready(ada).find("respawning")["remaining"] > 0


def test_a_replica_can_be_asked_too(duel):
    game, _, ada, _ = duel()
    with Replica(game.catalog, game.experience_id) as replica:
        link = Link(game, replica, ada)
        link.tick()
        assert Why(replica).ready("Bob").code == "ready"


def test_a_cycle_of_waits_is_named(duel):
    class Hen(InitComponent):
        def missing_for(self, state):
            return Peer("Egg", InitState.DATA_AVAILABLE)

    class Egg(InitComponent):
        def missing_for(self, state):
            return Peer("Hen", InitState.DATA_AVAILABLE)

    game, why, _, _ = duel()
    assert why.ready(game.scene.spawn(Hen())).find("missing")["component"] == "Egg"
    both = game.scene.spawn(Hen(), Egg())
    assert why.ready(both).find("cycle")["components"] == ["Hen", "Egg", "Hen"]


def test_a_bot_says_what_runs_what_does_not_and_what_changed(duel):
    game, why, ada, _ = duel()
    why.record()
    bot = game.add_bot("Cy", at=(0, -6, 0), team=2)
    game.place(ada, (0, 2, 0))
    game.wait_until(lambda: "Fight" in why.state(bot).facts.get("path", ()))
    answer = why.state("cy")
    assert answer.find("branch").find("holds")["keys"] == {"Target": "Ada"}
    higher = {part["node"]: part for part in answer.find_all("not_running")}
    assert list(higher)[:3] == ["Escape", "Retreat", "Grenade"]
    healthy = higher["Retreat"].because[0]
    assert (healthy["condition"], healthy["keys"]) == ("Health < 0.35", {"Health": "1"})
    assert "below = 0.35" in line_at(healthy)
    assert answer.find("change")["path"] == answer["path"]
    assert answer.find("change")["reason"]
    assert why.state(ada).code == "no_tree"


def test_a_component_is_traced_to_what_added_it(duel):
    class Hat(Component):
        pass

    _, why, ada, _ = duel()
    inherited = why.component(ada, "PawnExtension")
    assert (inherited.code, inherited["template"]) == ("template", "base:pawns/character")
    assert "PawnExtension" in line_at(inherited)
    assert inherited.because[0].text.startswith("shooter:pawns/mannequin extends")

    added = why.component(ada, "accolades")
    assert (added.code, added["feature"]) == ("action", "shooter")
    assert added.find("action_set")["action_set"] == "shooter:action_sets/accolades"
    assert "Accolades" in line_at(added.find("adds"))
    assert "accolades" in line_at(added.find("experience"))

    assert (
        line_at(why.component("game_state", "EliminationScoring")) == "[rules.EliminationScoring]"
    )
    assert why.component(ada, "Player").code == "standard"
    assert why.component("game_state", "Accolades").find("elsewhere")
    ada.pawn.components["Movement"].run_speed = 99
    assert "run_speed = 99" in str(why.component(ada, "Movement"))
    why.record()
    ada.pawn.add(Hat())
    assert "add(Hat())" in line_at(why.component(ada, "Hat"))


def test_asking_undoes_the_draws_of_a_games_own_checks(duel):
    class Gamble(Ability):
        def can_activate(self, use):
            return use.system.scene.random["dice"].random() > 2

    game, why, ada, _ = duel()
    ada.abilities.grant(Gamble())
    before = game.hash()
    assert why.ability(ada, "Gamble").code == "custom"
    assert game.hash() == before


def test_a_wrong_question_is_refused_with_a_hint(duel):
    why = duel()[1]
    for who, question, error in [
        ("Adaa", "", "did you mean 'Ada'"),
        ("pawn", "", "2 actors are 'pawn'"),
        ("Ada", "ability dsh", "did you mean 'dash'"),
        ("Ada", "attribute Helth", "did you mean 'Health'"),
        ("Ada", "component Movment", "did you mean 'Movement'"),
        ("Ada", "tag Status.Rootd", "did you mean 'Status.Rooted'"),
        ("Ada", "abilty dash", "did you mean 'ability'"),
        ("Ada", "interaction waltz", "no interaction 'waltz'"),
    ]:
        with pytest.raises(SheliakError, match=error):
            why.ask(who, question)


def test_the_pages_example_runs(capsys):
    page = (Path(__file__).parents[2] / "docs" / "why.md").read_text(encoding="utf-8")
    exec(page.split("```python\n")[1].split("```")[0], {})
    assert "it is cooling down" in capsys.readouterr().out
