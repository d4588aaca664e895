"""The inspector in a real window, with real keys."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from sheliak.client.inspector.browser import Browser
from sheliak.client.inspector.widgets import inspector_widgets
from sheliak.match.why.answer import said
from tests.support.xvfb import virtual_display

WINDOW = Path(__file__).parents[1] / "support" / "inspector_window.py"


def test_its_panels_are_valid_and_a_long_answer_pages():
    assert len(inspector_widgets()) == 3
    reasons = [said("reason", f"reason {number}") for number in range(40)]
    report = {"time": 0, "actors": [{"id": 1, "name": "Ada"}], "actor": 1, "question": "ready"}
    report |= {"questions": ["ready"], "answer": said("ready", "yes", reasons).as_dict()}
    browser = Browser(lambda *_: report, None)
    assert browser.model["below"] == 40 - len(browser.model["reasons"]) > 0
    for _ in range(9):
        browser.press("page_down")
    assert (browser.model["reasons"][-1]["text"], browser.model["below"]) == ("reason 39", 0)


@pytest.mark.slow
def test_it_opens_pauses_steps_browses_and_closes():
    with virtual_display(960, 540) as display:
        command = [sys.executable, WINDOW, "elimination", "960", "540"]
        window = display.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

        def after(*keys):
            for key in keys:
                display.key(key)
                # A frame may be under way; the next hears the key, and the one after shows it.
                for _ in range(3):
                    look()
            return look()

        def look():
            window.stdin.write("\n")
            window.stdin.flush()
            return json.loads(window.stdout.readline())

        def shows(state, words):
            return any(words in text for text in state["texts"])

        display.focus("Inspected")
        assert look()["texts"] == []
        paused = after("F4", "p")
        assert shows(paused, "Inspector, paused")
        assert shows(paused, "is ready")
        browsed = after("Right", "Down")
        assert shows(browsed, ": state")
        assert shows(after("bracketright", "bracketright"), "Health is 100")
        assert look()["tick"] == paused["tick"]
        assert after("period")["tick"] == paused["tick"] + 1
        closed = after("Escape")
        assert (closed["texts"], closed["menu"]) == ([], False)

        in_menu = after("Escape", "F4", "Down", "Return")
        assert in_menu["menu"]
        assert shows(in_menu, "ASK WHY")
        assert after("Down")["tick"] == in_menu["tick"]
