"""Real saves reach the real window."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from sheliak.client.watcher import Watcher
from tests.support.workshop import WALL, Workshop
from tests.support.xvfb import virtual_display

WINDOW = Path(__file__).parents[1] / "support" / "reloading_window.py"
PATIENCE = 180


def test_the_watcher_hears_saves_and_deletions_but_not_editors_leavings(tmp_path):
    shop = Workshop(tmp_path.resolve())
    watcher, heard = Watcher([shop.folder]), set()
    wanted = {shop.folder / name for name in ("hud/sign.toml", "hud/new.toml", "input/keys.toml")}
    try:
        assert watcher.ready.wait(PATIENCE)
        for name in (".sign.toml.swp", "#sign.toml#", "sign.toml.bak"):
            shop.write(f"hud/{name}", "?")
        shop.edit("hud/sign.toml", "Hello", "Goodbye")
        shop.write("hud/new.toml", "")
        (shop.folder / "input/keys.toml").unlink()
        deadline = time.monotonic() + PATIENCE
        while not wanted <= heard and time.monotonic() < deadline:
            heard |= watcher.take()
            time.sleep(0.02)
    finally:
        watcher.close()
    assert {path for path in heard if not path.is_dir()} == wanted


@pytest.mark.slow
def test_saving_files_changes_the_window(tmp_path):
    shop = Workshop(tmp_path)
    with virtual_display(960, 540) as display:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        game = display.start([sys.executable, WINDOW, shop.folder], **pipes)

        def ask(request=""):
            print(request, file=game.stdin, flush=True)
            return json.loads(game.stdout.readline())

        def until(name, check):
            began = time.monotonic()
            while not check(state := ask()):
                assert time.monotonic() < began + PATIENCE, state
            print(f"{name}: {time.monotonic() - began:.2f} s")
            ask(tmp_path / f"{name}.png")
            return state

        until("start", lambda state: "Hello" in state["hud"] and state["tick"] > 30)
        for word, following in ("Hello", "One"), ("One", "Two"), ("Two", "Goodbye"):
            shop.edit("hud/sign.toml", word, following)
            state = until("saved", lambda state, word=following: word in state["hud"])
        assert "sign.toml" in state["notices"]

        shop.edit("hud/sign.toml", "size = 40", 'size = "{huge}"')
        state = until("broken", lambda state: "sign.toml:4: size" in state["notices"])
        assert "{huge}" in state["notices"]
        assert "Goodbye" in state["hud"]
        shop.edit("hud/sign.toml", '"{huge}"', "60")
        until("mended", lambda state: "NOT RELOADED" not in state["notices"])

        shop.edit("maps/yard.toml", "]\nstarts", WALL)
        until("wall", lambda state: state["wall"])
        shop.edit("bodies/dummy.toml", "mannequin", "brawler")
        until("body", lambda state: "dummy.toml" in state["notices"])

        shop.write("rules.py", "")
        shop.edit("experiences/bench.toml", '"Orange" }', '"Orange" }, { name = "Red" }')
        later = until("restart", lambda state: "F5" in state["notices"])
        assert "rules.py" in later["notices"]
        assert later["tick"] > state["tick"]
        display.focus("Workshop")
        display.key("F5")
        state = until("restarted", lambda state: state.get("teams") == 3)
        assert "F5" not in state["notices"]
