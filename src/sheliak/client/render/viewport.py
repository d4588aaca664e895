"""Where a stage's camera draws: straight into the window, or into a picture that covers it."""

from math import sqrt
from typing import Any

import numpy as np
from panda3d import core as p3d

from .quality import Quality
from .resources import close_buffer, geometry, make_buffer, never_culled, program

Region = tuple[float, float, float, float]

_SORT = 1
"""Beneath the 2D layers."""
_WORTH_STRETCHING = 1.4
"""Stretching has its own cost, which a slightly smaller picture does not repay."""


class Viewport:
    def __init__(self, window: Any, region: Region, camera: Any, quality: Quality) -> None:
        self._window, self._camera, self._quality = window, camera, quality
        self._region = window.make_display_region(*region)
        self._region.sort = _SORT
        self._buffer: Any = None
        self._picture: Any = None
        self.size = (0, 0)
        self.fit()

    def fit(self) -> bool:
        """Follows the window's size. Returns whether that had changed."""
        size = (max(self._region.get_pixel_width(), 1), max(self._region.get_pixel_height(), 1))
        if size == self.size:
            return False
        self.size = size
        self._close_buffer()
        most, pixels = self._quality.most_pixels, size[0] * size[1]
        if most and pixels > most * _WORTH_STRETCHING:
            scale = sqrt(most / pixels)
            self._stretch((round(size[0] * scale), round(size[1] * scale)))
        elif self._quality.samples and not self._window.get_fb_properties().multisamples:
            self._stretch(size)  # Offscreen displays have no samples of their own.
        else:
            self._region.camera = self._camera
        self._region.set_clear_depth_active(self._buffer is None)
        return True

    def _stretch(self, size: tuple[int, int]) -> None:
        wanted = p3d.FrameBufferProperties()
        wanted.set_rgba_bits(8, 8, 8, 8)
        wanted.rgb_color, wanted.depth_bits = True, 24
        wanted.multisamples = self._quality.samples
        self._buffer = make_buffer(self._window, "view", -10, wanted, size)
        self._picture = p3d.Texture("view")
        self._picture.wrap_u = self._picture.wrap_v = p3d.SamplerState.WM_clamp
        self._buffer.add_render_texture(self._picture, p3d.GraphicsOutput.RTM_bind_or_copy)
        self._buffer.set_clear_color(self._window.get_clear_color())
        self._buffer.set_clear_color_active(True)
        self._buffer.set_clear_depth_active(True)
        self._buffer.make_display_region().camera = self._camera

        self._screen = p3d.NodePath("screen")
        cover = np.array([(-1, -1, 0), (3, -1, 0), (-1, 3, 0)])
        node = never_culled(geometry("screen", [("vertex", 3)], cover, np.arange(3)))
        card = self._screen.attach_new_node(node)
        card.set_shader(program(self._quality, "stretch", "stretch"))
        card.set_shader_input("picture", self._picture)
        card.set_depth_test(False)
        card.set_depth_write(False)
        self._region.camera = self._screen.attach_new_node(p3d.Camera("screen"))

    def _close_buffer(self) -> None:
        if self._buffer is not None:
            close_buffer(self._buffer)
            self._picture.release_all()
            self._buffer = self._picture = self._screen = None

    def close(self) -> None:
        self._close_buffer()
        self._region.camera = p3d.NodePath()
        self._window.remove_display_region(self._region)
