"""What a BVH file's channels mean."""

from pathlib import Path

import numpy as np

from ...geometry import transforms
from ...geometry.transforms import Floats
from .bvh_text import BvhText, Joint
from .hierarchy import to_world
from .source import Source, Take


def read_bvh(path: Path) -> Source:
    text = BvhText(path)
    joints = text.joints
    if sum(joint.parent < 0 for joint in joints) > 1:
        for joint in joints:
            joint.parent = joint.parent + 1
        joints = [Joint("root", -1, np.zeros(3)), *joints]
    channels = _Channels(joints, text.values)
    takes = []
    if frames := len(text.values):
        takes.append(Take(path.stem, frames, _rate(text.frame_time), channels.sample))
    return Source(
        "BVH",
        [joint.name for joint in joints],
        channels.parents,
        channels.rest_world(),
        takes,
        ends={index: joint.end for index, joint in enumerate(joints) if joint.end is not None},
        warnings=text.warnings,
    )


def _rate(frame_time: float) -> float:
    """A frame time of 0.008333 means 120 frames a second. 29.97 stays as it is."""
    rate = 1 / frame_time
    return float(round(rate)) if abs(rate - round(rate)) < 5e-4 * rate else rate


class _Channels:
    """The columns that drive each joint. Where it has no channel, a constant stands in."""

    def __init__(self, joints: list[Joint], values: Floats) -> None:
        self.parents = [joint.parent for joint in joints]
        self._values = values
        self._offsets = np.array([joint.offset for joint in joints], np.float64)
        # For each joint: position X, Y, Z; its three turns in order; scale X, Y, Z.
        self._columns = np.full((len(joints), 9), -1)
        self._constants = np.hstack([self._offsets, np.tile([0, 0, 0, 1, 1, 1], (len(joints), 1))])
        self._axes = np.zeros((len(joints), 3, 3))
        largest = np.maximum(values.max(axis=0, initial=0), -values.min(axis=0, initial=0))
        for index, joint in enumerate(joints):
            turns = [code for code in joint.channels if 3 <= code < 6]
            for slot, code in enumerate(turns):
                self._columns[index, 3 + slot] = joint.channels[code]
                self._axes[index, slot, code - 3] = 1.0
            # Exporters pad joints with channels of zeros, which would collapse the body.
            # Their zeros may hold rounding errors.
            noise = 1e-3 * float(np.linalg.norm(self._offsets[index]))
            for group, zero in ((range(3), noise), (range(6, 9), 0.0)):
                codes = [code for code in group if code in joint.channels]
                columns = [joint.channels[code] for code in codes]
                if (largest[columns] > zero).any():
                    self._columns[index, codes] = columns

    def rest_world(self) -> Floats:
        """No rotations. A bone with no length but its position channels takes frame 0's."""
        offsets = self._offsets.copy()
        if len(self._values):
            first = self._slots(np.zeros(1))[0, :, :3]
            unstated = ~offsets.any(axis=1) & (np.array(self.parents) >= 0)
            offsets[unstated] = first[unstated]
        identities = np.tile(transforms.IDENTITY, (len(offsets), 1))
        return to_world(transforms.to_matrices(identities, offsets), self.parents)

    def sample(self, frames: Floats) -> Floats:
        before = np.floor(frames)
        slots = self._slots(before)
        rotations = self._rotations(slots)
        if (share := (frames - before)[:, None]).any():
            after = self._slots(np.ceil(frames))
            rotations = transforms.slerp(rotations, self._rotations(after), share)
            slots += (after - slots) * share[..., None]
        matrices = transforms.to_matrices(rotations, slots[..., :3])
        matrices[..., :3, :3] *= slots[..., 6:, None]
        return to_world(matrices, self.parents)

    def _slots(self, frames: Floats) -> Floats:
        slots = np.tile(self._constants, (len(frames), 1, 1))
        driven = self._columns >= 0
        slots[:, driven] = self._values[frames.astype(np.intp)][:, self._columns[driven]]
        return slots

    def _rotations(self, slots: Floats) -> Floats:
        first, second, third = np.moveaxis(
            transforms.from_axis_angle(self._axes, slots[..., 3:6]), -2, 0
        )
        return transforms.multiply(transforms.multiply(first, second), third)
