"""Bakes the light that is not direct sun: the sky's, one bounce of the sun's, and what glows."""

from collections.abc import Callable

import numpy as np

from sheliak.gameplay.maps import Sky

from .atlas import BRIGHTEST, Atlas
from .patches import Array, Patches, unit
from .patterns import as_bytes
from .rays import INSIDE, SKY, Caster

_RAYS = 16
_SETS = 9
"""Neighbouring texels use different rays, and smoothing pools them."""
_REACH = 9.0
_CONTACT = 2.2
"""Surfaces nearer than this shade each other."""
_FILL = 0.42
"""Stands in for later bounces, as a share of the sky's light, so that rooms stay playable."""
_BOUNCE = 0.6
_GLOW = 1.8
_PROBE_GAP = 1.8
_LAMP_GAP = 1.1
_MAX_LAMPS = 1200
_LAMP_REACH = 30.0
_BULB = 0.3


class Bake:
    def __init__(
        self, patches: Patches, atlas: Atlas, sky: Sky, low: Array, high: Array, lamps: Array
    ) -> None:
        self._lamps = lamps
        self._atlas, self._low, self._high = atlas, low, high
        self._caster = Caster(patches, atlas, low, high)
        self._axes = patches.axes[atlas.face]
        self._sky = np.square(sky.ambient, dtype=np.float32)
        self._under = 0.3 * np.square(sky.horizon, dtype=np.float32)
        material = patches.material[atlas.face]
        albedo = np.square([each.colour for each in patches.materials]).reshape(-1, 3)[material]
        self._glow = albedo * np.array([each.glow for each in patches.materials])[material, None]

        within = ((atlas.points > low) & (atlas.points < high)).all(axis=1)
        self._baked = within & (patches.body[atlas.face] == 0)
        normals, sun = self._axes[:, 2], unit(np.array(sky.sun_direction))
        self._open = self._baked & (self._caster.cast(atlas.points, normals, _REACH)[0] != INSIDE)
        lit = np.maximum(normals @ sun, 0) * (self._caster.cast(atlas.points, sun, 1e3)[0] == SKY)
        sunlight = lit[:, None] * np.square(sky.sun_colour) * sky.sun_strength
        self._leaving = (albedo * sunlight * _BOUNCE + _FILL * self._sky).astype(np.float32)

    def light_map(self, progress: Callable[[float], object]) -> Array:
        """Rows × columns × (red, green, blue, how much of the sky is seen)."""
        atlas = self._atlas
        light = np.zeros((len(atlas.face), 4), np.float32)
        known = self._open.copy()
        row, column = np.divmod(atlas.cell, atlas.shape[1])
        sets = row % 3 * 3 + column % 3
        rays = _spiral(_RAYS * _SETS, hemisphere=True)
        for number in range(_SETS):
            chosen = np.flatnonzero(self._open & (sets == number))
            directions = rays[number::_SETS] @ self._axes[chosen]
            light[chosen], known[chosen] = self._gather(atlas.points[chosen], directions)
            progress(0.55 * (number + 1) / _SETS)
        glow = self._glow_light(known, lambda share: progress(0.55 + 0.45 * share))
        light, _ = atlas.smoothed(light, known, 1)
        light[:, :3] += glow + self._lamp_light(atlas.points, self._axes[:, 2], known)
        light, known = atlas.smoothed(light, known, 1)
        # Buried texels take their neighbours' light, or their darkness would seep out.
        spread, reached = atlas.smoothed(light, known, 1)
        light = np.where(known[:, None], light, spread)
        up = self._axes[:, 2, 2:] * 0.5 + 0.5
        unshaded = np.column_stack([self._under + (self._sky - self._under) * up, np.ones(len(up))])
        unshaded[self._baked] *= 0.6
        picture = np.zeros((atlas.shape[0] * atlas.shape[1], 4), np.uint8)
        picture[atlas.cell] = _encode(np.where(reached[:, None], light, unshaded))
        return picture.reshape(*atlas.shape, 4)

    def probes(self) -> Array:
        """Z × Y × X × 4: the light in the air, for whatever moves through it."""
        counts = np.clip(np.ceil((self._high - self._low) / _PROBE_GAP), 2, 48).astype(int)
        cells = np.indices(tuple(counts[::-1])).reshape(3, -1)[::-1].T
        points = self._low + (cells + 0.5) / counts * (self._high - self._low)
        rays = np.broadcast_to(_spiral(32, hemisphere=False), (len(points), 32, 3))
        light, known = self._gather(points, rays)
        light[:, :3] += 0.4 * self._lamp_light(points, None, known)
        light[~known] = (*(self._sky * 0.6), 0.3)
        return _encode(light).reshape(*counts[::-1], 4)

    def _gather(self, points: Array, directions: Array) -> tuple[Array, Array]:
        """The mean light along each point's rays, and whether the point is in the open."""
        shape = directions.shape[:2]
        flat = directions.reshape(-1, 3)
        hits, distances = self._caster.cast(points.repeat(shape[1], axis=0), flat, _REACH)
        table = np.vstack([self._leaving, self._under, self._sky])
        missed = hits == SKY
        seen = table.take(np.where(missed & (flat[:, 2] < 0), -2, hits), axis=0)
        weights = np.minimum(0.12 + distances / _CONTACT, 1).astype(np.float32) / shape[1]
        light = (weights.reshape(shape[0], 1, shape[1]) @ seen.reshape(*shape, 3))[:, 0]
        known = (hits == INSIDE).reshape(shape).mean(axis=1) < 0.15
        return np.column_stack([light, missed.reshape(shape).mean(axis=1)]), known

    def _lamp_light(self, points: Array, normals: Array | None, known: Array) -> Array:
        """From the point lights and spotlights of the level's file."""
        light = np.zeros((len(points), 3), np.float32)
        for lamp in self._lamps:
            power, centre, aim, cone = lamp[:3], lamp[3:6], lamp[6:9], lamp[9]
            reach = min(_LAMP_REACH, 9 * float(np.sqrt(power.max())))
            near = np.flatnonzero(known & (np.abs(points - centre) < reach).all(axis=1))
            offsets = centre - points[near]
            distances = np.linalg.norm(offsets, axis=1) + 1e-6
            toward = offsets / distances[:, None]
            share = np.clip(1 - (distances / reach) ** 2, 0, 1) / (distances**2 + 0.35)
            if normals is not None:
                share *= np.clip((toward * normals[near]).sum(axis=1), 0, 1)
            if cone > -1:
                share *= np.clip((-toward @ aim - cone) * 12, 0, 1)
            faced = np.flatnonzero(share > 0)
            # Rays stop short, since a lamp often stands inside the mesh of its bulb.
            short = np.maximum(distances[faced] - _BULB, 0)
            faced = faced[self._caster.cast(points[near[faced]], toward[faced], short)[0] == SKY]
            light[near[faced]] += share[faced, None] * power
        return light

    def _glow_light(self, known: Array, progress: Callable[[float], object]) -> Array:
        """Glowing strips are too thin for random rays, so they are gathered into lamps."""
        points, normals = self._atlas.points, self._axes[:, 2]
        light = np.zeros((len(points), 3), np.float32)
        glowing = np.flatnonzero(known & (self._glow.max(axis=1) > 0.5))
        keys = np.column_stack([points[glowing] // _LAMP_GAP, normals[glowing].round()])
        _, lamp = np.unique(keys, axis=0, return_inverse=True)
        powers = self._glow[glowing] * self._atlas.area[glowing, None] * (_GLOW / np.pi)
        sums = np.zeros((lamp.max(initial=-1) + 1, 10))
        columns = [powers, points[glowing], normals[glowing], np.ones(len(glowing))]
        np.add.at(sums, lamp.ravel(), np.column_stack(columns))
        receivers = np.flatnonzero(known)
        receivers = receivers[np.argsort(points[receivers, 0], kind="stable")]
        xs, ys = points[receivers, 0], points[receivers, 1]
        lamps = sums[np.argsort(-sums[:, :3].max(axis=1), kind="stable")[:_MAX_LAMPS]]
        for number, row in enumerate(lamps):
            progress(number / len(lamps))
            power, centre, facing = row[:3], row[3:6] / row[9], unit(row[6:9])
            reach = min(6.0, 9 * float(np.sqrt(power.max())))
            if reach < 0.6:
                break
            strip = slice(*np.searchsorted(xs, (centre[0] - reach, centre[0] + reach)))
            near = receivers[strip][np.abs(ys[strip] - centre[1]) < reach]
            offsets = centre + facing * 0.06 - points[near]
            distances = np.linalg.norm(offsets, axis=1) + 1e-6
            toward = offsets / distances[:, None]
            share = np.clip((toward * normals[near]).sum(axis=1), 0, 1)
            share *= np.clip(0.3 - 0.7 * (toward @ facing), 0, 1)
            share *= np.clip(1 - (distances / reach) ** 2, 0, 1) / (distances**2 + 0.35)
            faced = np.flatnonzero(share > 0)
            hits, _ = self._caster.cast(points[near[faced]], toward[faced], distances[faced])
            faced = faced[hits == SKY]
            light[near[faced]] += share[faced, None] * power
        return light


def _spiral(count: int, *, hemisphere: bool) -> Array:
    """Even directions: over the sphere, or about +Z and weighted by the cosine."""
    share = (np.arange(count) + 0.5) / count
    z = np.sqrt(1 - share) if hemisphere else 1 - 2 * share
    # Every ninth step of this turn is itself well spread.
    angle = np.arange(count) * 2 * np.pi * (3.381966 / _SETS if hemisphere else 0.381966)
    return np.column_stack(
        [np.cos(angle) * np.sqrt(1 - z * z), np.sin(angle) * np.sqrt(1 - z * z), z]
    )


def _encode(light: Array) -> Array:
    shares = np.column_stack([np.sqrt(light[:, :3] / BRIGHTEST), light[:, 3]])
    return as_bytes(shares)
