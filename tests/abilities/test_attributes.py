from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheliak.abilities import Attribute, AttributeSet, Effect, Execution, Refusal, World
from sheliak.core import SheliakError
from tests.support.abilities import HEALTH, buff, change


@pytest.fixture
def hero(world):
    system = world.add()
    system.add_attributes(HEALTH)
    return system


def test_removing_a_modifier_gives_exactly_the_base(world):
    hero = world.add(Speed=600)
    with hero.apply(buff("Speed", add=50)), hero.apply(buff("speed", multiply=1.1)):
        assert (hero["SPEED"], hero.base("Speed")) == (650 * 1.1, 600)
    assert hero["Speed"] == 600


@pytest.mark.parametrize(
    ("operations", "expected"),
    [
        ([{"add": 20}, {"percent": 50}, {"percent": 50}], 240),
        ([{"multiply": 0.5}, {"multiply": 0.5}], 25),
        ([{"percent": -80}, {"percent": -80}, {"final_add": 7}], 7),
        ([{"final_add": 5}, {"multiply": 2}, {"add": 10}], 225),
    ],
)
def test_percents_sum_and_multipliers_compound(world, operations, expected):
    hero = world.add(Power=100)
    for operation in operations:
        hero.apply(buff("Power", **operation))
    assert hero["Power"] == expected


def test_the_latest_override_wins_until_removed(world):
    hero = world.add(Speed=100)
    first = hero.apply(buff("Speed", override=1))
    second = hero.apply(buff("Speed", override=2))
    hero.apply(buff("Speed", add=10))
    seen = [hero["Speed"]]
    for handle in (second, first):
        handle.close()
        seen.append(hero["Speed"])
    assert seen == [2, 1, 110]


OPERATION = st.tuples(
    st.sampled_from(["add", "percent", "multiply", "final_add", "override"]),
    st.integers(-120, 120),
)


@given(st.integers(-500, 500), st.lists(OPERATION | st.integers(0, 9), max_size=20))
def test_any_history_of_modifiers_agrees_with_the_formula(base, actions):
    hero, live = World().add(X=base), []
    for action in actions:
        if isinstance(action, tuple):
            live.append((*action, hero.apply(buff("X", **{action[0]: action[1]}))))
        elif live:
            live.pop(action % len(live))[2].close()

        def each(kind):
            return [amount for operation, amount, _ in live if operation == kind]

        expected = (base + sum(each("add"))) * max(0, 1 + sum(each("percent")) / 100)
        expected = expected * prod(each("multiply")) + sum(each("final_add"))
        assert hero["X"] == pytest.approx([expected, *each("override")][-1])
        assert hero.base("X") == base


def test_a_magnitude_can_be_a_curve_over_level(world):
    hero = world.add(Mana=0)
    hero.apply(change("Mana", add=[[1, 10], [5, 50]]), level=3)
    assert hero["Mana"] == 30


def test_a_missing_or_infinite_caller_value_is_an_error_that_changes_nothing(world):
    hero = world.add(Mana=0)
    effect = Effect(
        modifiers=[
            {"attribute": "Mana", "add": 1},
            {"attribute": "Mana", "add": {"caller": "Gain"}},
        ]
    )
    with pytest.raises(SheliakError, match=r"'Gain'.*did you mean 'Gian'"):
        hero.apply(effect, values={"Gian": 5})
    with pytest.raises(SheliakError, match="finite"):
        hero.apply(effect, values={"Gain": float("nan")})
    assert hero["Mana"] == 0
    hero.apply(effect, values={"gain": 5})
    assert hero["Mana"] == 6


@pytest.mark.parametrize(("snapshot", "later"), [(True, 33), (False, 53)])
def test_a_magnitude_follows_an_attribute_unless_it_is_a_snapshot(world, snapshot, later):
    mage, ally = world.add(Power=10), world.add(Armour=0)
    rule = {"attribute": "Power", "coefficient": 2, "pre": 5, "post": 3, "snapshot": snapshot}
    ally.apply(buff("Armour", add=rule), source=mage)
    assert ally["Armour"] == 33
    mage.set_base("Power", 20)
    assert ally["Armour"] == later


def test_a_cycle_of_attributes_is_refused_and_named(world):
    hero = world.add(A=1, B=2)
    hero.apply(buff("A", add={"attribute": "B"}))
    with pytest.raises(SheliakError, match="B -> A -> B"):
        hero.apply(buff("B", add={"attribute": "A"}))
    assert (hero.attributes, len(hero.effects)) == ({"A": 3, "B": 2}, 1)
    both = [{"attribute": x, "add": {"attribute": y}} for x, y in ("AB", "BA")]
    with pytest.raises(SheliakError, match="cycle"):
        world.add(A=1, B=2).apply(Effect(duration=1, modifiers=both))
    with pytest.raises(ValueError, match="A -> B -> A"):
        AttributeSet(attributes={"A": Attribute(max="B"), "B": Attribute(min="A")})


def test_healing_at_full_health_is_not_banked(hero):
    hero.apply(change("Healing", add=50))
    hero.apply(change("Damage", add=30))
    assert (hero["Health"], hero["Damage"], hero["Healing"]) == (70, 0, 0)


def test_a_raised_bound_counts_in_the_same_tick(hero):
    hero.apply(change("MaxHealth", add=10))
    assert hero["Health"] == 100
    hero.apply(change("Health", add=10))
    assert (hero["Health"], hero["MaxHealth"]) == (110, 110)


def test_lowering_the_maximum_lowers_health_for_good(hero):
    with hero.apply(buff("MaxHealth", add=-40)):
        assert (hero["Health"], hero.base("Health")) == (60, 60)
    assert (hero["Health"], hero["MaxHealth"]) == (60, 100)
    hero.apply(buff("Health", add=500))
    assert (hero["Health"], hero.base("Health")) == (100, 60)


def test_damage_reports_what_was_really_taken(world, hero):
    orc, heard = world.add(), []
    world.damaged.connect(heard.append)
    for _ in range(3):
        hero.apply(change("Damage", add=70), source=orc, context={"item": "axe"})
    assert [(c.amount, c.requested) for c in heard] == [(70, 70), (30, 70)]
    assert (heard[0].source, heard[0].target, heard[0].context) == (orc, hero, {"item": "axe"})


def test_filters_scale_or_stop_damage(world, hero):
    world.filter_damage(lambda change: change.amount / 2)
    with world.filter_damage(lambda change: 0):
        hero.apply(change("Damage", add=40))
    hero.apply(change("Damage", add=40))
    assert hero["Health"] == 80


class Shielded(Execution):
    def execute(self, run):
        absorbed = min(run.target["Shield"], run.value("Hit"))
        run.add("Shield", -absorbed)
        run.add("Damage", (run.value("Hit") - absorbed) / run.target["Toughness"])


def test_an_execution_changes_several_attributes(world):
    hero = world.add(Health=100, Shield=15, Toughness=1)
    hero.apply(Effect(executions=[Shielded()]), values={"Hit": 40})
    assert (hero["Shield"], hero["Health"]) == (0, 75)


@pytest.mark.logs_errors
def test_a_failing_execution_changes_nothing(world, caplog):
    hero = world.add(Health=100, Shield=15, Toughness=0)
    assert hero.apply(Effect(executions=[Shielded()]), values={"Hit": 40}).reason is Refusal.ERROR
    assert (hero["Shield"], hero["Health"]) == (15, 100)
    assert "Shielded" in caplog.text


@pytest.mark.logs_errors
def test_a_failing_watcher_does_not_stop_the_others(hero):
    heard = []
    hero.watch("Health", lambda new, old: 1 / 0)
    hero.watch("Health", lambda *values: heard.append(values))
    hero.set_base("Damage", 10)
    assert heard == [(90, 100)]


def test_wrong_names_and_numbers_are_explained(world, hero, caplog):
    with pytest.raises(SheliakError, match="did you mean 'Health'"):
        hero["Helth"]
    with pytest.raises(SheliakError, match="finite"):
        hero.set_base("Health", float("inf"))
    with pytest.raises(SheliakError, match="Mana must be a finite number"):
        world.add(Mana="lots")
    with pytest.raises(SheliakError, match="did you mean 'MaxMana'"):
        world.add(Mana=Attribute(max="MaxMna"), MaxMana=1)
    hero.apply(change("Helth", add=1))
    assert "did you mean 'Health'" in caplog.text
