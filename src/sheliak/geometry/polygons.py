"""Polygons as triangles."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .transforms import Floats

_MOST_CORNERS_TO_CLIP = 256


def triangulate(points: Floats, faces: NDArray[Any]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Each face is (its first point, how many). Gives triangles, and the face of each."""
    first, sizes = faces.T
    counts = np.maximum(sizes - 2, 0)
    starts = np.cumsum(counts) - counts
    owners = np.repeat(np.arange(len(faces)), counts)
    steps = np.arange(len(owners)) - starts[owners]
    triangles = first[owners, None] + np.stack((steps * 0, steps + 1, steps + 2), -1)
    # A fan is right unless one of its triangles faces backwards.
    a, b, c = points[triangles.T]
    areas = np.cross(b - a, c - a)
    normals = np.zeros((len(faces), 3))
    np.add.at(normals, owners, areas)
    for face in np.unique(owners[(areas * normals[owners]).sum(-1) < 0]):
        if sizes[face] <= _MOST_CORNERS_TO_CLIP:
            ears = _ears(points[first[face] : first[face] + sizes[face]], normals[face])
            triangles[starts[face] : starts[face] + counts[face]] = first[face] + np.array(ears)
    return triangles.astype(np.int32), owners


def _ears(points: Floats, normal: Floats) -> list[list[int]]:
    left = list(range(len(points)))
    triangles = []
    while len(left) > 3:
        for index in range(len(left)):
            ear = [left[index - 1], left[index], left[(index + 1) % len(left)]]
            corners = points[ear]
            inward = np.cross(normal, np.roll(corners, -1, axis=0) - corners)
            others = points[[point for point in left if point not in ear]]
            covered = (((others[:, None] - corners) * inward).sum(-1) >= 0).all(-1)
            if inward[0] @ (corners[2] - corners[0]) > 0 and not covered.any():
                break
        triangles.append(ear)
        left.remove(ear[1])
    return [*triangles, left]
