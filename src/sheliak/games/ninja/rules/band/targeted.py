"""Abilities that start only when there is something to use them on."""

from typing import ClassVar

from sheliak.abilities import Ability, Activation
from sheliak.core import Actor


class Targeted(Ability):
    """The HUD's prompt and the ability ask the same question, so they cannot disagree."""

    finds: ClassVar[str]
    predicted: bool = False

    def find_target(self, pawn: Actor) -> Actor | None:
        raise NotImplementedError

    def can_activate(self, use: Activation) -> bool:
        return self.find_target(use.avatar) is not None

    def take_target(self, use: Activation) -> Actor:
        """Make it the activation's, or end the ability."""
        use.target = target = self.find_target(use.avatar)
        if target is None:
            use.abort()
        return target
