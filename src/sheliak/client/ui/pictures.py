"""Textures for the names that images ask for."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from panda3d.core import SamplerState, Texture

from sheliak.core import SheliakError

ImageProvider = Callable[[str], NDArray[Any] | None]
"""Gives H × W (a mask), H × W × 3 or H × W × 4, top row first, as bytes or from 0 to 1.

None means that there is no such picture yet; it will be asked for again.
"""


class Pictures:
    def __init__(self, provider: ImageProvider | None) -> None:
        self._provider = provider
        self._textures: dict[str, Any] = {}

    def texture(self, name: str) -> Any:
        if name and self._provider and name not in self._textures:
            pixels = self._provider(name)
            if pixels is not None:
                self._textures[name] = _texture(name, np.asarray(pixels))
        return self._textures.get(name)

    def clear(self) -> None:
        for texture in self._textures.values():
            texture.release_all()
        self._textures.clear()


def _texture(name: str, pixels: NDArray[Any]) -> Any:
    if pixels.ndim < 2 or pixels.shape[2:] not in ((), (3,), (4,)) or not pixels.size:
        raise SheliakError(
            f"the picture {name!r} must be H × W, H × W × 3 or H × W × 4, not {pixels.shape}"
        )
    if pixels.dtype != np.uint8:
        pixels = (np.clip(np.nan_to_num(pixels.astype(float)), 0, 1) * 255 + 0.5).astype(np.uint8)
    height, width = pixels.shape[:2]
    rgba = np.full((height, width, 4), 255, np.uint8)
    if pixels.ndim == 2:
        rgba[..., 3] = pixels
    else:
        rgba[..., : pixels.shape[2]] = pixels
    texture = Texture(name)
    texture.setup_2d_texture(width, height, Texture.T_unsigned_byte, Texture.F_rgba)
    texture.set_ram_image(rgba[::-1, :, (2, 1, 0, 3)].tobytes())
    sampler = SamplerState()
    sampler.minfilter = SamplerState.FT_linear_mipmap_linear
    sampler.magfilter = SamplerState.FT_linear
    sampler.wrap_u = sampler.wrap_v = SamplerState.WM_clamp
    sampler.lod_bias = -0.6
    texture.set_default_sampler(sampler)
    return texture
