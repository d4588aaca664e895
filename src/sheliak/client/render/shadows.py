"""The sun's two shadow maps: the level's, drawn once, and one near the camera for what moves."""

from itertools import product
from typing import Any

import numpy as np
from panda3d import core as p3d

from sheliak.core import Triple, Vec3

from .art.patches import Array
from .quality import Quality
from .resources import close_buffer, make_buffer, program, shared_array

VIEW, STILL, MOVING = (p3d.BitMask32.bit(bit) for bit in range(3))
"""Camera masks."""

SKINNED = ("caster", "skinned")
"""The tag of nodes whose shadows need their skin."""

_BEYOND = 60.0
"""How far toward the sun a caster may stand outside the lit box."""
_BIAS = 0.02


class Shadows:
    def __init__(self, window: Any, root: Any, quality: Quality) -> None:
        self._quality, self._root = quality, root
        self._sun = root.attach_new_node("sun")
        self._still = _ShadowMap(window, self._sun, quality, quality.still_shadow_size, STILL)
        self._moving = _ShadowMap(window, self._sun, quality, quality.moving_shadow_size, MOVING)
        self._matrices, _ = shared_array(p3d.PTA_LMatrix4f, 2)
        root.set_shader_inputs(
            still_shadows=self._still.depths,
            moving_shadows=self._moving.depths,
            to_shadows=self._matrices,
        )

    def light(self, toward_sun: Vec3, low: Array, high: Array) -> None:
        """Fits the maps to a box, and has the level's drawn again."""
        self._sun.look_at(p3d.Point3(*-toward_sun), p3d.Vec3.up())
        self._to_sun = p3d.LMatrix4f(self._root.get_mat(self._sun))
        corners = product(*zip(low, high, strict=True))
        box = np.array([self._to_sun.xform_point(corner) for corner in corners])
        least, most = box.min(axis=0), box.max(axis=0)
        self._start, depth = float(least[1] - _BEYOND), most[1] - least[1] + 2 * _BEYOND
        x, _, z = (least + most) / 2
        width, _, height = most - least
        metres = min(self._quality.moving_shadow_metres, max(width, height))
        self._still.fit(width, height, depth)
        self._moving.fit(metres, metres, depth)
        self._matrices[0] = self._to_sun * self._still.move(x, self._start, z)
        self._still.buffer.set_active(True)
        self._still.buffer.set_one_shot(True)
        spread = 2.0 if self._quality.name == "high" else 1.1
        texels = (self._still.texel * spread, self._moving.texel * spread)
        self._root.set_shader_input("shadow_texels", texels)
        self._ahead = metres * 0.3
        self._axes = tuple(tuple(self._to_sun.get_col(axis)) for axis in (0, 2))
        self._centre: tuple[float, float] | None = None

    def follow(self, position: Triple, forward: Vec3) -> None:
        (x, y, z), ahead, texel = position, self._ahead, self._moving.texel
        x, y, z = x + forward[0] * ahead, y + forward[1] * ahead, z + forward[2] * ahead
        # Whole texels, or edges would crawl as the camera moves.
        across, up = [round((a * x + b * y + c * z + d) / texel) for a, b, c, d in self._axes]
        if (across, up) != self._centre:
            self._centre = across, up
            moved = self._moving.move(across * texel, self._start, up * texel)
            self._matrices[1] = self._to_sun * moved

    def close(self) -> None:
        self._still.close()
        self._moving.close()


class _ShadowMap:
    def __init__(self, window: Any, sun: Any, quality: Quality, size: int, mask: Any) -> None:
        self._size = size
        wanted = p3d.FrameBufferProperties()
        wanted.depth_bits = 16
        self.buffer = make_buffer(window, "shadows", -20, wanted, (size, size))
        self.depths = p3d.Texture("shadows")
        output = p3d.GraphicsOutput
        self.buffer.add_render_texture(self.depths, output.RTM_bind_or_copy, output.RTP_depth)
        self.buffer.set_clear_color_active(False)
        self.buffer.set_clear_depth_active(True)
        self.depths.minfilter = self.depths.magfilter = p3d.SamplerState.FT_shadow
        self.depths.wrap_u = self.depths.wrap_v = p3d.SamplerState.WM_clamp

        self._lens = p3d.OrthographicLens()
        camera = p3d.Camera("shadows", self._lens)
        camera.camera_mask = mask
        no_colour = p3d.ColorWriteAttrib.make(p3d.ColorWriteAttrib.C_off)
        plain = p3d.ShaderAttrib.make(program(quality, "caster", "caster"), 10)
        skinned = p3d.ShaderAttrib.make(program(quality, "caster", "caster", "SKINNED"), 20)
        camera.initial_state = p3d.RenderState.make(plain, no_colour)
        camera.tag_state_key = SKINNED[0]
        camera.set_tag_state(SKINNED[1], p3d.RenderState.make(skinned))
        self._camera = sun.attach_new_node(camera)
        self.buffer.make_display_region().camera = self._camera

    def fit(self, width: float, height: float, depth: float) -> None:
        self._lens.set_film_size(width, height)
        self._lens.set_near_far(0, depth)
        self.texel = float(max(width, height)) / self._size
        to_unit = p3d.LMatrix4f.scale_mat(0.5)
        to_unit.set_row(3, p3d.Vec3(0.5, 0.5, 0.5 - _BIAS / depth))
        self._projection = self._lens.get_projection_mat() * to_unit

    def move(self, x: float, y: float, z: float) -> Any:
        """Returns the matrix from the sun's space into the map."""
        self._camera.set_pos(x, y, z)
        return p3d.LMatrix4f.translate_mat(-x, -y, -z) * self._projection

    def close(self) -> None:
        close_buffer(self.buffer)
        self.depths.release_all()
