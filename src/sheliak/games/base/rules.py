"""Abilities that any hero may have."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import Ability, Activation
from sheliak.core import Tag, first_of
from sheliak.gameplay import Hero
from sheliak.motion import Montage
from sheliak.physics import Movement

_Positive = Annotated[float, Field(gt=0, le=1000)]


class Dash(Ability):
    """A burst of speed the way that the player is steering."""

    speed: _Positive = 16.0
    seconds: _Positive = 0.2
    cue: Tag | None = None
    montage: Montage | None = None

    async def run(self, use: Activation) -> None:
        use.commit()
        heading = use.avatar.get(Hero).heading
        use.on_reject(use.avatar.get(Movement).launch(heading * self.speed, self.seconds).close)
        if self.cue is not None:
            use.cue(self.cue, normal=heading)
        await (use.wait(self.seconds) if self.montage is None else use.play(self.montage))


class Regenerate(Ability):
    """Heals a pawn that has gone unhurt for a while."""

    predicted: bool = False

    delay: _Positive = 5.0
    per_second: _Positive = 20.0
    interval: _Positive = 0.2

    async def run(self, use: Activation) -> None:
        system = use.system
        while True:
            await system.damaged.wait()
            pause = self.delay
            while system["Health"] < system["MaxHealth"]:
                hurt_again, _ = await first_of(use.wait(pause), system.damaged.wait())
                pause = self.delay if hurt_again else self.interval
                if not hurt_again:
                    system.set_base("Health", system.base("Health") + self.per_second * pause)
