"""Judging what a file does not say: its units, its up axis, and whether it opens with a T-pose."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ...geometry import transforms
from ...geometry.transforms import Floats
from .conversion import UNITS
from .source import Source

_T = TypeVar("_T")

FINGERTIP_TO_TOE = 2.35
"""Metres along an adult's bones: the longest path through a skeleton, in any pose."""
_FEWEST_JOINTS_OF_A_BODY = 10


class Finding(NamedTuple, Generic[_T]):
    value: _T
    reason: str


class Detected(NamedTuple):
    units: Finding[float]
    """Metres per unit of the file."""
    up: Finding[str]
    t_pose: Finding[bool]


def find_units(source: Source) -> Finding[float]:
    if source.units is not None:
        return Finding(source.units, f"stated by the {source.format} file")
    if (size := _longest_path(source)) < 1e-9:
        return Finding(1.0, "a guess: the bones have no length")
    name = min(UNITS, key=lambda name: abs(np.log(size * UNITS[name] / FINGERTIP_TO_TOE)))
    reason = f"the longest path along the bones is {size:.4g} units: {size * UNITS[name]:.2f} m"
    if len(source.names) < _FEWEST_JOINTS_OF_A_BODY:
        reason = f"a guess, as this is not a whole body: {reason}"
    return Finding(UNITS[name], f"{reason} if they are {name}")


def odd_size(source: Source, metres: float) -> str | None:
    """A doubt about the units, where they make a whole body gigantic or tiny."""
    size = _longest_path(source) * metres
    if len(source.names) < _FEWEST_JOINTS_OF_A_BODY or not size or 0.1 < size < 30:
        return None
    return f"the longest path along the bones is {size:.3g} m; if that is wrong, give its units"


def find_up(source: Source) -> Finding[str]:
    if source.up is not None:
        return Finding(source.up, f"stated by the {source.format} file")
    if len(source.names) < _FEWEST_JOINTS_OF_A_BODY:
        return Finding("y", "the usual axis, as this is not a whole body")
    world = source.rest_world[None]
    if source.takes:
        take = source.takes[0]
        world = take.sample(np.linspace(0, take.frames - 1, min(take.frames, 32)).round())
    points = world[..., 3, :3]
    _, y, z = np.median(np.ptp(points, axis=1), axis=0)
    sizes = f"the body spans {y:.4g} units along Y and {z:.4g} along Z"
    if z <= 1.2 * y:
        return Finding("y", sizes)
    # Someone lying down, or an animal, is long along Z too, but rests on Y = 0.
    _, off_y, off_z = np.median(np.abs(points.min(axis=1)), axis=0)
    _, rest_y, rest_z = np.ptp(source.rest_world[:, 3, :3], axis=0)
    lying = rest_y > rest_z and off_y < 0.15 * z
    on_all_fours = y > 0.35 * z and off_y < 0.05 * z
    if (lying or on_all_fours) and off_z > 0.1 * z:
        return Finding("y", f"{sizes}, but rests on Y = 0")
    return Finding("z", sizes)


def find_t_pose(source: Source, up: str) -> Finding[bool]:
    """A reference pose before the motion: the body snaps out of it in one frame."""
    if len(source.takes) != 1:
        return Finding(False, "only a file of one clip is checked")
    take = source.takes[0]
    if take.frames < 3 or len(source.names) < _FEWEST_JOINTS_OF_A_BODY:
        return Finding(False, "there are too few frames or joints to tell")
    points = take.sample(np.arange(min(take.frames, 12.0)))[..., 3, :3]
    points = points - points[:, :1]
    steps = np.linalg.norm(np.diff(points, axis=0), axis=-1).mean(-1)
    size = _longest_path(source)
    if steps[0] <= max(4 * float(np.median(steps[1:])), 0.02 * size):
        return Finding(False, "frame 0 runs smoothly into frame 1")
    rest = source.rest_world[:, 3, :3] - source.rest_world[0, 3, :3]
    if np.abs(points[0] - rest).max() < 0.01 * size:
        return Finding(True, "frame 0 is the rest pose, and the body jumps from it to frame 1")
    if _spread(points[0], "xyz".index(up[-1])):
        return Finding(True, "frame 0 has the arms spread, and the body jumps from it to frame 1")
    return Finding(False, "the body jumps after frame 0, but that is no T-pose")


def _spread(points: Floats, up: int) -> bool:
    """Whether the body is wide and flat, as in a T or an A, whichever way it faces."""
    level = np.delete(points, up, axis=1)
    level = level - level.mean(0)
    _, directions = np.linalg.eigh(level.T @ level)
    depth, width = np.ptp(level @ directions, axis=0)
    return bool(width > 0.55 * np.ptp(points[:, up]) and depth < 0.4 * width)


def _longest_path(source: Source) -> float:
    points = source.rest_world[:, 3, :3]
    reach = [0.0] * len(points)
    for joint, end in source.ends.items():
        tip = transforms.transform_points(source.rest_world[joint], end)
        reach[joint] = float(np.linalg.norm(tip - points[joint]))
    longest = max(reach)
    bones = np.linalg.norm(points - points[list(source.parents)], axis=1)
    for joint in range(len(points) - 1, 0, -1):
        parent = source.parents[joint]
        # A root on the floor, or far from the body, is joined to it by no real bone.
        if parent == 0 and list(source.parents).count(0) == 1 and len(points) > 2:
            continue
        limb = reach[joint] + float(bones[joint])
        longest = max(longest, reach[parent] + limb)
        reach[parent] = max(reach[parent], limb)
    return longest
