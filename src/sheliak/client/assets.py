"""What the window builds from a replica's assets: level art, rigs, props, sounds and pictures."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from panda3d.core import Filename, PNMImage, Texture

from sheliak.content import Library
from sheliak.gameplay import Experience
from sheliak.generate import Body, Prop
from sheliak.generate.sounds import Sound
from sheliak.motion import PropModel, Rig

from .audio import Audio
from .render import MapArt, build_map_art

_ICON_SIZE = (256, 96)
_LARGEST_PICTURE = 4096


class Assets:
    """Builds each thing once: while loading if the experience names it, or else on first use."""

    def __init__(self, audio: Audio) -> None:
        self.library: Library
        self.art: MapArt | None = None
        self._audio = audio
        self._built: dict[str, Any] = {}

    def jobs(self, experience: Experience) -> Iterator[tuple[str, Callable[[], Any]]]:
        def light() -> None:
            self.art = build_map_art(experience.map)

        yield "Lighting the level", light
        loaded = [self.library.get(asset_id) for asset_id in self.library.loaded]
        for asset in loaded:
            if isinstance(asset, Body | Prop):
                yield f"Building {asset.id}", partial(self._build, asset)
        sounds = [asset for asset in loaded if isinstance(asset, Sound)]
        yield "Making sounds", lambda: list(map(self._audio.prepare, sounds))

    def rig(self, body_id: str) -> Rig:
        rig: Rig = self._build(self.library.get(body_id, Body))
        return rig

    def prop(self, prop_id: str) -> PropModel:
        model: PropModel = self._build(self.library.get(prop_id, Prop))
        return model

    def icon(self, prop_id: str) -> Any:
        """A prop's outline, or None if the id names no prop."""
        if prop_id not in self.library.ids("props"):
            return None
        return self.library.get(prop_id, Prop).silhouette(*_ICON_SIZE)

    def _build(self, asset: Body | Prop) -> Any:
        if asset.id not in self._built:
            self._built[asset.id] = asset.build()
        return self._built[asset.id]


def read_picture(path: Path) -> Any:
    """A picture file as rows of RGBA, top first; None if it cannot be read or is too large."""
    image, name = PNMImage(), Filename.from_os_specific(str(path))
    if not image.read_header(name) or max(image.size) > _LARGEST_PICTURE or not image.read(name):
        return None
    image.set_maxval(255)
    image.make_rgb()
    if not image.has_alpha():
        image.add_alpha()
        image.alpha_fill(1.0)
    texture = Texture()
    texture.set_auto_texture_scale(0)
    texture.load(image)
    pixels = np.frombuffer(bytes(texture.get_ram_image_as("RGBA")), np.uint8)
    return pixels.reshape(texture.get_y_size(), texture.get_x_size(), 4)[::-1]
