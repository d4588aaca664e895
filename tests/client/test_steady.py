"""A window that stalls keeps its seat, and a slow look-up of a host does not stall the window."""

import threading
import time
from unittest.mock import Mock

import pytest

from sheliak.client.online import steady
from sheliak.client.online.visit import Visit
from sheliak.core import SheliakError
from sheliak.net import ConnectionState
from sheliak.net.transport import ServerAddress, TransportError
from tests.support.matches import catalog
from tests.support.online import Lan


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def stall(lan, link, seconds):
    """Only its thread runs, at least once in every second of the server's."""
    lan.frozen.add(link)
    for _ in range(seconds):
        lan.run(1)
        sent = link._peer.bytes_sent
        wait_until(lambda sent=sent: link._peer.bytes_sent > sent or link._peer.closed)
    lan.frozen.clear()


@pytest.fixture
def lan(monkeypatch):
    monkeypatch.setattr(steady, "_BEAT_SECONDS", 0.002)
    monkeypatch.setattr("tests.support.online.Connection", steady.SteadyConnection)
    with Lan(bots=0) as lan:
        # The made-up network is not safe for two threads.
        turn = threading.RLock()
        monkeypatch.setattr(steady, "RLock", lambda: turn)
        step = lan.step

        def step_in_turn():
            with turn:
                step()

        lan.step = step_in_turn
        yield lan


def test_a_window_that_stalls_past_the_servers_limit_on_silence_plays_on(lan):
    link = lan.join()
    player = lan.player(link)
    stall(lan, link, 12)
    lan.run(1)
    assert link.state is ConnectionState.PLAYING and lan.server.players == (player,)
    assert link.replica.frame.tick >= lan.match.tick - 3


@pytest.mark.slow
def test_a_window_that_hangs_for_good_loses_its_seat_and_is_told_why(lan):
    link = lan.join()
    stall(lan, link, 40)
    assert not lan.server.players
    lan.step()
    assert link.reason == "you fell too far behind"


def test_closing_ends_the_thread(lan):
    before = set(threading.enumerate())
    link = lan.join()
    (thread,) = (one for one in set(threading.enumerate()) - before if one.name == "keep-alive")
    link.close()
    thread.join(60)
    assert not thread.is_alive()


def test_the_window_goes_on_while_a_host_is_looked_up_and_then_hears_the_failure(monkeypatch):
    asked, answered = threading.Event(), threading.Event()

    def resolve(host, _port):
        asked.set()
        answered.wait(60)
        raise TransportError(f"cannot find the host {host!r}")

    monkeypatch.setattr("sheliak.net.transport.dialer.resolve", resolve)
    visit = Visit(ServerAddress("slow.invalid", 7777), catalog(), Mock(), name="Ada")
    visit.poll()
    assert asked.wait(60)
    visit.poll()
    assert visit.connection is None and visit.status == "Connecting to slow.invalid:7777"
    answered.set()
    with pytest.raises(SheliakError, match="cannot find the host"):
        wait_until(visit.poll)
    visit.close()


def test_a_connection_that_is_made_after_giving_up_is_closed():
    answered, connection = threading.Event(), Mock()
    dialling = steady.Dialling(lambda: answered.wait(60) and connection)
    dialling.close()
    assert not connection.close.called
    answered.set()
    wait_until(lambda: connection.close.called)
