import json
import subprocess
import sys
from pathlib import Path

import pytest

from sheliak.abilities import Ability, Effect, World
from sheliak.core import SheliakError
from tests.support.abilities import HEALTH, Body, Endless, buff, burn, change, scripted

SAMPLE = Path(__file__).with_name("world_format_1.json")
BURN = burn(5, id="burn", granted_tags=["Burning"])
BLINK = Ability(id="blink", cooldown=5)


class Bag:
    def __init__(self, *items):
        self.items = list(items)

    def save(self):
        return self.items

    def restore(self, data):
        self.items = data


def sample_world():
    world = World(seed=3)
    hero = world.add(name="hero")
    hero.add_attributes(HEALTH)
    hero.tags.add("Key", 2)
    hero.attach_saved("bag", Bag("rope"))
    hero.apply(BURN)
    hero.grant(BLINK, input="Input.Blink").activate()
    world.advance(2)
    return world


def test_a_format_1_save_still_loads():
    world = World.load(SAMPLE.read_bytes(), [BURN, BLINK])
    (hero,), bag = world.systems, Bag()
    hero.attach_saved("bag", bag)
    assert (hero["Health"], hero.cooldown_remaining(BLINK), bag.items) == (70, 3, ["rope"])
    assert (hero.tags.count("Key"), world.extras, world.now) == (2, {"level": 4}, 2)
    world.advance(9)
    assert hero["Health"] == 40


def test_a_new_process_deals_the_remaining_damage_and_needs_no_heavy_library():
    world = sample_world()
    world.scene.random["loot"].random()
    program = """
import sys
from sheliak.abilities import World, schema
from tests.abilities.test_saving import BLINK, BURN
world = World.load(sys.stdin.read(), [BURN, BLINK])
world.advance(9)
print(world.systems[0]["Health"], world.scene.random["loot"].random())
assert not {"numba", "rapier3d", "panda3d"} & set(sys.modules)
"""
    root = Path(__file__).parents[2]
    command = [sys.executable, "-c", program]
    printed = subprocess.check_output(command, input=world.save(), text=True, cwd=root)
    world.advance(9)
    assert printed.split() == ["40.0", str(world.scene.random["loot"].random())]
    assert world.systems[0]["Health"] == 40


def test_saving_a_loaded_world_gives_the_same_save(world):
    mage, hero = world.add(Power=10), world.add(player=True, Armour=0)
    hero.add_attributes(HEALTH)
    effects = [
        buff("MaxHealth", add=50),
        change("Healing", add=50),
        buff("Armour", 5, {"expiry": "drop_one"}, add={"attribute": "Power"}),
        buff("Armour", add={"attribute": "Power", "snapshot": True}),
        Effect(duration=9, ongoing_requires={"all": ["Lit"]}, abilities=[Endless]),
        Effect(duration=9, granted_tags=["Lit"]),
    ]
    for effect in [*effects, effects[2]]:
        hero.apply(effect, mage)
    aura = buff("Armour", add=1000)
    world.apply_global(aura)
    mage.set_base("Power", 20)
    world.advance(1.51)
    loaded = World.load(world.save(), [*effects, aura])
    assert json.loads(loaded.save()) == json.loads(world.save())
    mage, hero = loaded.systems
    mage.set_base("Power", 30)
    assert (hero["Health"], hero["Armour"], len(hero.grants)) == (150, 1070, 1)
    assert loaded.add(player=True, Armour=0)["Armour"] == 1000
    loaded.remove_global(aura)
    assert hero["Armour"] == 70


def test_running_abilities_load_as_ended_without_what_they_held(world):
    async def aim(use):
        use.hold(use.apply(buff("Speed", add=-4)))
        await use.wait(9)

    ability = scripted(aim, owned_tags=["Aiming"])
    world.add(Body(), name="hero", Speed=6).grant(ability, source=Body(12)).activate()
    body = Body()
    (hero,) = World.load(
        world.save(), [ability], avatars={"hero": body}, resolve_source=str
    ).systems
    assert (hero.running, len(hero.tags), hero["Speed"]) == ((), 0, 6)
    assert (hero.avatar, hero.grants[0].source) == (body, "12")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-20], "cut short"),
        (lambda text: text.replace('"format":1', '"format":2'), "newer version"),
        (lambda text: text.replace("70.0", "NaN"), "NaN, which is not a finite"),
        (lambda text: text.replace("70.0", "1e999"), "not a finite"),
        (lambda text: text.replace("70.0", '"a"'), "damaged.*base"),
        (lambda text: text.replace('"burn"', '"burnt"'), "'burnt' is missing; did you mean 'burn'"),
        (lambda text: text.replace('"burn"', '"blink"'), "must be Effect"),
        (lambda text: text.replace('"period":1.0', '"period":1e-12'), "damaged"),
        (lambda text: "[" * 100_000, "nests too deeply"),
        (lambda text: "[]", "not a saved world"),
    ],
)
def test_a_bad_save_is_refused_with_the_cause(spoil, cause):
    with pytest.raises(SheliakError, match=cause):
        World.load(spoil(sample_world().save()), [BURN, BLINK])


@pytest.mark.parametrize("extras", [float("nan"), object()])
def test_only_finite_plain_data_is_saved(world, extras):
    with pytest.raises(SheliakError, match="plain data"):
        world.save(extras)


def test_an_unnamed_effect_keeps_the_name_that_released_saves_hold():
    world = World()
    world.add(Health=100).apply(Effect(duration=5, modifiers=[{"attribute": "Health", "add": 1}]))
    assert "Effect@2a3757aa59ec" in world.save()
