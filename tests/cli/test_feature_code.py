"""A feature's own Python, and the command's output, going wrong."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import sheliak

RULES = """\
from sheliak.core import Component

print("imported")


class Chatty(Component):
    def on_attach(self):
        self.scene.messages.send("Odd", ratio=float("nan"), cells={(1, 2): {"b", "a"}})
        self.listen("Pawn.Shown", lambda _: self.scene.clock.call_at(float("inf"), print))

    def on_detach(self):
        print("removed")


class Broken(Component):
    def on_attach(self):
        raise KeyError("oops")
"""


@pytest.fixture
def feature(tmp_path):
    folder = tmp_path / "mine"
    (folder / "experiences").mkdir(parents=True)
    (folder / "rules.py").write_text(RULES)
    (folder / "feature.toml").write_text(
        'format = 1\nname = "mine"\ndependencies = ["shooter"]\nmodule = "rules"'
    )
    for name in ("Chatty", "Broken"):
        text = f'extends = "shooter:experiences/elimination"\nrules.{name} = {{}}'
        (folder / "experiences" / f"{name.lower()}.toml").write_text(text)
    return folder


def test_json_stays_json_whatever_a_feature_prints_or_sends(feature, tmp_path):
    log = tmp_path / "events.jsonl"
    done = sheliak("sim", "chatty", "--content", feature, "--seconds", 1, "--json", "--events", log)
    assert json.loads(done.out)["ticks"] == 30
    assert "imported" in done.err and "removed" in done.err
    assert "rules.py:9: [messages] a listener to Pawn.Shown failed" in done.err
    events = map(json.loads, log.read_text().splitlines())
    odd = next(event for event in events if event["event"] == "Odd")
    assert (odd["ratio"], odd["cells"]) == (None, {"(1, 2)": ["a", "b"]})


def test_a_component_that_fails_while_loading_is_reported_by_line(feature):
    done = sheliak("sim", "broken", "--content", feature, status=2)
    assert done.err.startswith(f"{feature / 'rules.py'}:17: KeyError: 'oops'")


def test_a_closed_pipe_ends_a_match_quietly():
    command = [sys.executable, "-m", "sheliak", "sim", "elimination"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"BrokenPipe" not in process.stderr.read()
    assert process.returncode == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_reported():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "sheliak", "list", "--json"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("the output cannot be written") and "Error" not in done.stderr


def test_sim_warns_of_broken_features_that_it_does_not_need_and_plays_on(tmp_path):
    (tmp_path / "torn").mkdir()
    (tmp_path / "torn" / "feature.toml").write_text('format = 1\nname = "torn')
    (tmp_path / "worn" / "listings").mkdir(parents=True)
    (tmp_path / "worn" / "feature.toml").write_text('format = 1\nname = "worn"')
    (tmp_path / "worn" / "listings" / "a.toml").write_text('\ntitel = "A"')
    arguments = ("--content", tmp_path, "--seconds", 3.5, "--json", "--log", "queries")
    done = sheliak("sim", "arena", *arguments)
    assert json.loads(done.out)["ticks"] == 105
    assert "feature.toml:2: " in done.err and "a.toml:2: " in done.err
    assert "[queries]" in done.err
