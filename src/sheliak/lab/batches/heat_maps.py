"""Pictures of a map from above, and of where pawns died on it. North, +Y, is up."""

import struct
import zlib
from base64 import b64encode
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sheliak.gameplay.maps import Map

from .records import Death

HEAT = (
    (255, 237, 130, 0),
    (255, 214, 80, 170),
    (250, 140, 30, 215),
    (215, 40, 35, 235),
    (105, 0, 55, 250),
)
_PIXELS = 440
_HEAT_STEP = 2
"""The heat is smooth, so it takes this many of the map's pixels for each of its own."""
_HEADROOM = 2.5
_GRAIN = 1 / 70
"""How far a death is spread, as a share of the picture's longer side."""

_Floats = NDArray[np.float64]


class Overview:
    """The part of a map where the play was. Roofs above all of it are left off."""

    def __init__(self, level: Map, deaths: Sequence[Death]) -> None:
        self._corners = level.collision_mesh().corners
        points = np.array([(death.x, death.y, death.z) for death in deaths])
        low, high = points.min(axis=0), points.max(axis=0)
        self._ceiling = high[2] + _HEADROOM
        reach = max(float((high - low)[:2].max()), 40.0)
        if len(self._corners):
            # Scenery may stretch far beyond the play.
            low = np.minimum(low, np.maximum(self._corners.min(axis=(0, 1)), low - reach))
            high = np.maximum(high, np.minimum(self._corners.max(axis=(0, 1)), high + reach))
        self._origin, size = low[:2] - 1.0, (high - low)[:2] + 2.0
        self._cell = float(size.max()) / _PIXELS
        cells = np.ceil(size / self._cell / _HEAT_STEP).astype(int) * _HEAT_STEP
        self.width, self.height = cells.tolist()
        self.metres = cells * self._cell

    def ground(self) -> str:
        """Lighter where higher, with a dark line at each step."""
        heights = self._heights()
        solid = np.isfinite(heights)
        pixels = np.zeros((self.height, self.width, 4))
        if solid.any():
            low, high = np.percentile(heights[solid], (2, 98))
            filled = np.where(solid, heights, low - 10)
            shade = 150 + 85 * np.clip((filled - low) / max(high - low, 1.0), 0, 1)
            steps = [np.abs(np.diff(filled, axis=n, prepend=filled.take([0], n))) for n in (0, 1)]
            shade[np.maximum(*steps) > max(0.3, 1.5 * self._cell)] = 85
            pixels[solid] = shade[solid][:, None] * (0.94, 0.98, 1.04, 0) + (0, 0, 0, 255)
        return _png(pixels)

    def density(self, deaths: Sequence[Death]) -> _Floats:
        cell = self._cell * _HEAT_STEP
        places = (np.array([(d.x, d.y) for d in deaths]).reshape(-1, 2) - self._origin) / cell
        rows, columns = (np.arange(n // _HEAT_STEP + 1) for n in (self.height, self.width))
        counts = np.histogram2d(places[:, 1], places[:, 0], (rows, columns))[0]
        sigma = _GRAIN * _PIXELS / _HEAT_STEP
        down, across = (
            np.exp(-0.5 * ((edges[1:, None] - edges[1:]) / sigma) ** 2) for edges in (rows, columns)
        )
        return np.asarray(down @ counts @ across)

    def _heights(self) -> _Floats:
        """The highest surface that faces up, at each pixel."""
        heights = np.full((self.height, self.width), -np.inf)
        flat = (self._corners[:, :, :2] - self._origin) / self._cell - 0.5
        u, v = flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0]
        areas = u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]
        first = np.maximum(np.ceil(flat.min(axis=1)), 0).astype(int)
        last = np.minimum(np.floor(flat.max(axis=1)) + 1, (self.width, self.height)).astype(int)
        # What stands over the ceiling is a wall's top if no underside is there too, else a roof.
        covers = np.zeros(heights.shape, int)
        for n in np.flatnonzero((np.abs(areas) > 1e-9) & (first < last).all(axis=1)):
            box = np.s_[first[n, 1] : last[n, 1], first[n, 0] : last[n, 0]]
            rows, columns = np.ogrid[box]
            x, y = columns - flat[n, 0, 0] + 1e-4, rows - flat[n, 0, 1] + 3e-4
            s, t = (x * v[n, 1] - y * v[n, 0]) / areas[n], (y * u[n, 0] - x * u[n, 1]) / areas[n]
            inside = (s >= 0) & (t >= 0) & (s + t <= 1)
            z0, z1, z2 = self._corners[n, :, 2]
            z = z0 + s * (z1 - z0) + t * (z2 - z0)
            covers[box] += (inside & (z > self._ceiling)) * (1 if areas[n] > 0 else -1)
            if areas[n] > 0:
                seen = np.where(inside & (z <= self._ceiling), z, -np.inf)
                heights[box] = np.maximum(heights[box], seen)
        return np.where(covers > 0, self._ceiling, heights)


def heat_picture(shares: _Floats) -> str:
    """`shares` run from 0 to 1."""
    steps, stops = np.round(shares**0.75 * 31) / 31, np.linspace(0, 1, len(HEAT))
    return _png(np.stack([np.interp(steps, stops, part) for part in np.array(HEAT).T], axis=-1))


def _png(pixels: _Floats) -> str:
    """A data URL of RGBA rows, the lowest first."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    height, width, _ = pixels.shape
    rows = b"".join(b"\0" + row.tobytes() for row in pixels[::-1].astype(np.uint8))
    header = chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0))
    data = b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    return f"data:image/png;base64,{b64encode(data).decode()}"
