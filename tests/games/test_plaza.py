from collections import Counter, defaultdict
from itertools import pairwise
from math import dist

import pytest

from sheliak import Command
from sheliak.games.plaza.rules import Crowd, Tally, Visitor
from sheliak.match import Replica
from sheliak.net import Link
from sheliak.physics import Movement

CALM = (
    "plaza:experiences/plaza.rules.Crowd.eagerness=0",
    "plaza:actors/stroller.components.Stroller.in_passing=[]",
)
BRIEF = 'plaza:phases/strolling.steps=[{type="StayOpen",seconds=1},{type="FinishMatch"}]'


@pytest.fixture
def plaza(scenario):
    def open_with(*overrides, bots=None, **options):
        return scenario("plaza", overrides=overrides, bots=bots, **options)

    return open_with


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


def casts(started):
    found = defaultdict(list)
    for message in started:
        found[message.interaction].append(message)
    return list(found.values())


def stage(match, *places, yaw=180.0):
    """The player stands at (0, -15), facing +Y, with the crowd at these offsets."""
    me, *others = match.players
    match.run(0.1)
    match.place(me, (0, -15, 0), yaw=0)
    for other, (x, y) in zip(others, places, strict=True):
        match.place(other, (x, y - 15, 0))
        other.pawn.yaw = yaw
    match.move(me, 0, 0.1, seconds=0.3)
    return me


def test_the_crowd_greets_in_twos_and_threes_and_rests_between(plaza):
    match = plaza(seed=1)
    match.run(40)
    started, ended = match.events("Interaction.Started"), match.events("Interaction.Ended")
    kinds = Counter((cast[0].database.rpartition("/")[2], len(cast)) for cast in casts(started))
    assert set(kinds) == {("handshake", 2), ("high_five", 2), ("cheer", 3)}
    assert kinds.total() >= 20
    finished = [cast for cast in casts(ended) if cast[0].reason == "finished"]
    assert len(finished) >= 0.8 * len(casts(ended))
    assert match.game.state.actor.get(Tally).greetings == len(finished)
    assert sum(match.scores.values()) == sum(map(len, finished))
    for end in ended:
        later = [m.time - end.time for m in started if m.actor == end.actor]
        assert not any(0 <= gap < 2.9 for gap in later)


@pytest.mark.parametrize(
    ("bots", "seconds"), [(8, 30), pytest.param(128, 160, marks=pytest.mark.slow)]
)
def test_everybody_keeps_strolling_at_a_walk_inside_the_square(plaza, bots, seconds):
    match = plaza(seed=2, bots=bots)
    pawns = [player.pawn for player in match.players]
    assert len({pawn.position for pawn in pawns}) == bots
    trails = [[] for _ in pawns]
    for _ in range(seconds):
        match.run(1)
        for pawn, trail in zip(pawns, trails, strict=True):
            trail.append(pawn.position)
    for trail in trails:
        assert all(abs(z) < 0.3 and max(abs(x), abs(y)) < 26 for x, y, z in trail)
        assert max(dist(*step) for step in pairwise(trail)) < 2.2
        for start in range(0, seconds - 29, 10):
            assert max(dist(trail[start], later) for later in trail[start : start + 30]) > 2


@pytest.mark.parametrize("offset", [(0, 5), (0, -0.9), *slow((4, 1), (-2, -3), (0.3, 1.2))])
def test_a_passer_by_comes_over_to_greet_the_player(plaza, offset):
    match = plaza(*CALM, players=["Me"], bots=1)
    me = stage(match, offset)
    visitor = me.pawn.get(Visitor)
    assert (visitor.partner, visitor.can_cheer) == ("Ada", False)
    match.press(me, "Input.Ability.Greet")
    match.run(10)
    assert visitor.greetings == 1
    assert not visitor.waiting


@pytest.mark.parametrize(
    "offsets", [((-2, 4), (3, 3)), *slow(((1, -3), (2, -4)), ((0, 2), (0, 5)))]
)
def test_two_come_over_to_cheer_with_the_player(plaza, offsets):
    match = plaza(*CALM, players=["Me"], bots=2)
    me = stage(match, *offsets)
    assert me.pawn.get(Visitor).can_cheer
    match.press(me, "Input.Ability.Cheer")
    match.run(13)
    started = match.events("Interaction.Started")
    assert [message.database for message in started] == ["base:interactions/cheer"] * 3
    assert me.pawn.get(Visitor).greetings == 1


def test_greeting_nobody_does_nothing(plaza):
    match = plaza(players=["Me"], bots=0)
    me = stage(match)
    match.press(me, "Input.Ability.Greet", "Input.Ability.Cheer")
    match.run(1)
    visitor = me.pawn.get(Visitor)
    assert (visitor.partner, visitor.waiting, visitor.greetings) == ("", False, 0)


def test_a_takedown_from_behind_is_no_greeting_and_its_victim_walks_on(plaza):
    match = plaza(*CALM, players=["Me"], bots=1)
    me = stage(match, (0, 2.2), yaw=0.0)
    (victim,) = match.scene.get(Crowd).people
    victim.walker.follow([-6j])
    victim.body.yaw = 0.0
    match.move(me, 0, 1)
    match.run(0.5)
    assert me.pawn.get(Visitor).can_pounce
    match.hold(me, "Input.Ability.Takedown", seconds=3)
    match.stop(me)
    match.run(6)
    assert {m.role: m.actor for m in match.events("Interaction.Ended")} == {
        "attacker": me.pawn_id,
        "victim": victim.body.id,
    }
    assert me.pawn.get(Visitor).greetings == 0
    fell = victim.body.position
    match.run(8)
    assert dist(fell, victim.body.position) > 1


def test_the_player_walks_jogs_and_turns_in_a_curve(plaza):
    match = plaza(players=["Me"], bots=0)
    me = stage(match)
    match.move(me, 0, 1)
    match.run(0.5)
    assert me.pawn.get(Movement).speed == pytest.approx(1.6)
    match.hold(me, "Input.Ability.Jog", seconds=0.5)
    assert me.pawn.get(Movement).speed == pytest.approx(3.36)
    match.step({me: Command(move=(-1, 0))})
    assert me.pawn.yaw == pytest.approx(16)


def test_people_may_leave_on_their_way_to_a_greeting(plaza):
    match = plaza(seed=3, bots=20)
    crowd = match.scene.get(Crowd)
    for _ in range(6):
        while not (going := [one for one in crowd.people if one.meeting]):
            match.step()
        meeting = going[0].meeting
        match.leave(match.game.players[going[0].actor.owner])
        assert meeting.closed
        assert all(guest.meeting is None for guest in meeting.guests)
        match.run(1)
    assert len(crowd.people) == 14


def test_it_closes_only_when_no_human_is_left(plaza):
    match = plaza(BRIEF, players=["Me"], bots=2)
    match.run(4)
    assert not match.finished
    match.leave(match.players[0])
    match.run(2)
    assert match.finished


@pytest.mark.parametrize(
    ("bots", "seconds"), [(20, 7), pytest.param(100, 40, marks=pytest.mark.slow)]
)
def test_the_hash_is_the_same_on_1_2_and_8_threads(plaza, bots, seconds):
    hashes = []
    for threads in (1, 2, 8):
        match = plaza(seed=4, bots=bots, threads=threads)
        match.run(seconds)
        match.expect("Interaction.Started")
        hashes.append(match.hash())
    assert len(set(hashes)) == 1


def test_a_player_who_stands_against_the_fountain_is_greeted_too(plaza):
    match = plaza(*CALM, players=["Me"], bots=1)
    me = stage(match, (2, 6))
    match.place(me, (0, -4.56, 0))
    match.press(me, "Input.Ability.Greet")
    match.run(10)
    assert me.pawn.get(Visitor).greetings == 1


@pytest.mark.slow
def test_a_player_with_latency_is_prompted_greets_and_ends_up_where_the_match_has_them(plaza):
    with (
        plaza(*CALM, players=["Me"], bots=1) as match,
        Replica(match.catalog, "plaza", predict=True) as replica,
    ):
        me = stage(match, (2, 4))
        link = Link(match, replica, me, latency=0.1)
        assert replica.pawn.get(Visitor).partner == "Ada"
        for tick in range(270):
            link.tick(Command(pressed=("Input.Ability.Greet",) if tick == 5 else ()))
        assert replica.pawn.get(Visitor).greetings == 1
        assert dist(replica.pawn.position, me.pawn.position) < 0.01
