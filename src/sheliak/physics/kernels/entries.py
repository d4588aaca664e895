"""A cell's entries. Each holds a rough box of its face, so that most faces are never fetched."""

from sheliak.core import Triple
from sheliak.core.kernels import subkernel

from . import layout as at
from .vectors import clamp


@subkernel
def rough_box(low: Triple, high: Triple, x: int, y: int, z: int) -> int:
    """A box as `may_touch` takes it. Its corners are in cells, from the grid's lowest corner."""
    box, top, corner = 0, at.ROUGH_STEPS - 1, (x, y, z)
    for axis in range(3):
        start = int(clamp((low[axis] - corner[axis]) * at.ROUGH_STEPS, 0.0, float(top)))
        end = int(clamp((high[axis] - corner[axis]) * at.ROUGH_STEPS, 0.0, float(top)))
        box |= (start | (top - end) << at.ROUGH_BITS) << (at.FACE_BITS + 2 * axis * at.ROUGH_BITS)
    return box


@subkernel
def may_touch(entry: int, box: int) -> bool:
    """Six comparisons in one subtraction: any that fails borrows its guard bit."""
    return (entry - box) & at.ROUGH_GUARDS == at.ROUGH_GUARDS
