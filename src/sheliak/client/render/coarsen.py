"""Rough copies of bodies, for shadows and for distance."""

import numpy as np

from .art.patches import Array


def coarsened(vertices: Array, triangles: Array, kinds: Array, cell: float) -> tuple[Array, Array]:
    """Merges vertices that share a cell and a row of `kinds`. Positions are the first 3 columns."""
    keys = np.column_stack([vertices[:, :3] // cell, kinds])
    _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    group = group.ravel()
    # Every kind in a cell meets at one point, so no cracks open between them.
    _, place = np.unique(keys[:, :3], axis=0, return_inverse=True)
    place = place.ravel()
    sums = np.zeros((place.max() + 1, 3))
    np.add.at(sums, place, vertices[:, :3])
    merged = vertices[first].copy()
    merged[:, :3] = (sums / np.bincount(place)[:, None])[place[first]]
    a, b, c = place[triangles].T
    return merged, group[triangles[(a != b) & (b != c) & (c != a)]]
