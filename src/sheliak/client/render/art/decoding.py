"""Decodes the pictures in imported files. It needs no window."""

import logging

import numpy as np
from panda3d import core as p3d

from .patches import Array

_LARGEST_READ = 8192
_KINDS = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg"}

log = logging.getLogger("sheliak.render")


def decode(data: bytes, largest: int, owner: str = "a body") -> Array | None:
    """A PNG or JPEG as rows of RGBA, top first, shrunk to fit `largest`."""
    kind = next((kind for start, kind in _KINDS.items() if data.startswith(start)), None)
    header, image = p3d.PNMImageHeader(), p3d.PNMImage()
    form = kind and p3d.PNMFileTypeRegistry.get_global_ptr().get_type_from_extension(kind)
    if not (form and header.read_header(p3d.StringStream(data), "", form)):
        log.warning("%s's texture is left out: it is not a PNG or JPEG picture", owner)
        return None
    if max(header.size) > _LARGEST_READ:
        log.warning("%s's texture is left out: it is over %d pixels wide", owner, _LARGEST_READ)
        return None
    image.set_read_size(*(min(side, largest) for side in header.size))
    if not image.read(p3d.StringStream(data), "", form):
        log.warning("%s's texture is left out: it is damaged", owner)
        return None
    image.set_maxval(255)
    image.make_rgb()
    image.add_alpha()
    made = p3d.Texture()
    made.set_auto_texture_scale(0)
    made.load(image)
    pixels = np.frombuffer(bytes(made.get_ram_image_as("RGBA")), np.uint8)
    return pixels.reshape(made.get_y_size(), made.get_x_size(), 4)[::-1]
