"""How play feels at 150 ms of round trip, with jitter, reordering and 5 % loss."""

import json
import subprocess
import sys
from functools import cache
from itertools import pairwise
from math import dist

import pytest

from sheliak import Command
from sheliak.net.transport import ServerAddress
from tests.support import trials
from tests.support.matches import ROOT
from tests.support.pages import read_page
from tests.support.relay import ROUGH, Relay
from tests.support.trials import IDLE, NO_REWIND, linked

AT_ONCE = {"moved": True, "spent": True, "flashed": True}
NOTHING_LEFT = {"shown": True, "left": {}}


@cache
def locally(ticks):
    with linked(latency=0) as pair:
        return trials.shoot(pair, ticks)


def assert_shoots_as_locally(online, ticks):
    local = locally(ticks)
    assert local["hits"] == local["shots"] > ticks / 6
    assert online["shots"] == pytest.approx(local["shots"], abs=ticks // 300)
    assert online["hits"] >= 0.95 * local["hits"]
    assert (
        online["flashes"] == online["tracers"] == pytest.approx(online["shots"], abs=ticks // 300)
    )


def test_own_input_shows_at_once_and_a_rejected_ability_leaves_nothing():
    with linked() as pair:
        assert trials.respond(pair) == AT_ONCE
        assert trials.be_rejected(pair) == NOTHING_LEFT


def test_moving_alone_needs_hardly_any_correction():
    with linked() as pair:
        assert trials.wander(pair, 300) >= 0.99


def test_a_perfect_aim_hits_as_it_does_locally_and_only_because_hits_are_rewound():
    with linked() as pair:
        assert_shoots_as_locally(trials.shoot(pair, 180), 180)
    with linked(NO_REWIND) as pair:
        unaided = trials.shoot(pair, 90)
    assert unaided["hits"] < 0.4 * unaided["shots"]


def test_another_pawn_is_drawn_at_an_even_speed_whenever_its_frames_come():
    with linked(jitter=0.06, loss=0.1) as pair:
        run, replica, drawn, newest = Command((1, 0), yaw=0), pair.replica, [], []
        pair.run(60, other=run)
        for _ in range(150):
            pair.step(IDLE, run)
            drawn += [replica.pose(pair.other, blend)[0] for blend in (0.5, 1)]
            newest.append(pair.other.position)
    speeds = [dist(a, b) * 60 for a, b in pairwise(drawn)]
    assert min(speeds) >= 4.4 and max(speeds) <= 7.6
    assert sum(abs(speed - 6) < 0.4 for speed in speeds) >= 0.95 * len(speeds)
    assert {0, 6, 12} <= {round(dist(a, b) * 30) for a, b in pairwise(newest)}


@pytest.mark.slow
def test_a_command_names_the_moment_that_was_drawn():
    with linked() as pair:
        replica, match, path = pair.replica, pair.match, {}
        for _ in range(40):
            pair.step(IDLE, Command((1, 0), yaw=0))
            path[match.tick] = match.players[1].pawn.position
        replica.blend = 0.25
        drawn = replica.pose(pair.other, 0.25)[0]
        tick, share = divmod(replica.predict(IDLE).view_tick, 1)
        assert share and dist(drawn, path[tick].lerp(path[tick + 1], share)) < 0.01


@pytest.mark.slow
def test_others_stop_when_frames_do_and_are_caught_up_with_afterwards():
    with linked(jitter=0, loss=0) as pair:
        run, replica = Command((1, 0), yaw=0), pair.replica
        pair.run(20, other=run)
        last, apply, replica.apply = pair.other.position, replica.apply, lambda _frame: None
        pair.run(40, other=run)
        assert dist(replica.pose(pair.other, 1)[0], last) < 0.5
        replica.apply = apply
        pair.run(3, other=run)
        assert dist(replica.pose(pair.other, 1)[0], pair.other.position) < 1.5


def check(figures):
    print(figures)
    assert figures["respond"] == AT_ONCE and figures["rejected"] == NOTHING_LEFT
    assert_shoots_as_locally(figures["shoot"], 600)
    assert figures["wander"] >= 0.99


@pytest.mark.slow
def test_all_of_it_holds_through_a_server_in_simulated_time():
    with trials.served() as pair:
        check(trials.all_trials(pair))


@pytest.mark.slow
def test_all_of_it_holds_between_real_processes():
    serve = [sys.executable, "-m", "sheliak", "serve", "gallery", "--port", "0", "--json"]
    serve += ["--parent-stdin", "--content", str(trials.GALLERY)]
    serve += [word for override in trials.HARMLESS for word in ("--set", override)]
    with subprocess.Popen(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        address = ServerAddress.parse(json.loads(server.stdout.readline())["address"])
        with Relay((address.host, address.port), ROUGH) as relay:
            through = f"{relay.host}:{relay.port}#{address.fingerprint}"
            client = [sys.executable, "-m", "tests.support.trials", through]
            figures = subprocess.check_output(client, cwd=ROOT, timeout=300)
    assert relay.lost > 100
    check(json.loads(figures))


@pytest.mark.slow
def test_the_pages_example_runs(capsys):
    ((_, program),) = read_page("network.md")[1]
    exec(program, {})
    assert 0.15 < float(capsys.readouterr().out.split()[-1]) < 0.5
