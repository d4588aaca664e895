"""Flat shapes on the floor: a steered character's trajectory, capsule and contacts."""

from collections.abc import Iterator

import numpy as np

from sheliak.core import Triple
from sheliak.geometry.transforms import Floats
from sheliak.motion import ColouredMesh
from sheliak.motion.matching.settings import POSE_FEATURES
from sheliak.motion.matching.takes import turned

from .bones import LEFT, RIGHT
from .driver import Driver

WANTED, MATCHED = (0.25, 0.95, 0.7), (1.0, 0.4, 0.75)
_DOTS = 4

Mark = tuple[ColouredMesh, Triple, float]
"""A shape, with its position and yaw."""


def _flat(corners: Floats, colour: Triple, height: float) -> ColouredMesh:
    """From T × 3 × 2 corners. Each kind lies at its own height, so that they do not flicker."""
    count = 3 * len(corners)
    ones = np.ones(count, np.float32)
    return ColouredMesh(
        positions=np.column_stack((corners.reshape(-1, 2), ones * height)).astype(np.float32),
        normals=np.tile(np.array((0, 0, 1), np.float32), (count, 1)),
        colours=np.tile(np.array(colour, np.float32) * np.float32(0.7), (count, 1)),
        team=ones * 0,
        glow=ones * np.float32(0.35),
        gloss=ones * 0,
        triangles=np.arange(count, dtype=np.int32).reshape(-1, 3),
    )


def _ring(inner: float, outer: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 25)
    rim = np.column_stack((np.cos(angles), np.sin(angles)))
    a, b, c, d = rim[:-1] * inner, rim[:-1] * outer, rim[1:] * outer, rim[1:] * inner
    return np.concatenate((np.stack((a, b, c), 1), np.stack((a, c, d), 1)))


class Marks:
    def __init__(self) -> None:
        tip, notch = (0.0, 0.17), (0.0, -0.02)
        arrow = np.array(((tip, (-0.11, -0.09), notch), (tip, notch, (0.11, -0.09))))
        self._capsule = _flat(_ring(0.32, 0.35), WANTED, 0.004)
        self._wanted = _flat(arrow, WANTED, 0.012), _flat(_ring(0, 0.022), WANTED, 0.012)
        self._matched = _flat(arrow * 0.7, MATCHED, 0.016), _flat(_ring(0, 0.015), MATCHED, 0.016)
        self._contacts = [_flat(_ring(0.09, 0.13), colour, 0.008) for colour in (LEFT, RIGHT)]
        self._prints = [_flat(_ring(0, 0.04), colour, 0.006) for colour in (LEFT, RIGHT)]

    def of(self, driver: Driver) -> Iterator[Mark]:
        matcher, position = driver.matcher, driver.capsule.position
        yield self._capsule, position, 0.0
        yield from _path(position[:2], matcher.trajectory, *self._wanted)
        x, y, _, yaw = matcher.root
        future = driver.database.raw_features[matcher.frame, POSE_FEATURES:]
        places, facings = turned(future.reshape(2, -1, 2), yaw)
        yaws = np.degrees(np.arctan2(-facings[:, 0], facings[:, 1]))
        yield from _path((x, y), np.column_stack((np.add(places, (x, y)), yaws)), *self._matched)
        for foot, planted in enumerate(matcher.contacts):
            if planted:
                yield self._contacts[foot], driver.toe(foot), 0.0
            for place in driver.footprints[foot]:
                yield self._prints[foot], place, 0.0


def _path(
    start: tuple[float, float], rows: Floats, arrow: ColouredMesh, dot: ColouredMesh
) -> Iterator[Mark]:
    for x, y, yaw in rows.tolist():
        for between in np.linspace((*start, 0.0), (x, y, 0.0), _DOTS + 2)[1:-1].tolist():
            yield dot, tuple(between), 0.0
        yield arrow, (x, y, 0.0), yaw
        start = (x, y)
