"""Turns arrays and GLSL files into Panda3D's objects."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from panda3d import core as p3d

from sheliak.core import SheliakError

from .art.atlas import BRIGHTEST
from .art.patches import Array
from .quality import Quality

MAX_JOINTS = 48
"""With one more matrix, for what the character holds."""

_GLSL = Path(__file__).with_name("glsl")


def program(quality: Quality, vertex: str, fragment: str, *switches: str) -> Any:
    """Panda3D keeps one compiled copy of each distinct text."""
    defines = [
        *switches,
        "HIGH" if quality.name == "high" else "LOW",
        "CENTROID centroid" if quality.centroid else "CENTROID",
        f"FLASHES {quality.flashes}",
        f"JOINTS {MAX_JOINTS + 1}",
        f"BRIGHTEST {BRIGHTEST}",
    ]
    head = "#version 150\n" + "".join(f"#define {each}\n" for each in defines)
    head += _source("common.glsl")
    texts = (head + _source(f"{vertex}.vert"), head + _source(f"{fragment}.frag"))
    return p3d.Shader.make(p3d.Shader.SL_GLSL, *texts)


def _source(name: str) -> str:
    text = (_GLSL / name).read_text(encoding="utf-8")
    return re.sub(r'#include "(.+)"', lambda found: _source(found[1]), text)


def geometry(
    name: str, columns: Sequence[tuple[str, int]], vertices: Array, triangles: Array
) -> Any:
    """A node of triangles. Each row of `vertices` holds the columns, in order."""
    layout = p3d.GeomVertexArrayFormat()
    for column, width in columns:
        role = {"vertex": p3d.Geom.C_point, "normal": p3d.Geom.C_normal}.get(
            column, p3d.Geom.C_other
        )
        layout.add_column(column, width, p3d.Geom.NT_float32, role, -1, 4)
    data = p3d.GeomVertexData(
        name, p3d.GeomVertexFormat.register_format(layout), p3d.Geom.UH_static
    )
    data.modify_array_handle(0).copy_data_from(np.ascontiguousarray(vertices, np.float32))
    faces = p3d.GeomTriangles(p3d.Geom.UH_static)
    faces.set_index_type(p3d.Geom.NT_uint32)
    faces.modify_vertices().modify_handle().copy_data_from(
        np.ascontiguousarray(triangles, np.uint32)
    )
    geom = p3d.Geom(data)
    geom.add_primitive(faces)
    node = p3d.GeomNode(name)
    node.add_geom(geom)
    return node


def never_culled(node: Any) -> Any:
    node.set_bounds(p3d.OmniBoundingVolume())
    node.set_final(True)
    return node


def texture(name: str, pixels: Array, *, layers: bool = False, tiles: Quality | None = None) -> Any:
    """From RGBA bytes: a picture, a volume, or with `layers` a stack of pictures."""
    made = p3d.Texture(name)
    rows, columns = pixels.shape[-3:-1]
    form = (p3d.Texture.T_unsigned_byte, p3d.Texture.F_rgba8)
    if pixels.ndim == 3:
        made.setup_2d_texture(columns, rows, *form)
    elif layers:
        made.setup_2d_texture_array(columns, rows, len(pixels), *form)
    else:
        made.setup_3d_texture(columns, rows, len(pixels), *form)
    made.set_ram_image(np.ascontiguousarray(pixels[..., [2, 1, 0, 3]]))
    sampler = p3d.SamplerState
    made.magfilter = made.minfilter = sampler.FT_linear
    made.wrap_u = made.wrap_v = made.wrap_w = sampler.WM_repeat if tiles else sampler.WM_clamp
    if tiles:
        high = tiles.name == "high"
        filtered = p3d.SamplerState(made.default_sampler)
        filtered.minfilter = (
            sampler.FT_linear_mipmap_linear if high else sampler.FT_linear_mipmap_nearest
        )
        filtered.anisotropic_degree = tiles.anisotropy
        # Without anisotropy, floors would blur away within a few metres.
        filtered.lod_bias = 0.0 if tiles.anisotropy > 1 else -0.8
        made.default_sampler = filtered
    return made


def shared_array(kind: Any, count: int) -> tuple[Any, Array]:
    """A shader input, and a NumPy view of it: writing to that costs no change of state."""
    values = kind.empty_array(count)
    view = np.frombuffer(memoryview(values), np.float32).reshape(count, -1)
    view[:] = 0
    return values, view


def premultiplied() -> Any:
    blend = p3d.ColorBlendAttrib
    return blend.make(blend.M_add, blend.O_one, blend.O_one_minus_incoming_alpha)


def make_buffer(window: Any, name: str, sort: int, wanted: Any, size: tuple[int, int]) -> Any:
    flags = p3d.GraphicsPipe.BF_refuse_window | p3d.GraphicsPipe.BF_resizeable
    shape = p3d.WindowProperties.size(*size)
    buffer = window.engine.make_output(
        window.pipe, name, sort, wanted, shape, flags, window.gsg, window
    )
    if buffer is None:
        raise SheliakError(f"the graphics driver refused a buffer of {size[0]} × {size[1]} pixels")
    return buffer


def close_buffer(buffer: Any) -> None:
    buffer.remove_all_display_regions()
    buffer.clear_render_textures()
    if buffer.engine is not None:
        buffer.engine.remove_window(buffer)
