"""What hides things from sight without being solid."""

from typing import Annotated

from pydantic import Field

from sheliak.core import Component, Vec3

from .perception import Perception


class SightBlocker(Component):
    """A sphere, such as smoke, that no one sees into, out of or through. It follows its actor."""

    authority_only = True

    radius: Annotated[float, Field(gt=0, le=1000)] = 3.0
    height: Annotated[float, Field(ge=-100, le=100)] = 1.0
    """How far its centre is above the actor."""

    def on_attach(self) -> None:
        self.handles.add(Perception.of(self.scene)._add_blocker(self._sphere))

    def _sphere(self) -> tuple[Vec3, float]:
        return self.actor.position + Vec3(z=self.height), self.radius
