"""Small whole numbers in few bits."""

from functools import cache
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

LARGEST = 1 << 30
MAX_INTEGERS = 1 << 19


@cache
def load_coder() -> ModuleType:
    """Call it while loading: a machine's first use compiles it."""
    from . import range_coder

    return range_coder


def pack(values: Integers) -> bytes:
    """Values must lie within `LARGEST` of zero."""
    out = np.empty(8 * len(values) + 16, np.uint8)
    return out[: load_coder().write_numbers(values, out)].tobytes()


def unpack(data: bytes) -> Integers:
    folded: Integers = load_coder().read_numbers(np.frombuffer(data, np.uint8).copy(), MAX_INTEGERS)
    if not len(folded):
        raise ValueError("its numbers are damaged, or too many")
    return (folded[1:] >> 1) ^ -(folded[1:] & 1)
