"""Whatever bytes come, the protocol's readers give a message or a `WireError`."""

import random
import tracemalloc
from contextlib import suppress

import pytest

from sheliak import Command
from sheliak.core import Request, TagRegistry
from sheliak.match.contents import Contents
from sheliak.net import protocol
from sheliak.net.command_queue import CommandQueue
from sheliak.net.contents import difference
from sheliak.net.protocol import Ask, Hello, Offer, Ready, write_message
from sheliak.net.wire import WireError

CONTENTS = Contents({"base": {"feature.toml": b"12345678"}}, ("a.b=1",))
COMMANDS = [Command((0, 1), 9, 2, (1, 2, 3), ("Input.Jump",), sequence=n) for n in (1, 2, 3)]


def run_input(data):
    queue = CommandQueue(TagRegistry(["Input.Jump"]), 30)
    for command in protocol.read_input(data).commands:
        queue.add(command)
    for _ in range(4):
        queue.take(50, (0, 0, 0))


def run_offer(data):
    difference(protocol.read_offer(data).contents, CONTENTS)


HELLO = write_message(Hello(1, "0.1.0", "Ada", "secret", bytes(16)))
READERS = {
    "greeting": (protocol.read_greeting, [HELLO]),
    "message": (
        protocol.read_client_message,
        [
            HELLO,
            write_message(Ready(1, bytes(16))),
            write_message(Ask(1, Request("buy", {"a": "x", "b": 2.5, "c": True}))),
        ],
    ),
    "offer": (run_offer, [write_message(Offer(1, "a", "b", False, 30, CONTENTS, bytes(16)))]),
    "input": (run_input, [protocol.write_input(1, bytes(4), COMMANDS)]),
    "output": (protocol.read_output, [protocol.write_output(1, 2, 3, b"frame")]),
}
# Huge lengths, deep nesting, NaN and infinity, as MessagePack spells them.
TRAPS = (
    b"\xdd\xff\xff\xff\xff",
    b"\xdf\x7f\xff\xff\xff",
    b"\xdb\xff\xff\xff\xff",
    b"\x91" * 3000,
    b"\xcb\x7f\xf8" + bytes(6),
    b"\xca\x7f\x80\x00\x00",
    b"\xcf" + b"\xff" * 8,
)


def mutated(dice, sample):
    data = bytearray(sample)
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(data) + 1)
        patch = dice.choice((dice.randbytes(1), dice.randbytes(4), b"", dice.choice(TRAPS)))
        data[at : at + dice.choice((0, 1, 1, len(patch), 500))] = patch
    return bytes(data)


@pytest.mark.parametrize("count", [1000, pytest.param(100_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", READERS)
def test_mutated_messages_are_read_or_refused_in_little_memory(kind, count):
    (read, samples), dice, passed = READERS[kind], random.Random(kind), 0
    tracemalloc.start()
    try:
        for _ in range(count):
            with suppress(WireError):
                read(mutated(dice, dice.choice(samples)))
                passed += 1
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 0 < passed < count and peak < 8 << 20
