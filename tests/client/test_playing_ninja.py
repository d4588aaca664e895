"""The ninja game's selection in a real window, with a real mouse and keys."""

import pytest

from tests.client.test_playing import Window
from tests.support.xvfb import virtual_display


@pytest.mark.slow
def test_a_player_clicks_a_ninja_and_opens_the_debug_view(monkeypatch):
    monkeypatch.setattr("tests.client.test_playing.PATIENCE", 240)
    with virtual_display(1280, 720) as x:
        window = Window(x)
        window.until(lambda state: len(state["buttons"]) >= 10, "front_end")
        window.keep("six_games")
        window.click("The Stolen Scroll", "front_end")
        window.click("BURDOCK", "ninja")
        window.until(lambda state: state["phase"] == "Game.Playing", "ninja")
        window.until(lambda state: {"BURDOCK", "160"} <= set(state["texts"]), "ninja")
        x.key("F3")
        state = window.until(lambda state: state["debug"], "ninja")
        assert not state["buttons"]
        window.keep("ninja_debug")
