"""Limits on bytes from elsewhere, and compression that keeps to them."""

import zlib
from typing import Any

import msgspec

from sheliak.core import SheliakError

MAX_FRAME_BYTES = 4 << 20
MAX_NESTING = 64
MAX_VALUES = 500_000
_WORTH_SQUEEZING = 24


class WireError(SheliakError):
    """Bytes that are not what they should be."""


_FAULTS = (
    ValueError,
    TypeError,
    LookupError,
    ArithmeticError,
    RecursionError,
    StopIteration,
    zlib.error,
    msgspec.MsgspecError,
)


class refusing:
    """Turns whatever bad bytes make a decoder raise into a `WireError`."""

    def __init__(self, what: str) -> None:
        self._what = what

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if error is not None and isinstance(error, _FAULTS):
            cause = repr(str(error)[:200])[1:-1] or "it ends too soon"
            raise WireError(f"a malformed {self._what}: {cause}") from None


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise WireError(f"a {what} takes at most {limit} bytes, not {size}")


def count_values(value: Any, depth: int = 0) -> int:
    """How many values it holds at any depth. Refuses what is nested too deeply."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    elif not isinstance(value, list | tuple):
        return 1
    if depth >= MAX_NESTING:
        raise ValueError(f"values are nested at most {MAX_NESTING} deep")
    count = 1 + len(value)
    for item in value:
        if isinstance(item, (dict, list, tuple)):
            count += count_values(item, depth + 1) - 1
        if count > MAX_VALUES:
            raise ValueError(f"it holds over {MAX_VALUES} values")
    return count


def squeeze(data: bytes, dictionary: bytes = b"") -> bytes:
    """Deflated if that is shorter. The first byte says whether."""
    if len(data) >= _WORTH_SQUEEZING:
        # Setting up the usual 256 kB of tables would take longer than the work.
        window = min(max((len(data) + len(dictionary) + 262).bit_length(), 9), 15)
        memory = 4 if len(data) < 2048 else 8
        deflater = zlib.compressobj(6, zlib.DEFLATED, -window, memory, zdict=dictionary)
        deflated = deflater.compress(data) + deflater.flush()
        if len(deflated) < len(data):
            return b"\1" + deflated
    return b"\0" + data


def expand(data: bytes, limit: int, dictionary: bytes = b"") -> bytes:
    """Undo `squeeze`, never making more than `limit` bytes."""
    if data[0] == 0:
        expanded, whole = data[1:], True
    else:
        inflater = zlib.decompressobj(-15, dictionary)
        expanded = inflater.decompress(data[1:], limit + 1)
        whole = data[0] == 1 and inflater.eof and not inflater.unused_data
    if len(expanded) > limit:
        raise ValueError(f"it expands to over {limit} bytes")
    if not whole:
        raise ValueError("its compressed part is damaged")
    return expanded
