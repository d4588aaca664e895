"""The slots that items are drawn from, and what holding one grants."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import AbilitySystem, Activation, World
from sheliak.abilities.mirror import Swap
from sheliak.core import Component, Cue, HandleGroup, MontagePlayer, replicated

from .. import tags
from ..appearance import Appearance
from ..pawn_extension import PawnExtension
from .inventory import Inventory, ItemInstance


class QuickBar(Component):
    """Equipment that enters the inventory takes the first empty slot; the first is drawn."""

    size: Annotated[int, Field(ge=1, le=10)] = 3

    slot_ids: tuple[int | None, ...] = replicated((), owner_only=True)
    active: int | None = replicated(None, owner_only=True)

    def on_attach(self) -> None:
        self._inventory = self.actor.get(Inventory)
        self._equipped = self.handles.add(HandleGroup())
        self._system: AbilitySystem | None = None
        self.slot_ids = (None,) * self.size
        if self.scene.authority:
            self.handles.add(self._inventory.added.connect(self._place))
            self.handles.add(self._inventory.removed.connect(self._vacate))
            self.handles.add(self.actor.get(PawnExtension).when_abilities(self._use))

    @property
    def slots(self) -> list[ItemInstance | None]:
        return list(map(self._inventory.by_id, self.slot_ids))

    @property
    def item(self) -> ItemInstance | None:
        """What is in hand."""
        slot = None if self.active is None else self.slot_ids[self.active]
        return None if slot is None else self._inventory.by_id(slot)

    def select(self, index: int, use: Activation | None = None) -> bool:
        """Draw the item in a slot, counted from 0. An empty slot changes nothing.

        Given the ability that asks, a replica predicts it.
        """
        if index == self.active or not 0 <= index < self.size or self.slot_ids[index] is None:
            return False
        if use is not None and not use.authority:
            use.set(self, "active", index)
            self._predict_equip(use)
        else:
            self.active = index
            self._equip(use)
        return True

    def cycle(self, step: int = 1, use: Activation | None = None) -> bool:
        """Draw the next item, or with -1 the previous, wrapping and skipping empty slots."""
        start = self.active or 0
        order = [(start + step * hop) % self.size for hop in range(1, self.size + 1)]
        return any(self.select(index, use) for index in order)

    def _use(self, system: AbilitySystem) -> None:
        self._system = system
        self._equip()

    def _place(self, stack: ItemInstance) -> None:
        if stack.definition.equipment is None or None not in self.slot_ids:
            return
        index = self.slot_ids.index(None)
        self.slot_ids = (*self.slot_ids[:index], stack.id, *self.slot_ids[index + 1 :])
        if self.active is None:
            self.select(index)

    def _vacate(self, _stack: ItemInstance) -> None:
        self.slot_ids = tuple(None if stack is None else stack.id for stack in self.slots)
        if self.active is not None and self.item is None and not self.cycle():
            self.active = None
            self._equip()

    def _equip(self, use: Activation | None = None) -> None:
        self._equipped.close()
        item = self.item
        equipment = None if item is None else item.definition.equipment
        if appearance := self.actor.find(Appearance):
            appearance.held_prop = equipment.prop.id if equipment and equipment.prop else ""
        if item is None or equipment is None or self._system is None:
            return
        self.scene.get(World).register(item.definition)
        if equipment.montage and (montages := self.actor.find(MontagePlayer)):
            self._equipped.add(montages.play(equipment.montage))
        for ability_set in equipment.ability_sets:
            self._equipped.add(self._system.grant_set(ability_set, source=item))
        self.scene.cues.send(Cue(tags.EQUIP_CUE, actor=self.actor.id, key=use.key if use else 0))

    def _predict_equip(self, use: Activation) -> None:
        item, world, journal = self.item, use.world, use.system._journal
        if item is None or (equipment := item.definition.equipment) is None or journal is None:
            return
        if appearance := self.actor.find(Appearance):
            use.set(appearance, "held_prop", equipment.prop.id if equipment.prop else "")
        world.register(item.definition)
        grants = tuple(
            (world._plans.ability(entry.ability).name, entry.input, entry.level, item.id)
            for ability_set in equipment.ability_sets
            for entry in ability_set.abilities
        )
        others = tuple(slot for slot in self.slot_ids if slot not in (None, item.id))
        journal.swap_grants(use, Swap(others, grants))
        if equipment.montage and (montages := self.actor.find(MontagePlayer)):
            use.on_reject(montages.play(equipment.montage).close)
        use.cue(tags.EQUIP_CUE)
