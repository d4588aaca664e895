"""Small whole numbers in few bits: each one's length is Huffman-coded, and its digits follow."""

import zlib

import numpy as np
from numpy.typing import NDArray

from .bounds import expand, squeeze

Integers = NDArray[np.int64]

LARGEST = 1 << 30
MAX_INTEGERS = 1 << 19
# For each length, the bits that are stored: the leading one goes without saying.
_STORED = np.arange(32) < np.arange(33)[:, None] - 1


def pack(values: Integers) -> tuple[bytes, bytes]:
    """Values must lie within `LARGEST` of zero."""
    folded = ((values << 1) ^ (values >> 63)).astype("<u4")
    lengths = np.frexp(folded)[1].astype(np.uint8)
    bits = np.unpackbits(folded.view(np.uint8), bitorder="little")
    digits = np.packbits(bits[_STORED.take(lengths, axis=0).ravel()])
    return squeeze(lengths.tobytes(), strategy=zlib.Z_FILTERED), digits.tobytes()


def unpack(squeezed_lengths: bytes, digits: bytes) -> Integers:
    lengths = np.frombuffer(expand(squeezed_lengths, MAX_INTEGERS), np.uint8)
    stored = _STORED.take(lengths, axis=0).ravel()
    count = int(np.count_nonzero(stored))
    if (count + 7) // 8 != len(digits):
        raise ValueError("its numbers have too few or too many digits")
    bits = np.zeros(len(stored), np.uint8)
    bits[stored] = np.unpackbits(np.frombuffer(digits, np.uint8), count=count)
    folded = np.packbits(bits, bitorder="little").view("<u4").astype(np.int64)
    folded |= (1 << lengths.astype(np.int64)) >> 1
    return (folded >> 1) ^ -(folded & 1)
