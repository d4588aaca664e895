"""The abilities that every weapon shares. Each reads its numbers from the item that granted it."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from sheliak.abilities import Ability, AbilitySystem, Activation, Cost, Step
from sheliak.core import SheliakError, Tag, TagCounter

from .. import tags
from .definitions import Item
from .inventory import Inventory, ItemInstance, count_off
from .quick_bar import QuickBar
from .shooting import shoot
from .weapon import Weapon

_Count = Annotated[int, Field(ge=1, le=1_000_000)]


def _weapon_of(use: Activation) -> tuple[ItemInstance, Weapon]:
    item = use.source
    if not isinstance(item, ItemInstance) or item.definition.weapon is None:
        raise SheliakError("it must be granted by an item that has a [weapon] table")
    return item, item.definition.weapon


class Fire(Ability):
    """Shoots for as long as the input is held, or once if the weapon is not automatic."""

    def can_activate(self, use: Activation) -> bool:
        return tags.MAGAZINE in _weapon_of(use)[0].counters

    async def run(self, use: Activation) -> None:
        item, weapon = _weapon_of(use)
        clock, interval = use.scene.clock, weapon.interval

        async def cycle() -> None:
            # In a replica, a frame may move the last shot while this waits.
            while clock.tick_at(item.used_at + interval) > clock.tick:
                await use.wait_until(item.used_at + interval)

        await cycle()
        while True:
            use.commit()
            # Counting from the exact time, not the tick's, keeps the rate at any tick rate.
            due = item.used_at + interval
            shoot(use, item, weapon, due if clock.tick_at(due) == clock.tick else clock.now)
            if tags.MAGAZINE not in item.counters:
                use.send_event(tags.EMPTY_EVENT)
                _predict_reload(use, item)
                return
            if not weapon.automatic:
                if use.input_held:
                    await use.wait_release()
                return
            await cycle()
            if not use.input_held:
                return


class Reload(Ability):
    """Moves spare rounds into the magazine, on the reload montage's event."""

    def can_activate(self, use: Activation) -> bool:
        item, weapon = _weapon_of(use)
        return item.counters.count(tags.MAGAZINE) < weapon.magazine and tags.SPARE in item.counters

    async def run(self, use: Activation) -> None:
        item, weapon = _weapon_of(use)
        use.commit()
        playing = None if weapon.reload_montage is None else use.play(weapon.reload_montage)
        if playing is not None and not await playing.wait_event(tags.RELOAD_DONE_EVENT):
            return
        counters = item.counters
        moved = min(weapon.magazine - counters.count(tags.MAGAZINE), counters.count(tags.SPARE))
        use.change(lambda: count_off(counters, tags.SPARE, moved))
        use.change(lambda: count_off(counters, tags.MAGAZINE, -moved))
        if playing is not None:
            await playing.wait_end()


class ReloadWhenEmpty(Ability):
    """Runs while a weapon is in hand, so that one drawn empty reloads too."""

    predicted: bool = False
    retry_seconds: Annotated[float, Field(gt=0, le=60)] = 0.25

    async def run(self, use: Activation) -> None:
        counters = _weapon_of(use)[0].counters
        while True:
            if not _needs_reload(counters):
                await counters.changed.wait(lambda _: tags.MAGAZINE not in counters)
            await self.retry(use.system, counters)

    async def retry(self, system: AbilitySystem, counters: TagCounter) -> None:
        await system.scene.clock.wait(self.retry_seconds)
        if tags.MAGAZINE not in counters and (reload := system.find_grant(Reload)):
            reload.activate(key=system.prediction_key)


def _needs_reload(counters: TagCounter) -> bool:
    return tags.MAGAZINE not in counters and tags.SPARE in counters


def _predict_reload(use: Activation, item: ItemInstance | None) -> None:
    """A replica runs no ability that starts by itself, so this stands in for `ReloadWhenEmpty`."""
    grant = None if use.authority else use.system.find_grant(ReloadWhenEmpty)
    if grant is None or item is None or not isinstance(ability := grant.ability, ReloadWhenEmpty):
        return

    async def keep_trying() -> None:
        while _needs_reload(item.counters) and not grant.closed:
            await ability.retry(use.system, item.counters)

    grant._triggers.close()
    grant._triggers.add(use.avatar.get(Inventory).start(keep_trying()))


class SelectSlot(Step):
    """Draws the item in a quick bar slot, counted from 1."""

    slot: Annotated[int, Field(ge=1, le=10)]

    async def run(self, use: Activation) -> None:
        bar = use.avatar.get(QuickBar)
        if bar.select(self.slot - 1, use):
            _predict_reload(use, bar.item)


class CycleSlot(Step):
    backward: bool = False

    async def run(self, use: Activation) -> None:
        bar = use.avatar.get(QuickBar)
        if bar.cycle(-1 if self.backward else 1, use):
            _predict_reload(use, bar.item)


class ItemCost(Cost):
    """Spends items from the avatar's inventory."""

    item: Item
    amount: _Count = 1

    def can_pay(self, use: Activation) -> bool:
        inventory = use.avatar.find(Inventory)
        return inventory is not None and inventory.count(self.item) >= self.amount

    def pay(self, use: Activation) -> Callable[[], object] | None:
        inventory = use.avatar.get(Inventory)
        if use.authority:
            inventory.consume(self.item, self.amount)
            return None

        def make() -> Callable[[], object]:
            # Stacks stay, even empty, until the match removes them.
            counts, left = [(stack, stack.count) for stack in inventory.items], self.amount
            for stack in reversed(inventory.items):
                taken = min(left, stack.count) if stack.definition == self.item else 0
                stack.count, left = stack.count - taken, left - taken

            def undo() -> None:
                for stack, count in counts:
                    stack.count = count

            return undo

        use.change(make)
        return None


class ItemCounterCost(Cost):
    """Spends a counter of the item that granted the ability."""

    counter: Tag
    amount: _Count = 1

    def can_pay(self, use: Activation) -> bool:
        item = use.source
        return isinstance(item, ItemInstance) and item.counters.count(self.counter) >= self.amount

    def pay(self, use: Activation) -> Callable[[], object] | None:
        use.change(lambda: count_off(use.source.counters, self.counter, self.amount))
        return None
