"""Cues for what a moving body does."""

from sheliak.core import Component, Cue
from sheliak.physics import Movement

from .. import tags


class BodyCues(Component):
    """Sends a cue at each jump and hard landing. Footsteps come from the window's animation."""

    authority_only = True

    hard_landing: float = 4.0
    """The least speed of a landing that makes a cue."""

    def on_attach(self) -> None:
        movement = self.actor.get(Movement)
        self.handles.add(movement.jumped.connect(self._jumped))
        self.handles.add(movement.landed.connect(self._landed))

    def _jumped(self, _: None) -> None:
        self.scene.cues.send(Cue(tags.JUMP_CUE, actor=self.actor.id))

    def _landed(self, speed: float) -> None:
        if speed >= self.hard_landing:
            self.scene.cues.send(Cue(tags.LAND_CUE, actor=self.actor.id, magnitude=speed))
