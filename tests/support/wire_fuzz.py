"""Seeded fuzzing of the delta and command decoders. As a program, it caps its own memory."""

import copy
import resource
import signal
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import msgspec
from msgspec.structs import astuple, replace

from sheliak import Command
from sheliak.core import Request
from sheliak.match.deltas import Broadcast, WireError
from sheliak.match.deltas.bounds import expand
from sheliak.match.deltas.integers import pack, unpack
from sheliak.match.deltas.reading import open_delta
from sheliak.match.frames import encode
from sheliak.net.pieces import is_piece, split, with_spares
from sheliak.net.streams import FrameReceiver, FrameSender
from sheliak.net.wire import read_command, read_commands, write_commands
from tests.support.matches import aim, face_off, open_match

ODDITIES = [None, True, 0, -1, 3, 2**31, 2**64 - 1, 1e308, float("nan"), "", "x", b"\xff"]
ODDITIES += [[], {}, [[]], [1, []], [2**63, {}], {0: None}, {"a": {}}, {-1: {0: 0}}, {1.5: 1}]
SPARE_MEMORY = 512 << 20


def damage(random, data):
    data = bytearray(data)
    for _ in range(random.choice([1, 1, 2, 8])):
        at, length = random.randrange(len(data) + 1), random.choice([0, 1, 1, 1, 4, 50])
        data[at : at + length] = random.randbytes(random.choice([length, length, 0, 2]))
    return bytes(data)


def twist(random, value):
    """Put something odd somewhere inside it."""
    if isinstance(value, list | dict) and value and random.random() < 0.88:
        value = value.copy()
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = twist(random, value[key])
        return value
    return random.choice(ODDITIES)


def spoil(random, data):
    if random.random() < 0.3:
        return damage(random, data)
    return encode(twist(random, msgspec.msgpack.decode(data)))


def record_a_fight():
    """Each frame uncompressed, so that damage reaches past the inflater, with who would read it."""
    samples, receiver = [], FrameReceiver()
    with open_match() as match:
        ada, bob = face_off(match)
        broadcast, dictionary = Broadcast(match.game), b""
        sender = FrameSender(broadcast, ada)
        for tick in range(1, 50):
            held = ("Input.Weapon.Fire", "Input.Ability.Dash")[: 1 + (tick == 9)]
            shot = aim(ada, bob, held=held, sequence=tick) if bob.pawn else Command()
            match.step({ada: shot, bob: Command(move=(0, 0.2))})
            broadcast.capture()
            before, pieces = copy.copy(receiver), sender.datagrams()
            size = int.from_bytes(pieces[0][5:9], "little")
            data = b"".join(p[11:] for p in pieces)[:size] if is_piece(pieces[0]) else pieces[0]
            delta = open_delta(data)
            plain = expand(delta.structure, 1 << 20, dictionary), expand(delta.own, 1 << 20)
            samples.append((before, data, delta, *plain))
            for piece in pieces:
                receiver.receive(piece)
            if tick % 3 == 1:
                sender.acknowledge(receiver.ack())
                dictionary = broadcast.latest.dictionary
    return samples


def deltas(random):
    samples = record_a_fight()
    while True:
        before, data, delta, structure, own = random.choice([samples[0], *samples])
        way = random.randrange(8)
        if way == 0:
            data = spoil(random, data)
        elif way == 1:
            data = encode(replace(delta, numbers=damage(random, delta.numbers)))
        elif way < 4:
            data = encode(replace(delta, structure=b"\0" + spoil(random, structure)))
        elif way < 6:
            data = encode(replace(delta, own=b"\0" + spoil(random, own)))
        elif way == 6:
            numbers = unpack(delta.numbers)
            numbers[random.randrange(len(numbers))] = random.choice([-1, 0, 2, 999, 2**30 - 1])
            data = encode((*astuple(delta)[:4], pack(numbers), delta.structure, delta.own))
        pieces = with_spares(split(delta.number, data or b"\0"))
        if way == 7:
            pieces = [damage(random, piece[:11]) + piece[11:] for piece in pieces] + pieces

        def attempt(before=before, pieces=pieces):
            receiver = copy.copy(before)
            receiver._assembler, receiver._recent = type(before._assembler)(), []
            for piece in pieces:
                receiver.receive(piece)
            receiver.ack()

        yield attempt


def commands(random):
    one = Command((0.5, 1), 90, 10, (1, 2, 3), ("A",), ("B",), ("C",), 7, 9, Request("R", {"a": 1}))
    while True:
        way = random.randrange(3)
        if way == 0:
            yield lambda: read_command(spoil(random, encode(one)))
        elif way == 1:
            yield lambda: read_commands(b"\0" + spoil(random, encode([one, one])))
        else:
            yield lambda: read_commands(damage(random, write_commands([one] * 5)))


def main(decoder, count):
    attempts, outcomes = {"deltas": deltas, "commands": commands}[decoder](Random(7)), Counter()
    next(attempts)
    with suppress(OSError):
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + SPARE_MEMORY,) * 2)
    for _ in range(count):
        # Five seconds of CPU time on one input end the process.
        signal.setitimer(signal.ITIMER_VIRTUAL, 5)
        try:
            next(attempts)()
            outcomes["read"] += 1
        except WireError:
            outcomes["refused"] += 1
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(outcomes["read"], outcomes["refused"])


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
