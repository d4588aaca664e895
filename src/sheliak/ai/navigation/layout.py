"""How a navmesh lies in arrays.

Kernels compile these numbers in. Naming core.kernels here makes an edit renew their cache.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# A polygon is an upright rectangle of cells. Each of its cells has a height in `floors`.
X0, Y0, X1, Y1, FIRST_LINK, END_LINK, FIRST_FLOOR, COLUMNS, ISLAND = range(9)
POLYGON_WIDTH = 9

# A link leaves by a side, through the portal from A (lower) to B; or drops from A to B.
AX, AY, BX, BY, TARGET, SIDE = range(6)
LINK_WIDTH = 6
EAST, NORTH, WEST, SOUTH, DROP = range(5)

# A corner of a path. `FALLS` marks a landing; `LEFT` is the length of the path after it.
X, Y, Z, FALLS, LEFT = range(5)
CORNER_WIDTH = 5

# Paths keep this far inside polygons, so that no line runs exactly along an edge.
INSET = 1e-5
BUCKET_CELLS = 16


class Surface(NamedTuple):
    """What a bake makes."""

    polygons: Floats
    links: Floats
    floors: Floats


# Polygons, links, floors, buckets; then the buckets' origin, the cell size, columns and rows.
Tables = tuple[Floats, Floats, Floats, Ints, float, float, float, int, int]
TABLES = "Tuple((f8[:, ::1], f8[:, ::1], f8[::1], i8[::1], f8, f8, f8, i8, i8))"
