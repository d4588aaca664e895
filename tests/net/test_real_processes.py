"""`sheliak serve` and its clients as processes of their own, on loopback."""

import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest
from msgspec.msgpack import decode

from sheliak.match import open_catalog
from sheliak.net import Connection, ConnectionState
from tests.support import matches
from tests.support.commands import sheliak
from tests.support.relay import ROUGH, Relay

EXAMPLE = matches.ROOT / "examples/capture_the_flag"
SOLO = ("solo", "--content", matches.ROOT / "tests/support/solo")
PROGRAMS = ("-m", "tests.support.online_processes")
BRISK = ("base:phases/warmup.steps.3.seconds=1", "base:phases/post_game.steps.1.seconds=1")
NINJA = "ninja:phases/outcome.steps.1.seconds=1"
SHORTENED = {
    "elimination": (*BRISK, "experiences/elimination.rules.EliminationScoring.time_limit=15"),
    "control": (*BRISK, "experiences/control.rules.ControlScoring.time_limit=15"),
    "capture_the_flag": (*BRISK, "experiences/capture_the_flag.rules.Scoring.time_limit=15"),
    "arena": (
        *BRISK,
        "experiences/arena.rules.Rounds.most_rounds=1",
        "experiences/arena.rules.Rounds.target=1",
        "experiences/arena.rules.SuddenDeath.after=8",
        "experiences/arena.rules.SuddenDeath.interval=0.1",
    ),
    "ninja": (NINJA, "experiences/ninja.rules.Mission.time_limit=15"),
    "ninja_boss": (NINJA, "experiences/ninja_boss.rules.Mission.time_limit=15"),
    # Left to itself, the plaza stays open while a human is in it.
    "plaza": (
        "plaza:phases/strolling.steps.0.type=WaitSeconds",
        "plaza:phases/strolling.steps.0.seconds=15",
    ),
}


@contextmanager
def python(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, cwd=matches.ROOT, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def first_line(server):
    line = server.stdout.readline()
    assert line, server.stderr.read()
    return line


def poll_until(link, state):
    give_up = time.monotonic() + 120
    while link.state not in (state, ConnectionState.CLOSED) and time.monotonic() < give_up:
        link.poll()
        time.sleep(0.01)
    assert link.state is state, link.reason


@pytest.mark.parametrize(
    "stop", [signal.SIGTERM, pytest.param(signal.SIGINT, marks=pytest.mark.slow)]
)
def test_a_server_is_joined_by_its_line_and_stops_cleanly_with_no_renderer(stop, tmp_path):
    (tmp_path / "pass").write_bytes(b"\xef\xbb\xbfsesame\r\n")
    command = ("-X", "importtime", "-m", "sheliak", "serve", *SOLO, "--port", 0)
    log = tmp_path / "log"
    with (
        log.open("w") as errors,
        subprocess.Popen(
            [sys.executable, *map(str, command), "--password-file", str(tmp_path / "pass")],
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        ) as server,
        ExitStack() as stack,
    ):
        stack.callback(server.kill)
        address = next(line for line in server.stdout if "--connect" in line).split("'")[1]
        assert address.startswith("127.0.0.1:") and len(address.partition("#")[2]) == 64
        with Connection(address, open_catalog(SOLO[2]), name="Ada", password="sesame") as link:
            poll_until(link, ConnectionState.PLAYING)
            server.send_signal(stop)
            poll_until(link, ConnectionState.CLOSED)
            assert link.reason == "the server has stopped"
        assert server.wait(60) == 0
    said = log.read_text()
    assert "'Ada' (127.0.0.1) joined" in said and "sheliak.gameplay" in said
    assert not any(word in said for word in ("panda3d", "sheliak.client", "Traceback", "sesame"))


@pytest.mark.slow
def test_a_busy_port_is_a_clear_error():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]
        said = sheliak("serve", *SOLO, "--port", port, status=2).err
    assert str(port) in said and "in use" in said


@pytest.mark.slow
def test_a_server_can_stop_with_its_parent():
    with python("-m", "sheliak", "serve", *SOLO, "--port", 0, "--json", "--parent-stdin") as server:
        assert json.loads(first_line(server))["port"] > 0
        assert server.communicate(timeout=60)[0] == "" and server.returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("game", SHORTENED)
def test_a_game_plays_to_its_end_through_a_rough_relay(game, tmp_path):
    sets = [part for text in SHORTENED[game] for part in ("--set", text)]
    options = ("--port", 0, "--json", "--seed", 1, "--wait-for", 2, "--content", EXAMPLE, *sets)
    with ExitStack() as stack:
        server = stack.enter_context(python(*PROGRAMS, "serve", tmp_path / "truth", game, *options))
        joining = json.loads(first_line(server))
        relay = stack.enter_context(Relay(("127.0.0.1", joining["port"]), ROUGH))
        address = f"127.0.0.1:{relay.port}#{joining['fingerprint']}"
        clients = {
            name: stack.enter_context(
                python(*PROGRAMS, "play", tmp_path / name, address, name, EXAMPLE, *SHORTENED[game])
            )
            for name in ("Ada", "Bob")
        }
        for client in clients.values():
            assert client.communicate(timeout=500)[1] == "" and client.returncode == 0
        server.terminate()
        said = server.communicate(timeout=60)[1].splitlines()
        assert server.returncode == 0 and all(line.startswith("[server]") for line in said), said

    truth = decode((tmp_path / "truth").read_bytes())
    for name in clients:
        report = decode((tmp_path / name).read_bytes())
        assert report["finished"] and report["next"] and not report["reason"], report["reason"]
        assert report["latency"] > 0.14 and not report["strays"]
        shared = [key for key in report["frames"] if f"1/{key}" in truth]
        assert len(shared) >= 10 and report["last"] in shared
        for key in shared:
            assert decode(report["frames"][key]) == decode(truth[f"1/{key}"]), key
