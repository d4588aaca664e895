"""The CMU locomotion clips, and a route to drive a matcher along."""

from typing import NamedTuple

import numpy as np

from sheliak.motion.importing import read_motion
from sheliak.motion.matching import Matcher, Steering

# Seconds, speed and the yaw of travel: starts, stops and turns, at a walk, a jog and a run.
ROUTE = (
    (1.5, 0, 0),
    (3, 1.2, 0),
    (2.5, 1.2, 90),
    (2, 1.6, 45),
    (2, 0, 0),
    (3, 2.7, 45),
    (2, 2.5, -45),
    (2, 3.8, -45),
    (2, 3.8, 0),
    (2.5, 0, 0),
    (3, 1.1, -90),
    (3, 1.5, 100),
    (2, 2.6, 180),
    (2, 1.0, 180),
    (2, 0, 0),
)


class Recording(NamedTuple):
    positions: np.ndarray
    roots: np.ndarray
    capsules: np.ndarray
    frames: np.ndarray


def subject_16(folder):
    """The skeleton and clips of the one performer whose takes share bone lengths."""
    files = [read_motion(path) for path in sorted(folder.glob("16_*.bvh"))]
    return files[0].skeleton, {file.path.stem: file.clip().clip() for file in files}


def drive(database, route=ROUTE, rate=60, matcher=None):
    matcher, capsule, rows = matcher or Matcher(database), Steering(), []
    for seconds, speed, yaw in route:
        wish = (-speed * np.sin(np.radians(yaw)), speed * np.cos(np.radians(yaw)), 0.0)
        for _ in range(round(seconds * rate)):
            capsule.update(1 / rate, wish)
            matcher.update(1 / rate, capsule.position, capsule.yaw, capsule.velocity, wish)
            place = (*capsule.position, capsule.yaw)
            rows.append((matcher.positions.copy(), matcher.root, place, matcher.frame))
    return Recording(*map(np.array, zip(*rows, strict=True)))
