"""The kernels that write a frame's whole numbers in few bits, and read them back.

Each number goes as its length in bits and then its digits. A range coder spends little on a length
that was common so far in the same *context*, such as a column of the table of motion. It starts
afresh in each frame, since any frame may be lost.
"""

import numpy as np
from numpy.typing import NDArray

from sheliak.core.kernels import kernel, subkernel

_Integers = NDArray[np.int64]
_Bytes = NDArray[np.uint8]

_LENGTHS = 33
_TOTAL = _LENGTHS
"""The column that holds the sum of a context's weights."""
_FIRST_WEIGHTS = np.array([256] + [32] * 12 + [8] * 4 + [1] * 16)
_SEEN, _NEAR_SEEN = 128, 32

# After the count of rows come these columns: gap, x, y, z, yaw, pitch, the velocity and flags.
_COLUMNS = 10
_KINDS = np.array([0, 1, 1, 2, 3, 4, 5, 5, 6, 0])
_GUIDES = np.array([0, 0, 0, 0, 0, 1, 5, 5, 5, 1])
"""How many columns back is the one that hints whether this one has changed."""
_NEWS = 14
"""The first context of the numbers that follow the table."""
_CONTEXTS = _NEWS + 9

_WINDOW_BYTES = 7
_WHOLE = 1 << 8 * _WINDOW_BYTES
_SHIFT = 8 * (_WINDOW_BYTES - 1)
_NARROW = 1 << _SHIFT


@subkernel
def _first_weights() -> _Integers:
    weights = np.empty((_CONTEXTS, _LENGTHS + 1), np.int64)
    for context in range(_CONTEXTS):
        total = 0
        for length in range(_LENGTHS):
            weights[context, length] = _FIRST_WEIGHTS[length]
            total += _FIRST_WEIGHTS[length]
        weights[context, _TOTAL] = total
    return weights


@subkernel
def _context(folded: _Integers, index: int) -> int:
    """From the numbers before this one, which are the count of numbers, then that of rows."""
    if index < 2:
        return _CONTEXTS - 1
    rows = folded[1] >> 1
    if index - 2 < rows * _COLUMNS:
        column = (index - 2) // rows
        moving = _GUIDES[column] > 0 and folded[index - rows * _GUIDES[column]] > 0
        return int(2 * _KINDS[column] + moving)
    last, before = folded[index - 1], folded[index - 2]
    return _NEWS + 3 * (int(last > 0) + int(last > 31)) + int(before > 0) + int(before > 31)


@subkernel
def _learn(weights: _Integers, context: int, length: int) -> None:
    for near in range(max(length - 1, min(length, 1)), min(length + 2, _LENGTHS) if length else 1):
        gain = _SEEN if near == length else _NEAR_SEEN
        weights[context, near] += gain
        weights[context, _TOTAL] += gain


@subkernel
def _shift_out(out: _Bytes, size: int, low: int, span: int) -> tuple[int, int, int]:
    if low >= _WHOLE:
        low, at = low - _WHOLE, size - 1
        while out[at] == 255:
            out[at] = 0
            at -= 1
        out[at] += 1
    while span < _NARROW:
        out[size] = low >> _SHIFT
        size, low, span = size + 1, (low & (_NARROW - 1)) << 8, span << 8
    return size, low, span


@subkernel
def _shift_in(data: _Bytes, at: int, code: int, span: int) -> tuple[int, int, int]:
    while span < _NARROW:
        code = (code << 8) + (np.int64(data[at]) if at < len(data) else 0)  # type: ignore[assignment]
        at, span = at + 1, span << 8
    return at, code, span


@kernel("i8(i8[::1], u1[::1])")
def write_numbers(values: _Integers, out: _Bytes) -> int:
    """`out` has 8 bytes for each, and 16 more. Returns how many bytes they took."""
    folded = np.empty(1 + len(values), np.int64)
    folded[0] = len(values)
    for index, value in enumerate(values):
        folded[1 + index] = ((value << 1) ^ (value >> 63)) & 0xFFFFFFFF
    weights, size, low, span = _first_weights(), 0, 0, _WHOLE
    for index in range(len(folded)):
        number, context = folded[index], _context(folded, index)
        length = below = 0
        while number >> length:
            below += weights[context, length]
            length += 1
        unit = span // weights[context, _TOTAL]
        size, low, span = _shift_out(out, size, low + unit * below, unit * weights[context, length])
        _learn(weights, context, length)
        if length > 1:
            # The leading digit goes without saying.
            span >>= length - 1
            digits = number - (1 << length - 1)
            size, low, span = _shift_out(out, size, low + span * digits, span)
    # One more byte lands within the span, as the reader goes on with zeros.
    return _shift_out(out, size, low + _NARROW - 1, _NARROW - 1)[0]


@kernel("i8[::1](u1[::1], i8)")
def read_numbers(data: _Bytes, most: int) -> _Integers:
    """Their count, then each with its sign as its lowest bit. Empty if damaged, or too many."""
    weights, folded = _first_weights(), np.empty(1, np.int64)
    at, code, span = _shift_in(data, 0, 0, 1)
    at, code, _ = _shift_in(data, at, code, _NARROW - 1)
    index, span = 0, _WHOLE
    while index < len(folded):
        context = _context(folded, index)
        unit = span // weights[context, _TOTAL]
        if code >= unit * weights[context, _TOTAL]:
            return folded[:0]
        length = 0
        while code >= unit * weights[context, length]:
            code -= unit * weights[context, length]
            length += 1
        at, code, span = _shift_in(data, at, code, unit * weights[context, length])
        _learn(weights, context, length)
        number = length
        if length > 1:
            span >>= length - 1
            digits = code // span
            if digits >> length - 1:
                return folded[:0]
            number = (1 << length - 1) + digits
            at, code, span = _shift_in(data, at, code - span * digits, span)
        if index == 0:
            if number > most:
                return folded[:0]
            folded = np.empty(1 + number, np.int64)
        folded[index] = number
        index += 1
    return folded if at == len(data) + _WINDOW_BYTES - 1 else folded[:0]
