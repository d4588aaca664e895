"""Measures of how good motion looks, which ask nothing of what made it."""

import numpy as np
from numpy.typing import ArrayLike

from ...core import SheliakError


def foot_slide(toes: ArrayLike, height: float = 0.025) -> float:
    """The mean distance that a planted toe moves along the ground in a frame.

    `toes` is F × 2 × 3 world positions, on level ground. In each frame the planted toe is the
    slower of the two, if it is within `height` of its floor: the level that it is below for a
    twentieth of the time. No speed is too high to count, so skating is never taken for a step.
    """
    points = np.asarray(toes, np.float64)
    if points.shape[1:] != (2, 3) or len(points) < 2:
        raise SheliakError(f"foot slide needs two toes in two or more frames, not {points.shape}")
    steps = np.linalg.norm(np.diff(points[..., :2], axis=0), axis=-1)
    low = points[..., 2] <= np.percentile(points[..., 2], 5, axis=0) + height
    planted = low[:-1] & low[1:] & (steps <= steps[:, ::-1])
    return float(steps[planted].mean()) if planted.any() else 0.0
