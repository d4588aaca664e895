import subprocess
import sys
import zlib
from itertools import islice
from random import Random

import numpy as np
import pytest
from msgspec import Raw

from sheliak import Command
from sheliak.match.deltas import WireError
from sheliak.match.deltas.bounds import squeeze
from sheliak.match.deltas.integers import LARGEST, MAX_INTEGERS, pack, unpack
from sheliak.match.frames import encode
from sheliak.net.pieces import split
from sheliak.net.streams import FrameReceiver
from sheliak.net.wire import read_commands, write_commands
from tests.support import wire_fuzz
from tests.support.matches import ROOT

BOMB = b"\1" + zlib.compress(bytes(20 << 20), 6, -15)
NOTHING_OWN = b"\0" + encode((None, 0, {}))


def receive(numbers=(0, 0), phrases=(), changes=None, extras=(), packed=None, **parts):
    structure = squeeze(encode((phrases, changes or {}, extras)))
    packed = pack(np.array(numbers)) if packed is None else packed
    parts = {"numbers": packed, "structure": structure, "own": NOTHING_OWN} | parts
    receiver = FrameReceiver()
    return [receiver.receive(piece) for piece in split(1, encode((1, 0, 5, 30, *parts.values())))][
        -1
    ]


def actor(value):
    return [["actor", "", None, None, {"Notebook": {"notes": value}}, 0]]


def nested(depth):
    return Raw(b"\x91" * depth + b"\x00")


def test_a_frame_made_by_hand_is_read():
    frame = receive(changes={4: actor(nested(2))})
    assert (frame.tick, frame.actors[0].components) == (5, {"Notebook": {"notes": [[0]]}})


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"structure": BOMB}, "expands"),
        ({"numbers": [0] * (MAX_INTEGERS + 1)}, "too many"),
        ({"packed": b""}, "damaged"),
        ({"own": BOMB}, "expands"),
        ({"changes": {4: actor(nested(100))}}, "nested"),
        ({"extras": [nested(100)]}, "nested"),
        ({"extras": [nested(100_000)]}, "recursion"),
        ({"changes": {4: actor([0] * 600_000)}}, "values"),
        ({"changes": {n: [0] for n in range(21_000)}}, "actors"),
        ({"phrases": [b"a"] * 2000}, "phrases"),
        ({"phrases": [bytes(30_000)]}, "phrasebook"),
        ({"numbers": (10**9, 0)}, "more actors"),
        ({"numbers": (0, 10**9)}, "too soon"),
        ({"numbers": (0, 1, 10**9)}, "too soon"),
        (
            {
                "phrases": [encode((1, "E", {str(n): None for n in range(999)}))],
                "numbers": (0, 1, 9999, 1, *[0] * 9998),
            },
            "too many cues and events",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_frame_past_a_limit_is_refused(parts, cause):
    with pytest.raises(WireError, match=cause):
        receive(**parts)


def test_commands_come_back_and_are_bounded():
    commands = [Command((0, 1), n, 3, held="Input.Weapon.Fire", sequence=n) for n in range(64)]
    assert read_commands(write_commands(commands)) == commands
    for data in (BOMB, write_commands([*commands, Command()]), b"\0" + bytes(nested(9000)), b""):
        with pytest.raises(WireError):
            read_commands(data)


def test_whole_numbers_come_back():
    edges = [sign * (2**n + step) for n in range(30) for step in (-1, 0, 1) for sign in (1, -1)]
    numbers = [*edges, LARGEST, -LARGEST]
    assert unpack(pack(np.array(numbers))).tolist() == numbers


def test_numbers_of_any_sizes_come_back_and_any_bytes_are_read_or_refused():
    random, refused = np.random.default_rng(1), 0
    for _ in range(2000):
        count, bits = random.integers(300), random.integers(31)
        numbers = random.integers(-LARGEST, LARGEST, count) >> random.integers(bits, 31, count)
        assert unpack(pack(numbers)).tolist() == numbers.tolist()
        try:
            unpack(random.bytes(count % 40))
        except ValueError:
            refused += 1
    assert 1000 < refused < 2000
    # After a long run, any other length is as costly as it can be.
    numbers = np.array([0] * (MAX_INTEGERS - 1) + [LARGEST])
    assert (unpack(pack(numbers)) == numbers).all()


def test_only_the_commands_that_are_new_are_read():
    commands = [Command(sequence=n) for n in range(5, 12)]
    assert read_commands(write_commands(commands), 9) == commands[-2:]
    assert read_commands(write_commands(commands), 1) == commands


@pytest.mark.parametrize("decoder", [wire_fuzz.deltas, wire_fuzz.commands])
def test_damaged_bytes_are_read_or_refused(decoder):
    refused = 0
    for attempt in islice(decoder(Random(1)), 1500):
        try:
            attempt()
        except WireError:
            refused += 1
    assert 500 < refused < 1490


@pytest.mark.slow
@pytest.mark.parametrize("decoder", ["deltas", "commands"])
def test_100_000_damaged_inputs_under_a_memory_cap(decoder):
    command = [sys.executable, "-m", wire_fuzz.__name__, decoder, "100000"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    read, refused = map(int, result.stdout.split())
    assert read + refused == 100_000
    assert min(read, refused) > 1000
