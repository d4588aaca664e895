"""`--record` and `sheliak replay`, as real processes."""

import json
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from sheliak.match import Recording, ReplayError
from tests.support.commands import sheliak
from tests.support.matches import FEATURES
from tests.support.replays import SAMPLE, chunks_of, file_of

RANGE = ("--content", FEATURES)


def test_with_no_display_it_is_summed_up_and_its_text_stays_text(tmp_path):
    chunks, path = chunks_of(SAMPLE.read_bytes()), tmp_path / "odd.replay"
    chunks[0][1]["map"] = "\x1b[2J[red]\nVerified"
    path.write_bytes(file_of(chunks[:-1]))
    said = sheliak("replay", path)
    assert "on \\x1b[2J[red] Verified," in said.out and "6.0 s of play. Seed 4" in said.out
    assert "cut short" in said.err


@pytest.mark.slow
def test_a_replay_gives_the_summary_of_its_sim_and_verifies(tmp_path):
    path, sim = tmp_path / "a.replay", ("sim", "range", "--bots", 4, "--seconds", 8, "--json")
    plain = json.loads(sheliak(*sim, *RANGE).out)
    recorded = json.loads(sheliak(*sim, *RANGE, "--record", path).out)
    read = json.loads(sheliak("replay", path, "--json").out)
    verified = json.loads(sheliak("replay", path, "--json", "--verify", *RANGE).out)
    for key in plain.keys() - {"cpu_seconds"}:
        assert plain[key] == recorded[key] == read[key] == verified[key]
    assert verified["verified"] and verified["cpu_seconds"] > 0 and read["complete"]

    change = ("--set", "items/rifle.weapon.magazine=7")
    said = sheliak("replay", path, "--verify", *RANGE, *change, status=1).out
    assert "differs at tick" in said and "Inventory" in said and "without --set" in said
    assert "feature 'range'" in sheliak("replay", path, "--verify", status=2).err

    kept = path.read_bytes()
    sheliak("sim", "no_such_game", "--record", path, status=2)
    assert path.read_bytes() == kept
    path.write_bytes(kept[:-100] + bytes(100))
    assert "damaged" in sheliak("replay", path, "--verify", *RANGE, status=1).err
    for bad in (tmp_path, tmp_path / "none", __file__):
        assert sheliak("replay", bad, status=2).err.startswith(str(bad))


@pytest.mark.slow
@pytest.mark.parametrize("command", [("sim",), ("serve", "--port", "0")])
def test_a_killed_recording_opens_and_verifies(tmp_path, command):
    path, ticks = tmp_path / "killed.replay", 0
    arguments = (*command, "range", "--bots", "2", "--record", path, *RANGE)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-m", "sheliak", *arguments], **quiet) as process:
        try:
            deadline = time.monotonic() + 120
            while ticks < 150:
                assert time.monotonic() < deadline and process.poll() is None
                time.sleep(0.05)
                with suppress(ReplayError), Recording(path) as recording:
                    ticks = recording.last_tick
        finally:
            process.kill()
    summary = json.loads(sheliak("replay", path, "--json", "--verify", *RANGE).out)
    assert summary["ticks"] >= ticks and summary["verified"] and not summary["complete"]
