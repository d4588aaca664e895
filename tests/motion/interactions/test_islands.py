import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from math import dist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheliak.core import Component, Scene, TickStage, Vec3
from sheliak.motion.interactions import Availability, Interactions, Participant
from sheliak.motion.interactions.gathering import Gathering
from tests.support.interactions import Stage, meeting

MEETING = meeting()
ANY = Availability(MEETING)
NEVER = Availability(meeting(cost_limit=0.0))


def prerequisites(scene):
    return sorted((e.name, other.name) for e in scene.ticker for other in e.prerequisites)


def test_those_who_could_meet_through_others_are_one_island():
    stage = Stage()
    for x in (0, 20, 2.9, 22, 5.8, 9):
        stage.add(x, 0, 0, NEVER)
    stage.add(7, 0, 0, ANY)
    stage.step()
    assert stage.system.islands == ((1, 3, 5), (2, 4))
    stage.scene.actors[3].position = Vec3(8, 0, 0)
    stage.step()
    assert stage.system.islands == ((2, 4), (3, 5, 6))


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_islands_are_the_groups_that_comparing_every_pair_gives(seed):
    random, stage = np.random.default_rng(seed), Stage()
    spots = {n: (random.uniform(-9, 9, 2), random.uniform(0.5, 4)) for n in range(1, 41)}
    for place, radius in spots.values():
        stage.add(*place, 0, Availability(NEVER.database, radius=radius))
    stage.step()
    groups = {n: frozenset([n]) for n in spots}
    for a, b in combinations(spots, 2):
        if dist(spots[a][0], spots[b][0]) <= min(spots[a][1], spots[b][1]):
            groups |= dict.fromkeys(joined := groups[a] | groups[b], joined)
    expected = sorted({tuple(sorted(group)) for group in groups.values() if len(group) > 1})
    assert list(stage.system.islands) == expected


def test_the_tick_moves_predicts_searches_fences_and_then_reads():
    stage = Stage()
    trace = stage.system.trace = []

    class LateMover(Component):
        tick_stage = TickStage.TREES

        def tick(self, dt):
            trace.append((self.scene.clock.tick, "move", self.actor.id))

    class EarlyAsker(Component):
        tick_stage = TickStage.COMMANDS

        def tick(self, dt):
            self.actor.get(Participant).publish(NEVER)

    for x in range(3):
        member = stage.add(x, 0, 0, more=(LateMover(), EarlyAsker()))
        member.moved_by(member.actor.get(LateMover))
        member.asked_by(member.actor.get(EarlyAsker))
    stage.step(2)
    assert [f"{step} {actor}" for tick, step, actor in trace if tick == 2] == [
        *("move 1", "move 2", "move 3", "predict 1", "predict 2", "predict 3"),
        *("search 1", "fence 1", "read 2", "read 3"),
    ]


def test_the_order_is_made_of_prerequisites_that_follow_the_islands():
    stage = Stage()
    idle = prerequisites(stage.scene)
    members = [stage.add(x, 0, 0, NEVER) for x in range(3)]
    stage.step()
    assert [edge for edge in prerequisites(stage.scene) if edge not in idle] == [
        ("Participant of actor#1", "island 1: prediction"),
        ("Participant of actor#2", "island 1: fence"),
        ("Participant of actor#3", "island 1: fence"),
        ("island 1: fence", "Participant of actor#1"),
        ("island 1: fence", "island 1: prediction"),
        ("island 1: prediction", "interactions: moved"),
    ]
    members[0].actor.position = Vec3(50, 0, 0)
    stage.step()
    assert ("Participant of actor#3", "island 2: fence") in prerequisites(stage.scene)
    assert "island 1" not in str(prerequisites(stage.scene))
    members[1].wanted = ()
    stage.step()
    assert prerequisites(stage.scene) == idle


def test_a_member_who_leaves_and_offers_again_at_once_is_ordered_again():
    stage = Stage()
    _, b = stage.pair(NEVER)
    stage.step()
    before = prerequisites(stage.scene)
    b.leave()
    b.wanted = [NEVER]
    stage.step()
    assert prerequisites(stage.scene) == before


def test_a_games_own_prerequisite_wins_over_the_islands():
    stage = Stage()
    a, b = stage.pair(ANY)
    a.tick_after(b)
    stage.step(2)
    assert a.result.partners == (2,)


GOING = {
    "died": lambda member: member.scene.messages.send("Death.Started", actor=member.actor.id),
    "left": lambda member: member.leave(),
    "removed": lambda member: member.actor.destroy(),
    "lapsed": lambda member: setattr(member, "wanted", ()),
}


@pytest.mark.parametrize("reason", GOING)
@pytest.mark.parametrize("who", [0, 1])
@pytest.mark.parametrize("when", [None, TickStage.COMMANDS, TickStage.HITS, "as it starts"])
def test_a_member_who_goes_ends_it_and_leaves_no_prerequisite_behind(reason, who, when):
    stage = Stage()
    idle, entries = prerequisites(stage.scene), len(stage.scene.ticker)
    pair = stage.pair(ANY)
    goer, stayer = pair[who], pair[1 - who]
    if when == "as it starts":
        pair[0].started.connect(lambda _: GOING[reason](goer))
    stage.step(5)
    if when is None:
        GOING[reason](goer)
    elif isinstance(when, TickStage):
        once = stage.scene.ticker.add(when, lambda _: (GOING[reason](goer), once.close()))
    stage.step(2)
    assert [(m.event[12:], m.actor) for m in stage.messages] == [
        (event, actor) for event in ("Started", "Ended") for actor in (1, 2)
    ]
    assert (stayer.result, stayer.ending.reason) == (None, reason)
    assert (stage.system.islands, stage.system.running) == ((), ())
    assert prerequisites(stage.scene) == idle
    assert len(stage.scene.ticker) == entries + len(stage.scene.actors)


def test_the_rest_go_on_when_the_first_member_is_destroyed_before_it_asks():
    stage = Stage()
    first = stage.add(0, -1.19, 0, ANY)
    a, b = stage.pair(ANY)
    stage.step()
    first.actor.destroy()
    assert "actor#1" not in str(prerequisites(stage.scene))
    stage.step()
    assert (a.result.partners, b.result.partners) == ((3,), (2,))


def test_many_threads_may_ask_at_once_and_each_island_is_searched_once():
    def ask(threads):
        stage = Stage()
        members = [member for x in range(24) for member in stage.pair(x=x + x // 4 * 5)]
        for member in members:
            member.publish(ANY)
        stage.step()
        trace = stage.system.trace = []
        with ThreadPoolExecutor(threads) as pool:
            asked = members if threads == 1 else members[::-1]
            list(pool.map(lambda member: member.publish(ANY), asked))
        assert [step for _, step, _ in trace].count("search") == len(stage.system.islands) == 6
        results = [member.result for member in members]
        stage.step()
        assert len(stage.messages) == 48
        return results, [message.fields for message in stage.messages]

    assert ask(1) == ask(8)


def test_a_scenes_threads_share_a_large_islands_search(monkeypatch):
    names, search = [], Gathering.search
    monkeypatch.setattr(
        Gathering, "search", lambda *a: (names.append(threading.current_thread()), search(*a))[1]
    )
    scene = Scene()
    scene.threads = 2
    for x in range(8):
        scene.spawn(Participant(), position=(x, 0, 0)).get(Participant).wanted = [NEVER]
    scene.step()
    scene.step()
    assert scene.get(Interactions).islands == (tuple(range(1, 9)),)
    (worker,) = (thread for thread in names if thread is not threading.current_thread())
    scene.close()
    assert not worker.is_alive()


def test_a_debug_view_gets_islands_trajectories_and_costs_over_the_limit():
    stage = Stage()
    stage.pair(ANY)
    stage.add(2, 1.2, 0, ANY, speed=2.0)
    assert stage.system.inspect() == ()
    stage.step(2)
    (view,) = stage.system.inspect()
    assert (view.members, view.links) == ((1, 2, 3), ((1, 2), (2, 3)))
    path = [(2, 1.2 + 0.4 * n, 0) for n in range(4)]
    assert np.array(view.trajectories[3]) == pytest.approx(np.array(path))
    running, failed = view.candidates
    assert (running.running, running.members) == (True, (1, 2))
    assert (failed.running, sorted(failed.members), failed.limit) == (False, [2, 3], 1.0)
    assert failed.cost > 1.0
