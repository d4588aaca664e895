"""Plaza in a real window, with real key events."""

from math import dist

import pytest

from tests.client.test_playing import Window
from tests.support.xvfb import virtual_display


@pytest.mark.slow
def test_a_player_picks_plaza_walks_up_greets_and_looks_at_the_search():
    with virtual_display(1280, 720) as x:
        window = Window(x)

        def until(holds):
            return window.until(holds, "plaza")

        def scrolled_to_plaza(state):
            listed = any("Plaza" in name for name in state["buttons"])
            if not listed:
                x.click(150, 200, button=5)
            return listed

        def shows(words):
            return lambda state: any(text.startswith(words) for text in state["texts"])

        window.until(scrolled_to_plaza, "front_end")
        window.keep("plaza_menu")
        window.click("Plaza", "front_end")
        start = until(shows("YOUR GREETINGS"))["position"]
        window.keep("plaza_start")
        x.key_down("w")
        until(lambda state: dist(state["position"], start) > 3)
        x.key_up("w")
        until(shows("Greet "))
        window.keep("plaza_prompt")

        def press_until_greeted(state):
            if shows("Greet ")(state):
                x.key("e")
            return "Interaction.Started" in state["events"]

        tick = until(press_until_greeted)["tick"]
        until(lambda state: state["tick"] > tick + 30)
        window.keep("plaza_greeting")
        until(lambda state: "Cue.Greeted" in state["events"] and "1" in state["texts"])

        x.key("F3")
        tick = until(lambda state: state["debug"] and "Islands 0" not in state["debug"][-5])["tick"]
        until(lambda state: state["tick"] > tick + 10)
        window.keep("plaza_debug")
        x.key("F3")
        until(lambda state: not state["debug"])
        x.key("Escape")
        window.click("Leave", "plaza")
        window.until(lambda _: True, "front_end")
