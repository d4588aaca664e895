"""A frame too big for one datagram, cut into pieces and put together again."""

import struct
from functools import reduce
from operator import xor

from sheliak.match.deltas import WireError

MAX_DATAGRAM_BYTES = 990
MAX_PIECES = 1024
MAX_SENT_BYTES = 1_000_000
_GROUP = 4
"""One spare makes up for the loss of any one of so many pieces."""
_MOST_PENDING = 4
_MARK = 0xC1  # MessagePack never starts with it, so a whole frame needs no header.
_HEADER = struct.Struct("<BIIH")  # The mark, the frame's number and size, the piece's index.
_ROOM = MAX_DATAGRAM_BYTES - _HEADER.size


def is_piece(datagram: bytes) -> bool:
    return bool(datagram) and datagram[0] == _MARK


def _layout(size: int) -> tuple[int, int]:
    """How many pieces there are, and the length of each. The last is padded."""
    count = -(-size // _ROOM)
    return count, -(-size // count)


def _mixed(bodies: list[bytes]) -> bytes:
    return reduce(xor, map(int.from_bytes, bodies)).to_bytes(len(bodies[0]))


def split(number: int, data: bytes) -> list[bytes]:
    count, length = _layout(len(data))
    padded = data.ljust(count * length, b"\0")
    return [
        _HEADER.pack(_MARK, number, len(data), index) + padded[index * length :][:length]
        for index in range(count)
    ]


def with_spares(pieces: list[bytes]) -> list[bytes]:
    """With three pieces or more, too many frames would lose one."""
    if len(pieces) < 3:
        return pieces
    _, number, size, _ = _HEADER.unpack_from(pieces[0])
    return pieces + [
        _HEADER.pack(_MARK, number, size, len(pieces) + start // _GROUP)
        + _mixed([piece[_HEADER.size :] for piece in pieces[start : start + _GROUP]])
        for start in range(0, len(pieces), _GROUP)
    ]


class Assembler:
    """Holds the pieces of the newest few frames."""

    def __init__(self) -> None:
        self._pending: dict[tuple[int, int], dict[int, bytes]] = {}

    def add(self, datagram: bytes, after: int) -> bytes | None:
        """The frame that this piece completes. Frames up to `after` are no longer wanted."""
        if len(datagram) <= _HEADER.size:
            raise WireError("a piece of a frame is empty")
        _, number, size, index = _HEADER.unpack_from(datagram)
        count, length = _layout(max(size, 1))
        fits = index < count + -(-count // _GROUP) and len(datagram) == _HEADER.size + length
        if count > MAX_PIECES or not fits:
            raise WireError("a piece does not fit its frame")
        if number <= after:
            return None
        bodies = self._pending.setdefault((number, size), {})
        bodies[index] = datagram[_HEADER.size :]
        _mend(bodies, count, index // _GROUP if index < count else index - count)
        whole = len(bodies) >= count and all(index in bodies for index in range(count))
        if whole:
            del self._pending[number, size]
        elif len(self._pending) > _MOST_PENDING:
            del self._pending[min(self._pending)]
        return b"".join(bodies[index] for index in range(count))[:size] if whole else None

    def progress(self, after: int) -> tuple[int, int] | None:
        """The number of the newest unfinished frame, and a bit for each piece that is here."""
        number, size = max(self._pending, default=(0, 0))
        if number <= after:
            self._pending.clear()
            return None
        count = _layout(size)[0]
        return number, sum(1 << index for index in self._pending[number, size] if index < count)


def _mend(bodies: dict[int, bytes], count: int, group: int) -> None:
    members = range(group * _GROUP, min((group + 1) * _GROUP, count))
    missing = [index for index in members if index not in bodies]
    if len(missing) == 1 and count + group in bodies:
        here = [bodies[index] for index in (*members, count + group) if index in bodies]
        bodies[missing[0]] = _mixed(here)
