"""Cues for what a moving body does."""

from sheliak.core import Component
from sheliak.physics import Movement

from .. import tags
from ..remote import send_predicted_cue


class BodyCues(Component):
    """Sends a cue at each jump. Steps and landings are `Footsteps`'."""

    def on_attach(self) -> None:
        self.handles.add(self.actor.get(Movement).jumped.connect(self._jumped))

    def _jumped(self, _: None) -> None:
        send_predicted_cue(self.actor, tags.JUMP_CUE)
