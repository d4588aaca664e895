import json
import subprocess
import sys

import pytest

from tests.support.matches import ROOT


@pytest.mark.parametrize("trips", [3, pytest.param(50, marks=pytest.mark.slow)])
def test_trips_to_a_match_and_back_leave_nothing_behind_and_a_window_changes_no_hash(trips):
    command = [sys.executable, ROOT / "tests/support/trips.py", str(trips)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    first, *rest = map(json.loads, done.stdout.splitlines())
    assert first["tick"] > 550 and first["hash"] == first["headless"]
    # The front end's match and replica.
    assert first["alive"]["Scene"] == 2
    assert [line["alive"] for line in rest] == [first["alive"]] * (trips - 1)
