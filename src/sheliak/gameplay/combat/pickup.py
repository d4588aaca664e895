"""Pickups: things in the level that a pawn takes by walking into them, and that come back."""

import logging
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from sheliak.abilities import Effect, World
from sheliak.core import Actor, Component, Cue, Scene, SheliakError, Tag, did_you_mean

from .. import tags
from ..items.definitions import MAX_COUNT, Item
from ..items.inventory import Inventory, ItemInstance
from ..items.quick_bar import QuickBar
from ..models import Model
from ..zones import Zone

log = logging.getLogger("sheliak.combat")

_RECHECK_SECONDS = 0.1
"""How often it asks a pawn that stands on it and has no use for it."""


class Pickup(Component):
    """Gives an item, an effect or both to the first pawn in its `Zone` that has a use for one."""

    authority_only = True

    item: Item | None = None
    """A weapon that the pawn already carries gives `rounds` instead."""
    count: Annotated[int, Field(ge=1, le=MAX_COUNT)] = 1
    """How many of the item it gives."""
    rounds: Annotated[int, Field(ge=1, le=MAX_COUNT)] | None = None
    """By default, all that the weapon comes with."""
    effect: Effect | None = None
    only_below: dict[str, str] = {}  # noqa: RUF012
    """The effect is of use only while one of these attributes is below the one that it names."""
    respawn: Annotated[float, Field(gt=0, le=86_400)] = 20.0
    """Seconds until it can be taken again."""
    cue: Tag | None = None
    """Sent on the taker. Its magnitude is the rounds given."""
    return_cue: Tag | None = None
    """Sent when it comes back."""

    @classmethod
    def check_settings(cls, settings: Mapping[str, Any]) -> None:
        if settings["item"] is None and settings["effect"] is None:
            raise SheliakError("this pickup gives nothing: set its item or its effect")

    def on_attach(self) -> None:
        self.check_settings({name: getattr(self, name) for name in self.setting_names})
        self._warned = False
        self.available = True
        self.returns_at = 0.0
        """While it is not available, the clock's time when it will be."""
        self._zone = self.actor.get(Zone)
        if not self._zone.attached:
            raise SheliakError(f"{self.actor} must list its Zone before its Pickup")
        self._task = self.start(self._serve())
        self.listen("Match.Reset", self._restore)
        if (shelf := self.scene.find(_Shelf)) is None:
            self.scene.provide(_Shelf, shelf := _Shelf())
        shelf.append(self)
        self.handles.on_close(lambda: shelf.remove(self))

    @property
    def heals(self) -> bool:
        return self.effect is not None and "health" in map(str.lower, self.only_below)

    def wanted_by(self, pawn: Actor) -> bool:
        """Whether the pawn would take it, were it available."""
        return self._item_helps(pawn) or self._effect_helps(pawn)

    async def _serve(self) -> None:
        zone, clock = self._zone, self.scene.clock
        while True:
            if not zone.occupants:
                await zone.entered.wait()
            taker = next((pawn for pawn in zone.occupants if self.wanted_by(pawn)), None)
            if taker is None:
                await clock.wait(_RECHECK_SECONDS)
                continue
            self._show(available=False)
            self.returns_at = clock.now + self.respawn
            self._give(taker)
            await clock.wait(self.respawn)
            self._show(available=True)
            if self.return_cue is not None:
                self.scene.cues.send(Cue(self.return_cue, position=self.actor.position))

    def _restore(self, _message: object) -> None:
        self._task.close()
        self._show(available=True)
        self._task = self.start(self._serve_next_tick())

    async def _serve_next_tick(self) -> None:
        # By then the zone has forgotten the pawns of the last round.
        await self.scene.clock.wait()
        await self._serve()

    def _show(self, *, available: bool) -> None:
        self.available = available
        if model := self.actor.find(Model):
            model.visible = available

    def _carried(self, inventory: Inventory) -> ItemInstance | None:
        item = self.item
        if item is None or item.weapon is None:
            return None
        return next((stack for stack in inventory.items if stack.is_of(item)), None)

    def _rounds_for(self, stack: ItemInstance) -> int:
        weapon = stack.definition.weapon
        assert weapon is not None
        room = weapon.most_spare - stack.counters.count(tags.SPARE)
        return max(min(self.rounds or weapon.magazine + weapon.spare, room), 0)

    def _item_helps(self, pawn: Actor) -> bool:
        item, inventory = self.item, pawn.find(Inventory)
        if item is None or inventory is None:
            return False
        if stack := self._carried(inventory):
            return self._rounds_for(stack) > 0
        if any(s.is_of(item) and s.count < item.max_stack for s in inventory.items):
            return True
        bar = None if item.equipment is None else pawn.find(QuickBar)
        return len(inventory.items) < inventory.capacity and (bar is None or None in bar.slot_ids)

    def _effect_helps(self, pawn: Actor) -> bool:
        system = None if self.effect is None else self.scene.get(World).system_of(pawn)
        if system is None:
            return False
        limits = self.only_below.items()
        for name in (name for pair in limits for name in pair if name not in system):
            if not self._warned:
                self._warned, hint = True, did_you_mean(name, system.attributes)
                log.warning("%s: only_below: %s has no attribute %r%s", self, pawn, name, hint)
            return False
        return not limits or any(system.get(name) < system.get(most) for name, most in limits)

    def _give(self, pawn: Actor) -> None:
        scene, rounds = self.scene, 0
        if self.item is not None and self._item_helps(pawn):
            inventory = pawn.get(Inventory)
            if stack := self._carried(inventory):
                rounds = self._rounds_for(stack)
                stack.counters.add(tags.SPARE, rounds)
            else:
                inventory.add(self.item, self.count)
        if self.effect is not None and (system := scene.get(World).system_of(pawn)) is not None:
            system.apply(self.effect)
        scene.messages.send(
            "Pickup.Taken",
            actor=pawn.id,
            pickup=self.actor.id,
            item=None if self.item is None else self.item.id,
            effect=None if self.effect is None else self.effect.id,
            rounds=rounds,
        )
        if self.cue is not None:
            scene.cues.send(Cue(self.cue, actor=pawn.id, magnitude=rounds))


class _Shelf(list[Pickup]):
    """A scene's pickups."""


def pickups_in(scene: Scene) -> Sequence[Pickup]:
    """Oldest first, available or not."""
    return scene.find(_Shelf) or ()
