import pytest

from sheliak.abilities import Ability, AbilitySet, Phase, PlayMontage, WaitForMontage, World, schema
from sheliak.content import Definition, load_definitions, parse_definition
from tests.support.abilities import Body, FakePlayer, hear_cues


def from_toml(text):
    return parse_definition(Ability, text, schema.CLASSES)


def test_an_ability_of_data_alone_blasts_an_area(world):
    blast = from_toml("""
        cost = { Mana = 10 }
        [[steps]]
        type = "Commit"
        [[steps]]
        type = "WaitForEvent"
        event = "Event.Aimed"
        [[steps]]
        type = "SendCue"
        cue = "Cue.Blast"
        [[steps]]
        type = "ApplyEffect"
        to = "area"
        around = "target"
        radius = 3
        values = { Hit = 25 }
        effect.modifiers = [{ attribute = "Damage", add = { caller = "Hit" } }]
    """)
    cues, mage = hear_cues(world), world.add(Body(1, (9, 0, 0)), Mana=10, Health=100)
    for x in (7, 13, 13.1):
        world.add(Body(position=(x, 0, 0)), Health=100)
    mage.grant(blast).activate()
    mage.send_event("Event.Aimed", target=(10, 0, 0))
    assert [system["Health"] for system in world.systems] == [100, 75, 75, 100]
    assert ([cue.tag for cue in cues], mage["Mana"]) == (["Cue.Blast"], 0)


def test_a_repeat_goes_on_while_held(world):
    rifle = from_toml("""
        cost = { Ammo = 1 }
        [[steps]]
        type = "GrantTags"
        tags = ["Firing"]
        [[steps]]
        type = "Repeat"
        while_held = true
        steps = [{ type = "Commit" }, { type = "WaitSeconds", seconds = 0.1 }]
    """)
    hero = world.add(Ammo=30)
    hero.grant(rifle, input="Fire")
    hero.press("Fire")
    hero.process_input()
    world.advance(0.95)
    assert "Firing" in hero.tags
    hero.release("Fire")
    world.advance(1)
    assert (hero["Ammo"], hero.running, len(hero.tags)) == (20, (), 0)


def test_a_wait_that_times_out_ends_the_ability(world):
    hero = world.add(Mana=1)
    steps = '[{ type = "WaitForPress", timeout = 1 }, { type = "Commit" }]'
    hero.grant(from_toml(f"cost.Mana = 1\nsteps = {steps}")).activate()
    world.advance(1)
    assert (hero.running, hero["Mana"]) == ((), 1)


@pytest.mark.parametrize("interrupted", [False, True])
def test_an_interrupted_montage_skips_the_remaining_steps(world, interrupted):
    player = FakePlayer()
    hero = world.add(world.scene.spawn(player))
    steps = [
        PlayMontage(montage=Definition(id="reload")),
        WaitForMontage(event="Loaded"),
        *from_toml('steps = [{ type = "SendEvent", event = "Done" }]').steps,
    ]
    done = hero.grant(Ability(triggers=["Done"], cooldown=1))
    hero.grant(Ability(steps=steps)).activate()
    player.playback.close() if interrupted else player.playback.events.emit("Loaded")
    assert (hero.running, hero.cooldown_remaining(done)) == ((), 0 if interrupted else 1)


def test_a_random_montage_follows_the_seed():
    def picks(seed):
        world, player = World(seed), FakePlayer()
        step = PlayMontage(one_of=[Definition(id=name) for name in "abc"])
        grant = world.add(world.scene.spawn(player)).grant(Ability(steps=[step]))
        return [grant.activate() and player.playback.montage.id for _ in range(20)]

    assert picks(1) == picks(1) != picks(2)
    assert set(picks(1)) == set("abc")


def test_a_folder_of_assets_loads_and_plays(world, tmp_path):
    files = {
        "attributes/health": '[attributes]\nMax = 80\nHealth = { value = 99, max = "Max" }',
        "effects/regen": 'duration = "infinite"\ngranted_tags = ["Input.Blocked"]',
        "abilities/rest": 'cooldown = [[1, 5], [3, 1]]\ntriggers = ["Cooldown"]',
        "ability_sets/hero": 'attributes = ["health"]\neffects = ["regen"]\n'
        'abilities = ["rest", { ability = "rest", level = 2 }]',
        "phases/a": 'tag = "Cooldown"\nnext = "a"\nglobal_effects = ["regen"]',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / f"{name}.toml").write_text(text)
    library = load_definitions(tmp_path, schema.CLASSES, schema.TAGS)
    hero = world.add()
    hero.grant_set(library.get("ability_sets/hero", AbilitySet))
    hero.grants[1].activate()
    phase = library.get("phases/a", Phase)
    assert library.get(phase.next) is phase
    (loaded,) = World.load(world.save(), library.get).systems
    assert (loaded["Health"], loaded.cooldown_remaining(hero.grants[0].name)) == (80, 3)
    assert "Input.Blocked" in loaded.tags
