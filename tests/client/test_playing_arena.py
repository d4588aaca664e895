"""Arena in a real window, with real key events."""

import pytest

from tests.client.test_playing import Window
from tests.support.xvfb import virtual_display


@pytest.mark.slow
def test_a_player_picks_arena_walks_the_lanes_bombs_and_pauses():
    with virtual_display(800, 450) as x:
        window = Window(x)

        def until(holds):
            return window.until(holds, "arena")

        window.click("Arena", "front_end")
        state = until(lambda state: "ROUND 1" in state["texts"])
        assert state["players"] == 4
        window.keep("arena_countdown")
        west, north, _ = until(lambda state: state["phase"] == "Game.Round.Playing")["position"]

        x.key_down("d")
        until(lambda state: state["position"][0] > west + 1.5)
        x.key_up("d")
        x.key("space")
        until(lambda state: "Cue.Bomb.Placed" in state["events"])
        x.key_down("Left")
        until(lambda state: state["position"][0] < west + 1)
        x.key_down("Down")
        until(lambda state: state["position"][1] < north - 1)
        x.key_up("Left")
        x.key_up("Down")
        window.keep("arena_bomb")

        x.key("Escape")
        until(lambda state: "Resume" in state["buttons"])
        window.keep("arena_paused")
        window.click("Leave", "arena")
        window.until(lambda _: True, "front_end")
