"""A ninja with no health is down until a partner helps it up."""

from math import dist
from typing import Annotated, ClassVar

from pydantic import Field

from sheliak.abilities import Ability, Activation, Step
from sheliak.core import Actor, Tag
from sheliak.gameplay import Game
from sheliak.motion import Montage
from sheliak.physics import Movement, Physics

from .ninja import Ninja, is_downed
from .surroundings import Metres, Seconds, bearing, chest_of
from .targeted import Targeted

DOWNED = "Status.Downed"


class Downed(Ability):
    """Lies until revived, then runs its steps: those of getting up."""

    predicted: bool = False

    montage: Montage
    cue: Tag | None = None
    falling: Annotated[tuple[Step, ...], Field(max_length=16)] = ()
    """Steps that run as it falls. They should not wait."""
    health_share: Annotated[float, Field(gt=0, le=1)] = 0.5
    """What it gets up with."""

    async def run(self, use: Activation) -> None:
        pawn, system, messages = use.avatar, use.system, use.scene.messages
        ninja, movement = pawn.get(Ninja), pawn.get(Movement)
        use.play(self.montage)
        if self.cue is not None:
            use.cue(self.cue)
        await use.run_steps(self.falling)
        ninja.downed, movement.solid = True, False
        try:
            with use.grant_tags(DOWNED):
                messages.send("Ninja.Downed", actor=pawn.id, player=pawn.owner)
                helper = await ninja.helped_up.wait()
        finally:
            ninja.downed, movement.solid = False, True
        system.set_base("Health", system["MaxHealth"] * self.health_share)
        messages.send(
            "Ninja.Revived", actor=pawn.id, player=pawn.owner, instigator=helper and helper.id
        )
        await use.run_steps(self.steps)


class Revive(Targeted):
    """Kneels by a downed partner while the input is held. Letting go loses the progress."""

    finds: ClassVar[str] = "fallen"

    reach: Metres = 2.0
    seconds: Seconds = 2.5
    montage: Montage
    cue: Tag | None = None
    cue_interval: Seconds = 0.5

    def find_target(self, pawn: Actor) -> Actor | None:
        players = pawn.scene.get(Game).players.values()
        partners = (other for player in players if (other := player.pawn) and other is not pawn)
        return next((other for other in partners if self._can_help(pawn, other)), None)

    async def run(self, use: Activation) -> None:
        pawn, clock, fallen = use.avatar, use.scene.clock, self.take_target(use)
        both = pawn.get(Ninja), fallen.get(Ninja)
        pawn.yaw = bearing(pawn, fallen.position)
        ticks = max(clock.tick_at(self.seconds), 1)
        use.play(self.montage, self.montage.seconds / (ticks * clock.dt))
        try:
            for tick in range(ticks):
                if self.cue is not None and tick % max(clock.tick_at(self.cue_interval), 1) == 0:
                    use.cue(self.cue, target=fallen)
                await use.wait()
                if not (use.input_held and self._can_help(pawn, fallen)):
                    return
                for ninja in both:
                    ninja.revive_progress = (tick + 1) / ticks
        finally:
            for ninja in both:
                ninja.revive_progress = 0.0
        fallen.get(Ninja).revive(pawn)

    def _can_help(self, pawn: Actor, other: Actor) -> bool:
        return (
            not other.destroyed
            and is_downed(other)
            and dist(pawn.position, other.position) <= self.reach
            and pawn.scene.get(Physics).clear_line(chest_of(pawn), chest_of(other))
        )
