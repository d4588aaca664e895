"""Each move shows at once, ends as the match has it, and plays each cue once."""

from collections import Counter
from contextlib import contextmanager
from functools import partial
from math import dist
from random import Random

import pytest

from sheliak import Command, Match
from sheliak.abilities import Ability
from sheliak.core import CommandError, Component, replicated
from sheliak.gameplay import Appearance, Inventory, QuickBar
from sheliak.gameplay.items.abilities import ItemCost
from sheliak.gameplay.rewind import Rewind
from sheliak.match import Recording, Replica
from sheliak.match.recording.verifying import verify
from sheliak.motion import Montages
from sheliak.net import Link
from tests.support import ninja_band, trials
from tests.support.arena import Garden
from tests.support.matches import heard, open_match, place, rounds, set_rounds
from tests.support.trials import FIRE, IDLE, NO_REWIND, Pair, linked, played

RELOAD, SECOND = "Input.Weapon.Reload", "Input.Slot.2"


@contextmanager
def watched(match, player):
    with Replica(match.catalog, match.experience_id, predict=True) as replica:
        link = Link(match, replica, player, 0.15)
        pair = Pair(replica, lambda command, _other: link.tick(command), match)
        pair.run(10)
        yield pair


@pytest.fixture
def pair():
    with linked(jitter=0, loss=0) as made:
        yield made


def follow(pair, player, script, look):
    """Run the commands: the replica must show each tick what the match shows on running it."""
    mine, theirs, ahead = [], [], 2
    sent, sounded = Counter(), played(pair.replica)
    pair.match.scene.cues.tap.connect(lambda cue: sent.update([cue.tag]))
    for command, ticks in (*script, (IDLE, 12)):
        for _ in range(ticks):
            pair.step(command, IDLE)
            mine.append(look(pair.replica.player))
            theirs.append(look(player))
    assert mine[:-ahead] == theirs[ahead:]
    # What is still in flight leaves a trail that is still on its way.
    assert [tag for tag in sent | sounded if sounded[tag] != sent[tag] and "Trail" not in tag] == []
    return mine, sounded


def montages(player):
    return [montage.id.rpartition("/")[2] for montage, _ in player.pawn.get(Montages).showing()]


def arms(player):
    item, system = player.pawn.get(QuickBar).item, player.abilities
    held = player.pawn.get(Appearance).held_prop
    return held, rounds(player), item.heat, "Status.Reloading" in system.tags, montages(player)


def body(player):
    return player.pawn.position, montages(player)


def test_firing_running_dry_and_reloading_keep_step_with_the_match(pair):
    ada = pair.match.players[0]
    set_rounds(ada, 4, 60)
    pair.run(6)
    script = [(Command(held=FIRE), 100), (Command(pressed=RELOAD), 1), (IDLE, 70)]
    shown, cues = follow(pair, ada, script, arms)
    assert shown[0][1] == (3, 60) and (0, 60) in [row[1] for row in shown]
    assert cues["Cue.Weapon.Fire.Rifle"] == 15 and shown[-1][1] == (30, 19)


def test_a_weapon_fires_as_soon_as_it_is_drawn_however_fast_they_are_swapped(pair):
    first, again = Command(held=FIRE, pressed="Input.Slot.1"), Command(held=FIRE, pressed=SECOND)
    burst = (Command(held=FIRE), 10)
    script = [burst, (again, 1), burst, (first, 1), (again, 1), (first, 1), burst]
    shown, cues = follow(pair, pair.match.players[0], script, arms)
    assert shown[10][0] != shown[9][0] == shown[-1][0]
    assert cues["Cue.Weapon.Equip"] == 4 and cues["Cue.Weapon.Fire.Pistol"] >= 1


@pytest.mark.slow
def test_a_throw_and_a_blow_are_predicted_but_only_the_match_spawns(pair):
    ada, spawned = pair.match.players[0], []
    pair.replica.scene.spawned.connect(spawned.append)

    def look(player):
        left = map(player.abilities.cooldown_remaining, ("Cooldown.Grenade", "Cooldown.Melee"))
        return body(player), [round(seconds, 4) for seconds in left]

    throw, blow = Command(pressed="Input.Weapon.Grenade"), Command(pressed="Input.Weapon.Melee")
    shown, _ = follow(pair, ada, [(throw, 1), (IDLE, 25), (blow, 1), (IDLE, 10)], look)
    assert shown[0][0][1] == ["throw"] and shown[26][0][1] == ["melee"] and shown[-1][1][0] > 7
    assert [actor.id for actor in spawned] == [max(pair.match.scene.actors)]


@pytest.mark.parametrize(
    "press",
    [
        FIRE,
        SECOND,
        *(pytest.param(key, marks=pytest.mark.slow) for key in (RELOAD, "Input.Weapon.Grenade")),
    ],
)
def test_a_rejected_use_of_a_weapon_leaves_nothing(pair, press):
    ada, me = pair.match.players[0], pair.replica.player
    set_rounds(ada, 5, 40)
    pair.run(6)
    before, grants = arms(me), sorted(grant.number for grant in me.abilities.grants)
    with ada.abilities.tags.grant("Input.Blocked"):
        pair.step(Command(pressed=press), IDLE)
        assert arms(me) != before
        pair.run(6)
        assert arms(me) == arms(ada) == before and not me.abilities.running
    assert sorted(grant.number for grant in me.abilities.grants) == grants
    pair.run(6)
    follow(pair, ada, [(Command(held=FIRE), 4)], arms)


def test_a_rejected_ability_of_a_users_own_gives_back_its_items_and_fields(pair):
    class Purse(Component):
        coins: int = replicated(5, owner_only=True)

    class Buy(Ability):
        async def run(self, use):
            use.commit()
            use.avatar.get(Purse).coins -= 2

    ada, me = pair.match.players[0], pair.replica.player
    rifle = ada.pawn.get(QuickBar).item.definition
    buy = Buy(costs=(ItemCost(item=rifle),))
    for player in (ada, me):
        player.pawn.add(Purse())
    pair.run(6)
    me.abilities._abilities.add(buy, 1, "Input.Buy", None, 900)
    pair.step(Command(pressed="Input.Buy"), IDLE)
    assert (me.pawn.get(Purse).coins, me.pawn.get(Inventory).count(rifle)) == (3, 0)
    pair.run(6)
    assert (me.pawn.get(Purse).coins, me.pawn.get(Inventory).count(rifle)) == (5, 1)


def test_a_launch_pad_and_a_jump_need_no_correction():
    with open_match() as match:
        ada = match.join("Ada")
        place(ada, (0, 0, 0))
        match.game.spawn("shooter:actors/launch_pad", (0, 2, 0))
        with watched(match, ada) as pair:
            run, jump = Command((0, 1), 0), Command(pressed="Input.Jump")
            shown, cues = follow(pair, ada, [(run, 80), (jump, 1), (IDLE, 25)], body)
    assert max(place.z for place, _ in shown) > 5
    assert cues["Cue.LaunchPad"] == cues["Cue.Pawn.Jump"] == 1


@pytest.mark.slow
def test_a_ninjas_double_jump_combo_and_throw_keep_step_with_the_match():
    def look(player):
        return body(player), player.abilities["Stars"]

    jump, strike, star = (
        Command(pressed=f"Input.{tag}") for tag in ("Jump", "Ability.Combo", "Ability.Star")
    )
    script = [(jump, 1), (IDLE, 8), (jump, 1), (IDLE, 30), *[(strike, 1), (IDLE, 8)] * 3]
    with ninja_band.dojo("tansy") as (match, tansy), watched(match, tansy) as pair:
        shown, _ = follow(pair, tansy, [*script, (IDLE, 40), (star, 1), (IDLE, 20)], look)
    seen = {name for (_, names), _ in shown for name in names}
    assert {"flip", "punch", "kick", "spin_kick", "throw_star"} <= seen
    assert shown[-1][1] == shown[0][1] - 1


@pytest.mark.slow
def test_arenas_lanes_need_no_correction():
    with Garden() as garden, watched(garden, ada := garden.players[0]) as pair:
        moves = [(1, 0), (0, 1), (-1, -1), (0, -1), (1, 1), (-1, 0)]
        shown, _ = follow(pair, ada, [(Command(move), 9) for move in moves], body)
    assert max(dist(place, shown[0][0]) for place, _ in shown) > 0.8


@pytest.mark.parametrize("overrides", [(), (NO_REWIND,)])
@pytest.mark.slow
def test_a_blow_lands_on_a_runner_where_the_player_saw_them(overrides):
    with linked(*overrides, jitter=0, loss=0) as pair:
        (ada, bob), replica, run = pair.match.players, pair.replica, Command((0, 1), 0)
        hits = heard(pair.match, "Damage")
        place(ada, (0, 0, 0))
        place(bob, (0.9, -2, 0))
        pair.run(10, other=run)
        while replica.pose(pair.other, 1)[0].y < 1.0:
            pair.step(Command(yaw=0), run)
        pair.step(Command(yaw=0, pressed="Input.Weapon.Melee"), run)
        pair.run(15, other=run)
    assert len(hits) == (not overrides)


@pytest.mark.parametrize(("ticks_ago", "hit"), [(14, True), (25, False)])
def test_a_shot_is_rewound_no_further_than_the_limit(ticks_ago, hit):
    with open_match("shooter:items/rifle.weapon.spread=0") as match:
        ada, bob = match.join("Ada"), match.join("Bob")
        place(ada, (0, 0, 0))
        place(bob, (0, 10, 0))
        for _ in range(30):
            match.step({ada: Command(yaw=0, view_tick=match.tick / 2)})
        hits, seen = heard(match, "Damage"), match.tick
        place(bob, (5, 10, 0))
        for _ in range(ticks_ago):
            match.step({ada: Command(yaw=0, view_tick=seen - 1)})
        match.step({ada: Command(yaw=0, pitch=-3, view_tick=seen, pressed=FIRE)})
        assert bool(hits) == hit and bob.pawn.position.x == 5


@pytest.mark.slow
def test_history_is_kept_only_while_a_player_looks_at_the_past():
    with Match("elimination", players=["Ada"], bots=1) as match:
        ada = match.players[0]
        for _ in range(5):
            match.step({ada: Command(view_tick=match.tick)})
        assert match.scene.find(Rewind) is None
        match.step({ada: Command(view_tick=match.tick - 2.5)})
        assert match.scene.find(Rewind) is not None
        match.run(10.1)
        assert match.scene.find(Rewind) is None


@pytest.mark.parametrize("tick", [-1, float("nan"), float("inf"), "7"])
def test_a_view_tick_must_be_a_tick(tick):
    with pytest.raises(CommandError, match="view_tick"):
        Command(view_tick=tick)


def unforeseen(shots, predicted):
    """How many of the match's shots are left once each prediction stands for one close to it."""
    spare, left = list(predicted), 0
    for shot in shots:
        near = [one for one in spare if one.tag == shot.tag and abs(one.key - shot.key) <= 15]
        left += not near
        if near:
            spare.remove(near[0])
    return left


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_any_mashing_among_bots_on_a_bad_link_ends_as_the_match_has_it(seed):
    keys = [f"Input.Weapon.{name}" for name in ("Reload", "Melee", "Grenade", "Aim")]
    keys += [f"Input.{name}" for name in ("Slot.1", "Slot.2", "Slot.Next", "Jump", "Ability.Dash")]
    random, fired = Random(seed), Counter()
    shots = {"match": [], "predicted": [], "replica": []}

    def count(side, cue):
        if cue.key and cue.tag.startswith("Cue.Weapon.Fire"):
            fired[side] += 1
            ahead = side == "replica" and not any(cue is one for one in replica.frame.cues)
            shots["predicted" if ahead else side].append(cue)

    with (
        open_match(players=["Ada"], bots=3, seed=seed) as match,
        Replica(match.catalog, "range", predict=True) as replica,
    ):
        ada = match.players[0]
        link = Link(match, replica, ada, 0.15, jitter=0.06, loss=0.1, seed=seed)
        for side, scene in (("match", match.scene), ("replica", replica.scene)):
            scene.cues.tap.connect(partial(count, side))
        for _ in range(250):
            held, pressed = (
                random.choice([(), FIRE, FIRE]),
                random.sample(keys, random.randrange(2)),
            )
            move = (random.uniform(-1, 1), random.uniform(-1, 1))
            for tick in range(random.randint(1, 12)):
                link.tick(Command(move, 0, held=held, pressed=() if tick else pressed))
        for bot in match.players[1:]:
            match.leave(bot)
        for _ in range(330):
            link.tick(IDLE)
        me = replica.player
        assert arms(me) == arms(ada) and me.pawn.position == ada.pawn.position
        assert me.abilities.tags.as_dict() == ada.abilities.tags.as_dict()
        numbers = [sorted(grant.number for grant in p.abilities.grants) for p in (me, ada)]
        assert numbers[0] == numbers[1] and not me.abilities.running
    # A shot of the match's plays only if no prediction has played for it.
    assert len(shots["replica"]) <= unforeseen(shots["match"], shots["predicted"])
    # Up to three shots go off between a death and the news of it.
    assert 100 < fired["match"] <= fired["replica"] <= fired["match"] + 3 * ada.deaths


@pytest.mark.slow
def test_a_recording_of_rewound_hits_verifies(tmp_path):
    content, path = trials.catalog(), tmp_path / "online.replay"
    with (
        Match("gallery", catalog=content, players=["Ada", "Bob"], record=path) as match,
        Replica(content, "gallery", predict=True) as ada,
        Replica(content, "gallery", predict=True) as bob,
    ):
        link = Link(match, ada, match.players[0], 0.15, jitter=0.04, loss=0.05)
        link.add(bob, match.players[1])
        pair = Pair(ada, link.tick, match)
        pair.run(30)
        assert trials.shoot(pair, 90)["hits"] >= 28
    with Recording(path) as recording:
        assert verify(recording, content).difference is None
