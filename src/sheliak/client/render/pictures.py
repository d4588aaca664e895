"""Decodes the pictures that imported bodies are painted with."""

from typing import Any

import numpy as np

from .art.decoding import decode
from .art.patches import Array
from .quality import Quality
from .resources import texture

_LARGEST_KEPT = {"high": 2048, "low": 512}


class Pictures:
    """Keeps each one once. None, or one that cannot be read, is plain white."""

    def __init__(self, quality: Quality) -> None:
        self._quality = quality
        self._made: dict[bytes | None, tuple[Array, Any]] = {}

    def texture(self, data: bytes | None) -> Any:
        return self._get(data)[1]

    def colours(self, data: bytes | None, uvs: Array) -> Array:
        pixels = self._get(data)[0]
        size = np.array(pixels.shape[1::-1])
        columns, rows = (np.floor(uvs % 1.0 * size).astype(int) % size).T
        return np.asarray(pixels[rows, columns, :3] / 255.0)

    def _get(self, data: bytes | None) -> tuple[Array, Any]:
        if data not in self._made:
            pixels = None if data is None else decode(data, _LARGEST_KEPT[self._quality.name])
            if pixels is None:
                pixels = np.full((1, 1, 4), 255, np.uint8)
            self._made[data] = pixels, texture("picture", pixels, tiles=self._quality)
        return self._made[data]
