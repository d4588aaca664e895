"""Plays visuals from two pools of quads, which the GPU animates."""

from dataclasses import dataclass
from math import cos, dist, radians
from typing import Any

import numpy as np
from panda3d import core as p3d

from sheliak.core import Triple
from sheliak.gameplay.visuals import Layer, Visual

from .art.patches import Array
from .quality import Quality
from .resources import geometry, never_culled, premultiplied, program, shared_array
from .shadows import MOVING, STILL

# These three are in the order that effect.vert and effect.frag expect.
_KINDS = ("beam", "flash", "burst", "ring", "decal")
_SPRITES = ("glow", "star", "ring", "smoke", "chip", "scorch", "streak")
_WRITTEN = ("played", "tint", "corner", "paint", "look", "life", "motion", "birth")

_COLUMNS = (("vertex", 3), *((name, 4) for name in _WRITTEN))
_WIDTH = sum(width for _, width in _COLUMNS)
_USUAL_SPRITE = dict(zip(_KINDS, ("streak", "star", "glow", "ring", "scorch"), strict=True))
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_PASSING, _LASTING = 768, 128
_LONG = 3.0
"""Layers that last longer than this have their own pool, so that sparks do not evict them."""


@dataclass(frozen=True)
class _Recipe:
    visual: Visual
    runs: tuple[tuple["_Pool", bool, Array], ...]
    """Vertices, the pool that they go to, and whether they are beams."""
    lights: tuple[Layer, ...]


@dataclass(frozen=True)
class _Flash:
    place: tuple[float, float, float, float]
    colour: Triple
    born: float
    seconds: float


class Effects:
    def __init__(self, root: Any, quality: Quality) -> None:
        self._node = root.attach_new_node("effects")
        self._node.set_shader(program(quality, "effect", "effect"))
        self._node.set_attrib(premultiplied())
        self._node.set_depth_write(False)
        self._node.set_two_sided(True)
        self._node.hide(STILL | MOVING)
        self._lasting = _Pool(self._node, _LASTING, 10)
        self._passing = _Pool(self._node, _PASSING, 11)
        self._recipes: dict[int, _Recipe] = {}
        self._flashes: list[_Flash] = []
        self._played = 0
        flashes, self._lights = shared_array(p3d.PTA_LVecBase4f, 2 * quality.flashes)
        root.set_shader_input("flashes", flashes)

    def play(
        self,
        visual: Visual,
        now: float,
        position: Triple,
        normal: Triple,
        start: Triple,
        colour: Triple | None,
    ) -> None:
        recipe = self._recipes.get(id(visual)) or self._prepare(visual)
        self._played += 1
        seed = self._played * 0.618034 % 1
        x, y, z = position
        back = (start[0] - x, start[1] - y, start[2] - z)
        tint = colour or (1.0, 0.9, 0.75)
        for pool, beams, vertices in recipe.runs:
            vertices[:, :11] = (x, y, z, *(back if beams else normal), now, *tint, seed)
            pool.write(vertices)
        for layer in recipe.lights:
            r, g, b = (a + (t - a) * layer.tint for a, t in zip(layer.colour, tint, strict=True))
            place = (x, y, z + max(layer.lift, 0.3), max(layer.light, 0.01) ** -2)
            flash = _Flash(place, (r * r, g * g, b * b), now + layer.delay, layer.seconds)
            self._flashes = [*self._flashes[-15:], flash]

    def _prepare(self, visual: Visual) -> _Recipe:
        rows: dict[tuple[bool, bool], list[tuple[float, ...]]] = {}
        for number, layer in enumerate(visual.layers):
            key = (layer.seconds > _LONG, layer.kind == "beam")
            rows.setdefault(key, []).extend(_vertices(layer, number))
        runs = tuple(
            (self._lasting if lasts else self._passing, beams, np.array(vertices, np.float32))
            for (lasts, beams), vertices in rows.items()
        )
        if len(self._recipes) > 256:
            self._recipes.clear()
        # The recipe keeps the visual alive, so that its id is not used again.
        recipe = _Recipe(visual, runs, tuple(layer for layer in visual.layers if layer.light))
        self._recipes[id(visual)] = recipe
        return recipe

    def update(self, now: float, eye: Triple) -> None:
        """Gives the few lights to the flashes nearest the camera."""
        if not self._flashes:
            return
        self._flashes = [flash for flash in self._flashes if now < flash.born + flash.seconds]
        lit = [flash for flash in self._flashes if flash.born <= now]
        if len(lit) > 1:
            lit.sort(key=lambda flash: dist(flash.place[:3], eye))
        numbers: list[float] = []
        for flash in lit[: len(self._lights) // 2]:
            strength, (r, g, b) = 2.2 * (1 - (now - flash.born) / flash.seconds), flash.colour
            numbers += (*flash.place, r * strength, g * strength, b * strength, 0.0)
        self._lights.flat[:] = numbers + [0.0] * (self._lights.size - len(numbers))

    def close(self) -> None:
        self._node.remove_node()
        self._recipes.clear()


class _Pool:
    """A ring of quads: the newest overwrite the oldest."""

    def __init__(self, parent: Any, quads: int, order: int) -> None:
        triangles = np.arange(quads)[:, None] * 4 + (0, 1, 2, 0, 2, 3)
        vertices = np.zeros((quads * 4, _WIDTH))
        self._node = never_culled(geometry("effects", _COLUMNS, vertices, triangles))
        geom = self._node.modify_geom(0)
        geom.set_bounds(p3d.OmniBoundingVolume())
        geom.modify_vertex_data().set_usage_hint(p3d.Geom.UH_dynamic)
        parent.attach_new_node(self._node).set_bin("fixed", order)
        self._size, self._next = quads * 4, 0

    def write(self, vertices: Array) -> None:
        vertices = vertices[: self._size]
        if self._next + len(vertices) > self._size:
            self._next = 0
        handle = self._node.modify_geom(0).modify_vertex_data().modify_array_handle(0)
        handle.copy_subdata_from(self._next * _WIDTH * 4, vertices.nbytes, vertices)
        self._next += len(vertices)


def _vertices(layer: Layer, number: int) -> list[tuple[float, ...]]:
    sprite = _SPRITES.index(layer.sprite or _USUAL_SPRITE[layer.kind])
    shared = (
        *(*layer.colour, layer.tint),
        *(sprite, layer.glow, layer.opacity, layer.length),
        *(layer.delay, layer.seconds, *layer.size),
        *(layer.speed, layer.gravity, layer.drag, layer.lift),
        *(*(cos(radians(angle)) for angle in layer.spread), *layer.scatter),
    )
    return [
        (*[0.0] * 11, *corner, _KINDS.index(layer.kind), particle + number * 0.37, *shared)
        for particle in range(layer.count)
        for corner in _CORNERS
    ]
