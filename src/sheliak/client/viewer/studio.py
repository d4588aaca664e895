"""A gridded floor with no edge, one model on it, and a camera that orbits the model."""

import tomllib
from collections.abc import Iterable
from math import exp
from pathlib import Path

import numpy as np

from sheliak.core import direction_of
from sheliak.gameplay.maps import Map
from sheliak.geometry.transforms import Floats
from sheliak.motion import ColouredMesh

from ..render import Display, Stage
from ..render.ornament import Ornament
from .marks import Mark
from .model import Model
from .puppet import Puppet

_FIELD_OF_VIEW = 60.0
_FOLLOW_SECONDS = 0.15
_PITCHES, _ZOOMS = (-85.0, 8.0), (0.4, 4.0)
_UNDER_THE_FLOOR = (0.0, 0.0, -0.5)


class Studio:
    def __init__(self, display: Display) -> None:
        level = Map.model_validate(
            tomllib.loads(Path(__file__).with_name("studio.toml").read_text())
        )
        self.stage = Stage(display)
        self.stage.show_map(level)
        self.yaw, self.pitch, self.zoom = 25.0, -16.0, 1.0
        self._period = level.materials["floor"].scale
        self._puppets: dict[tuple[Model, bool], Puppet] = {}
        self._shown: Puppet | None = None
        self._ornaments: dict[ColouredMesh, list[Ornament]] = {}
        self._focus: Floats | None = None

    def orbit(self, yaw: float = 0.0, pitch: float = 0.0, zoom: float = 1.0) -> None:
        self.yaw = (self.yaw + yaw) % 360
        self.pitch = min(max(self.pitch + pitch, _PITCHES[0]), _PITCHES[1])
        self.zoom = min(max(self.zoom * zoom, _ZOOMS[0]), _ZOOMS[1])

    def draw(
        self, dt: float, model: Model, world: Floats, *, bones: bool, marks: Iterable[Mark] = ()
    ) -> None:
        size = model.size * model.scale
        world = world @ np.diag((model.scale, model.scale, model.scale, 1.0))
        # The median is not led astray by a root that stays behind.
        places = world[:, 3, :3]
        middle = np.median(places, axis=0)
        middle[2] = max(np.percentile(places[:, 2], (5, 95)).mean(), 0.35 * size)
        if self._focus is None or np.linalg.norm(middle - self._focus) > size:
            self._focus = middle
        self._focus = middle + (self._focus - middle) * exp(-dt / _FOLLOW_SECONDS)
        # The floor is finite, so everything is moved back by whole repeats of its pattern.
        shift = np.round(self._focus / self._period) * (self._period, self._period, 0.0)
        world[:, 3, :3] -= shift
        self._puppet(model, bones or not model.meshes).pose(world)
        self._lay(marks, shift)
        back = np.array(direction_of(self.yaw, self.pitch)) * 2.9 * size * self.zoom
        x, y, z = (self._focus - shift - back).tolist()
        self.stage.set_view((x, y, max(z, 0.15)), self.yaw, self.pitch, _FIELD_OF_VIEW)
        self.stage.update(dt)

    def close(self) -> None:
        self.stage.close()

    def _puppet(self, model: Model, bones: bool) -> Puppet:
        if (model, bones) not in self._puppets:
            meshes = [model.bones] if bones else model.meshes
            self._puppets[model, bones] = Puppet(self.stage, model, meshes)
        puppet = self._puppets[model, bones]
        if puppet is not self._shown:
            if self._shown is not None:
                self._shown.show(False)
            puppet.show(True)
            self._shown = puppet
        return puppet

    def _lay(self, marks: Iterable[Mark], shift: Floats) -> None:
        spare = {mesh: list(ornaments) for mesh, ornaments in self._ornaments.items()}
        for mesh, (x, y, z), yaw in marks:
            if spare.get(mesh):
                ornament = spare[mesh].pop()
            else:
                ornament = self.stage.add_ornament(mesh)
                self._ornaments.setdefault(mesh, []).append(ornament)
            ornament.place((x - shift[0], y - shift[1], z), yaw)
        for ornaments in spare.values():
            for ornament in ornaments:
                ornament.place(_UNDER_THE_FLOOR, 0.0)
