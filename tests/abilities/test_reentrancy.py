"""Listeners that meddle in the middle of a change must leave the books balanced."""

from random import Random

import pytest

from sheliak.abilities import Ability, Attribute, Effect, World
from tests.support.abilities import Body, Endless, buff, burn, change, hear_cues, scripted

SLOW = buff("X", multiply=0.5)


async def channel(use):
    use.commit()
    use.add_cue("Cue.Channel")
    use.grant_tags("C")
    use.hold(use.apply(SLOW))
    await use.wait(0.2)


ABILITIES = [
    Endless(id="a", owned_tags=["A", "B"], group="replaceable", cooldown=0.1),
    Ability(id="b", triggers=[{"tag_added": "B"}], cancel_tags=["C"], cooldown=0.1),
    scripted(channel, id="c", tags=["C"], group="blocking", triggers=[{"tag_present": "A"}]),
]
EFFECTS = [
    buff("X", 0.2, {"limit": 2, "expiry": "drop_one", "at_limit": "clear"}, add=1),
    buff("Max", 0.3, add={"attribute": "X"}),
    burn(
        0.3, 0.1, 1, granted_tags=["A", "D"], cues=["Cue.Burn"], stacking={"restart_period": True}
    ),
    Effect(duration=0.4, ongoing_requires={"all": ["A"]}, granted_tags=["E"], abilities=ABILITIES),
    Effect(duration=0.4, removed_when={"all": ["B"]}, immunity=["D"], cues=["Cue.Ward"]),
    Effect(removes=["A", "E"]),
    change("Healing", add=3),
]


@pytest.mark.parametrize("seeds", [range(15), pytest.param(range(1500), marks=pytest.mark.slow)])
def test_meddling_listeners_leave_nothing_behind(seeds):
    for seed in seeds:
        meddle(Random(seed))


def meddle(random):
    world = World()
    hero = world.add(Body(1), X=10, Max=100, Health=Attribute(value=100, min=0, max="Max"))
    cues, handles, budget = hear_cues(world), [], [0]
    actions = [
        lambda: handles.append(hero.apply(random.choice(EFFECTS))),
        lambda: handles.append(hero.apply(random.choice(EFFECTS))),
        lambda: handles.append(hero.grant(random.choice(ABILITIES))),
        lambda: handles and handles.pop(random.randrange(len(handles))).close(),
        lambda: hero.grants and random.choice(hero.grants).activate(),
        lambda: hero.effects and random.choice(hero.effects).close(),
        hero.cancel,
    ]

    def act(*_):
        if budget[0] > 0 and random.random() < 0.6:
            budget[0] -= 1
            random.choice(actions)()

    for signal in (hero.tags.changed, hero.activated, hero.ended, hero.damaged):
        signal.connect(act)
    world.scene.cues.tap.connect(act)
    hero.watch("X", act)
    for _ in range(40):
        budget[0] = 5
        act()
        world.advance(1 / 30)
    budget[0] = 0
    loaded = World.load(world.save(), [*EFFECTS, *ABILITIES])
    loaded.advance(2)
    assert loaded.systems[0]["X"] == 10 or loaded.systems[0].running
    for handle in handles:
        handle.close()
    world.advance(2)
    assert (hero.running, hero.grants, hero.effects, hero.tags.as_dict()) == ((), (), (), {})
    assert (hero["X"], hero["Max"], world.scene.clock.pending_timers) == (10, 100, 0)
    events = [cue.event for cue in cues]
    assert events.count("added") == events.count("removed")
