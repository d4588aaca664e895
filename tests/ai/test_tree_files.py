import pytest

from sheliak.ai import Key, TreeRunner, TreeTask
from sheliak.ai.schema import CLASSES
from sheliak.content import ContentError, load_definitions
from sheliak.core import Clock


class Shout(TreeTask):
    words: Key

    def run(self, agent):
        agent.actor.append(agent.blackboard[self.words])


BLACKBOARD = """
[keys]
Target = "actor"
Health = 1.0
Mood = { kind = "text", default = "calm" }
"""
GUARD = """blackboard = "guard"
[root]
type = "Selector"

[[root.children]]
type = "Parallel"
name = "Flee"
conditions = [{ key = "health", below = 0.3, abort = "Both" }]
main = { type = "Wait", seconds = 9 }
background = { type = "Subtree", tree = "panic" }

[[root.children]]
type = "Sequence"
children = [
    { type = "Shout", words = "Mood" },
    { type = "Wait", seconds = 9, deviation = 0.5 },
]
"""
PANIC = """blackboard = "guard"
[root]
type = "Sequence"
children = [{ type = "SetKey", key = "Mood", value = "help" }, { type = "Shout", words = "Mood" }]
"""


def load(folder, guard):
    files = {"blackboards/guard": BLACKBOARD, "trees/guard": guard, "trees/panic": PANIC}
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / f"{name}.toml").write_text(text)
    return load_definitions(folder, (*CLASSES, Shout)).get("trees/guard")


def test_a_tree_runs_from_a_folder_of_data(tmp_path):
    clock, said = Clock(), []
    runner = TreeRunner(load(tmp_path, GUARD), said, clock)
    for health in (1, 0.2):
        runner.blackboard["Health"] = health
        for _ in range(3):
            clock.advance()
    assert said == ["calm", "help"] and runner.active_path == ("Selector", "Flee", "Wait")


def test_wrong_keys_are_reported_at_their_own_lines(tmp_path):
    with pytest.raises(ContentError) as caught:
        load(tmp_path, GUARD.replace('"health"', '"Helth"').replace('"Mood"', '"Mod"'))
    first, second = caught.value.problems
    assert first.line == 8 and "did you mean 'Health'" in first.cause
    assert second.line == 15 and "did you mean 'Mood'" in second.cause
