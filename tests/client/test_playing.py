"""The whole game, in a real window, with real key and mouse events."""

import json
import os
import subprocess
import sys
import time
from math import dist

import pytest

from tests.support.matches import ROOT
from tests.support.xvfb import virtual_display

PATIENCE = 240


class Window:
    def __init__(self, x, *content):
        command = [sys.executable, ROOT / "tests/support/window.py", *content]
        self.process = x.start(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.x = x
        x.focus("Sheliak")

    def ask(self, request=""):
        self.process.stdin.write(f"{request}\n")
        self.process.stdin.flush()
        answer = self.process.stdout.readline()
        assert answer, self.process.stderr.read()
        return json.loads(answer)

    def until(self, holds, screen):
        deadline = time.monotonic() + PATIENCE
        while (state := self.ask())["screen"] != screen or not holds(state):
            assert time.monotonic() < deadline, state
        return state

    def click(self, text, screen):
        def place(state):
            return next((at for name, at in state["buttons"].items() if text in name), None)

        self.x.click(*map(round, place(self.until(place, screen))))

    def keep(self, name):
        """Set SHELIAK_SCREENSHOTS to a folder to see what the test saw."""
        if folder := os.environ.get("SHELIAK_SCREENSHOTS"):
            self.ask(f"{folder}/{name}.png")


@pytest.fixture
def x(settings_file):
    with virtual_display(1280, 720) as display:
        yield display


def test_a_player_picks_elimination_moves_jumps_aims_fires_reloads_and_leaves(x):
    window = Window(x)

    def until(holds):
        return window.until(holds, "elimination")

    window.until(lambda state: len(state["buttons"]) >= 3, "front_end")
    window.keep("menu")
    window.click("Elimination", "front_end")
    window.until(lambda _: True, "loading")
    window.keep("loading")
    state = until(lambda state: state["phase"] == "Game.Warmup")
    assert state["players"] == 8
    assert len({progress for progress in state["progress"] if 0 < progress < 1}) > 1
    window.keep("warm_up")
    start = until(lambda state: state["phase"] == "Game.Playing")

    x.key_down("w")
    until(lambda state: dist(state["position"], start["position"]) > 2)
    x.key_up("w")
    x.key("space")
    until(lambda state: "Cue.Pawn.Jump" in state["events"])
    x.key("Shift_L")
    until(lambda state: "Cue.Dash" in state["events"])
    x.key_down("Control_L")
    until(lambda state: state["crouched"])
    x.key_up("Control_L")

    x.move_by(80, -40)
    turned = until(lambda state: state["pitch"] > 1)
    assert -45 < (turned["yaw"] - start["yaw"] + 180) % 360 - 180 < -2
    x.button_down(3)
    until(lambda state: state["field_of_view"] < 61)
    x.button_down(1)
    until(lambda state: state["weapon"]["magazine"] < 27)
    window.keep("firing")
    x.button_up(1)
    x.button_up(3)
    until(lambda state: state["field_of_view"] > 79)

    x.key("r")
    until(lambda state: state["weapon"]["reloading"])
    window.keep("reloading")
    reloaded = until(lambda state: state["weapon"]["magazine"] == 30)
    assert reloaded["weapon"]["spare"] < 177
    x.key("2")
    until(lambda state: state["weapon"]["title"] == "Pistol")
    x.key_down("Tab")
    until(lambda state: "You" in state["texts"] and "Altair" in state["texts"])
    window.keep("scoreboard")
    x.key_up("Tab")

    x.key("Escape")
    paused = until(lambda state: "Resume" in state["buttons"])
    window.keep("paused")
    time.sleep(0.3)
    assert window.ask()["tick"] == paused["tick"]
    window.click("Leave", "elimination")
    window.click("Quit", "front_end")
    assert window.process.wait(PATIENCE) == 0
    assert "Traceback" not in window.process.stderr.read()


@pytest.mark.parametrize("plays", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_folder_of_toml_adds_a_mode_to_the_menu_and_a_broken_one_leaves_the_menu_whole(
    x, tmp_path, plays
):
    broken = tmp_path / "broken"
    files = {
        "feature.toml": 'format = 1\nname = "broken"\ndependencies = ["shooter"]',
        "listings/broken.toml": 'title = "A broken {one}"\nexperience = "broken"\norder = -9',
        "experiences/broken.toml": 'extends = "shooter:experiences/elimination"\ntitel = "x"',
    }
    for name, text in files.items():
        (broken / name).parent.mkdir(parents=True, exist_ok=True)
        (broken / name).write_text(text)
    window = Window(x, ROOT / "examples/instagib", broken)
    window.click("A broken {one}", "front_end")
    failed = window.until(lambda state: "Back" in state["buttons"], "front_end")
    assert "broken.toml:2:" in "".join(failed["texts"])
    window.keep("error")
    window.click("Back", "front_end")
    window.until(lambda state: "Back" not in state["buttons"], "front_end")
    for _ in range(8):
        if any("Instagib" in name for name in window.ask()["buttons"]):
            break
        x.key("Down")
    window.until(lambda state: any("Instagib" in name for name in state["buttons"]), "front_end")
    if plays:
        window.click("Instagib", "front_end")
        playing = window.until(lambda state: state["weapon"], "instagib")
        assert (playing["weapon"]["title"], playing["players"]) == ("Railgun", 8)


@pytest.mark.slow
def test_settings_are_changed_by_mouse_and_keys_and_a_damaged_file_is_reported(settings_file, x):
    settings_file.write_text("format = 1\nvolume = 11\n")
    window = Window(x)

    def until(holds):
        return window.until(holds, "front_end")

    assert "settings.toml:2:" in "".join(until(lambda state: "Back" in state["buttons"])["texts"])
    window.keep("damaged")
    x.key("Escape")
    window.click("Settings", "front_end")
    window.click("Player name", "front_end")
    until(lambda state: "You_" in state["texts"])
    x.xdotool("key", "BackSpace", "BackSpace", "BackSpace", "A", "d", "a", "Return")
    state = until(lambda state: state["settings"]["name"] == "Ada" and "Volume" in state["buttons"])
    left, top = state["buttons"]["Volume"]
    scale = state["size"][0] / 1280
    x.move_to(left + round(300 * scale), top)
    x.button_down(1)
    until(lambda state: state["settings"]["volume"] < 1)
    x.move_to(left + round(246 * scale), top)
    until(lambda state: state["settings"]["volume"] == 0.5)
    x.button_up(1)
    window.keep("settings_general")
    x.xdotool("key", "Down", "Down", "Right")
    until(lambda state: state["size"] == [1600, 900])
    x.key("Left")
    until(lambda state: state["size"] == [1280, 720])
    x.xdotool("windowmove", "--sync", x.window, 0, 0)

    window.click("KEYBOARD", "front_end")
    window.click("Space", "front_end")
    until(lambda state: "Press a key or a mouse button" in state["texts"])
    window.keep("settings_capture")
    x.click(20, 20, 3)
    until(lambda state: "Right mouse was swapped: Staff and Aim are now Space." in state["texts"])
    window.keep("settings_keys")
    x.key("Escape")
    window.click("Quit", "front_end")
    assert window.process.wait(PATIENCE) == 0
    assert 'jump = ["mouse_right"]' in settings_file.read_text()
    assert settings_file.with_name("settings.set-aside-1.toml").read_text().endswith("= 11\n")


@pytest.mark.slow
def test_two_players_share_one_keyboard(x):
    window = Window(x)

    def until(holds):
        return window.until(holds, "elimination")

    window.click("Players", "front_end")
    window.until(lambda state: "Players: 2 (split)" in state["buttons"], "front_end")
    window.keep("menu_for_two")
    window.click("Elimination", "front_end")
    assert "I J K L" in until(lambda state: "Arrows" in state["halves"][1])["halves"][1]
    one, two = until(lambda state: state["phase"] == "Game.Playing")["places"][:2]
    x.xdotool("keydown", "i", "keydown", "Left")
    state = until(
        lambda state: (
            dist(state["places"][1], two) > 9 and dist(state["places"][1][:3], two[:3]) > 1
        )
    )
    x.xdotool("keyup", "i", "keyup", "Left")
    assert dist(state["places"][0], one) < 0.5
    x.key_down("w")
    until(lambda state: dist(state["places"][0], one) > 2)
    x.key_up("w")
    window.keep("split_screen")
    x.key("Escape")
    assert until(lambda state: "Resume" in state["buttons"])["texts"].count("PAUSED") == 1
    window.keep("split_paused")
    x.key("Escape")
    until(lambda state: "Resume" not in state["buttons"])
