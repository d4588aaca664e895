"""The items that a pawn starts each life with."""

from sheliak.core import Component, InitState

from ..game import Game
from ..pawn_extension import PawnExtension
from .definitions import Item
from .inventory import Inventory


class Loadout(Component):
    """Once the pawn is possessed, waits for the experience, then for an inventory to fill."""

    authority_only = True

    items: tuple[Item, ...] = ()

    def on_attach(self) -> None:
        self.start(self._give())

    async def _give(self) -> None:
        await self.actor.init.wait(PawnExtension.name, InitState.GAMEPLAY_READY)
        await self.scene.get(Game).wait_loaded()
        while (inventory := self.actor.find(Inventory)) is None or not inventory.attached:
            await self.scene.clock.wait()
        for item in self.items:
            inventory.add(item)
