"""Mixes a rig's clips: the matched pose with those of the air, and montages in layers over it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core import SheliakError, Triple
from ..geometry.transforms import Floats, normalised
from .clip import Clip
from .montage import Montage
from .rig import Rig
from .scalar import Quat, smoothstep

log = logging.getLogger("sheliak.animation")

LOCOMOTION = ("idle", "walk", "run", "crouch_idle", "crouch_walk", "jump", "fall", "land")
# A montage whose time goes back by more than this has been started again.
_REWIND = 0.1
_SHORTEST_BLEND = 1e-3


class Controls(NamedTuple):
    """The curves of a montage's clip that steer the animator. One that it lacks is 0."""

    aim: float = 1.0
    """How far the spine and head still follow the aim."""
    left_grip: float = 1.0
    """How far the hand is on the weapon, and not where the clip has it."""
    right_grip: float = 1.0
    magazine: float = 0.0
    """Moves the left hand from its grip to the magazine."""
    pull: float = 0.0
    """Metres that the left hand draws the magazine down."""
    weapon_x: float = 0.0
    weapon_y: float = 0.0
    weapon_z: float = 0.0
    weapon_yaw: float = 0.0
    weapon_pitch: float = 0.0
    weapon_roll: float = 0.0


class Mix(NamedTuple):
    rotations: list[Quat]
    root: Triple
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
        self._take_in(rig.clips)
        upper = np.repeat(rig.skeleton.mask("spine"), 4)
        self._upper = np.concatenate((upper, np.zeros(3), np.ones(len(Controls._fields))))
        self._layers: list[_Layer] = []
        self._ground = np.concatenate((np.zeros(4 * self._joints + 3), Controls()))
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
        taken = sum(part[2] for part in parts)
        if not (taken or self._layers):
            return Mix(local.tolist(), root, Controls(), 1.0, 1.0)
        split, clips = 4 * self._joints, self._rig.clips
        self._ground[:split] = (local * np.copysign(1.0, local[:, :1])).ravel()
        self._ground[split : split + 3] = root
        row = self._ground * (1.0 - taken)
        row += self._sum([(clips[name], share, weight) for name, share, weight in parts])
        legs = spine = 1.0
        for layer in self._layers:
            montage, weight = layer.montage, smoothstep(layer.fade)
            over = self._sum(((layer.clip, min(layer.time / montage.seconds, 1.0), 1.0),))
            if layer.clip in self._spinning:
                over[:split] *= np.repeat(np.copysign(1.0, over[:split:4]), 4)
            spine *= 1.0 - weight
            if montage.slot == "full":
                row += (over - row) * weight
                legs *= 1.0 - weight
            else:
                row += (over - row) * (self._upper * weight)
        x, y, z, *controls = row[split:].tolist()
        rotations = normalised(row[:split].reshape(-1, 4)).tolist()
        return Mix(rotations, (x, y, z), Controls(*controls), legs, spine)

    def _sum(self, parts: Sequence[tuple[Clip, float, float]]) -> Floats:
        rows: list[int] = []
        weights: list[float] = []
        for clip, share, weight in parts:
            if weight > 0.0:
                frame, on = clip.locate(share * clip.seconds)
                frame += self._starts[clip]
                rows += (frame, frame + 1)
                weights += (weight * (1.0 - on), weight * on)
        row: Floats = np.dot(weights, self._rows.take(rows, 0))
        return row

    def _take_in(self, clips: Mapping[str, Clip]) -> None:
        tables = [self._rows]
        for name, clip in clips.items():
            self._starts[clip] = sum(len(table) for table in tables)
            tables.append(self._table(name, clip))
            # With w above 0 on both sides a blend passes by the rest pose, so it never changes its
            # way round in the middle. Only a clip that turns a joint past 180° has any w below 0.
            if tables[-1][:, : 4 * self._joints : 4].min() < 0.0:
                self._spinning.add(clip)
        self._rows = np.concatenate(tables)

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
