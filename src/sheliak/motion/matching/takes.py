"""A clip at the database's rate, taken apart into a path on the ground and a pose above it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry import transforms
from ...geometry.transforms import Floats
from ..clip import Clip
from ..skeleton import Pose, Skeleton
from .joints import Joints
from .settings import MatchSettings

Flags = NDArray[np.bool_]
UP = (0.0, 0.0, 1.0)


class Take(NamedTuple):
    """As in a clip, a loop's last frame repeats its first, one cycle further along the path."""

    pose: Pose
    """In root space."""
    path: Floats
    """F × 3: the root's x, y and yaw. Yaw runs on past 180."""
    loop: bool


def resampled(clip: Clip, rate: float) -> Clip:
    steps = max(round(clip.seconds * rate), 1)
    places = np.linspace(0, len(clip) - 1, steps + 1)
    # Exports round their frame times, which must not blur frames that all but coincide.
    places = np.where(np.abs(places - places.round()) < 1e-6, places.round(), places)
    before = np.minimum(places.astype(int), len(clip) - 2)
    share = places - before
    rotations = transforms.nlerp(clip.rotations[before], clip.rotations[before + 1], share[:, None])
    roots = clip.roots[before] + (clip.roots[before + 1] - clip.roots[before]) * share[:, None]
    frames = np.arange(len(clip))
    curves = {
        name: np.interp(places, frames, _unwrapped(values) if name == "root_yaw" else values)
        for name, values in clip.curves.items()
    }
    return Clip(rotations, roots, steps / rate, clip.loop, curves)


def joint_positions(skeleton: Skeleton, pose: Pose) -> Floats:
    return skeleton.model_matrices(pose)[..., 3, :3]


def turned(vectors: Floats, degrees: Floats | float) -> Floats:
    """Vectors of two or three parts, turned to the left about Z."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    result = np.array(vectors, np.float64)
    result[..., 0] = vectors[..., 0] * cos - vectors[..., 1] * sin
    result[..., 1] = vectors[..., 0] * sin + vectors[..., 1] * cos
    return result


def to_world(points: Floats, path: Floats) -> Floats:
    """F × J × 3 points, each frame's in its own root space."""
    world = turned(points, path[:, None, 2])
    world[..., :2] += path[:, None, :2]
    return world


def extended(path: Floats, loop: bool, frames: int) -> Floats:
    """A path with more frames at its end: round again for a loop, otherwise straight on."""
    if not loop:
        back = min(3, len(path) - 1)
        step = (path[-1] - path[-1 - back]) / back * (1, 1, 0)
        return np.concatenate((path, path[-1] + step * np.arange(1, frames + 1)[:, None]))
    cycles = [path]
    for _ in range(-(-frames // (len(path) - 1))):
        end = cycles[-1][-1]
        cycles.append(end + turned(path[1:] - path[0], end[2] - path[0, 2]))
    return np.concatenate(cycles)[: len(path) + frames]


def take_of(skeleton: Skeleton, joints: Joints, clip: Clip, settings: MatchSettings) -> Take:
    """`clip` is already at the settings' rate."""
    points = joint_positions(skeleton, Pose(clip.rotations, clip.roots))
    across = points[:, joints.thighs[1]] - points[:, joints.thighs[0]]
    across = transforms.normalised(across)
    if joints.arms:
        # Shoulders swing against the hips, so together they are steadier than either.
        across += transforms.normalised(points[:, joints.arms[1]] - points[:, joints.arms[0]])
    yaws = _unwrapped(np.degrees(np.arctan2(across[:, 1], across[:, 0])))
    rough = np.column_stack((points[:, joints.hips, :2], clip.curves.get("root_yaw", yaws)))
    width = settings.smoothing * settings.rate
    path = _smoothed(rough, clip.loop, width)
    path[:, 2] = _smoothed(rough, clip.loop, 2 * width)[:, 2]
    for column, name in enumerate(("root_x", "root_y", "root_yaw")):
        path[:, column] = clip.curves.get(name, path[:, column])
    rotations = clip.rotations.copy()
    unturn = transforms.from_axis_angle(UP, -path[:, 2])
    rotations[:, 0] = transforms.multiply(unturn, rotations[:, 0])
    origins = turned(clip.roots - path * (1, 1, 0), -path[:, 2])
    return Take(Pose(rotations, origins), path, clip.loop)


def runs(flags: Flags) -> list[tuple[int, int]]:
    """The start and stop of each stretch of true values."""
    edges = np.flatnonzero(np.diff(np.concatenate(([0], flags, [0])))).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _unwrapped(degrees: Floats) -> Floats:
    return np.asarray(np.unwrap(degrees, period=360), np.float64)


def _smoothed(path: Floats, loop: bool, width: float) -> Floats:
    """Fits a line to each frame's neighbourhood, which unlike an average is true at the ends."""
    if (reach := int(3 * width)) < 1:
        return path.copy()
    wanted = slice(len(path))
    if loop:
        wanted = slice(reach, reach + len(path))
        path = extended(extended(path[::-1], True, reach)[::-1], True, reach)
    steps = np.arange(-reach, reach + 1.0)
    bell = np.exp(-0.5 * (steps / width) ** 2)

    def moment(values: Floats, power: int) -> Floats:
        return np.asarray(np.correlate(np.pad(values, reach), bell * steps**power, "valid"))

    m0, m1, m2 = (moment(np.ones(len(path)), power) for power in range(3))
    fits = [(m2 * moment(part, 0) - m1 * moment(part, 1)) / (m0 * m2 - m1**2) for part in path.T]
    return np.column_stack(fits)[wanted]
