"""Honest peers, on good networks and bad."""

import logging
import random
import socket
import time
from dataclasses import replace

import pytest

from sheliak.net.transport import (
    MAX_DATAGRAM,
    Closed,
    Dialer,
    Identity,
    KnownServers,
    Limits,
    Listener,
    TransportError,
)
from tests.support.relay import PERFECT, ROUGH, Conditions, MemoryNetwork, Relay
from tests.support.transport import TICK, Rig


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path)


def test_the_largest_datagrams_and_messages_cross_both_ways(rig):
    dialer, peer = rig.join()
    ends = [(dialer.peer, peer, 1 << 16), (peer, dialer.peer, 1 << 20)]
    for sender, receiver, largest in ends:
        messages = [b"", random.Random(0).randbytes(largest), b"last"]
        for message in messages:
            sender.send_message(message)
        assert sender.send_datagram(b"d" * MAX_DATAGRAM)
        with pytest.raises(ValueError, match="1000"):
            sender.send_datagram(b"d" * (MAX_DATAGRAM + 1))
        with pytest.raises(ValueError, match=str(largest)):
            sender.send_message(bytes(largest + 1))
        rig.until(lambda sender=sender: sender.backlog == 0)
        assert receiver.take_messages() == messages
        assert receiver.take_datagrams() == [b"d" * MAX_DATAGRAM]
    rig.step()
    assert peer.bytes_sent > 1 << 20
    assert dialer.peer.bytes_received == pytest.approx(peer.bytes_sent, abs=500)


def test_a_message_sent_while_connecting_waits(rig):
    rig.dial().peer.send_message(b"hello")
    rig.run(0.5)
    assert rig.arrivals[0].take_messages() == [b"hello"]


@pytest.mark.parametrize("seed", range(3))
def test_on_a_rough_network_messages_keep_order_and_datagrams_come_once(tmp_path, seed):
    rig = Rig(tmp_path, replace(ROUGH, seed=seed))
    dialer, peer = rig.join()
    chance = random.Random(seed)
    messages = [chance.randbytes(chance.randrange(3000)) for _ in range(30)]
    datagrams = []
    for tick in range(600):
        if tick % 20 == 0:
            peer.send_message(messages[tick // 20])
        dialer.peer.send_datagram(b"%d" % tick)
        rig.step()
        datagrams += peer.take_datagrams()
    rig.until(lambda: peer.backlog == 0)
    assert dialer.peer.take_messages() == messages
    assert 540 < len(datagrams) == len(set(datagrams)) < 595
    assert datagrams != sorted(datagrams, key=int)
    assert 0.01 < peer.loss < 0.1
    assert 0.14 < peer.rtt < 0.25 and 0.14 < dialer.peer.rtt < 0.25


def test_heavy_datagrams_do_not_starve_messages(tmp_path):
    rig = Rig(tmp_path, ROUGH)
    dialer, peer = rig.join()
    delays = []
    for tick in range(900):
        for _ in range(3):
            peer.send_datagram(bytes(MAX_DATAGRAM))
        if tick % 30 == 0 and tick < 800:
            peer.send_message(b"%d" % tick)
        rig.step()
        delays += [(tick - int(sent)) * TICK for sent in dialer.peer.take_messages()]
    assert len(delays) == 27 and max(delays) < 3


def test_datagrams_stop_while_the_path_is_dead_and_start_again(rig):
    dialer, peer = rig.join()
    rig.network.conditions = Conditions(loss=1)
    sent = 0
    for _ in range(240):
        sent += sum(peer.send_datagram(bytes(MAX_DATAGRAM)) for _ in range(5))
        rig.step()
    assert 0 < sent * MAX_DATAGRAM <= Limits().bytes_in_flight
    rig.network.conditions = PERFECT
    rig.run(1)
    assert peer.send_datagram(b"back")
    rig.run(0.1)
    assert dialer.peer.take_datagrams() == [b"back"]


def test_the_reason_for_closing_crosses_both_ways_as_plain_text(rig, caplog):
    caplog.set_level(logging.WARNING)
    dialer, peer = rig.join()
    peer.close("wrong\x1b[2J password " + "é" * 2000)
    rig.step()
    assert dialer.peer.closed.by_peer and not peer.closed.by_peer
    assert dialer.peer.closed.reason.startswith("wrong [2J password éé")
    assert not peer.send_datagram(b"late") and not rig.listener.peers

    dialer, peer = rig.join()
    dialer.peer.send_message(b"last words")
    dialer.flush()
    dialer.close("bedtime")
    rig.step()
    assert peer.closed == Closed("bedtime", by_peer=True)
    assert peer.take_messages() == [b"last words"]

    dialer, _ = rig.join()
    rig.listener.close()
    rig.step()
    assert dialer.peer.closed == Closed("the server stopped", by_peer=True)
    assert not caplog.records


def test_a_lost_reason_is_repeated_even_with_the_window_full(rig):
    dialer, peer = rig.join()
    rig.network.conditions = Conditions(loss=1)
    peer.send_message(bytes(500_000))
    rig.run(0.2)
    peer.close("kicked")
    rig.network.conditions = PERFECT
    rig.until(lambda: dialer.peer.closed, seconds=2)
    assert dialer.peer.closed.reason == "kicked"


def test_a_quiet_connection_lives_and_a_silent_one_ends(rig):
    dialer, peer = rig.join()
    rig.run(40)
    assert peer.connected and dialer.peer.connected
    assert peer.take_datagrams() == [] and peer.loss == 0
    rig.network.conditions = Conditions(loss=1)
    assert 14 < rig.until(lambda: peer.closed and dialer.peer.closed) < 16
    assert peer.closed.reason == "nothing came from the client for 15 s"
    assert dialer.peer.closed.reason == "nothing came from the server for 15 s"


def test_nobody_there_is_told_after_the_handshake_time(rig):
    dialer = rig.dial()
    rig.listener.close()
    rig.network.advance(60)  # Time before the first poll does not count.
    assert 10 <= rig.until(lambda: dialer.peer.closed) < 10.2
    assert "no answer from 127.0.0.1 port 7777" in dialer.peer.closed.reason


def test_closing_before_connecting_sends_nothing(rig):
    dialer = rig.dial()
    dialer.peer.close("never mind")
    rig.run(0.2)
    assert dialer.peer.closed == Closed("never mind") and rig.network.carried == 0


def test_a_client_whose_port_changes_stays_connected(rig):
    dialer, peer = rig.join()
    rig.run(0.5)
    moved = rig.network.sockets.pop(peer.address)
    moved.address = (peer.address[0], 50000)
    rig.network.sockets[moved.address] = moved
    rig.run(2)
    peer.send_message(b"still there?")
    rig.run(0.5)
    assert dialer.peer.take_messages() == [b"still there?"]


def test_a_crowd_joins_at_once_on_a_rough_network(tmp_path):
    rig = Rig(tmp_path, ROUGH)
    dialers = [rig.dial() for _ in range(32)]
    rig.until(lambda: len(rig.listener.peers) == 32, seconds=10)
    assert all(dialer.peer.connected for dialer in dialers)


def test_the_same_seed_makes_the_same_weather():
    def arrivals(seed):
        network = MemoryNetwork(replace(ROUGH, seed=seed))
        one, other = network.socket(), network.socket()
        for number in range(1000):
            one.send(number, other.address)
        network.advance(0.06)
        assert other.receive() is None
        network.advance(0.08)
        return [number for number, _ in iter(other.receive, None)]

    assert arrivals(1) == arrivals(1) != arrivals(2)
    assert 920 < len(arrivals(1)) < 980


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_real_sockets_through_the_relay(tmp_path, host):
    if host == "::1":
        try:
            with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as probe:
                probe.bind((host, 0))
        except OSError:
            pytest.skip("no IPv6 loopback")
    known = KnownServers(tmp_path / "known.txt")
    with (
        Listener(Identity.generate(), host) as listener,
        Relay((host, listener.address.port), replace(ROUGH, round_trip=0.04)) as relay,
        Dialer(replace(listener.address, port=relay.port), known=known) as dialer,
    ):
        dialer.peer.send_message(b"echo" * 1000)
        deadline = time.monotonic() + 30
        while not (answers := dialer.peer.take_messages()):
            assert time.monotonic() < deadline and not dialer.peer.closed
            dialer.poll()
            listener.poll()
            for peer in listener.peers:
                for message in peer.take_messages():
                    peer.send_message(message)
            listener.wait(0.005)
        assert answers == [b"echo" * 1000]
        assert dialer.peer.rtt > 0.015 and relay.carried > 10


def test_the_default_is_loopback_and_a_taken_port_is_reported():
    identity = Identity.generate()
    with Listener(identity) as listener:
        assert listener.address.host == "127.0.0.1"
        with pytest.raises(TransportError, match=f"cannot listen on .* {listener.address.port}"):
            Listener(identity, port=listener.address.port)
