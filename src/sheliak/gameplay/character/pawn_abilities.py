"""Abilities that come with a body, and not with the player in it."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import AbilitySet, AbilitySystem
from sheliak.core import Component

from ..pawn_extension import PawnExtension


class PawnAbilities(Component):
    """Grants sets to the pawn's ability system for as long as the pawn is its avatar."""

    authority_only = True

    ability_sets: Annotated[tuple[AbilitySet, ...], Field(max_length=64)] = ()

    def on_attach(self) -> None:
        extension = self.actor.get(PawnExtension)
        self.handles.add(extension.when_abilities(self._grant))
        self.handles.add(extension.leaving.connect(lambda _: self.handles.close()))

    def _grant(self, system: AbilitySystem) -> None:
        for ability_set in self.ability_sets:
            self.handles.add(system.grant_set(ability_set))
