"""The abilities that end a life and start the next."""

from math import floor
from typing import Annotated

from pydantic import Field

from sheliak.abilities import Ability, Activation
from sheliak.core import first_of
from sheliak.motion import Montage

from .game import Game
from .health import Health
from .pawn_extension import PawnExtension

_Seconds = Annotated[float, Field(ge=0, le=3600)]


class Death(Ability):
    """Plays a montage, turns the body to a ragdoll, then removes it."""

    predicted: bool = False
    cancellable: bool = False

    montages: tuple[Montage, ...] = ()
    """One of these is played."""
    ragdoll_after: tuple[_Seconds, _Seconds] = (0.1, 0.6)
    """The least and the most seconds before it goes limp."""
    seconds: _Seconds = 2.5
    """How long the body stays."""

    async def run(self, use: Activation) -> None:
        pawn, clock, random = use.avatar, use.scene.clock, use.scene.random["deaths"]
        health, began = pawn.get(Health), clock.tick
        use.hold(pawn.get(PawnExtension).leaving.connect(lambda _: use.end()))
        montage = random.choice(self.montages) if self.montages else None
        health.start_death(None if montage is None else montage.id)
        if montage is not None:
            use.play(montage)
        # Drawn in whole ticks, so that rounding never carries it outside the range.
        soonest = clock.tick_at(self.ragdoll_after[0])
        latest = max(soonest, floor(self.ragdoll_after[1] * clock.tick_rate + 1e-6))
        await use.wait_until((began + random.randint(soonest, latest)) * clock.dt)
        health.ragdoll()
        await use.wait_until(began * clock.dt + self.seconds)
        health.finish_death()


class Respawn(Ability):
    """Gives a dead player a new pawn, unless something else does first. Tag it to survive death."""

    predicted: bool = False

    delay: _Seconds = 3.0
    """In seconds."""

    async def run(self, use: Activation) -> None:
        player, clock = use.avatar.get(PawnExtension).player, use.scene.clock
        if player is None:
            return
        player.respawn_tick = clock.tick_at(clock.now + self.delay)
        try:
            winner, _ = await first_of(use.wait(self.delay), player.spawned.wait())
        finally:
            player.respawn_tick = None
        if winner == 0:
            use.scene.get(Game).respawn(player)
