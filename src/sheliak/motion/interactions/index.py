"""Entry frames in kd order, under a tree of boxes that bound their cost from below."""

from typing import NamedTuple

import numpy as np

from ...geometry.transforms import Floats
from .features import Columns

LEAF_ROWS = 8


class Index(NamedTuple):
    scale: Floats
    """Multiplies a query, so that its cost is a plain squared distance."""
    rows: Floats
    """Each scaled row, followed by its entry frame's number."""
    boxes: Floats
    """Each column's least and greatest under a node. The root is 1; n has 2n and 2n + 1."""
    leaves: int
    """Leaf i is node `leaves + i`, and starts at row `i * len(rows) // leaves`."""


def build_index(columns: Columns) -> Index:
    scale = np.sqrt(columns.weights)
    scaled = columns.rows * scale
    count = len(scaled)
    leaves = 1 << max(count // LEAF_ROWS, 1).bit_length() - 1
    order = np.arange(count)
    # Splitting on a column that a query may lack would do nothing for that query.
    keys = scaled[:, columns.always_asked > 0]
    nodes = 1
    while nodes < leaves:
        starts = np.arange(nodes) * count // nodes
        sizes = np.diff(starts, append=count)
        node_of = np.repeat(np.arange(nodes), sizes)
        values = keys[order]
        sums = np.add.reduceat(values, starts)
        widest = (np.add.reduceat(values**2, starts) - sums**2 / sizes[:, None]).argmax(1)
        order = order[np.lexsort((values[np.arange(count), widest[node_of]], node_of))]
        nodes *= 2
    scaled = scaled[order]
    boxes = np.zeros((2 * leaves, scaled.shape[1], 2))
    for side, extreme in enumerate((np.minimum, np.maximum)):
        bounds = boxes[..., side]
        bounds[leaves:] = extreme.reduceat(scaled, np.arange(leaves) * count // leaves)
        nodes = leaves
        while nodes := nodes // 2:
            below = bounds[2 * nodes : 4 * nodes]
            bounds[nodes : 2 * nodes] = extreme(below[::2], below[1::2])
    return Index(scale, np.column_stack((scaled, order)), boxes, leaves)
