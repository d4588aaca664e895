"""Real key and mouse events, sent to a real window on a private X server."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from panda3d.core import GamepadButton, InputDevice, WindowProperties

from sheliak.client.gamepads import read_gamepads
from sheliak.client.mouse_look import MouseLook
from tests.support.xvfb import virtual_display


@contextmanager
def probe(mouse):
    with virtual_display(1000, 700) as x:
        process = x.start(
            [sys.executable, "-m", "tests.support.input_probe"],
            env={"SHELIAK_MOUSE": mouse},
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

        def ask(request=""):
            print(request, file=process.stdin, flush=True)
            return SimpleNamespace(**json.loads(process.stdout.readline()))

        ask()
        x.focus("Probe")
        x.ask = ask
        yield x


@pytest.fixture(scope="module")
def window():
    with probe("relative") as x:
        yield x


@pytest.fixture
def x(window):
    window.focus("Probe")
    window.move_to(600, 20)
    window.ask("release")
    return window


def travel(fed):
    return [sum(value[axis] for key, value in fed if key == "mouse_move") for axis in (0, 1)]


def test_keys_have_the_names_that_mappings_use(x):
    x.xdotool("key", "w", "1", "space", "Tab", "Escape", "Left", "F3", "comma", "Prior", "grave")
    pressed = [key for key, value in x.ask().fed if value]
    assert " ".join(pressed) == "w 1 space tab escape left f3 comma page_up backquote"


@pytest.mark.parametrize(("sent", "name"), [("Shift_L", "left_shift"), ("Control_L", "left_ctrl")])
def test_modifiers_neither_rename_nor_swallow_keys_and_clicks(x, sent, name):
    x.ask("capture")
    x.xdotool("keydown", sent, "keydown", "w", "click", 1, "click", 3, "click", 4)
    fed = x.ask().fed
    assert [key for key, value in fed if value] == [
        name,
        "w",
        "mouse_left",
        "mouse_right",
        "wheel_up",
    ]
    x.xdotool("keyup", sent, "keyup", "w")
    assert x.ask().fed == [[name, 0], ["w", 0]]


def check_mouse_look(x, *modes):
    x.move_to(30, 30)
    x.ask()
    captured = x.ask("capture")
    assert captured.mode in modes and captured.hidden and captured.fed == []
    fed = []
    for _ in range(12):
        x.move_by(90, -25)
        fed += x.ask().fed
    assert travel(fed) == [1080, 300], "further than the window is wide, with up positive"
    released = x.ask("release")
    x.move_by(10, 10)
    assert (released.mode, released.hidden, x.ask().fed) == ("absolute", False, [])
    assert x.ask("capture").fed == []


def test_mouse_look_has_no_jump_and_loses_no_motion_whichever_mode_is_granted(x):
    check_mouse_look(x, "relative", "confined")


class RelativeWindow:
    """Xvfb refuses relative mode. This grants it, a frame late, and moves the pointer to do so."""

    def __init__(self):
        self.granted, self.requested = WindowProperties(), WindowProperties()
        self.pointer = SimpleNamespace(x=5, y=5, in_window=False)
        self.get_properties = lambda: self.granted
        self.get_requested_properties = lambda: self.requested
        self.get_pointer = lambda _: self.pointer

    def request_properties(self, properties):
        self.requested = properties

    def grant(self):
        self.granted, self.requested = self.requested, WindowProperties()
        self.pointer.x = 300


def test_in_relative_mode_the_pointer_runs_free_of_the_window():
    window = RelativeWindow()
    mouse = MouseLook(window, relative=True)
    mouse.start()
    assert mouse.motion() == (0, 0)
    window.grant()
    assert [mouse.motion() for _ in range(3)] == [(0, 0)] * 3
    window.pointer.x += 5000
    assert mouse.motion() == (5000, 0)


def test_confined_mouse_look_has_no_jump_and_loses_no_motion_and_closing_unhooks_all():
    with probe("confined") as x:
        check_mouse_look(x, "confined")
        assert x.ask().hooked
        closed = x.ask("close")
        assert (closed.hooked, closed.hidden) == (False, False)


def test_freeing_the_pointer_lets_go_of_the_trigger(x):
    x.ask("capture")
    x.button_down(1)
    assert x.ask().fed == [["mouse_left", 1]]
    assert x.ask("release").fed == [["mouse_left", 0]]
    x.button_up(1)
    assert x.ask().fed == []


def test_losing_the_focus_releases_the_keys_and_the_pointer(x):
    x.ask("capture")
    x.key_down("d")
    x.ask()
    x.unfocus()
    lost = x.ask()
    x.key_up("d")
    assert lost.fed == [["d", 0], ["focus_lost", 1]] and not lost.hidden
    x.focus("Probe")
    assert x.ask().hidden


def test_a_click_works_a_button_and_does_not_reach_the_game(x):
    *_, left, top = next(button for button in x.ask().buttons if button[1] == "cycle_skill")
    x.key_down("Shift_L")
    x.click(left, top)
    x.key_up("Shift_L")
    report = x.ask()
    assert report.sent == [["cycle_skill", ""]]
    assert report.fed == [["left_shift", 1], ["left_shift", 0]]


def test_dragging_off_a_button_cancels_the_click(x):
    x.move_to(*x.ask().buttons[0][3:])
    x.button_down(1)
    x.ask()
    x.move_to(600, 20)
    x.button_up(1)
    assert x.ask().sent == []


def test_hovering_moves_the_focus_and_the_keys_take_it_on(x):
    x.move_to(*x.ask().buttons[1][3:])
    x.ask()
    x.xdotool("key", "Return", "Down", "Return")
    assert x.ask().sent == [["play", "game1"], ["play", "game2"]]


def test_the_wheel_scrolls_the_listings(x):
    x.xdotool("click", "--repeat", 20, "--delay", 1, 5)
    shown = [button[2] for button in x.ask().buttons]
    x.xdotool("click", "--repeat", 20, "--delay", 1, 4)
    assert "game8" in shown and "game0" not in shown
    assert x.ask().buttons[0][2] == "game0"


def test_the_menu_follows_the_size_of_the_window(x):
    *_, left, top = x.ask().buttons[-1]
    x.resize(960, 540)
    *_, new_left, new_top = x.ask().buttons[-1]
    x.resize(640, 360)
    assert (new_left, new_top) == pytest.approx((left * 1.5, top * 1.5), abs=4)


class Pad:
    def __init__(self, pressed=(), **axes):
        self.pressed = pressed
        self.axes = {getattr(InputDevice.Axis, name): value for name, value in axes.items()}

    def poll(self):
        pass

    def has_button_event(self):
        return False

    def find_button(self, button):
        return SimpleNamespace(pressed=button in self.pressed)

    def find_axis(self, axis):
        return SimpleNamespace(known=axis in self.axes, value=self.axes.get(axis, 0.0))


def test_gamepads_are_read_as_one_and_the_furthest_push_wins():
    first = Pad([GamepadButton.face_a()], left_x=0.1, left_y=0.0, right_trigger=0.5)
    second = Pad([GamepadButton.ltrigger()], left_x=0.0, left_y=-0.9)
    assert read_gamepads([first, second]) == {
        "pad_a": 1.0,
        "pad_left_stick": (0.0, -0.9),
        "pad_left_trigger": 1.0,
        "pad_right_trigger": 0.5,
    }
