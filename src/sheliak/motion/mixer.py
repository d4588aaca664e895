"""Mixes a rig's clips: the matched pose with those of the air, and montages in layers over it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import copysign
from weakref import WeakKeyDictionary

import numpy as np
from numba.np.unsafe.ndarray import to_fixed_tuple

from ..core import SheliakError, Triple
from ..core.kernels import subkernel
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
_PLAIN = tuple(Controls())
_CONTROLS = len(_PLAIN)
# A part's columns: where its clip is among the rows, and then how it is mixed in.
_START, _LAST, _LOOP, _SPUN, _FULL, _SHARE, _WEIGHT = range(7)
# The first parts. Montages follow them.
_AIR_CLIPS = ("jump", "fall", "land")
_AIR = len(_AIR_CLIPS)
# Only a memo, so that a respawn does not lay out the rig's clips again.
_tables: WeakKeyDictionary[Rig, tuple[Floats, dict[Clip, int], set[Clip]]] = WeakKeyDictionary()


@dataclass(slots=True, eq=False)
class _Layer:
    montage: Montage
    columns: tuple[int, ...]
    """Those of its part that never change."""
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
        self._row = np.zeros_like(self._upper)
        self._unknown: set[object] = set()
        air = [rig.clips[name] for name in _AIR_CLIPS]
        self._parts = np.array([(*self._place(clip), 0, 1, 0, 0) for clip in air], np.float64)
        self.arrays = (self._row, self._rows, self._parts, self._upper)
        """What `mix` works on. `show` may replace them."""

    def show(self, montages: Sequence[tuple[Montage, float]], dt: float) -> int:
        """Fade these montages in, and any others out. Gives how many show."""
        if not (montages or self._layers):
            return 0
        self._fade(montages, dt)
        if _AIR + len(self._layers) > len(self._parts):
            self._parts = np.resize(self._parts, (_AIR + len(self._layers), _WEIGHT + 1))
        for part, layer in enumerate(self._layers, _AIR):
            share = min(layer.time / layer.montage.seconds, 1.0)
            self._parts[part] = (*layer.columns, share, smoothstep(layer.fade))
        self.arrays = (self._row, self._rows, self._parts, self._upper)
        return len(self._layers)

    def _fade(self, montages: Sequence[tuple[Montage, float]], dt: float) -> None:
        layers = self._layers
        was_live = [layer for layer in layers if layer.live]
        for layer in was_live:
            layer.live = False
        for montage, time in montages:
            for found in was_live:
                if found.montage is montage and time > found.time - _REWIND:
                    break
            else:
                if (clip := self._clip_of(montage)) is None:
                    continue
                spun = self._joints * (clip in self._spinning)
                columns = (*self._place(clip), spun, montage.slot == "full")
                layers.append(found := _Layer(montage, columns, time, 0.0))
            found.live, found.time = True, time
            found.fade = min(1.0, found.fade + dt / max(montage.blend_in, _SHORTEST_BLEND))
            if not montage.hold and montage.blend_out:
                found.fade = min(found.fade, (montage.seconds - time) / montage.blend_out)
        for layer in layers[:]:
            if not layer.live:
                layer.fade -= dt / max(layer.montage.blend_out, _SHORTEST_BLEND)
                if layer.fade <= 0.0:
                    layers.remove(layer)
        if len(layers) > 1:
            # Nothing shows over a body that is held in a pose, such as a dead one.
            layers.sort(key=lambda x: x.live and x.montage.hold and x.montage.slot == "full")

    def _place(self, clip: Clip) -> tuple[int, int, bool]:
        return self._starts[clip], len(clip) - 1, clip.loop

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


@subkernel
def _blend(row: Floats, rows: Floats, part: Floats, upper: Floats, replace: bool) -> None:
    """Add a frame, or move towards it. The first `_SPUN` rotations are taken with w above 0."""
    share = part[_SHARE] % 1.0 if part[_LOOP] else min(max(part[_SHARE], 0.0), 1.0)
    position = share * part[_LAST]
    before = min(int(position), int(part[_LAST]) - 1)
    frame, on, sign = int(part[_START]) + before, position - before, 1.0
    for index in range(len(row)):
        over = rows[frame, index] * (1.0 - on) + rows[frame + 1, index] * on
        if index % 4 == 0:
            sign = copysign(1.0, over) if index < 4 * part[_SPUN] else 1.0
        mask = 1.0 if part[_FULL] else upper[index]
        row[index] += (over * sign - row[index] * replace) * mask * part[_WEIGHT]


@subkernel
def mix(
    row: Floats,
    rows: Floats,
    parts: Floats,
    upper: Floats,
    layers: int,
    local: Floats,
    root: Triple,
    shares: Triple,
    weights: Triple,
) -> tuple[Controls, float, float]:
    """Fill `row` with each joint's rotation, not normalised, and then the root.

    The clips of the air have `weights`, at `shares` of their lengths, and the pose has the rest.
    Gives the controls, and how much of the legs and of the spine is left to locomotion.
    """
    left = 1.0 - (weights[0] + weights[1] + weights[2])
    for joint in range(len(local)):
        for axis in range(4):
            row[4 * joint + axis] = local[joint, axis] * copysign(left, local[joint, 0])
    for index, value in enumerate(root + _PLAIN):
        row[4 * len(local) + index] = value * left
    legs = spine = 1.0
    for index in range(_AIR + layers):
        part = parts[index]
        if index < _AIR:
            part[_SHARE], part[_WEIGHT] = shares[index], weights[index]
        else:
            spine *= 1.0 - part[_WEIGHT]
            legs *= 1.0 - part[_WEIGHT] * part[_FULL]
        if part[_WEIGHT] > 0.0:
            _blend(row, rows, part, upper, index >= _AIR)
    return Controls(*to_fixed_tuple(row[-_CONTROLS:], _CONTROLS)), legs, spine
