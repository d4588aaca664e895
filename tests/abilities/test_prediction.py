import json
from collections import deque
from random import Random

import pytest

from sheliak.abilities import Ability, Failure, Refusal, TagCost, World
from sheliak.core import Scene
from tests.support.abilities import Body, Endless, buff, change, hear_cues, scripted

LAG = 3


class Link:
    """A server and a replica whose clock is ahead, with `LAG` ticks of delay each way."""

    def __init__(self, *abilities, snapshot_first):
        self.abilities, self.snapshot_first = abilities, snapshot_first
        self.server = World().add(Body(1), Mana=50, Speed=6)
        self.client = World(scene=Scene(authority=False)).add(Body(1))
        self.client.scene.clock.set_tick(LAG)
        self.commands, self.frames = deque([None] * LAG), deque([None] * LAG)
        self.sent, self.cues = hear_cues(self.server.world), hear_cues(self.client.world)
        for ability in abilities:
            self.server.grant(ability, input=ability.id, source=Body(9))
        self.run(2 * LAG + 1)

    def run(self, ticks=1, press=(), release=()):
        for _ in range(ticks):
            command = (self.client.prediction_key + 1, press, release)
            press = release = ()
            self.commands.append(command)
            self.play(self.client, command)
            self.play(self.server, self.commands.popleft())
            server = self.server
            state = [server.snapshot(True), server.prediction_key, server.take_accepted()]
            self.frames.append((*json.loads(json.dumps(state)), self.sent[:]))
            self.sent.clear()
            if frame := self.frames.popleft():
                self.receive(*frame)

    def play(self, system, command):
        if command:
            system.prediction_key = command[0]
            for tag in command[1]:
                system.press(tag)
            for tag in command[2]:
                system.release(tag)
        system.scene.step()
        system.process_input()

    def receive(self, snapshot, acknowledged, accepted, cues):
        calls = [
            lambda: self.client.apply_snapshot(snapshot, self.abilities, lambda id: f"item {id}"),
            lambda: self.client.settle(acknowledged, accepted),
        ]
        for call in calls if self.snapshot_first else reversed(calls):
            call()
        for cue in cues:
            if not self.client.already_played(cue):
                self.client.scene.cues.send(cue)

    def record(self, *names):
        """Every change that the replica shows from now on."""
        seen = {name: [] for name in names}
        for name in names:
            self.client.watch(name, lambda new, old, name=name: seen[name].append(new))
            self.client.tags.watch(name, seen[name].append)
        return seen


@pytest.fixture(params=[True, False], ids=["snapshot first", "settle first"])
def connect(request):
    return lambda *abilities: Link(*abilities, snapshot_first=request.param)


def dash(seconds, undone):
    haste = buff("Speed", seconds, percent=50).model_copy(update={"cues": ("Cue.Haste",)})

    async def run(use):
        use.commit()
        use.cue("Cue.Dash")
        use.apply(haste)
        use.on_reject(lambda: undone.append(use.key))
        await use.wait(seconds)

    fields = {
        "cost": {"Mana": 10},
        "cooldown": 2,
        "cooldown_tag": "Wait",
        "owned_tags": ["Dashing"],
    }
    return scripted(run, id="dash", blocked_tags=["Stunned"], **fields)


@pytest.mark.parametrize("seconds", [0.1, 0.2, 1.0])
def test_a_confirmed_dash_never_flickers_doubles_or_plays_a_cue_twice(connect, seconds):
    undone = []
    link = connect(dash(seconds, undone))
    seen = link.record("Mana", "Speed", "Dashing", "Wait")
    link.run(press=["dash"])
    assert (link.client["Mana"], link.client["Speed"], link.server["Mana"]) == (40, 9, 50)
    for tick in range(1, 70):
        link.run()
        assert link.client.cooldown_remaining("dash") == pytest.approx(max(2 - tick / 30, 0))
        assert link.client.tags.count("Dashing") == (tick < seconds * 30)
        assert link.client.tags.count("Wait") == (tick < 60)
    assert seen == {"Mana": [40], "Speed": [9, 6], "Dashing": [1, 0], "Wait": [1, 0]}
    assert [cue.event for cue in link.cues] == ["executed", "added", "removed"]
    assert (undone, link.server["Mana"], link.client.grants[0].source) == ([], 40, "item 9")


def test_a_rejected_dash_is_fully_undone(connect):
    undone = []
    link = connect(dash(1.0, undone))
    link.server.tags.add("Stunned")
    seen = link.record("Mana", "Speed", "Dashing", "Wait")
    link.run(press=["dash"])
    key = link.client.prediction_key
    link.run(2 * LAG)
    assert seen == {"Mana": [40, 50], "Speed": [9, 6], "Dashing": [1, 0], "Wait": [1, 0]}
    assert (undone, link.client.running, link.client.effects) == ([key], (), ())
    assert [cue.event for cue in link.cues] == ["executed", "added", "removed"]
    assert link.client.snapshot(False) == link.server.snapshot(False)


def test_latency_does_not_lower_a_fire_rate(connect):
    link = connect(Ability(id="fire", policy="while_held", cooldown=0.1, cost={"Mana": 1}))
    seen = link.record("Mana")
    link.run(60, press=["fire"])
    link.run(10, release=["fire"])
    assert seen["Mana"] == list(range(49, 29, -1))
    assert link.server["Mana"] == 30


def test_a_loop_keeps_predicting_its_costs_after_confirmation(connect):
    async def fire(use):
        while use.input_held:
            use.commit()
            use.cue("Cue.Shot")
            await use.wait(0.1)

    link = connect(scripted(fire, id="fire", cost={"Mana": 1}, costs=[TagCost(tag="Ammo")]))
    link.server.tags.add("Ammo", 15)
    link.run(LAG + 1)
    seen = link.record("Mana")
    link.run(30, press=["fire"])
    assert link.client.tags.count("Ammo") == 5
    link.run(10, release=["fire"])
    assert (seen["Mana"], len(link.cues)) == (list(range(49, 39, -1)), 10)
    assert link.client.tags.count("Ammo") == link.server.tags.count("Ammo") == 5


@pytest.mark.parametrize("ticks", [2, 20])
def test_an_effect_held_by_an_ability_ends_with_it_at_once(connect, ticks):
    slow = buff("Speed", multiply=0.5)

    async def aim(use):
        use.hold(use.apply(slow))
        await use.wait_release()

    link = connect(scripted(aim, id="aim"))
    seen = link.record("Speed")
    link.run(ticks, press=["aim"])
    link.run(release=["aim"])
    assert link.client["Speed"] == 6
    link.run(10)
    assert seen["Speed"] == [3, 6]


def test_the_replica_follows_what_only_the_server_runs(connect):
    stun = Endless(id="stun", predicted=False, owned_tags=["Stunned"], group="blocking")
    link = connect(stun, Endless(id="roll", group="replaceable"))
    link.run(10, press=["roll"])
    link.run(press=["stun"])
    assert [use.grant.name for use in link.client.running] == ["roll"]
    link.run(2 * LAG)
    assert (link.client.running, link.client.tags.count("Stunned")) == ((), 1)
    assert link.client.find_grant("roll").check().reason is Failure.GROUP
    link.server.find_grant("stun").close()
    link.run(2 * LAG)
    assert (len(link.client.grants), len(link.client.tags)) == (1, 0)


def test_a_prediction_does_no_damage_and_touches_nobody_else():
    world, reasons = World(scene=Scene(authority=False)), []
    hero, orc = world.add(Health=100), world.add(Health=100)

    async def strike(use):
        use.apply(change("Damage", add=10))
        reasons.append(use.apply(change("Health", add=-10), orc).reason)

    assert hero.grant(scripted(strike)).activate(key=1)
    assert (hero["Health"], orc["Health"], reasons) == (100, 100, [Refusal.AUTHORITY])


def test_others_get_only_attributes_and_tags(world):
    hero = world.add(Speed=6)
    hero.apply(buff("Speed", add=1))
    hero.grant(Endless(owned_tags=["Busy"])).activate()
    data = hero.snapshot(owner=False)
    assert data == {"attributes": {"Speed": 7}, "tags": {"Busy": 1}}
    copy = World(scene=Scene(authority=False)).add()
    copy.apply_snapshot(data)
    assert (copy.snapshot(False), hero.take_accepted()) == (data, [])


@pytest.mark.parametrize("seeds", [range(4), pytest.param(range(150), marks=pytest.mark.slow)])
def test_a_replica_agrees_with_the_server_once_things_are_quiet(connect, seeds):
    glow = buff("Speed", 0.3, {"limit": 2, "expiry": "drop_one"}, add=1)
    glow = glow.model_copy(update={"cues": ("Cue.Glow",), "granted_tags": ("Glowing",)})
    slow = buff("Speed", multiply=0.5).model_copy(update={"cues": ("Cue.Slow",)})

    async def aim(use):
        use.hold(use.apply(slow))
        use.add_cue("Cue.Aim")
        await use.wait_release()

    async def shine(use):
        use.commit()
        use.apply(glow)
        await use.wait(0.1)

    for seed in seeds:
        random = Random(seed)
        link = connect(
            dash(0.2, []),
            scripted(
                aim, id="aim", group="replaceable", owned_tags=["A"], blocked_tags=["Stunned"]
            ),
            scripted(shine, id="shine", group="blocking", policy="while_held", cost={"Mana": 3}),
        )
        inputs = [ability.id for ability in link.abilities]
        for _ in range(25):
            link.server.tags.add("Stunned", random.choice([-1, -1, 1]))
            link.server.set_base("Mana", random.choice([0, 20, link.server["Mana"]]))
            link.run(random.randint(1, 4), random.sample(inputs, 1), random.sample(inputs, 1))
        link.run(70, release=inputs)
        assert link.client.snapshot(False) == link.server.snapshot(False)
        assert link.client.running == link.client.effects == ()
        for tag in ("Cue.Glow", "Cue.Slow", "Cue.Aim", "Cue.Haste"):
            events = [cue.event for cue in link.cues if cue.tag == tag]
            assert events.count("added") == events.count("removed"), (seed, tag)


def test_costs_predicted_after_the_server_stopped_taking_input_are_given_back(connect):
    async def fire(use):
        while True:
            use.commit()
            await use.wait()

    link = connect(scripted(fire, id="fire", cost={"Mana": 1}))
    link.run(10, press=["fire"])
    link.server.cancel_for_death()
    for _ in range(2):
        accepted = link.server.take_accepted()
        link.receive(link.server.snapshot(True), link.client.prediction_key, accepted, [])
    assert (link.client["Mana"], link.client.running) == (link.server["Mana"], ())
