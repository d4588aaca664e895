"""Mixes a rig's clips: the matched pose with those of the air, and montages in layers over it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import copysign
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..core import SheliakError, Triple
from ..core.kernels import kernel
from ..geometry.transforms import Floats
from .clip import Clip
from .controls import Controls
from .montage import Montage
from .rig import Rig
from .scalar import smoothstep

log = logging.getLogger("sheliak.animation")

LOCOMOTION = ("idle", "walk", "run", "crouch_idle", "crouch_walk", "jump", "fall", "land")
# A montage whose time goes back by more than this has been started again.
_REWIND = 0.1
_SHORTEST_BLEND = 1e-3
_PLAIN = Controls()
_PLAIN_NUMBERS = tuple(_PLAIN)
# Only a memo, so that a respawn does not lay out the rig's clips again.
_tables: WeakKeyDictionary[Rig, tuple[Floats, dict[Clip, int], set[Clip]]] = WeakKeyDictionary()


class Mix(NamedTuple):
    row: Floats
    """Each joint's rotation, not normalised, and then the root. The next mix overwrites it."""
    controls: Controls
    legs: float
    """How much of the legs is left to locomotion."""
    spine: float
    """And of the spine."""


@dataclass(slots=True)
class _Layer:
    montage: Montage
    clip: Clip
    time: float
    fade: float
    live: bool = True


class Mixer:
    """Keeps each frame as one row (rotations, root, controls), so a blend is one product."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._joints = len(rig.skeleton)
        if missing := [name for name in LOCOMOTION if name not in rig.clips]:
            raise SheliakError(f"this rig cannot be animated without the clip {missing[0]!r}")
        self._starts: dict[Clip, int] = {}
        self._spinning: set[Clip] = set()
        self._rows = np.empty((0, 4 * self._joints + 3 + len(Controls._fields)))
        if rig not in _tables:
            self._take_in(rig.clips)
            _tables[rig] = (self._rows, self._starts, self._spinning)
        self._rows, starts, spinning = _tables[rig]
        self._starts, self._spinning = dict(starts), set(spinning)
        upper = np.repeat(rig.skeleton.mask("spine"), 4)
        self._upper = np.concatenate((upper, np.zeros(3), np.ones(len(Controls._fields))))
        self._layers: list[_Layer] = []
        self._whole = np.ones_like(self._upper)
        self._row = np.zeros_like(self._upper)
        self._controls = self._row[4 * self._joints + 3 :]
        self._unknown: set[object] = set()

    @property
    def idle(self) -> bool:
        """Whether no montage is showing."""
        return not self._layers

    def show(self, montages: Sequence[tuple[Montage, float]], dt: float) -> None:
        """Fade these montages in, and any others out."""
        if not (montages or self._layers):
            return
        was_live = [layer for layer in self._layers if layer.live]
        for layer in was_live:
            layer.live = False
        for montage, time in montages:
            same = (x for x in was_live if x.montage is montage and time > x.time - _REWIND)
            if (found := next(same, None)) is None:
                if (clip := self._clip_of(montage)) is None:
                    continue
                self._layers.append(found := _Layer(montage, clip, time, 0.0))
            found.live, found.time = True, time
            found.fade = min(1.0, found.fade + dt / max(montage.blend_in, _SHORTEST_BLEND))
            if not montage.hold and montage.blend_out:
                found.fade = min(found.fade, (montage.seconds - time) / montage.blend_out)
        for layer in self._layers:
            if not layer.live:
                layer.fade -= dt / max(layer.montage.blend_out, _SHORTEST_BLEND)
        self._layers = [layer for layer in self._layers if layer.live or layer.fade > 0.0]
        # Nothing shows over a body that is held in a pose, such as a dead one.
        self._layers.sort(key=lambda x: x.live and x.montage.hold and x.montage.slot == "full")

    def mix(self, local: Floats, root: Triple, parts: Sequence[tuple[str, float, float]]) -> Mix:
        """Blend (clip, share of its length, weight) triples with a pose, which has what is left."""
        row, taken = self._row, sum([part[2] for part in parts])
        _begin(row, local, *root, 1.0 - taken)
        if not (taken or self._layers):
            return Mix(row, _PLAIN, 1.0, 1.0)
        for name, share, weight in parts:
            if weight > 0.0:
                self._add(self._rig.clips[name], share, self._whole, weight, replace=False)
        legs = spine = 1.0
        for layer in self._layers:
            montage, weight = layer.montage, smoothstep(layer.fade)
            spine *= 1.0 - weight
            if full := montage.slot == "full":
                legs *= 1.0 - weight
            share, mask = (
                min(layer.time / montage.seconds, 1.0),
                self._whole if full else self._upper,
            )
            self._add(layer.clip, share, mask, weight, replace=True)
        return Mix(row, Controls._make(self._controls.tolist()), legs, spine)

    def _add(self, clip: Clip, share: float, mask: Floats, weight: float, *, replace: bool) -> None:
        frame, on = clip.locate(share * clip.seconds)
        spun = self._joints if replace and clip in self._spinning else 0
        _blend(self._row, self._rows, self._starts[clip] + frame, on, mask, weight, replace, spun)

    def _take_in(self, clips: Mapping[str, Clip]) -> None:
        tables = [self._rows]
        for name, clip in clips.items():
            self._starts[clip] = sum(len(table) for table in tables)
            tables.append(self._table(name, clip))
            # With w above 0 on both sides a blend passes by the rest pose, so it never changes its
            # way round in the middle. Only a clip that turns a joint past 180° has any w below 0.
            if tables[-1][:, : 4 * self._joints : 4].min() < 0.0:
                self._spinning.add(clip)
        self._rows = np.ascontiguousarray(np.concatenate(tables))

    def _table(self, name: str, clip: Clip) -> Floats:
        if clip.rotations.shape[1] != self._joints:
            raise SheliakError(f"the clip {name!r} is for another skeleton")
        # q and -q are one rotation, but only those on the same side can be summed.
        rotations = clip.rotations
        steps = np.einsum("fjk,fjk->fj", rotations[1:], rotations[:-1])
        signs = np.cumprod(np.copysign(1.0, np.vstack((rotations[:1, :, 0], steps))), axis=0)
        defaults = Controls() if name in LOCOMOTION else (0.0,) * len(Controls._fields)
        curves = [
            clip.curves.get(curve, np.full(len(clip), default))
            for curve, default in zip(Controls._fields, defaults, strict=True)
        ]
        flat = (rotations * signs[..., None]).reshape(len(clip), -1)
        return np.column_stack((flat, clip.roots, *curves))

    def _clip_of(self, montage: Montage) -> Clip | None:
        """None, with one warning, if this body cannot show it."""
        if (key := (montage.file, montage.clip)) in self._unknown:
            return None
        try:
            clip = self._rig.clip_of(montage)
        except SheliakError as error:
            self._unknown.add(key)
            log.warning("%s: %s", montage.id, error)
            return None
        if clip not in self._starts:
            self._take_in({"": clip})
        return clip


@kernel("void(f8[::1], f8[:, :], f8, f8, f8, f8)")
def _begin(row: Floats, local: Floats, x: float, y: float, z: float, weight: float) -> None:
    for joint in range(len(local)):
        for part in range(4):
            row[4 * joint + part] = local[joint, part] * copysign(weight, local[joint, 0])
    for index, value in enumerate((x, y, z) + _PLAIN_NUMBERS):  # noqa: RUF005 - Numba cannot unpack
        row[4 * len(local) + index] = value * weight


@kernel("void(f8[::1], f8[:, ::1], i8, f8, f8[::1], f8, b1, i8)")
def _blend(
    row: Floats,
    rows: Floats,
    frame: int,
    on: float,
    mask: Floats,
    weight: float,
    replace: bool,
    spun: int,
) -> None:
    """Add a frame, or move towards it. The first `spun` rotations are taken with w above 0."""
    sign = 1.0
    for index in range(len(row)):
        over = rows[frame, index] * (1.0 - on) + rows[frame + 1, index] * on
        if index % 4 == 0:
            sign = copysign(1.0, over) if index < 4 * spun else 1.0
        row[index] += (over * sign - row[index] * replace) * mask[index] * weight
