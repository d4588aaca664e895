"""How an enemy leaves the game: it sees stars, and then goes in a puff."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import Ability, Activation
from sheliak.core import Cue, Tag
from sheliak.gameplay import Health, PawnExtension
from sheliak.motion import Montage


class KnockOut(Ability):
    predicted: bool = False
    cancellable: bool = False

    montage: Montage
    """One that is already being thrown, as in a takedown, goes limp instead."""
    seconds: Annotated[float, Field(ge=0, le=3600)] = 4.0
    """How long it lies there."""
    cue: Tag
    dizzy_cue: Tag
    dizzy_interval: Annotated[float, Field(ge=0.1, le=3600)] = 0.9
    vanish_cue: Tag

    async def run(self, use: Activation) -> None:
        pawn, scene = use.avatar, use.scene
        health, end = pawn.get(Health), scene.clock.now + self.seconds
        use.hold(pawn.get(PawnExtension).leaving.connect(lambda _: use.end()))
        thrown = "Status.Interacting" in use.system.tags
        health.start_death(None if thrown else self.montage.id)
        if thrown:
            health.ragdoll()
        else:
            use.play(self.montage)
        use.cue(self.cue)
        while scene.clock.now + self.dizzy_interval < end:
            await use.wait(self.dizzy_interval)
            use.cue(self.dizzy_cue)
        await use.wait_until(end)
        scene.cues.send(Cue(self.vanish_cue, position=pawn.position))
        health.finish_death()
