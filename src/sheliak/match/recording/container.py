"""The file's outside: a signature, a format number, and compressed chunks with checksums."""

import struct
import zlib
from collections.abc import Iterator
from typing import IO, NamedTuple

from sheliak.core import SheliakError

SIGNATURE = b"\x89SHELIAK REPLAY\n"
FORMAT = 1
OPENING = SIGNATURE + struct.pack("<I", FORMAT)
HEAD, PLAY, SAVE, END = b"HEAD", b"PLAY", b"SAVE", b"DONE"

MAX_CHUNK_BYTES = 4 << 20
"""Unpacked."""
MAX_SAVE_BYTES = 17 << 20
MAX_CHUNKS = 200_000

_LABEL = struct.Struct("<4sIII")
_CHECKSUM = struct.Struct("<I")


class ReplayError(SheliakError):
    """A file that is not a replay, or whose contents no match could have made."""


class BrokenChunkError(ReplayError):
    """What follows the last whole chunk is not one."""

    def __init__(self, offset: int, *, cut: bool) -> None:
        super().__init__(f"it is {'cut short' if cut else 'damaged'} after byte {offset}")
        self.cut = cut


class Chunk(NamedTuple):
    kind: bytes
    first: int
    ticks: int
    """For a chunk of play: its first tick, and how many it holds."""
    offset: int
    size: int
    """Where its compressed contents are."""


def pack_chunk(kind: bytes, contents: bytes, first: int = 0, ticks: int = 0) -> bytes:
    if len(contents) > (limit := _limit(kind)):
        raise ReplayError(f"a chunk holds at most {limit} bytes, not {len(contents)}")
    packed = zlib.compress(contents)
    body = _LABEL.pack(kind, first, ticks, len(packed)) + packed
    return body + _CHECKSUM.pack(zlib.crc32(body))


def scan(file: IO[bytes]) -> Iterator[Chunk]:
    """Each chunk whose checksum holds. Nothing is unpacked."""
    opening = file.read(len(OPENING))
    if len(opening) < len(OPENING) or not opening.startswith(SIGNATURE):
        raise ReplayError("this is not a Sheliak replay")
    if (number := int.from_bytes(opening[len(SIGNATURE) :], "little")) != FORMAT:
        raise ReplayError(
            f"it is in replay format {number}, and this Sheliak reads format {FORMAT}; "
            "a newer one may open it"
        )
    offset = len(OPENING)
    for _ in range(MAX_CHUNKS + 1):
        if not (label := file.read(_LABEL.size)):
            return
        if len(label) < _LABEL.size:
            raise BrokenChunkError(offset, cut=True)
        kind, first, ticks, size = _LABEL.unpack(label)
        # Deflate adds a little to what it cannot shrink.
        if size > _limit(kind) * 1.01:
            raise BrokenChunkError(offset, cut=False)
        packed, checksum = file.read(size), file.read(_CHECKSUM.size)
        if len(checksum) < _CHECKSUM.size:
            raise BrokenChunkError(offset, cut=True)
        if checksum != _CHECKSUM.pack(zlib.crc32(packed, zlib.crc32(label))):
            raise BrokenChunkError(offset, cut=False)
        yield Chunk(kind, first, ticks, offset + _LABEL.size, size)
        offset += _LABEL.size + size + _CHECKSUM.size
    raise ReplayError(f"a replay holds at most {MAX_CHUNKS} chunks")


def unpack_chunk(file: IO[bytes], chunk: Chunk) -> bytes:
    file.seek(chunk.offset)
    inflater, limit = zlib.decompressobj(), _limit(chunk.kind)
    try:
        contents = inflater.decompress(file.read(chunk.size), limit + 1)
    except zlib.error as error:
        raise ReplayError(f"a chunk cannot be unpacked: {error}") from None
    if len(contents) > limit:
        raise ReplayError(f"a chunk unpacks to more than the limit of {limit} bytes")
    if not inflater.eof:
        raise ReplayError("a chunk ends too soon")
    return contents


def _limit(kind: bytes) -> int:
    return MAX_SAVE_BYTES if kind == SAVE else MAX_CHUNK_BYTES
