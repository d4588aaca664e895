from functools import cache
from itertools import combinations, permutations
from math import dist, exp

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheliak.core import Vec3, direction_of
from sheliak.motion.interactions import Availability, InteractionDatabase, Weights, pose_features
from sheliak.motion.interactions.features import entry_rows
from tests.support.interactions import Stage, converging, meeting, relative, wandering

MEETING = meeting()
ANY = Availability(MEETING)
PLACEMENT_ONLY = Weights(velocity=0, trajectory=0, heading=0)


def test_half_a_metre_too_far_apart_costs_one_which_is_over_the_limit():
    wanted, stage = Availability(meeting(weights=PLACEMENT_ONLY), radius=4), Stage()
    near, far = stage.pair(wanted, apart=3.25), stage.pair(wanted, x=20, apart=3.51)
    stage.step(2)
    assert (near[0].result.cost, near[0].result.time) == (pytest.approx(0.25), 0.0)
    assert far[0].result is None


def test_the_cheapest_goes_first_and_nobody_is_in_two():
    stage = Stage()
    worse, middle = stage.add(0.5, 1.2, 180, ANY), stage.add(0, -1.2, 0, ANY)
    better = stage.add(-0.1, 1.2, 180, ANY)
    stage.step(2)
    assert (middle.result.partners, better.result.partners, worse.result) == ((3,), (2,), None)


def test_a_tie_goes_to_the_lowest_ids_and_the_first_take():
    twice = InteractionDatabase("twice", "ab", [converging(name="one"), converging(name="two")])
    wanted, stage = Availability(twice), Stage()
    a, _ = stage.pair(wanted)
    stage.add(0, 1.2, 180, wanted)
    stage.step(2)
    assert (a.result.partners, a.result.clip) == ((2,), "one")


@pytest.mark.parametrize(("cost_bias", "size"), [(-0.9, 3), (0.9, 2)])
def test_a_cost_bias_decides_between_a_pair_and_a_trio(cost_bias, size):
    trio = meeting("abc", "trio", cost_bias=cost_bias)
    stage = Stage()
    members = [
        stage.add(*(direction_of(yaw) * -1.2)[:2], yaw, ANY, Availability(trio))
        for yaw in (10, 130, 250)
    ]
    stage.step(2)
    assert [len(m.result.members) for m in members if m.result] == [size] * size


@pytest.mark.parametrize(("continuing_bias", "kept"), [(1.0, True), (0.2, False)])
def test_a_running_interaction_gets_a_bias_to_continue(continuing_bias, kept):
    usual = Availability(meeting(continuing_bias=continuing_bias))
    urgent = Availability(meeting(name="urgent", cost_bias=-0.6))
    stage = Stage()
    a, b = stage.pair(usual, urgent, apart=2.9)
    b.wanted = [usual]
    stage.step(3)
    assert a.result.cost == pytest.approx(-continuing_bias, abs=0.01)
    stage.add(0.1, 1.3, 180, urgent)
    stage.add(0.1, -1.3, 0, usual)
    stage.step(2)
    if kept:
        assert (a.result.partners, stage.sent("Ended")) == ((2,), [])
    else:
        assert (a.result.partners, b.result.partners) == ((3,), (4,))
        assert stage.sent("Ended", "actor", "reason") == [(1, "replaced"), (2, "replaced")]


@pytest.mark.parametrize("given_as", ["phase", "pose"])
def test_the_feet_choose_the_entry_frame(given_as):
    weights = Weights(distance=0, velocity=0, trajectory=0, phase=1, pose=1)
    stage = Stage()
    pair = stage.pair(Availability(meeting(weights=weights)))
    for member in pair:
        if given_as == "phase":
            member.sense = lambda member=member: setattr(member, "phase", 0.5)
        else:
            feet = [(-0.1, -0.34, 0.06), (0.1, 0.34, 0.06)]
            member.pose = pose_features(feet, [(0, 1, 0)] * 2, 1.0)
    stage.step(2)
    assert pair[0].result.time == pytest.approx(0.5)


@cache
def databases():
    random = np.random.default_rng(1)
    return [
        InteractionDatabase(
            f"of {roles}",
            "abcd"[:roles],
            [wandering(random, roles, f"take {n}") for n in range(3)],
            mirror=True,
            cost_limit=limit,
            cost_bias=bias,
            continuing_bias=0.1,
        )
        for roles, limit, bias in ((2, 1.2, 0.0), (2, 0.9, -0.1), (3, 1.0, -2.2), (4, 1.0, -3.5))
    ]


def crowd(seed, count, threads=1, reach=1.5):
    random, stage = np.random.default_rng(seed), Stage(threads)
    members = []
    for _ in range(count):
        wanted = [
            Availability(
                db, [r for r in db.roles if random.random() < 0.7], random.uniform(0.8, reach)
            )
            for db in databases()
            if random.random() < 0.7
        ]
        place = random.uniform(0, 0.55 * count**0.5, 2)
        member = stage.add(*place, random.uniform(-180, 180), *wanted, speed=random.random())
        member.desired_velocity = Vec3(*random.normal(0, 0.5, 2))
        member.phase = random.random() if random.random() < 0.5 else None
        if random.random() < 0.3:
            member.pose = pose_features(random.normal(0, 0.2, 6), random.normal(0, 1, 6), 1.0)
        members.append(member)
    return stage, members


def story(seed, count, threads, exhaustive):
    stage, members = crowd(seed, count, threads)
    stage.system.exhaustive = exhaustive
    results = []
    for _ in range(6):
        stage.step(walkers=members)
        results.append([member.result for member in members])
    stage.scene.close()
    return results, [message.as_dict() for message in stage.messages]


def check_pruning(seed, count):
    expected = story(seed, count, 1, exhaustive=True)
    assert expected[1]
    for threads in (1, 2, 8):
        assert story(seed, count, threads, exhaustive=False) == expected


@settings(max_examples=3)
@given(st.integers(0, 2**32))
def test_pruning_finds_just_what_the_exhaustive_search_does_on_any_threads(seed):
    check_pruning(seed, 36)


@pytest.mark.slow
@settings(max_examples=100)
@given(st.integers(0, 2**32), st.integers(12, 48))
def test_pruning_is_exact_in_many_more_crowds(seed, count):
    check_pruning(seed, count)


def role_query(member):
    """A role's features, with NaN for those that the character does not give."""
    facing = (0, 0, member.actor.yaw)
    now, wish = (
        np.array(relative(facing, v)[:2]) for v in (member.velocity, member.desired_velocity)
    )
    path = [wish * t + (now - wish) * 0.25 * (1 - exp(-t / 0.25)) for t in (0.2, 0.4, 0.6)]
    heading = wish / np.hypot(*wish) if np.hypot(*wish) > 0.1 else (0, 1)
    phase = np.full(2, np.nan)
    if member.pose is None and member.phase is not None:
        angle = 2 * np.pi * member.phase
        phase = np.array([np.cos(angle), np.sin(angle)]) * min(np.hypot(*now) / 0.8, 1)
    pose = np.full(13, np.nan) if member.pose is None else member.pose
    return np.concatenate((now, *path, heading, phase, pose))


def pair_query(*pair):
    a, b = ((*member.actor.position[:2], member.actor.yaw) for member in pair)
    apart = dist(a[:2], b[:2])
    return [apart, *np.divide((*relative(a, b)[:2], *relative(b, a)[:2]), apart)]


def obvious_search(members):
    """Every database, cast and entry frame, in NumPy."""
    found = []
    for db in databases():
        takes = [entry_rows(db.parts(take.name), range(75), db.weights) for take in db.takes]
        rows = np.vstack([take.rows for take in takes])
        offers = {m: one for m in members for one in m.wanted if one.database is db}
        for cast in permutations(offers, len(db.roles)):
            if any(r not in (offers[m].roles or r) for r, m in zip(db.roles, cast, strict=True)):
                continue
            if any(
                dist(a.actor.position, b.actor.position) > min(offers[a].radius, offers[b].radius)
                for a, b in combinations(cast, 2)
            ):
                continue
            blocks = []
            for role, member in enumerate(cast):
                blocks += [*(pair_query(m, member) for m in cast[:role]), role_query(member)]
            query = np.concatenate([blocks[1], blocks[0], *blocks[2:]])
            costs = np.nansum((rows - query) ** 2 * takes[0].weights, axis=1) + db.cost_bias
            if costs.min() < db.cost_limit:
                found.append((costs.min(), cast, db.entry(int(costs.argmin()))))
    chosen = {}
    for cost, cast, entry in sorted(found, key=lambda one: one[0]):
        if not any(member in chosen for member in cast):
            ids = tuple(member.actor.id for member in cast)
            chosen |= dict.fromkeys(cast, (pytest.approx(cost), ids, *entry))
    return chosen


def test_the_search_agrees_with_a_slow_and_obvious_one():
    sizes = set()
    for seed in range(12):
        stage, members = crowd(seed, 8, reach=2.4)
        expected = obvious_search(members)
        stage.step(2)
        results = {member: member.result for member in members if member.result}
        assert {m: (r.cost, r.members, r.clip, r.time) for m, r in results.items()} == expected
        sizes |= {len(result.members) for result in results.values()}
    assert sizes == {2, 3, 4}
