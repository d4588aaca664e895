"""Cues for what a moving body does."""

from sheliak.core import Component, Cue
from sheliak.physics import Movement

from .. import tags


class BodyCues(Component):
    """Sends a cue at each jump. Steps and landings are `Footsteps`'."""

    authority_only = True

    def on_attach(self) -> None:
        self.handles.add(self.actor.get(Movement).jumped.connect(self._jumped))

    def _jumped(self, _: None) -> None:
        self.scene.cues.send(Cue(tags.JUMP_CUE, actor=self.actor.id))
