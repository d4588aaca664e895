import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from sheliak.client.render.resources import MAX_JOINTS
from sheliak.client.viewer import Model
from sheliak.client.viewer.puppet import batches
from sheliak.motion import Pose, Skeleton
from tests.support.walks import write_character, write_walks
from tests.support.xvfb import PATIENCE, virtual_display


class Window:
    def __init__(self, x, process):
        self.x, self.process = x, process

    def ask(self, request=""):
        print(request, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, self.process.stderr.read()
        return json.loads(answer)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition(state := self.ask()):
            assert time.monotonic() < deadline, state
        return state

    def press(self, key, condition):
        self.x.key(key)
        return self.until(condition)


@contextmanager
def viewer(*arguments):
    with virtual_display() as x:
        command = [sys.executable, "-m", "tests.support.viewer", "motion", "view", *arguments]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        window = Window(x, x.start(command, cwd=Path(__file__).parents[3], text=True, **pipes))
        window.ask()
        x.focus("Sheliak motion")
        yield window
        x.key("Escape")
        assert window.process.wait(PATIENCE) == 0


def shows(words):
    return lambda state: any(words in text for text in state["texts"])


def chain(count, length):
    offsets = np.tile((0.0, 0.0, length), (count, 1))
    return Skeleton(tuple(map(str, range(count))), tuple(range(-1, count - 1)), offsets)


def test_bones_reach_from_joint_to_joint_however_they_are_posed():
    skeleton = chain(4, 0.5)
    rotations = np.random.default_rng(1).normal(size=(4, 4))
    rotations /= np.linalg.norm(rotations, axis=1, keepdims=True)
    world = skeleton.model_matrices(Pose(rotations, np.zeros(3)))
    world[3, 3, :3] += 1.0
    vertices = Model.of_skeleton(skeleton).bones.posed(world)
    for place in world[:, 3, :3]:
        assert np.linalg.norm(vertices - place, axis=1).min() < 1e-6


def test_a_mesh_on_many_joints_is_drawn_whole_in_parts():
    bones = Model.of_skeleton(chain(200, 0.01)).bones
    parts = list(batches(bones))
    assert max(len(np.unique(bones.joints[part])) for part in parts) <= MAX_JOINTS
    assert sorted(np.concatenate(parts).tolist()) == bones.triangles.tolist()


@pytest.mark.parametrize(("length", "scale"), [(1.8, 1), (160, 0.01), (0.018, 100), (0, 1)])
def test_a_tiny_or_huge_model_is_scaled_by_a_power_of_ten(length, scale):
    assert Model.of_skeleton(chain(2, length)).scale == pytest.approx(scale)


def test_a_clip_is_scrubbed_and_a_character_steered(tmp_path):
    with viewer(write_walks(tmp_path)) as window:
        window.press("Down", lambda state: state["clip"] == "tall")
        window.press("Home", lambda state: state["frame"] == 0 and not state["playing"])
        window.press("Right", shows("Frame 1 of 90"))
        seen = window.ask("colours")
        assert seen["orange"] > 300 and seen["blue"] > 300
        window.x.click(*seen["timeline"][0])
        window.until(shows("Frame 45 of 90"))

        window.press("Tab", lambda state: state["steering"])
        window.x.key_down("a")
        # The view looks along 25°, so its left is 115°.
        state = window.until(lambda state: state["speed"] > 1 and state["yaw"] > 105)
        assert state["body"][0] < -0.1 and shows("cost")(state)


@pytest.mark.slow
def test_every_control_works(tmp_path):
    with viewer(write_character(tmp_path / "hero.glb"), write_walks(tmp_path / "walks")) as window:
        x = window.x
        window.press("space", shows("paused"))
        assert window.ask("colours")["orange"] < 50
        x.key("b")
        window.until(lambda _: window.ask("colours")["orange"] > 300)
        window.press("Up", lambda state: state["clip"] == "walk")
        window.press("Left", shows("Frame 90 of 90"))
        x.key("minus")
        state = window.press("space", shows("playing at 0.5×"))

        middle, height = state["timeline"][0]
        x.move_to(middle, height)
        x.button_down(1)
        window.until(shows("Frame 45"))
        x.move_to(1270, height)
        assert window.until(shows("Frame 90"))["camera"] == state["camera"]
        x.button_up(1)
        x.move_to(600, 300)
        x.button_down(3)
        window.ask(), window.ask(), window.ask()
        x.move_to(650, 340)
        window.until(lambda state: state["camera"][:2] == pytest.approx([10, -28]))
        x.button_up(3)
        x.click(650, 340, 4)
        window.until(lambda state: state["camera"][2] < 1)

        x.key("equals")
        window.press("Tab", lambda state: state["steering"])
        x.key_down("w")
        window.until(lambda state: state["body"][1] > 1 and state["prints"] > 1)
        x.key_down("f")
        x.key_up("w")
        x.key_down("s")
        state = window.until(lambda state: state["body"][1] < 0)
        assert state["yaw"] == pytest.approx(10, abs=2)
        window.press("Tab", shows("Frame"))


@pytest.mark.slow
def test_a_fox_can_be_watched_but_not_steered(third_party_file):
    with viewer(third_party_file("motion/exporters/gltf/Fox.glb")) as window:
        assert window.ask("colours")["orange"] > 3000
        assert not window.press("Tab", shows("cannot be steered"))["steering"]
