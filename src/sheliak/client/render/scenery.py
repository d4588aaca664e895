"""A map on the stage: its level, platforms, ornaments and sky."""

from math import radians, tan
from typing import Any

import numpy as np
from panda3d import core as p3d

from sheliak.core import Triple, Vec3
from sheliak.gameplay.maps import Map, Planet, Sky
from sheliak.geometry import shapes

from .art import VERTEX_COLUMNS, MapArt
from .art.imported import Coat
from .quality import Quality
from .resources import geometry, never_culled, premultiplied, program, texture
from .shadows import MOVING, STILL

_CLOUD_DEPTH = 48.0
"""How far beneath the level the clouds lie."""
_RINGS = 2.2
"""The planet's card, in radii."""
_ALPHA_SWITCHES = {"OPAQUE": (), "MASK": ("CUT_OUT",), "BLEND": ("BLENDED",)}


class Scenery:
    def __init__(self, root: Any, level: Map, art: MapArt, quality: Quality) -> None:
        self._node = root.attach_new_node("scenery")
        self._textures = {
            "patterns": texture("patterns", art.patterns, layers=True, tiles=quality),
            "clouds": texture("clouds", art.clouds, tiles=quality),
            "light_map": texture("light_map", art.light_map),
            "probes": texture("probes", art.probes),
        }
        sky = level.sky
        root.set_shader_inputs(
            **self._textures,
            probe_low=p3d.Vec3(*art.low),
            probe_size=p3d.Vec3(*(art.high - art.low)),
            sun_direction=tuple(Vec3(*sky.sun_direction).unit()),
            sun_light=p3d.Vec3(*np.square(sky.sun_colour)) * sky.sun_strength,
            zenith=sky.zenith,
            horizon=(*sky.horizon, sky.fog),
            weather=(sky.clouds, float(art.low[2]) - _CLOUD_DEPTH),
        )
        self.platforms = [self._body(p.waypoints[0], STILL) for p in level.all_platforms()]
        self._placed: dict[int, Triple] = {}
        self._spinners = [(self._body(at, STILL), rate) for at, rate in art.spinners]
        bodies = [self._body((0, 0, 0), MOVING), *self.platforms, *(n for n, _ in self._spinners)]
        near = program(quality, "level", "level")
        distant = program(quality, "level", "level", "DISTANT")
        for batch in art.batches:
            node = geometry("level", VERTEX_COLUMNS, batch.vertices, batch.triangles)
            path = bodies[batch.body].attach_new_node(node)
            path.set_shader(distant if batch.distant else near)
            if batch.backdrop:
                path.set_bin("fixed", -20 if batch.distant else -30)
            if batch.coat is not None:
                self._put_on(batch.coat, path, quality, batch.distant)
        self._add_sky(sky, quality)
        if len(art.halos):
            self._add_halos(art.halos, quality)

    def _put_on(self, coat: Coat, path: Any, quality: Quality, distant: bool) -> None:
        paint = coat.paint
        switches = ["COATED", *_ALPHA_SWITCHES[paint.alpha], *["DISTANT"] * distant]
        path.set_shader(program(quality, "level", "level", *switches))
        path.set_shader_inputs(
            picture=self._picture(coat.picture, quality),
            emission_picture=self._picture(coat.emission_picture, quality),
            emission=(*paint.emission, paint.cutoff),
        )
        path.set_two_sided(paint.two_sided)
        if paint.alpha != "OPAQUE":
            # Shadows know nothing of pictures, so leaves and glass would cast those of boards.
            path.hide(STILL)
        if paint.alpha == "BLEND":
            path.set_attrib(premultiplied())
            path.set_depth_write(False)
            path.set_bin("fixed", -5)

    def _picture(self, pixels: Any, quality: Quality) -> Any:
        if (name := f"picture {id(pixels)}") not in self._textures:
            pixels = np.full((1, 1, 4), 255, np.uint8) if pixels is None else pixels
            self._textures[name] = texture(name, pixels, tiles=quality)
        return self._textures[name]

    def _body(self, position: tuple[float, float, float], hidden_from: Any) -> Any:
        node = self._node.attach_new_node("body")
        node.set_pos(*position)
        node.hide(hidden_from)
        return node

    def _add_sky(self, sky: Sky, quality: Quality) -> None:
        cube = shapes.box((2, 2, 2)).placed((0, 0, -1)).mesh()
        self._backdrop(cube.vertices, cube.triangles[:, ::-1], -10, program(quality, "sky", "sky"))
        if sky.planet:
            self._add_planet(sky.planet, quality)

    def _add_planet(self, planet: Planet, quality: Quality) -> None:
        toward, radius = Vec3(*planet.direction).unit(), tan(radians(planet.size / 2))
        right = toward.cross((0, 0, 1)).unit() * (radius * _RINGS)
        up = right.cross(toward) * 0.5
        corners = [
            toward - right - up,
            toward + right - up,
            toward + right + up,
            toward - right + up,
        ]
        shader = program(quality, "sky", "planet")
        card = self._backdrop(np.array(corners), np.array([0, 1, 2, 0, 2, 3]), -9, shader)
        card.set_attrib(premultiplied())
        card.set_shader_inputs(planet=(*toward, radius), planet_colour=planet.colour)

    def _add_halos(self, halos: Any, quality: Quality) -> None:
        corners = np.tile([(-1, -1), (1, -1), (1, 1), (-1, 1)], (len(halos), 1))
        vertices = np.column_stack([halos.repeat(4, axis=0), corners])
        triangles = np.arange(len(halos))[:, None] * 4 + (0, 1, 2, 0, 2, 3)
        columns = [("vertex", 3), ("halo", 4), ("corner", 2)]
        cards = self._backdrop(vertices, triangles, -8, program(quality, "halo", "halo"), columns)
        cards.set_attrib(premultiplied())
        cards.set_two_sided(True)

    def _backdrop(
        self,
        vertices: Any,
        triangles: Any,
        order: int,
        shader: Any,
        columns: Any = (("vertex", 3),),
    ) -> Any:
        """Drawn after the level, so that only the pixels that show are shaded."""
        node = never_culled(geometry("sky", columns, vertices, triangles))
        path = self._node.attach_new_node(node)
        path.set_shader(shader)
        path.set_bin("fixed", order)
        path.set_depth_write(False)
        path.set_attrib(p3d.DepthTestAttrib.make(p3d.RenderAttrib.M_less_equal))
        path.hide(STILL | MOVING)
        return path

    def move_platform(self, index: int, position: Triple) -> None:
        if self._placed.get(index) != position:
            self._placed[index] = position
            self.platforms[index].set_pos(*position)

    def update(self, seconds: float) -> None:
        for node, rate in self._spinners:
            node.set_h(seconds * rate % 360)

    def close(self) -> None:
        self._node.remove_node()
        self.platforms, self._spinners = [], []
        for each in self._textures.values():
            each.release_all()
        self._textures.clear()
