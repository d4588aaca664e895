"""The command, with real processes that die."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import pytest

from sheliak.lab.batches.forks import can_fork
from tests.support.batches import (
    RULE,
    batch,
    files_in,
    read_rows,
    replay_arguments,
    start_batch,
    wait_until,
    write_dice,
)
from tests.support.commands import sheliak

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="sends signals")]

_IN_NAMESPACE = ("unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh")


class Paused:
    """A batch of 12 whose seventh match waits, the first time, until its gate is deleted."""

    def __init__(self, folder):
        self.game, self.gate = write_dice(folder), folder / "gate"
        self.passed = folder / "gate.passed"
        self.arguments = (
            *("dice", "--content", self.game, "--matches", 12, "--side", "a.damage=2"),
            *("--set", f"{RULE}.pauses=6", "--set", f"{RULE}.gate={self.gate}"),
            *("--set", f"{RULE}.raises=2", "--seconds", 5),
        )

    def start(self, out, *options):
        """Gives the batch, and the id of the worker that has paused."""
        self.gate.unlink(missing_ok=True)
        self.passed.unlink()
        process = start_batch(*self.arguments, "--out", out, *options)
        wait_until(lambda: self.gate.exists() or process.poll() is not None)
        return process, int(self.gate.read_text())


@pytest.fixture(scope="module")
def paused(tmp_path_factory):
    game = Paused(folder := tmp_path_factory.mktemp("paused"))
    game.passed.touch()
    batch(*game.arguments, "--out", folder / "one", "--workers", 1)
    game.rows = read_rows(folder / "one")
    assert len({row["hash"] for row in game.rows}) == 12
    return game


@pytest.fixture
def sealed():
    """Python in a network of its own, which has only loopback: Ray is tried nowhere else."""
    if find_spec("ray") is None:
        pytest.skip("Ray is not installed")
    if not shutil.which("unshare") or subprocess.run([*_IN_NAMESPACE, "true"]).returncode:
        pytest.skip("Ray is tested only inside `unshare -n`, which is not available here")
    return (*_IN_NAMESPACE, sys.executable)


def journalled(out):
    lines = (out / "journal.jsonl").read_text().splitlines()[1:]
    return sorted(json.loads(line)["number"] for line in lines)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def test_several_processes_give_the_same_rows_and_a_command_their_hash(paused, tmp_path):
    out, err = batch(*paused.arguments, "--out", tmp_path, "--workers", 3)
    assert read_rows(tmp_path) == paused.rows
    assert "12 of 12 matches, 1 went wrong" in err and "Match 3, seed 2, failed" in err
    assert "Side A wins" in out and "a feature may print" not in out
    row = paused.rows[-1]
    assert json.loads(sheliak(*replay_arguments(row), "--json").out)["hash"] == row["hash"]


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_batch_killed_halfway_resumes(paused, tmp_path, how):
    process, worker = paused.start(tmp_path, "--workers", 1)
    wait_until(lambda: (tmp_path / "journal.jsonl").read_text().count("\n") == 7)
    before = files_in(tmp_path)
    assert "another batch" in batch(*paused.arguments, "--out", tmp_path, status=2).err
    assert files_in(tmp_path) == before
    process.send_signal(signal.Signals[how])
    assert "Traceback" not in process.communicate(timeout=300)[1]
    wait_until(lambda: not is_running(worker))
    if how == "SIGINT":
        assert (process.returncode, read_rows(tmp_path)) == (130, paused.rows[:6])
    assert "Resuming: 6 of 12" in batch(*paused.arguments, "--out", tmp_path, "--workers", 2).err
    assert (read_rows(tmp_path), journalled(tmp_path)) == (paused.rows, [*range(1, 13)])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
def test_forked_workers_hold_no_lock_and_end_with_a_killed_batch(paused, tmp_path):
    process, _ = paused.start(tmp_path, "--workers", 3)
    command = Path(f"/proc/{process.pid}/cmdline").read_bytes()
    children = subprocess.check_output(["pgrep", "-P", str(process.pid)], text=True).split()
    workers = [pid for pid in children if Path(f"/proc/{pid}/cmdline").read_bytes() == command]
    assert len(workers) == 3
    held = [one.resolve().name for pid in workers for one in Path(f"/proc/{pid}/fd").iterdir()]
    assert "journal.jsonl" not in held
    process.kill()
    process.communicate(timeout=300)
    wait_until(lambda: not any(map(is_running, workers)))


def test_a_process_with_a_thread_is_not_forked():
    with ThreadPoolExecutor() as threads:
        assert not threads.submit(can_fork).result()


def test_a_killed_workers_match_is_played_again(paused, tmp_path):
    process, worker = paused.start(tmp_path, "--workers", 2)
    os.kill(worker, signal.SIGKILL)
    process.communicate(timeout=300)
    assert process.returncode == 0
    assert (read_rows(tmp_path), journalled(tmp_path)) == (paused.rows, [*range(1, 13)])


def test_content_edited_meanwhile_stops_the_batch_and_spoils_no_row(paused, tmp_path):
    process, _ = paused.start(tmp_path, "--workers", 1)
    (extra := paused.game / "more.py").touch()
    paused.gate.unlink()
    err = process.communicate(timeout=300)[1]
    extra.unlink()
    assert process.returncode == 2 and "changed while the batch ran: dice/more.py" in err
    assert journalled(tmp_path) == [*range(1, 7)]


def test_crashed_hung_and_endless_matches_are_recorded(dice, tmp_path):
    faults = [f"--set={RULE}.{fault}" for fault in ("exits=1", "hangs=2", "never_ends=3")]
    batch("dice", "--content", dice, "--matches", 5, *faults, "--timeout", 20, "--out", tmp_path)
    rows = read_rows(tmp_path)
    statuses = ["finished", "crashed", "hung", "endless", "finished"]
    assert [(int(row["seed"]), row["status"]) for row in rows] == list(enumerate(statuses))
    assert "exit code 7" in rows[1]["error"]


def test_a_local_ray_gives_the_same_rows_though_a_worker_is_killed(paused, sealed, tmp_path):
    paused.gate.unlink(missing_ok=True)
    paused.passed.unlink()
    arguments = ("batch", "--ray", *paused.arguments, "--out", tmp_path, "--workers", 2)
    with subprocess.Popen([*sealed, "-m", "sheliak", *map(str, arguments)]) as process:
        wait_until(lambda: paused.gate.exists() or process.poll() is not None)
        os.kill(int(paused.gate.read_text()), signal.SIGKILL)
    assert process.returncode == 0
    assert (read_rows(tmp_path), journalled(tmp_path)) == (paused.rows, [*range(1, 13)])


_ON_A_CLUSTER = """
import shutil, subprocess, sys
from sheliak.lab import run_batch
from sheliak.lab.batches.cluster import local_ray

game, out = sys.argv[1:]
options = ["dice", "--content", game, "--matches", "3", "--out", f"{out}/address"]
with local_ray(1) as ray:
    address = ray.get_runtime_context().gcs_address
    subprocess.check_call([sys.executable, "-m", "sheliak", "batch", *options, "--ray", address])

def hide_the_game(done, _wrong, _total):
    if done == 1:
        shutil.rmtree(game)

again = {"out": f"{out}/again", "ray": True, "workers": 1, "progress": hide_the_game}
run_batch("dice", content=game, matches=3, **again)
"""


def test_a_cluster_is_sent_the_game_with_the_files_that_git_ignores(dice, sealed, tmp_path):
    cache = tmp_path / "cache"
    sheliak(
        dice, tmp_path, program=(*sealed, "-c", _ON_A_CLUSTER), env={"SHELIAK_CACHE": str(cache)}
    )
    rows = read_rows(tmp_path / "address")
    assert [row["status"] for row in rows] == ["finished"] * 3
    assert read_rows(tmp_path / "again") == rows
    assert [file.read_text() for file in cache.glob("batch-features/*/faces.dat")] == ["6"]
