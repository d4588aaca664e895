from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheliak.ai import (
    Cooldown,
    Inverter,
    Parallel,
    RandomSelector,
    Repeat,
    Selector,
    Sequence,
    SetKey,
    Subtree,
    Succeed,
    TimeLimit,
    Tree,
    Wait,
)
from tests.support.trees import KEYS, Do, Loop, Note, Work, when

A, B, C = Do(name="a"), Do(name="b"), Do(name="c")
NO = Do(name="no", result=False)
REST = Work(name="rest")


def test_a_selector_stops_at_success():
    assert Loop(Selector(children=(NO, A, B))).run(1) == ["no", "a"]


def test_a_sequence_stops_at_failure():
    assert Loop(Sequence(children=(A, NO, B))).run(1) == ["a", "no"]


def test_the_next_task_starts_as_the_last_one_ends():
    loop = Loop(Sequence(children=(Wait(seconds=0.15), A)))
    assert (loop.run(5), loop.run(1)) == ([], ["a"])


def test_inverter_and_succeed_change_results():
    root = Sequence(children=(Inverter(child=NO), Succeed(child=NO), Inverter(child=A), B))
    assert Loop(root).run(1) == ["no", "no", "a"]


def test_a_finished_root_starts_again_ten_times_a_second():
    assert Loop(A).run(30) == ["a"] * 10


def test_repeat_counts_its_rounds_and_stops_at_a_failure():
    twice = Repeat(child=Work(name="w", seconds=0.1), times=2)
    assert Loop(Sequence(children=(twice, REST))).run(7) == ["+w", "-w", "+w", "-w", "+rest"]
    assert Loop(Selector(children=(Repeat(child=NO), REST))).run(9) == ["no", "+rest"]


def test_a_loop_of_instant_tasks_never_spins():
    assert Loop(Repeat(child=Repeat(child=NO, ignore_failure=True))).run(30) == ["no"] * 10


def test_a_random_selector_tries_each_child_once_and_follows_its_weights():
    failures = tuple(Do(name=name, result=False) for name in "xyz")
    orders = {"".join(Loop(RandomSelector(children=failures), seed).run(1)) for seed in range(40)}
    assert orders == {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"}
    picks = Counter(Loop(RandomSelector(children=(A, B), weights=(3, 1))).run(3000))
    assert picks["a"] == pytest.approx(750, abs=50)


def test_a_cooldown_counts_from_when_its_child_ends():
    loop = Loop(Cooldown(child=Work(name="w", seconds=1), seconds=2))
    assert (loop.run(90), loop.run(1)) == (["+w", "-w"], ["+w"])


def test_a_cooldown_is_not_spent_by_a_child_that_cannot_start():
    loop = Loop(Cooldown(child=Do(name="a", conditions=when("A")), seconds=9))
    loop.run(3)
    loop.board["A"] = True
    assert loop.run(30) == ["a"]


def test_a_time_limit_aborts_its_child_and_fails():
    loop = Loop(Selector(children=(TimeLimit(child=Work(name="w"), seconds=1), REST)))
    assert (loop.run(30), loop.run(1)) == (["+w"], ["-w", "+rest"])


def test_a_time_limit_that_is_met_leaves_no_timer():
    loop = Loop(Sequence(children=(TimeLimit(child=Wait(seconds=0.1), seconds=1), REST)))
    assert loop.run(5) == ["+rest"]
    assert loop.clock.pending_timers == 0


def test_a_wait_varies_within_its_deviation():
    ticks = set()
    for seed in range(30):
        loop = Loop(Sequence(children=(Wait(seconds=1, deviation=0.2), A)), seed)
        while not loop.run(1):
            pass
        ticks.add(loop.clock.tick - 1)
    assert len(ticks) > 6 and min(ticks) >= 24 and max(ticks) <= 36


def test_set_key_sets_copies_and_resets():
    steps = (SetKey(key="Count", value=5), SetKey(key="Health", from_key="Count"), SetKey(key="A"))
    loop = Loop(Sequence(children=steps), A=True)
    loop.run(1)
    assert (loop.board["Count"], loop.board["Health"], loop.board["A"]) == (5, 5.0, False)


def test_a_subtree_used_twice_keeps_separate_state():
    once = Subtree(tree=Tree(blackboard=KEYS, root=Cooldown(child=A, seconds=9)))
    assert Loop(Sequence(children=(once, once))).run(30) == ["a", "a"]


def test_a_parallel_repeats_its_background_until_its_main_task_ends():
    both = Parallel(main=Work(name="main", seconds=0.25), background=Work(name="bg", seconds=0.15))
    assert Loop(Sequence(children=(both, REST))).run(30) == [
        "+main", "+bg", "-bg", "+bg", "-main", "-bg", "+rest",
    ]  # fmt: skip


def test_a_parallel_takes_the_result_of_its_main_task():
    assert Loop(Selector(children=(Parallel(main=NO, background=A), B))).run(1) == ["no", "b"]


def test_services_repeat_only_while_their_branch_runs():
    served = Wait(seconds=1.2, services=(Note(interval=0.5),))
    assert Loop(Sequence(children=(served, REST))).run(90) == [1, 16, 31, "+rest"]


def test_a_service_between_thinks_does_not_drift():
    ticks = Loop(Work(name="w", services=(Note(interval=0.25),))).run(301)
    assert len(ticks) == 1 + 41 and ticks[-1] == 301


@pytest.mark.parametrize(
    ("test", "passes"),
    [
        ({"key": "Target"}, False),
        ({"key": "Target", "is_set": False}, True),
        ({"key": "Count"}, True),
        ({"key": "A", "equals": False}, True),
        ({"key": "Mood", "equals": "calm"}, False),
        ({"key": "Health", "above": 1.0}, False),
        ({"key": "Health", "above": 0.5, "below": 2}, True),
        ({"key": "Count", "below": 0}, False),
    ],
)
def test_conditions_decide_whether_a_node_starts(test, passes):
    assert Loop(Do(name="a", conditions=when(**test))).run(1) == ["a"] * passes


SHAPES = st.recursive(
    st.tuples(st.just("leaf"), st.booleans(), st.integers(0, 2)),
    lambda inner: (
        st.tuples(st.just("not"), inner)
        | st.tuples(st.sampled_from(["all", "any"]), st.lists(inner, min_size=1, max_size=4))
    ),
    max_leaves=12,
)


def build(shape, name="n"):
    if shape[0] == "leaf":
        _, result, ticks = shape
        if ticks:
            return Work(name=name, result=result, seconds=ticks / 30)
        return Do(name=f"+{name}", result=result)
    if shape[0] == "not":
        return Inverter(child=build(shape[1], name))
    children = tuple(build(child, f"{name}{index}") for index, child in enumerate(shape[1]))
    return (Sequence if shape[0] == "all" else Selector)(children=children)


def starts_and_result(shape):
    won = Sequence(children=(build(shape), Work(name="won")))
    loop = Loop(Selector(children=(won, Work(name="lost"))))
    return [(entry[1:], tick) for tick in range(99) for entry in loop.run(1) if entry[0] == "+"]


@given(SHAPES)
def test_trees_agree_with_plain_boolean_logic(shape):
    expected, now = [], [0]

    def value(shape, name):
        if shape[0] == "leaf":
            expected.append((name, now[0]))
            now[0] += shape[2]
            return shape[1]
        if shape[0] == "not":
            return not value(shape[1], name)
        results = (value(child, f"{name}{index}") for index, child in enumerate(shape[1]))
        return all(results) if shape[0] == "all" else any(results)

    outcome = "won" if value(shape, "n") else "lost"
    assert starts_and_result(shape) == [*expected, (outcome, now[0])]


def test_trees_agree_with_py_trees():
    py_trees = pytest.importorskip("py_trees")
    status = py_trees.common.Status

    class Leaf(py_trees.behaviour.Behaviour):
        def initialise(self):
            self.trace.append((self.name, self.now[0]))
            self.ends = self.now[0] + self.ticks

        def update(self):
            if self.now[0] < self.ends:
                return status.RUNNING
            return status.SUCCESS if self.result else status.FAILURE

    def peer(shape, name, trace, now):
        if shape[0] == "leaf":
            leaf = Leaf(name)
            leaf.result, leaf.ticks, leaf.trace, leaf.now = *shape[1:], trace, now
            return leaf
        if shape[0] == "not":
            return py_trees.decorators.Inverter(name, peer(shape[1], name, trace, now))
        kind = py_trees.composites.Sequence if shape[0] == "all" else py_trees.composites.Selector
        children = [peer(child, f"{name}{i}", trace, now) for i, child in enumerate(shape[1])]
        return kind(name, memory=True, children=children)

    @given(SHAPES)
    def compare(shape):
        trace, now = [], [0]
        root = peer(shape, "n", trace, now)
        root.tick_once()
        while root.status == status.RUNNING:
            now[0] += 1
            root.tick_once()
        outcome = "won" if root.status == status.SUCCESS else "lost"
        assert starts_and_result(shape) == [*trace, (outcome, now[0])]

    compare()
