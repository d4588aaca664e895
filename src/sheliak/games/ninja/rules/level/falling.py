"""What happens to a ninja who falls off the mountain."""

from typing import Annotated

from pydantic import Field

from sheliak.core import Component, Cue, Vec3
from sheliak.gameplay import Hits
from sheliak.physics import Movement, Physics

_LOOK_SECONDS = 0.1
_AROUND = (Vec3(0.7, 0, 0.5), Vec3(-0.7, 0, 0.5), Vec3(0, 0.7, 0.5), Vec3(0, -0.7, 0.5))
_STRIDE = 0.5


class SafetyNet(Component):
    """Catches a player's pawn above the kill height, and puts it back on its last firm ground."""

    authority_only = True

    damage: Annotated[float, Field(ge=0, le=1e6)] = 25.0
    margin: Annotated[float, Field(ge=0, le=1000)] = 8.0
    """How far above the kill height the net hangs."""

    def on_attach(self) -> None:
        if self.actor.owner is not None:
            self.start(self._watch())

    async def _watch(self) -> None:
        pawn, scene = self.actor, self.scene
        movement, physics, footing = pawn.get(Movement), scene.get(Physics), pawn.position
        while True:
            await scene.clock.wait(_LOOK_SECONDS)
            here = pawn.position
            if here.z < physics.kill_height + self.margin:
                movement.teleport(footing)
                scene.get(Hits).deal(pawn, self.damage)
                scene.messages.send("Mission.Fall", actor=pawn.id)
                scene.cues.send(Cue("Cue.Mission.Fall", actor=pawn.id, position=footing))
            elif (
                movement.grounded
                and (here - footing).length > _STRIDE
                and all(physics.ground_below(here + offset, 1.2) for offset in _AROUND)
            ):
                footing = here
