"""Join lines, the server's certificate, and what a client does with it."""

import os
import random
import stat
from dataclasses import replace
from pathlib import Path

import pytest

from sheliak.net.transport import Identity, KnownServers, ServerAddress, TransportError
from tests.support.transport import Rig

SAMPLE = Path(__file__).with_name("known_servers_1.txt")
PRINT = "ab" * 32


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path)


def bare(rig):
    return replace(rig.listener.address, fingerprint=None)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("127.0.0.1:7777", "127.0.0.1:7777"),
        (f" LocalHost.:1#{PRINT.upper()}\r\n", f"localhost:1#{PRINT}"),
        ("[0:0::1]:65535#" + ":".join(["AB"] * 32), f"[::1]:65535#{PRINT}"),
    ],
)
def test_a_join_line_has_one_spelling(text, meant):
    assert str(ServerAddress.parse(text)) == meant


@pytest.mark.parametrize(
    "text", ["", "host", ":1", "::1:7", "[]:1", "h:0", "h:65536", "h:-1", "h:٧", "a b:1", "a\n:1"]
)
def test_a_malformed_address_is_refused(text):
    with pytest.raises(TransportError):
        ServerAddress.parse(text)


@pytest.mark.parametrize("fingerprint", ["", " ", "::", "ab" * 16, "g" * 64, PRINT + "0", "*"])
def test_a_malformed_fingerprint_never_means_anyone(fingerprint):
    with pytest.raises(TransportError, match="not a fingerprint"):
        ServerAddress.parse(f"127.0.0.1:7777#{fingerprint}")
    with pytest.raises(TransportError, match="not a fingerprint"):
        ServerAddress("127.0.0.1", 7777, fingerprint)


def test_any_text_is_refused_or_survives_a_round_trip():
    chance = random.Random(1)
    parsed = 0
    for _ in range(3000):
        letters = list(chance.choice(["[::1]:77", f"a.b:9#{PRINT}", "127.0.0.1:80"]))
        for _ in range(chance.randint(1, 3)):
            letters[chance.randrange(len(letters))] = chance.choice([*"[]:#.%0aZé\0 ", ""])
        try:
            address = ServerAddress.parse("".join(letters))
        except TransportError:
            continue
        parsed += 1
        assert ServerAddress.parse(str(address)) == address
    assert parsed > 100


def test_the_fingerprint_lasts_and_the_key_is_private(tmp_path, monkeypatch):
    monkeypatch.setenv("SHELIAK_NETWORK", str(tmp_path / "new"))
    identity = Identity.load()
    assert Identity.load() == identity
    (path,) = (tmp_path / "new").iterdir()
    assert os.name == "nt" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "KEY" not in repr(identity)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert Identity.load() == identity


def test_two_servers_starting_at_once_agree(tmp_path, monkeypatch):
    path, first, second = tmp_path / "server.pem", Identity.generate(), Identity.generate()

    def lose_the_race():
        path.write_bytes(first.certificate + first.key)
        return second

    monkeypatch.setattr(Identity, "generate", lose_the_race)
    assert Identity.load(path) == first


def test_a_damaged_certificate_is_reported_and_kept(tmp_path):
    path, one, other = tmp_path / "server.pem", Identity.generate(), Identity.generate()
    whole = one.certificate + one.key
    for content in (b"", one.certificate, one.key, whole[:-60], one.certificate + other.key):
        path.write_bytes(content)
        with pytest.raises(TransportError, match=r"server\.pem: damaged"):
            Identity.load(path)
        assert path.read_bytes() == content
    with pytest.raises(TransportError, match="cannot keep"):
        Identity.load(path / "below-a-file.pem")


def test_no_changed_letter_changes_the_fingerprint_unnoticed(tmp_path):
    path, identity = tmp_path / "server.pem", Identity.generate()
    whole = identity.certificate + identity.key
    refused = 0
    for at in range(0, len(whole), 9):
        path.write_bytes(whole[:at] + b"Q" + whole[at + 1 :])
        try:
            assert Identity.load(path).fingerprint == identity.fingerprint
        except TransportError:
            refused += 1
    assert refused > len(whole) / 12


def test_the_sample_of_known_servers_reads_and_is_written_alike(tmp_path):
    lines = SAMPLE.read_text().splitlines()
    written = KnownServers(tmp_path / "written.txt")
    edited = KnownServers(tmp_path / "edited.txt")
    edited.path.write_bytes("\r\n".join(lines).upper().encode("utf-8-sig"))
    for address in map(ServerAddress.parse, lines[1:]):
        assert KnownServers(SAMPLE).fingerprint_of(address) == address.fingerprint
        assert edited.fingerprint_of(address) == address.fingerprint
        written.remember(address)
    assert written.path.read_text() == SAMPLE.read_text()
    assert written.fingerprint_of(ServerAddress("127.0.0.1", 1)) is None


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", ":1: the first line"),
        ("sheliak known servers 2\n", ":1: this is version '2'"),
        ("sheliak known servers 1\n\n127.0.0.1:7777\n", ":3: .* no fingerprint"),
        ("sheliak known servers 1\n127.0.0.1:7777#\n", ":2: .* not a fingerprint"),
        (f"sheliak known servers 1\nh:1#{PRINT}\nH:1#{'0' * 64}", ":3: .* another fingerprint"),
        pytest.param("x" * (2 << 20), "larger than", id="huge"),
    ],
)
def test_damaged_known_servers_trust_nobody_and_are_kept(rig, text, complaint):
    rig.known.path.write_text(text)
    with pytest.raises(TransportError, match=complaint):
        rig.dial(bare(rig))
    rig.join()  # A whole join line needs no file.
    assert rig.known.path.read_text() == text


def test_the_first_certificate_is_pinned(rig):
    first, _ = rig.join(address=bare(rig))
    again, _ = rig.join(address=bare(rig))
    assert (first.first_seen, again.first_seen) == (True, False)
    assert first.address == again.address == rig.listener.address


@pytest.mark.parametrize("by_join_line", [True, False])
def test_a_changed_certificate_is_refused_before_any_secret_leaves(rig, by_join_line):
    old = rig.join(address=bare(rig))[0].address
    rig.start_server()
    rig.arrivals.clear()
    dialer = rig.dial(old if by_join_line else bare(rig))
    dialer.peer.send_message(b"password")
    assert not dialer.peer.send_datagram(b"password")
    rig.run(1)
    reason = dialer.peer.closed.reason
    assert "has changed" in reason and "join line" in reason
    assert old.fingerprint in reason and rig.listener.address.fingerprint in reason
    assert not rig.arrivals
    assert rig.known.fingerprint_of(old) == old.fingerprint

    rig.join()  # Doing as the message says mends it for good.
    rig.join(address=bare(rig))


def test_a_copied_certificate_is_no_use_without_its_key(rig):
    rig.start_server(replace(Identity.generate(), key=Identity.generate().key))
    dialer = rig.dial(bare(rig))
    rig.run(1)
    assert dialer.peer.closed and not rig.arrivals
    assert not rig.known.path.exists()


def test_a_pin_made_during_the_handshake_counts(rig):
    dialer = rig.dial(bare(rig))
    dialer.peer.send_message(b"password")
    rig.known.remember(replace(bare(rig), fingerprint=PRINT))
    rig.run(1)
    assert "has changed" in dialer.peer.closed.reason
    assert not any(peer.take_messages() for peer in rig.arrivals)


def test_a_certificate_that_cannot_be_pinned_is_not_trusted(rig):
    dialer = rig.dial(bare(rig))
    rig.known.path.mkdir()
    rig.run(1)
    assert "known_servers.txt" in dialer.peer.closed.reason
    assert not any("known_servers.txt" in peer.closed.reason for peer in rig.arrivals)
