"""The numbers by which frames are compared, all in root space.

The pose: each foot's position (6), each foot's velocity (6) and the hips' velocity (3).
The trajectory: the root's x and y at each future time, and then its facing at each.
"""

import numpy as np

from ...geometry.transforms import Floats
from ..clip import Clip
from ..skeleton import Skeleton
from .joints import Joints, find_joints
from .settings import DEFAULT_SETTINGS, POSE_FEATURES, MatchSettings
from .takes import Take, extended, joint_positions, resampled, take_of, to_world, turned

# So that a group that hardly varies, as facing does in straight walks, does not drown the rest.
_LEAST_SPREAD = 0.1


def pose_features(
    skeleton: Skeleton, clip: Clip, settings: MatchSettings = DEFAULT_SETTINGS
) -> tuple[Floats, Floats]:
    """Any clip's path (x, y, yaw) and raw features, at the settings' rate, with nothing cut."""
    joints = find_joints(skeleton, settings)
    take = take_of(skeleton, joints, resampled(clip, settings.rate), settings)
    return take.path, features_of(skeleton, joints, take, settings)


def features_of(skeleton: Skeleton, joints: Joints, take: Take, settings: MatchSettings) -> Floats:
    count, yaws = len(take.path), take.path[:, 2:]
    points = joint_positions(skeleton, take.pose)[:, [*joints.feet, joints.hips]]
    velocities = turned(np.gradient(to_world(points, take.path), axis=0), -yaws) * settings.rate
    if take.loop:
        velocities[[0, -1]] = (velocities[0] + velocities[-1]) / 2
    ahead = np.array(settings.times) * settings.rate
    path = extended(take.path, take.loop, int(ahead[-1]) + 1)
    when = np.arange(count)[:, None] + ahead
    future = np.stack([np.interp(when, np.arange(len(path)), part) for part in path.T], -1)
    future -= take.path[:, None]
    turns = np.radians(future[..., 2])
    facings = np.stack((-np.sin(turns), np.cos(turns)), -1)
    groups = (points[:, :2], velocities, turned(future[..., :2], -yaws), facings)
    return np.concatenate([group.reshape(count, -1) for group in groups], 1)


def scales_for(features: Floats, settings: MatchSettings) -> Floats:
    """Each group is divided by its spread as a whole, so that its own distances stay true."""
    facings = POSE_FEATURES + 2 * len(settings.times)
    groups = (
        (0, 6, settings.foot_position),
        (6, 12, settings.foot_velocity),
        (12, POSE_FEATURES, settings.hip_velocity),
        (POSE_FEATURES, facings, settings.trajectory_position),
        (facings, settings.width, settings.trajectory_facing),
    )
    scales = np.empty(settings.width)
    for start, stop, weight in groups:
        spread = np.sqrt(features[:, start:stop].var(0).mean())
        scales[start:stop] = weight / max(spread, _LEAST_SPREAD)
    return scales
