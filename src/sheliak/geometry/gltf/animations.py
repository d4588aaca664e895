"""A glTF's animations: keyed tracks that move its nodes."""

from typing import NamedTuple

import numpy as np

from .. import transforms
from ..transforms import Floats
from .accessors import Accessors
from .document import Document
from .fields import Field
from .nodes import Nodes

MAX_CHANNELS = 250_000

_PARTS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}


class Keys(NamedTuple):
    times: Floats
    closest: float
    """The shortest time between two keys, other than those that only make a jump."""


class Track(NamedTuple):
    node: int
    part: slice
    """Which of `Node.parts` it sets."""
    interpolation: str
    keys: Keys
    values: Floats
    """A row for each key; for a spline three: tangent in, value, tangent out."""

    def sample(self, at: Floats) -> Floats:
        """Before its first key and after its last, a track holds still."""
        times, values = self.keys.times, self.values
        if len(values) == 1:
            return values
        if self.interpolation == "STEP":
            # Keys have single precision, so one meant for this very moment may be a little late.
            late = at + 2e-7 * np.abs(at)
            return values[np.maximum(np.searchsorted(times, late, "right") - 1, 0)]
        before = np.maximum(np.searchsorted(times, at, "right") - 1, 0)
        after = np.minimum(before + 1, len(times) - 1)
        span = (times[after] - times[before])[:, None]
        s = np.clip((at - times[before])[:, None] / np.where(span, span, np.inf), 0, 1)
        if self.interpolation == "CUBICSPLINE":
            start, end = values[3 * before + 1], values[3 * after + 1]
            bend = values[3 * before + 2] * (1 - s) - values[3 * after] * s
            return np.asarray(
                start + (end - start) * s * s * (3 - 2 * s) + bend * span * s * (1 - s)
            )
        if values.shape[1] == 4:
            return _slerp(values[before], values[after], s)
        return np.asarray(values[before] * (1 - s) + values[after] * s)


class Animation(NamedTuple):
    field: Field
    tracks: list[Track]


def read_animations(
    document: Document, accessors: Accessors, nodes: Nodes, limit: int
) -> list[Animation]:
    known: dict[int, Keys] = {}
    animations = []
    allowed = MAX_CHANNELS
    for field in document.root["animations"].items(limit):
        channels = field["channels"].items(MAX_CHANNELS)
        if (allowed := allowed - len(channels)) < 0:
            raise field["channels"].error(f"too many; the limit is {MAX_CHANNELS:,} in a file")
        tracks: dict[tuple[int, str], Track] = {}
        for channel in channels:
            target = channel["target"]
            path = target["path"].choice((*_PARTS, "weights", "pointer"))
            if path not in _PARTS or not target["node"]:
                note = "only nodes' translation, rotation and scale are animated"
                document.warnings.append(document.root["animations"].says(note))
                continue
            sampler = channel["sampler"].entry_of(field["samplers"])
            if (source := sampler["input"].integer()) not in known:
                known[source] = _keys(accessors, sampler["input"])
            node = nodes.place(target["node"])
            tracks[node, path] = _track(accessors, sampler, known[source], node, path)
        animations.append(Animation(field, list(tracks.values())))
    return animations


def _keys(accessors: Accessors, reference: Field) -> Keys:
    times = accessors.floats(reference, "SCALAR")[:, 0]
    gaps = np.diff(times)
    if (gaps < 0).any():
        key = int(np.argmax(gaps < 0)) + 1
        raise reference.error(f"key {key}, at {times[key]:g} s, is earlier than the one before it")
    return Keys(times, float(gaps[gaps > 1 / 250].min(initial=np.inf)))


def _track(accessors: Accessors, sampler: Field, keys: Keys, node: int, path: str) -> Track:
    interpolation = sampler["interpolation"].choice(("LINEAR", "STEP", "CUBICSPLINE"), "LINEAR")
    spline, turning, output = interpolation == "CUBICSPLINE", path == "rotation", sampler["output"]
    if (count := accessors.count(output)) != (needed := len(keys.times) * (3 if spline else 1)):
        cause = (
            f"has {count:,} values, but {len(keys.times):,} {interpolation} keys need {needed:,}"
        )
        raise output.error(cause)
    values = accessors.floats(output, "VEC4" if turning else "VEC3", fractions=turning)
    if turning:
        values = values[:, [3, 0, 1, 2]]
        sizes = np.abs(values[1::3] if spline else values).max(axis=1)
        if sizes.min() < 1e-6:
            raise output.error(
                f"key {sizes.argmin()} is a quaternion of zeros, which is no rotation"
            )
        values = values if spline else transforms.normalised(values)
    if not spline and (values == values[0]).all():
        values = values[:1].copy()
    return Track(node, _PARTS[path], interpolation, keys, values)


def _slerp(start: Floats, end: Floats, share: Floats) -> Floats:
    """The direction only: whoever makes a matrix of it normalises it."""
    cosine = (start * end).sum(-1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1.0)), 1e-9)
    mixed = start * np.sin(angle * (1 - share)) + end * np.copysign(np.sin(angle * share), cosine)
    return np.asarray(mixed / np.sin(angle))
