"""Garbage, floods and rule-breakers, all in memory. An honest bystander must never notice."""

import gc
import random
import struct
import tracemalloc

import pytest
from qh3.quic.connection import QuicConnection
from qh3.quic.tls_bridge import QuicTlsBridge

from sheliak.net.transport import Limits
from tests.support.relay import Conditions
from tests.support.transport import Rig, Rogue

STREAM = 2
"""A client's one stream."""


def datagram(payload=b"", receipt=0):
    return struct.pack("<HI", 1, receipt) + payload


def connections_held():
    return sum(
        isinstance(thing, QuicConnection) and not thing.configuration.is_client
        for thing in gc.get_objects()
    )


def assert_talking(rig, dialer, peer):
    peer.take_datagrams()
    dialer.peer.send_datagram(b"ping")
    peer.send_message(b"pong")
    rig.run(0.1)
    assert peer.take_datagrams() == [b"ping"] and dialer.peer.take_messages() == [b"pong"]


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    rig.bystander = rig.join()
    yield rig
    assert_talking(rig, *rig.bystander)


def stall_handshakes(rig, count, host=None):
    """Clients that prove their address and then go quiet."""
    rogues = [Rogue(rig, host) for _ in range(count)]
    rig.step()
    rig.step()
    for rogue in rogues:
        rig.clients.remove(rogue)
    return sum(bool(rogue.socket.receive()) for rogue in rogues)


def test_connections_are_limited_in_all_and_by_address(tmp_path):
    rig = Rig(tmp_path, limits=Limits(connections=5, per_address=2))

    def refusal(host):
        dialer = rig.dial(host=host)
        rig.run(0.3)
        return dialer.peer.closed and dialer.peer.closed.reason

    crowded = "the server has too many connections from your address"
    hosts = ["127.0.9.9", "127.0.9.9", "::ffff:127.0.9.9", "fd00::1", "fd00::2", "fd00::3"]
    assert list(map(refusal, hosts)) == [None, None, crowded] * 2
    assert [refusal(None), refusal(None)] == [None, "the server is full"]
    rig.clients[0].close()
    assert refusal(None) is None


def test_half_open_connections_are_limited_and_expire(rig):
    assert stall_handshakes(rig, 12, host="127.0.9.9") == 8
    rig.join()
    rig.run(0.2)
    assert stall_handshakes(rig, 14) + stall_handshakes(rig, 14) == 32 - 8
    assert_talking(rig, *rig.bystander)
    rig.run(10.1)
    rig.join()


def test_a_forged_sender_gets_little_back_and_takes_no_room(rig):
    rogue = Rogue(rig)
    rogue.poll()
    rig.clients.remove(rogue)
    first, _ = rig.socket.receive()
    victims = [rig.network.socket() for _ in range(100)]
    for victim in victims:
        victim.send(first, rig.socket.address)
    rig.step()
    assert all(len(victim.receive()[0]) < 100 and not victim.receive() for victim in victims)
    assert stall_handshakes(rig, 8) == 8


@pytest.mark.parametrize("cheat", ["another address", "too late"])
def test_a_token_is_good_for_one_address_and_a_short_time(rig, cheat):
    rogue = Rogue(rig)
    rig.step()
    rig.clients.remove(rogue)
    if cheat == "too late":
        rig.run(10.5)
    else:
        answer = rogue.socket.receive()
        rogue.socket = rig.network.socket()
        rogue.socket.waiting.append(answer)
    rogue.poll()
    rig.run(0.2)
    assert rogue.socket.receive() is None


def mangled(chance, packet):
    changed = bytearray(packet)
    match chance.randrange(4):
        case 0:
            return chance.randbytes(chance.choice([0, 1, 9, 30, 1200, 1500]))
        case 1:
            return packet[: chance.randrange(len(packet))]
        case 2:
            changed[chance.randrange(min(len(packet), 60))] = chance.randrange(256)
        case _:
            changed[chance.randrange(len(packet))] ^= 1 << chance.randrange(8)
    return bytes(changed)


@pytest.mark.parametrize("count", [5000, pytest.param(200_000, marks=pytest.mark.slow)])
def test_garbage_and_mangled_copies_of_real_packets_change_nothing(rig, count):
    network, seen = rig.network, []
    carry = network.carry
    network.carry = lambda *sent: (seen.append(sent), carry(*sent))
    dialer, peer = rig.join()
    assert_talking(rig, dialer, peer)
    network.carry = carry
    chance = random.Random(count)
    for number in range(count):
        packet, sender, to = chance.choice(seen)
        carry(mangled(chance, packet), sender, to)
        if number % 20 == 0:
            rig.step()
    rig.run(1)
    assert_talking(rig, dialer, peer)


@pytest.mark.parametrize("count", [30, pytest.param(2000, marks=pytest.mark.slow)])
def test_mangled_tls_ends_only_its_own_handshake(rig, count, monkeypatch):
    chance, produce = random.Random(count), QuicTlsBridge.next_crypto_data

    def produce_badly(bridge):
        piece = produce(bridge)
        if piece and bridge.configuration.is_client:
            data = bytearray(piece.data)
            for _ in range(3):
                data[chance.randrange(-min(len(data), 200), min(len(data), 200))] ^= 0x55
            return type(piece)(piece.epoch, piece.offset, bytes(data))
        return piece

    with monkeypatch.context() as patch:
        patch.setattr(QuicTlsBridge, "next_crypto_data", produce_badly)
        for _ in range(count):
            stall_handshakes(rig, 1)
            rig.step(0.4)
    assert len(rig.arrivals) == 1
    rig.join()


def test_another_protocol_is_refused(rig):
    Rogue(rig, alpn_protocols=["h3"])
    rig.run(0.5)
    assert len(rig.arrivals) == 1


def test_a_client_without_datagrams_is_dropped(rig):
    Rogue(rig, max_datagram_frame_size=0)
    rig.run(0.5)
    assert rig.listener.peers == [rig.bystander[1]]


OFFENCES = {
    "over the 65536 allowed": lambda quic: quic.send_stream_data(STREAM, b"\xff" * 4),
    "only one stream": lambda quic: quic.send_stream_data(0, b"x"),
    "one stream is allowed": lambda quic: quic.send_stream_data(STREAM + 4, b"x"),
    "must stay open": lambda quic: quic.send_stream_data(STREAM, b"", end_stream=True),
    "faster than they were read": lambda quic: quic.send_stream_data(STREAM, bytes(4 * 5000)),
    "malformed": lambda quic: quic.send_datagram_frame(b"x"),
    "datagram is malformed": lambda quic: quic.send_datagram_frame(datagram(bytes(1001))),
    "never sent": lambda quic: quic.send_datagram_frame(datagram(receipt=5)),
    "TLS message": lambda quic: quic._core.send_crypto(3, 0, b"\x04\xff\xff\xff" + bytes(20000)),
}


@pytest.mark.parametrize("reason", OFFENCES)
def test_a_peer_that_breaks_a_rule_is_closed_with_the_reason(rig, reason):
    rogue, peer = rig.join_rogue()
    OFFENCES[reason](rogue.quic)
    rig.until(lambda: peer.closed)
    assert reason in peer.closed.reason


def test_random_data_from_a_connected_peer_raises_nothing(rig):
    chance = random.Random(2)
    for _ in range(20):
        rogue, peer = rig.join_rogue()
        for _ in range(10):
            data = chance.randbytes(chance.randrange(1, 900))
            if chance.random() < 0.5:
                rogue.quic.send_datagram_frame(data)
            else:
                rogue.quic.send_stream_data(chance.choice([0, 2, 2, 6]), data)
        rig.until(lambda peer=peer: peer.closed)
        rig.clients.remove(rogue)


@pytest.mark.parametrize("size", [1, 900])
def test_a_flood_is_cut_to_the_receive_rate(rig, size):
    rogue, peer = rig.join_rogue()
    taken = 0
    for _ in range(60):
        for _ in range(200):
            rogue.quic.send_datagram_frame(datagram(bytes(size)))
        rig.step()
        taken += len(peer.take_datagrams())
    assert 600 < taken < 600 * (2 + 2) + 200


def test_unread_datagrams_give_way_to_new_ones(rig):
    dialer, peer = rig.join()
    for number in range(300):
        dialer.peer.send_datagram(b"%d" % number)
    rig.run(0.2)
    assert peer.take_datagrams() == [b"%d" % number for number in range(44, 300)]


def test_unread_messages_are_limited_in_bytes(tmp_path):
    rig = Rig(tmp_path, limits=Limits(queued_bytes=10_000))
    dialer, peer = rig.join()
    for _ in range(11):
        dialer.peer.send_message(bytes(1000))
    rig.until(lambda: peer.closed)
    assert len(peer.take_messages()) == 10


def test_a_reader_far_behind_is_dropped_at_once(rig):
    dialer, peer = rig.join()
    for _ in range(5):
        peer.send_message(bytes(1 << 20))
    rig.step()
    assert "too slow" in dialer.peer.closed.reason and peer.backlog == 0


@pytest.mark.parametrize("send", ["send_message", "send_datagram"])
def test_a_peer_that_talks_but_never_acknowledges_is_dropped(rig, send):
    rogue, peer = rig.join_rogue()
    rogue.deaf = True
    for _ in range(30 * 21):
        rogue.quic.send_datagram_frame(datagram())
        getattr(peer, send)(bytes(1000))
        rig.step()
    assert "too slow" in peer.closed.reason


def test_one_poll_does_a_bounded_amount_of_work(rig):
    sender = rig.network.socket()
    for _ in range(3000):
        sender.send(b"noise" * 9, rig.socket.address)
    rig.listener.poll()
    assert len(rig.socket.waiting) == 3000 - 1024


def test_one_address_cannot_churn_connections_without_limit(rig):
    for _ in range(50):
        dialer = rig.dial(host="127.0.9.9")
        for _ in range(4):
            rig.step(0.001)
        dialer.close()
    assert len(rig.arrivals) - 1 == 16 + 8
    rig.join(host="127.0.9.9")


@pytest.mark.parametrize("rounds", [4, pytest.param(100, marks=pytest.mark.slow)])
def test_memory_stays_flat_as_connections_come_and_go(tmp_path, rounds):
    rig = Rig(tmp_path, Conditions(round_trip=0.02))

    def churn(rounds):
        for _ in range(rounds):
            stall_handshakes(rig, 2)
            for number in range(6):
                dialer, peer = rig.join()
                peer.send_message(bytes(20_000))
                if number % 3 < 2:  # The third just vanishes.
                    (dialer.peer, peer)[number % 3].close("bye")
            rig.clients.clear()
            rig.arrivals.clear()
            rig.network.sockets = {rig.socket.address: rig.socket}
            for _ in range(8):
                rig.step(3)

    churn(1)
    gc.collect()
    held = connections_held()
    tracemalloc.start()
    try:
        churn(rounds)
        assert connections_held() <= held  # Without the collector's help.
        gc.collect()
        ours = tracemalloc.take_snapshot().filter_traces(
            [tracemalloc.Filter(True, "*/sheliak/net/*"), tracemalloc.Filter(True, "*/qh3/*")]
        )
    finally:
        tracemalloc.stop()
    assert sum(trace.size for trace in ours.traces) < 8_000
