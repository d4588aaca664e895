"""One view of one map, with its characters and effects."""

from math import cos, radians, sin, tan

from panda3d import core as p3d

from sheliak.core import Triple, Vec3, direction_of
from sheliak.gameplay.maps import Map
from sheliak.gameplay.visuals import Visual
from sheliak.motion import ColouredMesh, Rig

from .art import MapArt, build_map_art
from .character import Character, Wardrobe
from .display import Display
from .effects import Effects
from .ornament import Ornament
from .quality import quality_for
from .resources import shared_array
from .scenery import Scenery
from .shadows import VIEW, Shadows
from .sketch import Sketch
from .viewport import Region, Viewport

_NEAR, _FAR = 0.12, 3000.0
_UP = (0.0, 0.0, 1.0)


class Stage:
    """`region` is the left, right, bottom and top of its share of the display.

    Until it is given a map, it draws nothing.
    """

    def __init__(self, display: Display, region: Region = (0.0, 1.0, 0.0, 1.0)) -> None:
        self._quality = quality = quality_for(display.quality, display.software)
        self._root = p3d.NodePath("stage")
        self._root.set_attrib(p3d.CullFaceAttrib.make_default())
        if quality.name == "high":
            self._root.set_antialias(p3d.AntialiasAttrib.M_multisample)
        self._lens = p3d.PerspectiveLens()
        self._lens.set_near_far(_NEAR, _FAR)
        self._camera = self._root.attach_new_node(p3d.Camera("view", self._lens))
        self._camera.node().camera_mask = VIEW
        eye, self._eye = shared_array(p3d.PTA_LVecBase4f, 1)
        self._root.set_shader_input("eye", eye)
        self._viewport = Viewport(display.base.win, region, self._camera, quality)
        self._shadows = Shadows(display.base.win, self._root, quality)
        self._effects = Effects(self._root, quality)
        self._wardrobe = Wardrobe(quality)
        self._characters: list[Character] = []
        self._scenery: Scenery | None = None
        self._seconds = 0.0
        self._fov = 0.0
        self._closed = False
        self._view: tuple[Triple, Vec3] = ((0.0, 0.0, 0.0), direction_of(0))
        self._root.hide()
        self.set_view((0.0, 0.0, 0.0), 0.0, 0.0, 80.0)

    @property
    def aspect(self) -> float:
        """Its width over its height."""
        return self._viewport.size[0] / self._viewport.size[1]

    def show_map(self, level: Map, art: MapArt | None = None) -> None:
        """Takes the place of any earlier map."""
        art = art or build_map_art(level)
        if self._scenery:
            self._scenery.close()
        self._scenery = Scenery(self._root, level, art, self._quality)
        self._shadows.light(Vec3(*level.sky.sun_direction).unit(), art.low, art.high)
        self._shadows.follow(*self._view)
        self._root.show()

    def move_platform(self, index: int, position: Triple) -> None:
        """`index` counts through the map's `all_platforms()`."""
        if self._scenery:
            self._scenery.move_platform(index, position)

    def set_view(self, position: Triple, yaw: float, pitch: float, horizontal_fov: float) -> None:
        self._camera.set_pos_hpr(*position, yaw, pitch, 0)
        self._eye[0, :3] = position
        self._view = (position, direction_of(yaw, pitch))
        self._right = cos(radians(yaw)), sin(radians(yaw))
        if self._scenery:
            self._shadows.follow(*self._view)
        if horizontal_fov != self._fov:
            self._fov = horizontal_fov
            self._fit_lens()

    def _fit_lens(self) -> None:
        columns, rows = self._viewport.size
        width = 2 * tan(radians(self._fov) / 2)
        self._film = width, width * rows / columns
        self._lens.set_film_size(*self._film)
        self._lens.set_focal_length(1)

    def project(self, point: Triple) -> tuple[float, float] | None:
        """Where a point shows, from -1 to 1 across the stage with Y up; None if it is behind."""
        ((ex, ey, ez), (fx, fy, fz)), (rx, ry) = self._view, self._right
        dx, dy, dz = point[0] - ex, point[1] - ey, point[2] - ez
        if (ahead := dx * fx + dy * fy + dz * fz) < _NEAR:
            return None
        x, z = dx * rx + dy * ry, (dx * ry - dy * rx) * fz + dz * (rx * fy - ry * fx)
        width, height = self._film
        return 2 * x / (ahead * width), 2 * z / (ahead * height)

    def add_character(self, rig: Rig) -> Character:
        character = Character(
            self._root, rig, self._wardrobe, lambda: self._seconds, self._characters.remove
        )
        self._characters.append(character)
        return character

    def add_ornament(self, mesh: ColouredMesh) -> Ornament:
        return Ornament(self._root, mesh, self._wardrobe)

    def add_sketch(self) -> Sketch:
        return Sketch(self._root, self._quality)

    def play(
        self,
        visual: Visual,
        position: Triple,
        normal: Triple | None = None,
        start: Triple | None = None,
        colour: Triple | None = None,
    ) -> None:
        """Beams run from `start` to `position`. Other layers face along `normal`, by default up."""
        self._effects.play(
            visual, self._seconds, position, normal or _UP, start or position, colour
        )

    def update(self, dt: float) -> None:
        """Call once a frame, before drawing."""
        # What is drawn lags by a frame, so that the briefest flash is seen at any frame rate.
        shown, self._seconds = self._seconds, self._seconds + dt
        self._eye[0, 3] = shown
        self._effects.update(shown, self._view[0])
        if self._scenery:
            self._scenery.update(shown)
        if self._viewport.fit():
            self._fit_lens()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        for character in self._characters[:]:
            character.close()
        if self._scenery:
            self._scenery.close()
            self._scenery = None
        self._effects.close()
        self._wardrobe.clear()
        self._shadows.close()
        self._viewport.close()
        self._root.node().remove_all_children()
        self._root.set_state(p3d.RenderState.make_empty())
