"""Finds what is in a clip: capture faults, jumps and planted feet."""

import numpy as np

from ...geometry.transforms import Floats
from .settings import MatchSettings
from .takes import Flags, runs

# A jump lifts the hips by this share of their usual height, with a crouch before and after it.
_JUMP_RISE = 0.15
_JUMP_SECONDS = 0.75
_BRIEFEST_CONTACT = 0.04


def faults(points: Floats, settings: MatchSettings) -> Flags:
    """The frames around any joint's impossible change of velocity. `points` is F × J × 3."""
    jolts = np.zeros(len(points))
    jolts[1:-1] = np.linalg.norm(np.diff(points, 2, axis=0), axis=-1).max(-1) * settings.rate
    return _widened(jolts > settings.fault_speed, 1)


def jumps(hips: Floats, toes: Floats, settings: MatchSettings) -> Flags:
    """From the crouch before each jump to the recovery after it."""
    lowest = toes[..., 2].min(-1)
    height = float(np.median(hips[:, 2] - lowest))
    rise = _JUMP_RISE * height
    flying = (hips[:, 2] > np.median(hips[:, 2]) + rise) & (lowest > np.median(lowest) + rise / 2)
    return _widened(flying, round(_JUMP_SECONDS * settings.rate))


def contacts(toes: Floats, settings: MatchSettings) -> Flags:
    """F × 2, from the toes' F × 2 × 3 world positions."""
    speeds = np.linalg.norm(np.gradient(toes[..., :2], axis=0), axis=-1) * settings.rate
    # A runner's planted toe is less still than a walker's.
    pace = np.linalg.norm(np.gradient(toes[..., :2].mean(1), axis=0), axis=-1).mean()
    limit = settings.contact_speed * max(1.0, pace * settings.rate / 1.5)
    heights = toes[..., 2] - np.percentile(toes[..., 2], 5, axis=0)
    planted: Flags = (speeds < limit) & (heights < settings.contact_height)
    briefest = _BRIEFEST_CONTACT * settings.rate
    for foot in planted.T:
        for value in (False, True):
            for start, stop in runs(foot == value):
                if stop - start < briefest and start > 0 and stop < len(foot):
                    foot[start:stop] = not value
    return planted


def _widened(flags: Flags, frames: int) -> Flags:
    wide = flags.copy()
    for start, stop in runs(flags):
        wide[max(start - frames, 0) : stop + frames] = True
    return wide
