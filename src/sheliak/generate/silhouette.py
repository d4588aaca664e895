"""Draws a mesh's shadow from the side, for icons."""

import numpy as np
from numpy.typing import NDArray

from ..core import SheliakError
from ..motion.rig import ColouredMesh

MAX_PIXELS = 1024
_SAMPLES = 3


def side_view(mesh: ColouredMesh, width: int, height: int) -> NDArray[np.uint8]:
    """Coverage from 0 to 255, centred and as large as fits, with +Y to the right."""
    if not (1 <= width <= MAX_PIXELS and 1 <= height <= MAX_PIXELS):
        raise SheliakError(f"a silhouette is 1 to {MAX_PIXELS} pixels a side, not {width}×{height}")
    size = np.array((width, height)) * _SAMPLES
    flat = mesh.positions[:, 1:].astype(np.float64) * (1, -1)
    low, high = flat.min(0), flat.max(0)
    flat = (flat - (low + high) / 2) * (size / np.maximum(high - low, 1e-6)).min() + size / 2
    covered = np.zeros(size[::-1], bool)
    for corners in flat[mesh.triangles]:
        (ax, ay), (bx, by), (cx, cy) = corners.tolist()
        # A solid's shadow is that of the faces on one side of it.
        if (bx - ax) * (cy - ay) - (by - ay) * (cx - ax) < 1e-6:
            continue
        left, top = np.maximum(corners.min(0).astype(int), 0)
        right, bottom = np.minimum(corners.max(0).astype(int) + 1, size)
        x, y = np.arange(left, right) + 0.5, np.arange(top, bottom)[:, None] + 0.5
        covered[top:bottom, left:right] |= (
            ((bx - ax) * (y - ay) - (by - ay) * (x - ax) >= -1e-6)
            & ((cx - bx) * (y - by) - (cy - by) * (x - bx) >= -1e-6)
            & ((ax - cx) * (y - cy) - (ay - cy) * (x - cx) >= -1e-6)
        )
    share = covered.reshape(height, _SAMPLES, width, _SAMPLES).mean((1, 3))
    return np.asarray(np.round(share * 255), np.uint8)
