"""Boxes that stand still, and come and go with their actors."""

from typing import Annotated

from pydantic import Field

from sheliak.core import Component

_Extent = Annotated[float, Field(ge=0.05, le=1000)]


class Blocker(Component):
    """An unturned box whose base is centred where its actor was spawned.

    It stops pawns and traces as the level does, but a pawn that is inside it may walk out. That
    rule needs no memory, so a replica predicts it. The navmesh and ragdolls know nothing of it.
    """

    size: tuple[_Extent, _Extent, _Extent] = (1.0, 1.0, 1.0)
    material: Annotated[str, Field(max_length=64)] = "default"

    def on_attach(self) -> None:
        from .system import Physics

        physics = self.scene.get(Physics)
        self.handles.add(physics.add_blocker(self.actor.position, self.size, self.material))
