"""Steps for abilities, such as an emote, that last only while the pawn stands still."""

from sheliak.abilities import Activation, Step
from sheliak.core import Actor
from sheliak.physics import Movement

from ..hero import Hero

_STILL_SPEED = 0.5


class RequireStill(Step):
    """End the ability unless the pawn stands upright on the ground, and is not being steered."""

    async def run(self, use: Activation) -> None:
        if not _is_still(use.avatar):
            use.abort()


class WaitWhileStill(Step):
    """Wait for the last montage's end, if there is one. Moving ends the ability."""

    async def run(self, use: Activation) -> None:
        while use.playing is None or not use.playing.closed:
            await use.wait()
            if not _is_still(use.avatar):
                use.abort()


def _is_still(pawn: Actor) -> bool:
    hero, movement = pawn.find(Hero), pawn.find(Movement)
    if hero is not None and any(hero.move):
        return False
    return movement is None or (
        movement.grounded and not movement.crouched and movement.speed < _STILL_SPEED
    )
