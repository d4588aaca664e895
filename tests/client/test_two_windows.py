"""Two real windows, with real keys and a real clipboard: one hosts, and the other joins it."""

import subprocess
import sys
import time
from math import dist

import pytest

from sheliak.net import Server
from tests.client.test_playing import PATIENCE, Window
from tests.support.commands import sheliak
from tests.support.matches import ROOT
from tests.support.xvfb import virtual_display

MENU, GAME = "front_end", "elimination"


class OnlineWindow(Window):
    def __init__(self, x, folder, left):
        folder.mkdir()
        env = {"SHELIAK_SETTINGS": str(folder / "settings.toml"), "SHELIAK_QUALITY": "low"}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, ROOT / "tests/support/online_window.py"]
        self.x, self.process = x, x.start(command, env, text=True, **pipes)
        self.until(lambda _: True, MENU)
        # Both windows have one title.
        (x.window,) = set(x.xdotool("search", "--name", "Sheliak").split()) - {x.window}
        x.xdotool("windowmove", x.window, left, 0, "windowfocus", "--sync", x.window)
        x.resize(960, 540)
        self.until(lambda state: state["size"] == [960, 540], MENU)
        self.shows("Elimination", MENU)

    def shows(self, text, screen):
        return self.until(lambda state: any(text in one for one in state["texts"]), screen)

    def fill(self, field, text):
        self.click(field, MENU)
        self.shows("Ctrl+U", MENU)
        self.x.key("ctrl+u")
        self.x.xdotool("type", "--", text)
        self.keep("entry")
        self.x.key("Return")
        self.until(lambda state: "Done" not in state["buttons"], MENU)


@pytest.mark.slow
def test_one_window_hosts_and_another_pastes_its_join_line_plays_and_hears_it_end(tmp_path):
    with virtual_display(1920, 720) as x:
        ada = OnlineWindow(x, tmp_path / "ada", 0)
        ada.keep("menu")
        ada.click("Host a game", MENU)
        ada.shows("This computer only", MENU)
        ada.fill("Password", "open sesame")
        ada.fill("Player name", "Ada")
        ada.keep("host")
        ada.click("Start hosting", MENU)
        ada.shows("% loss", GAME)
        x.key("Escape")
        ada.click("Copy", GAME)
        tick = ada.shows("Copied", GAME)["tick"]
        ada.keep("hosting")
        ada.until(lambda state: state["tick"] > tick + 10 and "ONLINE" in state["texts"], GAME)

        bob = OnlineWindow(x, tmp_path / "bob", 960)
        bob.click("Join a game", MENU)
        bob.shows("Join line", MENU)
        x.key("ctrl+v")
        bob.shows("127.0.0.1:", MENU)
        bob.fill("Player name", "Bob")
        bob.click("Join the game", MENU)
        bob.shows("needs a password", MENU)
        bob.keep("refused")
        x.key("Escape")
        bob.fill("Password", "open sesame")
        bob.keep("join")
        bob.click("Join the game", MENU)
        ada.shows("Bob joined", GAME)
        ada.keep("joined")
        state = bob.until(lambda s: s["phase"] == "Game.Playing" and s["places"]["Bob"], GAME)
        start = state["places"]["Bob"]
        x.key_down("w")
        for window in (bob, ada):
            window.until(lambda state: dist(state["places"]["Bob"] or start, start) > 3, GAME)
        x.key_up("w")
        x.key("F4")
        bob.shows("only in a local match", GAME)
        bob.keep("playing")

        ada.process.kill()
        bob.shows("the server has stopped", MENU)
        bob.keep("stopped")
        # The server holds the dead window's error stream open until it ends too.
        assert "Traceback" not in ada.process.stderr.read()
        x.key("Escape")
        bob.click("Join a game", MENU)
        bob.shows("LAST JOINED", MENU)
        bob.keep("recent")


@pytest.mark.slow
def test_the_command_exits_with_2_and_the_reason_if_it_never_gets_in(tmp_path):
    (tmp_path / "password").write_text("wrong\n")
    with virtual_display() as x, Server("arena", password="right") as server:
        options = ["--connect", server.address, "--password-file", tmp_path / "password"]
        command = [sys.executable, "-m", "sheliak", "play", *options]
        window = x.start(command, stderr=subprocess.PIPE, text=True)
        deadline = time.monotonic() + PATIENCE
        while window.poll() is None and time.monotonic() < deadline:
            time.sleep(server.poll())
        assert window.returncode == 2
        assert f"join 127.0.0.1:{server.port}: the password is wrong" in window.stderr.read()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--connect", "nonsense"], "HOST:PORT"),
        (["arena", "--connect", "127.0.0.1:1"], "an experience cannot go with --connect"),
        (["--password-file", "none"], "give --connect too"),
    ],
)
def test_bad_options_are_refused_before_a_window_opens(options, cause):
    assert cause in sheliak("play", *options, status=2).err
