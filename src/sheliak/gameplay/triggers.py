"""Triggers: boxes that announce the pawns that come and go."""

from functools import partial
from math import hypot
from typing import Annotated

from pydantic import Field

from sheliak.core import Actor
from sheliak.geometry.shapes import cos_sin

from .zones import Zone

_Side = Annotated[float, Field(gt=0, le=280)]


class Trigger(Zone):
    """A zone in the shape of a box, which stands on its actor and turns with it.

    It sends `Trigger.Entered` and `Trigger.Left`, with its `label`, the `actor` and the `trigger`.
    """

    label: Annotated[str, Field(max_length=100)] = ""
    """Tells its messages from other triggers'."""
    size: tuple[_Side, _Side, _Side] = (2.0, 2.0, 2.0)
    """Its width, depth and height, which take the place of `radius` and `height`."""
    signal: Annotated[str, Field(max_length=60)] = ""
    """A pawn that enters opens each `Gate` with this signal."""

    def on_attach(self) -> None:
        width, depth, self.height = self.size
        self.radius = hypot(width, depth) / 2
        super().on_attach()
        self.handles.add(self.entered.connect(partial(self._announce, "Trigger.Entered")))
        self.handles.add(self.left.connect(partial(self._announce, "Trigger.Left")))

    def holds(self, pawn: Actor) -> bool:
        x, y, _ = pawn.position - self.actor.position
        cos, sin = cos_sin(self.actor.yaw)
        across, along = cos * x + sin * y, cos * y - sin * x
        within = abs(across) <= self.size[0] / 2 and abs(along) <= self.size[1] / 2
        return within and super().holds(pawn)

    def _announce(self, channel: str, pawn: Actor) -> None:
        self.scene.messages.send(
            channel, label=self.label, signal=self.signal, actor=pawn.id, trigger=self.actor.id
        )
