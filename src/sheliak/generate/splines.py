"""Smooth curves through keys."""

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.transforms import Floats


def spline(keys: ArrayLike, values: ArrayLike, at: ArrayLike, *, ease: bool = False) -> Floats:
    """A cubic through rows of values that never overshoots them. `ease` rests at both ends."""
    x, y, t = (np.asarray(array, np.float64) for array in (keys, values, at))
    if len(x) == 1:
        return np.tile(y[0], (*t.shape, 1))
    spans = np.diff(x)[:, None]
    slopes = np.diff(y, axis=0) / spans
    before, after = slopes[:-1], slopes[1:]
    agree = before * after > 0
    inner = np.where(agree, 2 * before * after / np.where(agree, before + after, 1.0), 0.0)
    ends = 0.0 if ease else 1.0
    tangents = np.vstack((slopes[:1] * ends, inner, slopes[-1:] * ends))
    t = np.clip(t, x[0], x[-1])
    i = np.clip(np.searchsorted(x, t, "right") - 1, 0, len(x) - 2)
    s = (t - x[i])[..., None] / spans[i]
    bow = spans[i] * s * (1 - s) * (tangents[i] * (1 - s) - tangents[i + 1] * s)
    return np.asarray(y[i] + (y[i + 1] - y[i]) * s * s * (3 - 2 * s) + bow, np.float64)
