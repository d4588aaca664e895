"""The mark that shows people which pawn is theirs."""

from typing import Annotated, Any

from sheliak.content import Bundle, Of, Ref
from sheliak.core import Component, Message
from sheliak.gameplay import Game, Model


class Pointer(Component):
    """Gives a human's pawn this prop in place of its `Model`'s own, and hides either at death."""

    authority_only = True

    prop: Annotated[Ref[Any], Of("props"), Bundle.CLIENT]

    def on_attach(self) -> None:
        player = self.scene.get(Game).players.get(self.actor.owner or 0)
        if player is not None and not player.bot:
            self.actor.get(Model).shown_prop = self.prop.id
        self.listen("Death.Started", self._on_death)

    def _on_death(self, death: Message) -> None:
        if death.actor == self.actor.id:
            self.actor.get(Model).visible = False
