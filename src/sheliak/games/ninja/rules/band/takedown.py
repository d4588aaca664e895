"""Knocking out a guard from behind."""

from math import dist
from typing import Annotated, ClassVar

from sheliak.abilities import Activation
from sheliak.content import Definition, Of
from sheliak.core import Actor
from sheliak.gameplay.interactions import Interactor
from sheliak.physics import Movement

from .surroundings import Degrees, Metres, bearing, degrees_between, enemies_near
from .targeted import Targeted


class Takedown(Targeted):
    """Turns to an unwary enemy's back, then runs its steps, which search for the interaction."""

    finds: ClassVar[str] = "victim"

    interaction: Annotated[Definition, Of("interactions")]
    role: str = "victim"
    """An enemy is unwary while it offers this."""
    reach: Metres = 2.5
    """From the ninja's middle to the enemy's surface."""
    behind: Degrees = 70.0
    """How far to either side of the enemy's back the ninja may be."""
    height: Metres = 0.45
    """How far above or below it."""

    def find_target(self, pawn: Actor) -> Actor | None:
        if not pawn.get(Movement).grounded:
            return None
        unwary = (enemy for enemy in enemies_near(pawn, self.reach) if self._is_open(enemy, pawn))
        return min(unwary, key=lambda enemy: dist(enemy.position, pawn.position), default=None)

    async def run(self, use: Activation) -> None:
        use.avatar.yaw = bearing(use.avatar, self.take_target(use).position)
        await use.run_steps(self.steps)

    def _is_open(self, enemy: Actor, pawn: Actor) -> bool:
        interactor = enemy.find(Interactor)
        return (
            interactor is not None
            and interactor.is_offering(self.interaction.id, self.role)
            and abs(enemy.position.z - pawn.position.z) <= self.height
            and degrees_between(bearing(pawn, enemy.position), enemy.yaw) <= self.behind
        )
