"""The component that every ninja has."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import AbilitySystem
from sheliak.core import Actor, Component, Signal, Tag, Triple, replicated
from sheliak.gameplay import PawnExtension, send_predicted_cue
from sheliak.motion import Montage, Montages
from sheliak.physics import Movement

from .surroundings import Seconds
from .targeted import Targeted

BUSY = "Status.Busy"
"""Held during a move that no other may cut into."""


class Ninja(Component):
    """Flips at a double jump, and says what each of its targeted abilities would act on now."""

    title: Annotated[str, Field(max_length=32)] = "Ninja"
    flip: Montage | None = None
    flip_cue: Tag | None = None
    look_interval: Seconds = 0.1

    downed: bool = replicated(False)
    revive_progress: float = replicated(0.0)
    """From 0 to 1, on both the fallen and the helper."""
    anchor: Triple | None = replicated(None, owner_only=True)
    """Where the hook would catch."""
    anchor_id: int | None = replicated(None, owner_only=True)
    victim_id: int | None = replicated(None, owner_only=True)
    """The guard who is open to a takedown."""
    fallen_id: int | None = replicated(None, owner_only=True)
    """The partner who is near enough to revive."""

    def on_attach(self) -> None:
        self.helped_up: Signal[Actor | None] = Signal()
        self._extension = self.actor.get(PawnExtension)
        self.handles.add(self.actor.get(Movement).air_jumped.connect(self._flip))
        if self.scene.authority:
            self.handles.add(self._extension.when_abilities(self._begin))

    def revive(self, helper: Actor | None = None) -> None:
        """Get up, if downed."""
        self.helped_up.emit(helper)

    def _begin(self, system: AbilitySystem) -> None:
        self.start(self._look_around(system))

    async def _look_around(self, system: AbilitySystem) -> None:
        while True:
            await self.scene.clock.wait(self.look_interval)
            able = system.avatar is self.actor and not self.downed and BUSY not in system.tags
            found: dict[str, Actor | None] = {}
            for grant in system.grants if able else ():
                if isinstance(ability := grant.ability, Targeted):
                    found[ability.finds] = ability.find_target(self.actor)
            ids = {kind: actor.id for kind, actor in found.items() if actor is not None}
            self.anchor = anchor.position if (anchor := found.get("anchor")) else None
            self.anchor_id, self.victim_id = ids.get("anchor"), ids.get("victim")
            self.fallen_id = ids.get("fallen")

    def _flip(self, _: None) -> None:
        system = self._extension.abilities
        if self.flip is not None and not (system is not None and BUSY in system.tags):
            self.actor.get(Montages).play(self.flip)
        if self.flip_cue is not None:
            send_predicted_cue(self.actor, self.flip_cue)


def is_downed(pawn: Actor | None) -> bool:
    return pawn is not None and (ninja := pawn.find(Ninja)) is not None and ninja.downed
