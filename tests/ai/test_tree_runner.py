import logging
import subprocess
import sys
import tracemalloc
from random import Random
from typing import Annotated

import pytest
from pydantic import ValidationError

from sheliak.ai import (
    Blackboard,
    BlackboardSchema,
    Brain,
    Condition,
    Key,
    KeyOf,
    Selector,
    Senses,
    Sequence,
    Service,
    SetKey,
    StimuliSource,
    Subtree,
    Tree,
    TreeRunner,
    TreeTask,
    Wait,
)
from sheliak.core import Clock, Scene, SheliakError, Signal
from tests.support.trees import KEYS, Do, Loop, Work, when

GUARD = Selector(
    name="Guard",
    children=(
        Sequence(name="Fight", conditions=when("A", "both"), children=(Wait(seconds=99),)),
        Sequence(name="Roam", children=(Wait(seconds=99),)),
    ),
)


def test_one_definition_serves_many_agents_at_under_two_kilobytes_each():
    tree, clock, random = Tree(blackboard=KEYS, root=GUARD), Clock(), Random(1)
    TreeRunner(tree, None, clock, random)
    tracemalloc.start()
    runners = [TreeRunner(tree, None, clock, random) for _ in range(500)]
    for runner in runners[::2]:
        runner.blackboard["A"] = True
    for _ in range(3):
        clock.advance()
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [runner.active_path[1] for runner in runners] == ["Fight", "Roam"] * 250
    assert size / 500 < 2048


def test_a_sleeping_tree_has_nothing_scheduled():
    loop = Loop(Selector(children=(Work(conditions=when("A", "both")), Work())))
    loop.run(1)
    loop.board["Health"] = 0.5
    assert loop.clock.pending_timers == 0


def test_each_change_of_branch_is_announced_and_logged_with_its_reason(caplog):
    caplog.set_level(logging.DEBUG, "sheliak.ai")
    loop, changes = Loop(GUARD), []
    loop.runner.branch_changed.connect(changes.append)
    for alert in (False, True, False):
        loop.board["A"] = alert
        loop.run(3)
    loop.runner.close()
    assert changes == [
        (("Guard", "Roam", "Wait"), "started"),
        (("Guard", "Fight", "Wait"), "Fight took over: A is set"),
        (("Guard", "Roam", "Wait"), "Fight aborted: no longer A is set"),
        ((), "stopped"),
    ]
    assert "Guard > Fight > Wait (Fight took over: A is set)" in caplog.text


class Broken(TreeTask):
    def run(self, agent):
        raise KeyError("oops")


class BrokenLater(TreeTask):
    async def run(self, agent):
        await agent.wait()
        raise KeyError("oops")


@pytest.mark.logs_errors
@pytest.mark.parametrize("task", [Broken(), BrokenLater()])
def test_an_exception_fails_its_task_and_is_logged(task, caplog):
    assert Loop(Selector(children=(task, Work(name="next")))).run(3) == ["+next"]
    assert type(task).__name__ in caplog.text and "oops" in caplog.text


def test_a_task_may_close_its_own_runner():
    class Quit(TreeTask):
        async def run(self, agent):
            try:
                loop.runner.close()
                await agent.wait(1)
            finally:
                agent.actor.append("cleaned")

    loop = Loop(Sequence(children=(Quit(), Do(name="never"))))
    assert loop.run(60) == ["cleaned"]
    assert loop.clock.pending_timers == 0


def test_a_task_may_wait_for_any_signal():
    arrived = Signal()

    class Walk(TreeTask):
        async def run(self, agent):
            return await arrived.wait()

    loop = Loop(Selector(children=(Walk(), Work(name="lost"))))
    loop.run(1)
    arrived.emit(False)
    assert loop.log == ["+lost"]


class Chase(Do):
    target: Annotated[str, KeyOf("actor", "vector")]
    others: tuple[Key, ...] = ()


def test_every_wrong_key_is_reported_at_its_own_place():
    children = (
        Chase(target="Targt", others=("A", "Cont")),
        Chase(target="Health", conditions=when("Mood", above=1)),
        SetKey(key="Count", value="many"),
    )
    with pytest.raises(ValidationError) as caught:
        Tree(blackboard=KEYS, root=Sequence(children=children))
    found = {error["loc"][2:]: error["msg"] for error in caught.value.errors()}
    expected = {
        (0, "target"): "did you mean 'Target'",
        (0, "others", 1): "did you mean 'Count'",
        (1, "target"): "is float, not actor or vector",
        (1, "conditions", 0, "above"): "needs a number",
        (2, "value"): "holds a whole number",
    }
    assert found.keys() == expected.keys()
    assert all(expected[place] in found[place] for place in expected)


def test_a_subtree_needs_its_keys_in_the_tree_that_runs_it():
    inner = Tree(blackboard=BlackboardSchema.of(Count=0.5), root=Do())
    with pytest.raises(ValidationError, match="needs the float key 'Count', but here it is int"):
        Tree(blackboard=KEYS, root=Subtree(tree=inner))
    with pytest.raises(SheliakError, match="needs the float key"):
        TreeRunner(inner, None, Clock(), blackboard=Blackboard(KEYS))


@pytest.mark.parametrize(("width", "cause"), [(1, "64 nodes deep"), (2, "4096 nodes")])
def test_subtrees_cannot_expand_without_limit(width, cause):
    tree = Tree(root=Do())
    with pytest.raises(ValidationError, match=cause):
        for _ in range(40):
            tree = Tree(root=Sequence(children=(Subtree(tree=tree),) * width))


@pytest.mark.parametrize(
    "make", [Condition, Service, TreeTask, lambda: Tree(root={}), lambda: Selector(children=())]
)
def test_a_part_that_could_do_nothing_is_refused(make):
    with pytest.raises(ValidationError):
        make()


def test_trees_load_no_heavy_library():
    code = (
        "import sys; from sheliak.ai import Tree, TreeRunner;"
        "assert not {'numba', 'panda3d', 'rapier3d'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


class Look(Service):
    def run(self, agent):
        agent.blackboard["A"] = any(target.visible for target in agent.actor.get(Senses).targets)


def test_brains_are_staggered_and_each_thinks_in_the_tick_that_it_sensed():
    root = Selector(children=GUARD.children, services=(Look(interval=0.1),))
    scene, tree, saw, fought = Scene(), Tree(blackboard=KEYS, root=root), [], []
    for _ in range(6):
        scene.spawn(), scene.spawn()
        bot = scene.spawn(Brain(tree=tree), Senses(), team=1)
        bot.get(Senses).changed.connect(lambda _: saw.append(scene.clock.tick))
    for _ in range(6):
        scene.step()
    for bot in scene.actors.values():
        if brain := bot.find(Brain):
            brain.branch_changed.connect(lambda _: fought.append(scene.clock.tick))
    scene.spawn(StimuliSource(), position=(0, 5, 0), team=2)
    for _ in range(6):
        scene.step()
    assert saw == fought == [7, 7, 8, 8, 9, 9]


def test_a_brain_stops_restarts_and_leaves_nothing_behind():
    scene, brain = Scene(), Brain(tree=Tree(blackboard=KEYS, root=GUARD))
    bot = scene.spawn(brain)
    brain.blackboard["A"] = True
    for then, path in ((brain.stop, "Fight"), (brain.restart, None), (bot.destroy, "Roam")):
        for _ in range(3):
            scene.step()
        assert brain.active_path[1:2] == ((path,) if path else ())
        then()
    assert scene.clock.pending_timers == 0 and brain.runner is None


def test_a_moving_point_is_no_cause_to_think_unless_it_is_set_or_unset():
    checks = []

    class Counted(Condition):
        def check(self, agent):
            checks.append(agent.clock.tick)
            return True

    guards = (Condition(key="Lead", abort="self"), Counted(key="Mood", abort="self"))
    tree = Tree(
        blackboard=BlackboardSchema.of(Lead=(0, 0, 0), Mood="text"),
        root=Wait(seconds=60, conditions=guards),
    )
    clock = Clock(30)
    runner = TreeRunner(tree, "Rex", clock)
    for step in range(30):
        runner.blackboard["Lead"] = (step, 0, 0)
        clock.advance()
    assert len(checks) == 1 and runner.active_path == ("Wait",)
    runner.blackboard["Lead"] = None
    for _ in range(3):
        clock.advance()
    assert runner.active_path == ()
