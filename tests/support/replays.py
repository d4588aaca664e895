"""Recordings to test with, ways to spoil them, and the fuzzer's own process."""

import resource
import signal
import struct
import sys
import zlib
from collections import Counter
from contextlib import suppress
from io import BytesIO
from math import cos, radians, sin
from pathlib import Path
from random import Random

import msgspec

from sheliak import Command
from sheliak.match import Recording, ReplayError
from sheliak.match.recording import container

SAMPLE = Path(__file__).parents[1] / "match" / "replays" / "format_1.replay"
SPARE_MEMORY = 512 << 20
ODD_VALUES = (
    *(None, True, 0, 1, -1, 255, 301, 2**31, 2**63 - 1, -(2**63), 0.5, -1e300, float("nan")),
    *("", "../../etc", "\x1b[2J", "pawn", "game_state", b"\xff", [], {}, [[]], [1, 2, 3], {"a": 1}),
)
_BUTTONS = ("Input.Weapon.Fire", "Input.Jump", "Input.Crouch", "Input.Weapon.Aim")


class Fidget:
    """A player who is never still: stick, view and camera change in every tick."""

    def __init__(self, player, seed):
        self.player, self.random = player, Random(seed)
        self.yaw = self.turn = self.stick = 0.0
        self.held, self.sequence = (), 0

    def __call__(self):
        random, pawn = self.random, self.player.pawn
        self.turn = 0.9 * self.turn + random.gauss(0, 2)
        self.yaw, self.stick = self.yaw + self.turn, self.stick + random.gauss(0, 0.2)
        if random.random() < 0.1:
            self.held = tuple(tag for tag in _BUTTONS if random.random() < 0.35)
        self.sequence += 1
        behind = (3 * sin(radians(self.yaw)), -3 * cos(radians(self.yaw)), 1.7)
        return Command(
            move=(sin(self.stick), cos(self.stick)),
            yaw=self.yaw,
            pitch=random.gauss(0, 2),
            camera=None if pawn is None else pawn.position + behind,
            held=self.held,
            view_tick=max(self.sequence - random.uniform(4, 6), 0),
            sequence=self.sequence,
        )


def chunks_of(data):
    """Each as a list of its kind, its decoded contents, its first tick and its ticks."""
    file = BytesIO(data)
    decoders = {b"HEAD": msgspec.json.decode, b"PLAY": msgspec.msgpack.decode}
    return [
        [one.kind, decoders.get(one.kind, bytes)(container.unpack_chunk(file, one)), *one[1:3]]
        for one in list(container.scan(file))
    ]


def encoded(kind, contents):
    encode = msgspec.json.encode if kind == b"HEAD" else msgspec.msgpack.encode
    return contents if isinstance(contents, bytes) else encode(contents)


def sealed(kind, contents, first=0, ticks=0):
    """A chunk with a right checksum, whatever it holds."""
    packed = zlib.compress(encoded(kind, contents), 1)
    body = struct.pack("<4sIII", kind, first, ticks, len(packed)) + packed
    return body + struct.pack("<I", zlib.crc32(body))


def file_of(chunks):
    return container.OPENING + b"".join(sealed(*chunk) for chunk in chunks)


def spoiled(random, value):
    """A copy with one part, at any depth, replaced, dropped or doubled."""
    if not isinstance(value, list | dict) or not value or random.random() < 0.04:
        near = type(value) is int and abs(value) < 2**62 and random.random() < 0.5
        return value + random.choice((-2, -1, 1, 2)) if near else random.choice(ODD_VALUES)
    value, luck = value.copy(), random.random()
    key = random.choice(list(value)) if isinstance(value, dict) else random.randrange(len(value))
    if luck < 0.03:
        del value[key]
    elif luck < 0.06 and isinstance(value, list):
        value.insert(key, value[key])
    else:
        value[key] = spoiled(random, value[key])
    return value


def _scratched(random, data):
    data = bytearray(data)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(data))
        data[at : at + random.choice((0, 1, 1, 1, 9))] = random.randbytes(random.choice((0, 1, 1)))
    return bytes(data[: random.randrange(len(data))] if random.random() < 0.1 else data)


def _inputs(random, data):
    chunks = chunks_of(data)
    chunks[0][1]["features"] = {"base": {"feature.toml": "AAAA"}}
    whole = [sealed(*chunk) for chunk in chunks]
    while True:
        parts, way = list(whole), random.randrange(10)
        at = random.choice([0, *[n for n, chunk in enumerate(chunks) if chunk[0] == b"PLAY"] * 3])
        kind, contents, first, ticks = chunks[at]
        if way == 0:
            yield _scratched(random, container.OPENING + b"".join(parts))
            continue
        if way == 1:
            kind = random.choice((b"HEAD", b"PLAY", b"SAVE", b"DONE", b"NEW!"))
            first, ticks = (random.choice((n, n + 1, 0, 2**32 - 1)) for n in (first, ticks))
        elif way < 5:
            contents = _scratched(random, encoded(kind, contents))
        else:
            contents = spoiled(random, contents)
        parts[at] = sealed(kind, contents, first, ticks)
        yield container.OPENING + b"".join(parts)


def read_all(data):
    with Recording(data) as recording:
        recording.saves()
        for moment in recording.moments():
            players = [key for key in moment.commands if moment.command(key)]
            moment.frame(players[0] if players else None, first=moment.tick == 0)


def main(path, count):
    inputs, outcomes = _inputs(Random(7), Path(path).read_bytes()), Counter()
    with suppress(OSError):
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + SPARE_MEMORY,) * 2)
    for _ in range(count):
        # Five seconds of CPU time on one input end the process.
        signal.setitimer(signal.ITIMER_VIRTUAL, 5)
        try:
            read_all(next(inputs))
            outcomes["read"] += 1
        except ReplayError:
            outcomes["refused"] += 1
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(outcomes["read"], outcomes["refused"])


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
