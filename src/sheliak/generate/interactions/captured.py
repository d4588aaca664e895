"""A take from motion files, one for each role."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...core import SheliakError
from ...motion import Clip, Skeleton
from ...motion.importing import read_motion
from ...motion.retargeting import Stance, retarget

if TYPE_CHECKING:
    from .interaction import InteractionTake


def captured_clips(take: "InteractionTake", skeleton: Skeleton) -> list[Clip]:
    """On one skeleton and in one world frame, as long as the shortest."""
    files = [read_motion(path) for path in take.files]
    names: tuple[str | None, ...] = take.clips or (None,) * len(files)
    sources = [file.clip(name) for file, name in zip(files, names, strict=True)]
    end = min(take.end or np.inf, *(source.seconds for source in sources))
    clips, legs = [], []
    for file, source in zip(files, sources, strict=True):
        try:
            stance = Stance.of(file)
            clips.append(retarget(source, stance, skeleton, start=take.start, end=end))
        except SheliakError as error:
            raise SheliakError(f"{file.path}: {error}") from None
        legs.append(stance.leg)
    if len({len(clip) for clip in clips}) > 1:
        raise SheliakError(f"the files of the take {take.name!r} need the same frame rate")
    # Retargeting scales each one's travel by its own legs, but the ground between them is shared.
    shared = np.array(legs) / np.mean(legs)
    return [
        replace(clip, roots=clip.roots * (scale, scale, 1.0))
        for clip, scale in zip(clips, shared.tolist(), strict=True)
    ]
