import json
import re
import subprocess
import sys

import pytest

from sheliak import Command
from sheliak.core import Request
from sheliak.match.debug_feed import ASK, REPORT, STOP, DebugFeed
from tests.support.matches import ROOT, heard, open_match


def test_frames_carry_reports_only_while_someone_asks_and_the_hash_stays():
    options = {"experience": "plaza", "players": ["Ada", "Bob"], "bots": 30, "seed": 1}
    with open_match(**options) as match, open_match(**options) as unwatched:
        feed, (ada, bob) = DebugFeed(match.scene), match.players[:2]
        viewer = match.watch(ada)

        def reports_after(player, request, seconds=0.5):
            match.step({player: Command(requests=(Request(request),))})
            match.run(seconds)
            return [event.fields for event in viewer.frame().events if event.name == REPORT]

        assert not reports_after(ada, "Other", 5)
        members = [m for one in reports_after(ada, ASK)[-1]["islands"] for m in one["members"]]
        assert all(len(member["trajectory"]) > 1 for member in members)
        roles = {m["best"]["role"] for m in members if m["best"] and m["best"]["running"]}
        assert {"first", "second"} <= roles
        assert reports_after(bob, ASK)
        assert reports_after(ada, STOP)
        assert not reports_after(bob, STOP)
        feed.close()
        unwatched.run(match.time)
        assert match.hash() == unwatched.hash()


def test_a_game_without_interactions_reports_nothing():
    with open_match() as match:
        reports = heard(match, REPORT)
        DebugFeed(match.scene).watch(None, True)
        match.run(0.5)
        assert not reports


@pytest.mark.slow
def test_islands_and_costs_are_drawn_only_while_the_view_is_on():
    command = [sys.executable, ROOT / "tests/support/debug_pictures.py"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    seen = json.loads(done.stdout)
    assert seen["before"] == seen["after"] == {"pixels": 0, "reports": 0, "texts": []}
    assert seen["on"]["pixels"] > 200
    assert "first" in seen["on"]["texts"]
    assert any(re.fullmatch(r"-?\d+\.\d\d [<>] 1", text) for text in seen["on"]["texts"])
    assert seen["hash"] == seen["headless"]
