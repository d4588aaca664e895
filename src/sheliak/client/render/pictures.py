"""Decodes the pictures that imported bodies are painted with."""

import logging
from typing import Any

import numpy as np
from panda3d import core as p3d

from .art.patches import Array
from .quality import Quality
from .resources import texture

_LARGEST_READ = 8192
_LARGEST_KEPT = {"high": 2048, "low": 512}
_KINDS = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg"}

log = logging.getLogger("sheliak.render")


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


def decode(data: bytes, largest: int) -> Array | None:
    """A PNG or JPEG as rows of RGBA, top first, shrunk to fit `largest`."""
    kind = next((kind for start, kind in _KINDS.items() if data.startswith(start)), None)
    header, image = p3d.PNMImageHeader(), p3d.PNMImage()
    form = kind and p3d.PNMFileTypeRegistry.get_global_ptr().get_type_from_extension(kind)
    if not (form and header.read_header(p3d.StringStream(data), "", form)):
        log.warning("a body's texture is left out: it is not a PNG or JPEG picture")
        return None
    if max(header.size) > _LARGEST_READ:
        log.warning("a body's texture is left out: it is over %d pixels wide", _LARGEST_READ)
        return None
    image.set_read_size(*(min(side, largest) for side in header.size))
    if not image.read(p3d.StringStream(data), "", form):
        log.warning("a body's texture is left out: it is damaged")
        return None
    image.set_maxval(255)
    image.make_rgb()
    image.add_alpha()
    made = p3d.Texture()
    made.set_auto_texture_scale(0)
    made.load(image)
    pixels = np.frombuffer(bytes(made.get_ram_image_as("RGBA")), np.uint8)
    return pixels.reshape(made.get_y_size(), made.get_x_size(), 4)[::-1]
