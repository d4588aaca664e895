import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheliak.ai import (
    Condition,
    Cooldown,
    Inverter,
    Parallel,
    RandomSelector,
    Repeat,
    Selector,
    Sequence,
    Service,
    SetKey,
    Subtree,
    TimeLimit,
    Tree,
    TreeTask,
    Wait,
)
from tests.support.trees import KEYS, Do, Loop, Note, Work, when

IDLE = Work(name="idle")


def fight_or_idle(abort, **keys):
    return Loop(Selector(children=(Work(name="fight", conditions=when("A", abort)), IDLE)), **keys)


@pytest.mark.parametrize(
    ("abort", "aborts"), [("none", 0), ("self", 1), ("lower_priority", 0), ("both", 1)]
)
def test_a_condition_that_turns_false_aborts_its_own_branch(abort, aborts):
    loop = fight_or_idle(abort, A=True)
    assert loop.run(1) == ["+fight"]
    loop.board["A"] = False
    assert loop.run(2) == []
    assert loop.run(1) == ["-fight", "+idle"] * aborts


@pytest.mark.parametrize(
    ("abort", "aborts"), [("none", 0), ("self", 0), ("lower_priority", 1), ("both", 1)]
)
def test_a_condition_that_turns_true_aborts_branches_to_its_right(abort, aborts):
    loop = fight_or_idle(abort)
    assert loop.run(1) == ["+idle"]
    loop.board["A"] = True
    assert loop.run(30) == ["-idle", "+fight"] * aborts


def test_a_condition_never_aborts_branches_to_its_left():
    loop = Loop(Selector(children=(IDLE, Work(name="late", conditions=when("A", "both")))))
    loop.run(1)
    loop.board["A"] = True
    assert loop.run(9) == []


def test_of_two_that_turn_true_only_the_higher_starts():
    first, second = (Work(name=key, conditions=when(key, "both")) for key in "AB")
    loop = Loop(Selector(children=(first, second, IDLE)))
    loop.run(1)
    loop.board["B"] = loop.board["A"] = True
    assert loop.run(3) == ["-idle", "+A"]


def test_a_change_that_is_undone_before_the_think_aborts_nothing():
    loop = fight_or_idle("both")
    loop.run(1)
    loop.board["A"] = True
    loop.board["A"] = False
    assert loop.run(9) == []


def test_a_condition_that_stays_true_does_not_abort_again():
    flee = Do(name="flee", result=False, conditions=when("Health", "both", below=0.5))
    loop = Loop(Selector(children=(flee, IDLE)), Health=0.4)
    assert loop.run(1) == ["flee", "+idle"]
    for health, expected in ((0.3, []), (0.9, []), (0.2, ["-idle", "flee", "+idle"])):
        loop.board["Health"] = health
        assert loop.run(3) == expected


def test_a_branch_that_could_not_start_aborts_nothing():
    fight = Work(name="fight", conditions=(*when("A", "both"), *when("B")))
    loop = Loop(Selector(children=(fight, IDLE)))
    loop.run(1)
    loop.board["A"] = True
    assert loop.run(9) == []


def test_a_branch_that_is_cooling_down_aborts_nothing():
    dodge = Cooldown(child=Do(name="dodge", conditions=when("A", "lower_priority")), seconds=9)
    loop = Loop(Selector(children=(dodge, IDLE)), A=True)
    assert loop.run(4) == ["dodge", "+idle"]
    for value in (False, True):
        loop.board["A"] = value
        assert loop.run(3) == []


def test_a_condition_inside_a_subtree_aborts_branches_outside_it():
    combat = Selector(children=(Work(name="fight", conditions=when("A", "both")),))
    loop = Loop(Selector(children=(Subtree(tree=Tree(blackboard=KEYS, root=combat)), IDLE)))
    loop.run(1)
    loop.board["A"] = True
    assert loop.run(3) == ["-idle", "+fight"]


def test_an_abort_ends_both_sides_of_a_parallel():
    both = Parallel(main=Work(name="m"), background=Work(name="b"), conditions=when("A", "self"))
    loop = Loop(Selector(children=(both, IDLE)), A=True)
    loop.run(1)
    loop.board["A"] = False
    assert loop.run(3) == ["-m", "-b", "+idle"]


def test_no_task_starts_in_a_branch_that_is_about_to_be_aborted():
    hunt = Sequence(children=(Wait(seconds=0.03), Do(name="shoot")), conditions=when("A", "self"))
    loop = Loop(Selector(children=(hunt, IDLE)), A=True)
    loop.run(1)
    loop.board["A"] = False
    assert loop.run(1) == ["+idle"]


def test_a_task_that_clears_its_own_condition_as_it_ends_still_succeeds():
    class Reload(TreeTask):
        async def run(self, agent):
            await agent.wait(0.1)
            agent.blackboard["A"] = False

    loop = Loop(Sequence(children=(Reload(conditions=when("A", "self")), IDLE)), A=True)
    assert loop.run(9) == ["+idle"]


def test_what_a_service_sets_is_acted_on_in_the_same_think():
    class Alarm(Service):
        def run(self, agent):
            agent.blackboard["A"] = agent.clock.now > 0.2

    fight = Work(name="fight", conditions=when("A", "both"))
    loop = Loop(Selector(children=(fight, IDLE), services=(Alarm(interval=0.1),)))
    assert (loop.run(6), loop.run(1)) == (["+idle"], ["-idle", "+fight"])


def test_a_condition_with_no_keys_is_rechecked_at_each_think():
    class Late(Condition):
        def check(self, agent):
            return agent.clock.now > 1

    loop = Loop(Selector(children=(Work(name="bed", conditions=(Late(abort="both"),)), IDLE)))
    assert (loop.run(30), loop.run(1)) == (["+idle"], ["-idle", "+bed"])


ABORTS = st.sampled_from(["none", "self", "lower_priority", "both"])
CONDITIONS = st.just(()) | st.builds(when, st.sampled_from("AB"), ABORTS, is_set=st.booleans())
LEAVES = st.builds(
    Work, seconds=st.sampled_from([None, 0.03, 0.2]), result=st.booleans(), conditions=CONDITIONS
) | st.builds(SetKey, key=st.sampled_from("AB"), value=st.booleans(), conditions=CONDITIONS)


def parents(inner):
    children = st.lists(inner, min_size=1, max_size=3).map(tuple)
    common = {"conditions": CONDITIONS, "services": st.sampled_from([(), (Note(),)])}
    return st.one_of(
        *(
            st.builds(kind, children=children, **common)
            for kind in (Selector, Sequence, RandomSelector)
        ),
        *(st.builds(kind, child=inner, **common) for kind in (Inverter, Repeat)),
        *(st.builds(kind, child=inner, seconds=st.just(0.1)) for kind in (Cooldown, TimeLimit)),
        st.builds(Parallel, main=inner, background=inner, **common),
    )


@given(st.recursive(LEAVES, parents, max_leaves=8), st.text("AB.", min_size=20, max_size=40))
def test_every_task_that_starts_is_cleaned_up_once(root, flips):
    loop, log = Loop(root), []
    for key in flips:
        if key != ".":
            loop.board[key] = not loop.board[key]
        log += loop.run(2)
    loop.runner.close()
    log += loop.run(0)
    assert log.count("+") == log.count("-")
    assert loop.clock.pending_timers == 0 and len(loop.board.changed) == 0
