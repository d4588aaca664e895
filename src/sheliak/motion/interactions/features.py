"""What a search compares: each role's trajectory and pose, and each pair's placement."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import combinations
from math import inf, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...core import SheliakError
from ...geometry import transforms
from ...geometry.transforms import Floats
from . import layout
from .takes import Part

# A walk's cycles a second, and how far one foot gets ahead of the other: they scale the phase.
CADENCE, STEP = 1.0, 0.4


@dataclass(frozen=True)
class Weights:
    """What a squared error costs. A cost is the mean over roles plus the mean over pairs."""

    distance: float = 4.0
    """Between two partners, in metres."""
    facing: float = 2.0
    """The direction in which each sees the other, in radians while it is small."""
    velocity: float = 0.2
    trajectory: float = 0.5
    """Positions 0.2, 0.4 and 0.6 s ahead."""
    heading: float = 0.2
    """The facing 0.6 s ahead."""
    phase: float = 0.05
    """The gait's phase, for a character that gives one and no pose."""
    pose: float = 0.5
    """The feet and the hips, for a character that gives them."""

    def __post_init__(self) -> None:
        for field in fields(self):
            if not 0.0 <= (value := getattr(self, field.name)) < inf:
                raise SheliakError(f"the weight {field.name!r} must be 0 or more, not {value}")


class Columns(NamedTuple):
    """The rows of some entry frames, and what to know of each column."""

    rows: Floats
    weights: Floats
    always_asked: Floats
    """1 where every query has a value."""


def pose_features(feet: ArrayLike, foot_velocities: ArrayLike, hips_height: ArrayLike) -> Floats:
    """A value for `Participant.pose`.

    The feet's positions and their velocities over the ground are each 2 × 3, left then right,
    along the character's own axes.
    """
    heights = np.asarray(hips_height, np.float64)[..., None]
    pairs = [np.reshape(values, (*heights.shape[:-1], 6)) for values in (feet, foot_velocities)]
    return np.concatenate((*pairs, heights), -1)


def entry_rows(parts: Sequence[Part], frames: Sequence[int], weights: Weights) -> Columns:
    count = len(parts)
    role_weights = _role_weights(weights) / count
    pair_weights = np.array([weights.distance, *[weights.facing / 2] * 4])
    pair_weights /= len(list(combinations(parts, 2)))
    role_asked = (np.arange(layout.ROLE_WIDTH) < layout.PHASE).astype(np.float64)
    pair_asked = np.ones(layout.PAIR_WIDTH)
    blocks: list[tuple[Floats, Floats, Floats]] = []
    for role, part in enumerate(parts):
        blocks += [
            (_pair_features(other, part), pair_weights, pair_asked) for other in parts[:role]
        ]
        blocks.append((_role_features(part), role_weights, role_asked))
    blocks[:2] = blocks[1], blocks[0]
    rows, column_weights, asked = (np.hstack(arrays) for arrays in zip(*blocks, strict=True))
    return Columns(rows[frames], column_weights, asked)


def _role_weights(weights: Weights) -> Floats:
    return np.array(
        [
            *[weights.velocity] * 2,
            *[weights.trajectory / len(layout.HORIZONS)] * 2 * len(layout.HORIZONS),
            *[weights.heading] * 2,
            *[weights.phase] * 2,
            *[weights.pose / 2] * 6,
            *[weights.pose / 20] * 6,
            weights.pose,
        ]
    )


def _seen_from(part: Part, vectors: Floats) -> Floats:
    """F × ... × 2 or 3 vectors, along the root's axes in each frame."""
    yaws = np.radians(part.track[:, 2]).reshape(-1, *[1] * (vectors.ndim - 2))
    sin, cos = np.sin(yaws), np.cos(yaws)
    x, y, turned = vectors[..., 0], vectors[..., 1], vectors.copy()
    turned[..., 0], turned[..., 1] = x * cos + y * sin, y * cos - x * sin
    return turned


def _pair_features(first: Part, second: Part) -> Floats:
    between = second.track[:, :2] - first.track[:, :2]
    way = transforms.normalised(between)
    return np.column_stack((np.hypot(*between.T), _seen_from(first, way), _seen_from(second, -way)))


def _role_features(part: Part) -> Floats:
    track, times = part.track, np.arange(len(part.track)) / part.rate
    speeds = np.gradient(track, times, axis=0)
    columns = [_seen_from(part, speeds[:, :2])]
    for horizon in layout.HORIZONS:
        ahead = np.column_stack([np.interp(times + horizon, times, column) for column in track.T])
        ahead[:, :2] += np.maximum(times + horizon - part.seconds, 0.0)[:, None] * speeds[-1, :2]
        columns.append(_seen_from(part, ahead[:, :2] - track[:, :2]))
    turn = np.radians(ahead[:, 2] - track[:, 2])
    feet = _seen_from(part, part.points[:, :2] - (track * (1.0, 1.0, 0.0))[:, None])
    foot_velocities = _seen_from(part, np.gradient(part.points[:, :2], times, axis=0))
    lead = feet[:, 0, 1] - feet[:, 1, 1]
    cycle = np.column_stack((lead, -np.gradient(lead, times) / (tau * CADENCE)))
    cycle /= np.maximum(np.hypot(*cycle.T), STEP)[:, None]
    pose = pose_features(feet, foot_velocities, part.points[:, 2, 2])
    return np.column_stack((*columns, -np.sin(turn), np.cos(turn), cycle, pose))
