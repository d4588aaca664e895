"""The clips that a body plays from motion files."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ...geometry import transforms
from ..clip import Clip
from ..importing import MotionFile, read_motion
from ..montage import Montage
from ..skeleton import Skeleton
from .stance import Stance
from .transfer import retarget


class BorrowedClips:
    """Retargets a montage's clip to one standard skeleton, the first time that it is asked for."""

    def __init__(self, skeleton: Skeleton, own: tuple[MotionFile, Stance] | None = None) -> None:
        """`own` is the file that the body came from."""
        self.own_file = None if own is None else own[0]
        self._target = Stance(skeleton)
        self._files: dict[Path | None, tuple[MotionFile, Stance]] = {}
        self._clips: dict[tuple[object, ...], Clip] = {}
        if own is not None:
            self._files[None] = self._files[own[0].path] = own

    def clip_of(self, montage: Montage) -> Clip:
        key = (montage.file, montage.clip, montage.start, montage.end, montage.slot, montage.hold)
        if key not in self._clips:
            self._clips[key] = self._borrow(montage)
        return self._clips[key]

    def _borrow(self, montage: Montage) -> Clip:
        if montage.file is not None and montage.file not in self._files:
            file = read_motion(montage.file)
            self._files[montage.file] = file, Stance.of(file, montage.joints)
        file, stance = self._files[montage.file]
        clip = retarget(
            file.clip(montage.clip or None),
            stance,
            self._target,
            start=montage.start,
            end=montage.end,
            # A pose that is held, such as a fall, may end away from where it began.
            in_place=not (montage.hold and stance.on_floor),
        )
        if montage.slot == "full":
            return clip
        # Locomotion keeps the hips, so the spine makes their turn for them.
        rotations, spine = clip.rotations.copy(), self._target.joints["spine"]
        rotations[:, spine] = transforms.multiply(rotations[:, 0], rotations[:, spine])
        rotations[:, 0] = np.array(transforms.IDENTITY)
        return replace(clip, rotations=rotations)
