"""How an actor looks. A match only says which assets; the window loads and draws them."""

from typing import Annotated, Any

from sheliak.content import Bundle, Of, Ref
from sheliak.core import Component, Cue, InitState, replicated
from sheliak.motion import AnimationStyle

from . import tags
from .pawn_extension import PawnExtension


class Appearance(Component):
    """A pawn stays hidden until the tick after it is ready, so that it never shows half made."""

    body: Annotated[Ref[Any] | None, Of("bodies"), Bundle.CLIENT] = None
    prop: Annotated[Ref[Any] | None, Of("props"), Bundle.CLIENT] = None
    """What it holds while nothing is equipped."""
    style: Annotated[Ref[AnimationStyle] | None, Bundle.CLIENT] = None

    held_prop: str = replicated("")

    chosen = ("", "")
    """The ids of a body and a style that cosmetics have put in place of its own."""

    def on_attach(self) -> None:
        extension = self.actor.find(PawnExtension)
        self.shown = extension is None
        if extension is not None:
            self.start(self._show_when_ready(extension))

    @property
    def body_id(self) -> str:
        return self.chosen[0] or (self.body.id if self.body else "")

    @property
    def style_id(self) -> str:
        return self.chosen[1] or (self.style.id if self.style else "")

    @property
    def prop_id(self) -> str:
        return self.held_prop or (self.prop.id if self.prop else "")

    async def _show_when_ready(self, extension: PawnExtension) -> None:
        await self.actor.init.wait(extension.name, InitState.GAMEPLAY_READY)
        await self.scene.clock.wait()
        self.shown = True
        self.scene.messages.send("Pawn.Shown", actor=self.actor.id)
        if self.scene.authority:
            self.scene.cues.send(Cue(tags.SPAWN_CUE, actor=self.actor.id))
