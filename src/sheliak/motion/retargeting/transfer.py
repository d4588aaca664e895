"""Carries a clip from one humanoid to another."""

from dataclasses import replace

import numpy as np

from ...core import SheliakError
from ...geometry import transforms
from ...geometry.transforms import Floats
from ..clip import Clip
from ..importing import MotionClip, MotionFile, rigid
from ..skeleton import Pose, Skeleton
from .stance import THIGHS, Stance

_RATES = (30.0, 60.0)
_MAX_FRAMES = 36_001


def retarget(
    clip: Clip | MotionClip,
    source: Stance | Skeleton | MotionFile,
    target: Stance | Skeleton | MotionFile,
    *,
    start: float = 0.0,
    end: float | None = None,
    in_place: bool = False,
) -> Clip:
    """The source's clip, or its seconds from `start` to `end`, on the target's skeleton.

    Limbs point as the source's do, travel is scaled by the length of the legs, and the lower foot
    is as high above the ground. Where the two face different ways at rest, the whole clip turns.
    `in_place` takes out its travel, and the heading that a capture happens to begin with.
    """
    source, target = Stance.of(source), Stance.of(target)
    world, seconds = _sampled(clip, source.skeleton, start, end)
    frames = source.read(world)
    hips, clearance = _between_thighs(frames), source.clearance(frames)
    if not source.on_floor:
        clearance = clearance - np.percentile(clearance, 10)
    if in_place:
        hips = _kept_in_place(frames, hips, source)

    scale = target.leg / source.leg
    pose = target.pose(frames)
    posed = target.read(target.skeleton.model_matrices(pose))
    roots = hips * scale - _between_thighs(posed)
    roots[:, 2] = clearance * scale - target.clearance(posed)
    moved = Clip(pose.rotations, roots @ target.facing[:3, :3], seconds)
    if isinstance(clip, Clip) and seconds == clip.seconds:
        return replace(moved, loop=clip.loop, curves=clip.curves)
    return moved


def _sampled(
    clip: Clip | MotionClip, skeleton: Skeleton, start: float, end: float | None
) -> tuple[Floats, float]:
    stop = clip.seconds if end is None else min(end, clip.seconds)
    if not (0.0 <= start < stop or start == clip.seconds == 0.0):
        raise SheliakError(
            f"a clip of {clip.seconds:.3g} s has no part from {start:g} s to {stop:.3g} s"
        )
    if isinstance(clip, Clip):
        if clip.rotations.shape[1] != len(skeleton):
            raise SheliakError("the clip is not for the source's skeleton")
        count = round((len(clip) - 1) * (stop - start) / clip.seconds) + 1
        once = replace(clip, loop=False)
        poses = [once.sample(time) for time in np.linspace(start, stop, max(count, 2))]
        rotations, roots = (np.stack(part) for part in zip(*poses, strict=True))
        return skeleton.model_matrices(Pose(rotations, roots)), stop - start
    rate = min(max(clip.rate, _RATES[0]), _RATES[1])
    count = min(max(round((stop - start) * rate) + 1, 2), _MAX_FRAMES)
    return rigid(clip.world_at(np.linspace(start, stop, count))), stop - start or 1.0 / rate


def _between_thighs(frames: Floats) -> Floats:
    return np.asarray(frames[:, THIGHS, 3, :3].mean(1))


def _kept_in_place(frames: Floats, hips: Floats, source: Stance) -> Floats:
    """Turns the frames, and gives the new path of the hips."""
    if source.on_floor:
        hips = hips - _between_thighs(source.frames[None])
    else:
        x, y, _ = frames[0, THIGHS[1], 3, :3] - frames[0, THIGHS[0], 3, :3]
        turn = transforms.to_matrices(transforms.from_angles((-np.degrees(np.arctan2(y, x)), 0, 0)))
        frames[:] = frames @ turn
        hips = (hips - hips[0]) @ turn[:3, :3]
    return np.asarray(hips - np.linspace(0.0, 1.0, len(hips))[:, None] * (hips[-1] - hips[0]))
