"""The fountain's jet."""

from typing import Annotated

from pydantic import Field

from sheliak.core import Component, Cue, Tag


class Spray(Component):
    """Plays a cue over and over in each replica, at no cost to the match."""

    cue: Tag
    interval: Annotated[float, Field(ge=0.05, le=60)] = 0.2

    def on_attach(self) -> None:
        if not self.scene.authority:
            self.start(self._play())

    async def _play(self) -> None:
        while True:
            await self.scene.clock.wait(self.interval)
            self.scene.cues.send(Cue(self.cue, position=self.actor.position))
