"""One place to ask a pawn what its components know."""

from dataclasses import dataclass

from sheliak.abilities import AbilitySystem
from sheliak.core import Actor, Cue, TagCounter

from ..pawn_extension import PawnExtension
from .cosmetics import Cosmetics


@dataclass(frozen=True)
class Character:
    """Answers for any actor, in a match or a replica, whichever components it has."""

    actor: Actor

    @property
    def abilities(self) -> AbilitySystem | None:
        """Its player's system or its own. None until it has one, and once it is replaced."""
        extension = self.actor.find(PawnExtension)
        system = None if extension is None else extension.abilities
        return system if system is not None and system.avatar is self.actor else None

    @property
    def team(self) -> int | None:
        return self.actor.team

    def has_tag(self, tag: str) -> bool:
        if (system := self.abilities) is not None:
            return tag in system.tags
        cosmetics = self.actor.find(Cosmetics)
        return cosmetics is not None and tag in TagCounter(cosmetics.tags)

    def cue(self, tag: str, magnitude: float = 0.0) -> None:
        self.actor.scene.cues.send(Cue(tag, actor=self.actor.id, magnitude=magnitude))
