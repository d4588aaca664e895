"""A character that is steered by motion matching."""

from collections import deque
from math import cos, hypot, radians, sin

from sheliak.core import Triple
from sheliak.geometry import transforms
from sheliak.geometry.transforms import Floats
from sheliak.motion.matching import Database, Matcher, Steering
from sheliak.motion.report.route import paces

from .model import Model

FOOTPRINTS = 12
"""For each foot."""


class Driver:
    def __init__(self, database: Database, model: Model) -> None:
        self.database, self.model = database, model
        self.capsule, self.matcher = Steering(), Matcher(database)
        self.footprints = (deque[Triple](maxlen=FOOTPRINTS), deque[Triple](maxlen=FOOTPRINTS))
        self._paces = paces(database)
        self.update(0.0, (0.0, 0.0), 0.0, run=False, strafe=False)

    @property
    def world(self) -> Floats:
        joints = transforms.to_matrices(self.matcher.rotations, self.matcher.positions)
        return self.model.stretches @ joints

    @property
    def speed(self) -> float:
        return hypot(*self.capsule.velocity)

    def toe(self, foot: int) -> Triple:
        """The ground under it."""
        x, y, _ = self.matcher.positions[self.database.joints.toes[foot]].tolist()
        return x, y, 0.0

    def update(
        self, dt: float, stick: tuple[float, float], view_yaw: float, *, run: bool, strafe: bool
    ) -> None:
        """`stick` is right and ahead, as the view has them."""
        speed = self._paces[run] / (hypot(*stick) or 1.0)
        right, ahead, yaw = stick[0] * speed, stick[1] * speed, radians(view_yaw)
        wish = (right * cos(yaw) - ahead * sin(yaw), right * sin(yaw) + ahead * cos(yaw), 0.0)
        capsule, facing = self.capsule, view_yaw if strafe else None
        capsule.update(dt, wish, facing)
        self.matcher.update(dt, capsule.position, capsule.yaw, capsule.velocity, wish, facing)
        for foot in self.matcher.footfalls:
            self.footprints[foot].append(self.toe(foot))
