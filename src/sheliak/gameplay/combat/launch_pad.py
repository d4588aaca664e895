"""Launch pads: they throw whoever steps on them to one spot."""

from collections.abc import Mapping
from math import sqrt
from typing import Annotated, Any

from pydantic import Field

from sheliak import physics
from sheliak.core import Actor, Component, SheliakError, Tag, Vec3, direction_of
from sheliak.physics import Movement

from ..health import is_alive
from ..remote import send_predicted_cue
from ..zones import Zone

_LOWEST_ARC = 0.1


class LaunchPad(Component):
    """A pawn that enters its `Zone` comes down on `landing`, however it steers."""

    distance: Annotated[float, Field(ge=0, le=200)] = 7.0
    """To the landing, along the pad's yaw."""
    rise: Annotated[float, Field(ge=-200, le=200)] = 0.0
    """Of the landing, above the pad."""
    height: Annotated[float, Field(gt=0, le=200)] = 4.0
    """Of the top of the arc, above the pad."""
    cue: Tag | None = None

    @classmethod
    def check_settings(cls, settings: Mapping[str, Any]) -> None:
        if (height := settings["height"]) <= (rise := settings["rise"]):
            raise SheliakError(f"a height of {height:g} cannot reach a rise of {rise:g}")

    def on_attach(self) -> None:
        self.check_settings({name: getattr(self, name) for name in self.setting_names})
        zone = self.actor.get(Zone)
        if not self.scene.authority:
            self._occupied = False
            self.handles.add(self.scene.get(physics.Physics).predicted.connect(self._predict))
            return
        if not zone.attached:
            raise SheliakError(f"{self.actor} must list its Zone before its LaunchPad")
        self.handles.add(zone.entered.connect(self._throw))

    @property
    def landing(self) -> Vec3:
        return self.actor.position + self.actor.forward * self.distance + Vec3(z=self.rise)

    def map_link(self, position: Vec3, yaw: float) -> tuple[Vec3, Vec3]:
        """Tells a map's checks where it takes pawns."""
        return position, position + direction_of(yaw) * self.distance + Vec3(z=self.rise)

    def _predict(self, movement: Movement) -> None:
        pawn, before = movement.actor, self._occupied
        self._occupied = self.actor.get(Zone).holds(pawn) and is_alive(pawn)
        if self._occupied and not before:
            self._throw(pawn)

    def _throw(self, pawn: Actor) -> None:
        movement = pawn.find(Movement)
        if movement is None or movement.gravity <= 0.0:
            return
        gravity, line = movement.gravity, self.landing - pawn.position
        climb = max(self.actor.position.z + self.height - pawn.position.z, _LOWEST_ARC)
        seconds = sqrt(2 * climb / gravity) + sqrt(2 * (climb - line.z) / gravity)
        velocity = (line.x / seconds, line.y / seconds, sqrt(2 * gravity * climb))
        movement.launch(velocity, seconds)
        movement.start(_brake_on_landing(movement))
        if self.scene.authority:
            self.scene.messages.send("LaunchPad.Used", actor=pawn.id, pad=self.actor.id)
        if self.cue is not None:
            up = Vec3(*velocity).unit()
            send_predicted_cue(pawn, self.cue, position=self.actor.position, normal=up)


async def _brake_on_landing(movement: Movement) -> None:
    """Or a long flight would end in a skid, perhaps off the ledge that it aimed for."""
    await movement.landed.wait()
    if movement.speed > movement.run_speed:
        x, y, _ = movement.velocity
        movement.launch(Vec3(x, y).unit() * movement.run_speed)
