import pytest

from sheliak import Ability, Command, SheliakError, World
from sheliak.gameplay import Appearance, Fragment, Inventory, Item, QuickBar
from sheliak.gameplay.items.abilities import ItemCost, ItemCounterCost
from tests.support.matches import open_match

ARROW = Item(id="arrow", max_stack=10, counters={"Sharpness": 3})
SHIELD = Item(id="shield")


def test_an_item_is_a_list_of_fragments_and_each_instance_has_its_own_counters():
    class Charges(Fragment):
        count: int

        def set_up(self, counters):
            counters.add("Charge", self.count)

    wand, bag = Item(id="wand", fragments=(Charges(count=5),)), Inventory()
    bag.add(wand, 2)
    bag.items[0].counters.remove("Charge")
    assert wand.fragment(Charges).count == 5
    assert [stack.counters.count("Charge") for stack in bag.items] == [4, 5]


def test_stacks_merge_and_a_full_inventory_says_how_many_fitted():
    bag = Inventory(capacity=2)
    assert (bag.add(ARROW, 7), bag.add(ARROW, 7)) == (7, 7)
    assert [stack.count for stack in bag.items] == [10, 4]
    assert (bag.add(ARROW, 9), bag.add(SHIELD)) == (6, 0)


def test_consuming_three_of_two_fails_and_leaves_two():
    bag = Inventory()
    bag.add(ARROW, 2)
    assert not bag.consume(ARROW, 3)
    assert bag.count(ARROW) == 2
    assert bag.consume(ARROW, 2) and bag.items == []


def test_an_inventory_is_saved_with_its_world_and_a_missing_item_is_named():
    world, bag = World(), Inventory()
    bag.add(ARROW, 12)
    bag.items[1].counters.remove("Sharpness")
    world.add().attach_saved("bag", bag)
    text = world.save()

    loaded = Inventory()
    loaded.resolve = {"arrow": ARROW}.__getitem__
    World.load(text).systems[0].attach_saved("bag", loaded)
    assert [(s.count, s.counters.count("Sharpness")) for s in loaded.items] == [(10, 3), (2, 2)]
    with pytest.raises(SheliakError, match="arrow"):
        World.load(text).systems[0].attach_saved("bag", Inventory())


def test_equipping_grants_abilities_and_visuals_and_unequipping_reverses_both():
    with open_match() as match:
        ada = match.join("Ada")
        bar, looks = ada.pawn.get(QuickBar), ada.pawn.get(Appearance)

        def sources():
            return {grant.source for grant in ada.abilities.grants} - {None}

        rifle, pistol, _ = bar.slots
        assert (sources(), looks.prop_id) == ({rifle}, "shooter:props/rifle")
        bar.select(1)
        assert (sources(), looks.prop_id) == ({pistol}, "shooter:props/pistol")
        ada.pawn.get(Inventory).clear()
        assert (sources(), looks.prop_id, bar.item) == (set(), "", None)


def test_the_quick_bar_has_three_slots_and_cycling_wraps_and_skips_empty_ones():
    with open_match() as match:
        ada, active = match.join("Ada"), []
        bar = ada.pawn.get(QuickBar)
        for key in ("2", "3", "Next", "Previous", "Previous", "Next", "1"):
            match.step({ada: Command(pressed=f"Input.Slot.{key}")})
            active.append(bar.active)
        assert len(bar.slots) == 3
        assert active == [1, 1, 0, 1, 0, 1, 0]


def test_abilities_can_cost_items_or_an_items_counter():
    with open_match() as match:
        ada = match.join("Ada")
        bag = ada.pawn.get(Inventory)
        bag.add(ARROW, 3)
        shoot = ada.abilities.grant(Ability(costs=(ItemCost(item=ARROW, amount=2),)))
        cut = Ability(costs=(ItemCounterCost(counter="Sharpness", amount=2),))
        cut = ada.abilities.grant(cut, source=bag.items[-1])
        assert [bool(grant.activate()) for grant in (shoot, shoot, cut, cut)] == [True, False] * 2
        assert (bag.count(ARROW), bag.items[-1].counters.count("Sharpness")) == (1, 1)
