"""What a pawn carries."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from sheliak.content import Library
from sheliak.core import Component, SheliakError, Signal, TagCounter, replicated_property

from .definitions import Item

# Leaves each actor a run of item ids of its own.
_IDS_PER_ACTOR = 1 << 24


@dataclass(eq=False)
class ItemInstance:
    """One stack of an item."""

    id: int
    definition: Item
    count: int = 1
    counters: TagCounter = field(default_factory=TagCounter)
    heat: float = 0.0
    """As it was just after the last use."""
    used_at: float = -1e9
    """The exact time of the last use, which may lie between two ticks."""

    def is_of(self, item: Item) -> bool:
        """Whether its definition equals this one."""
        own = self.definition
        # `==` walks every field, so it comes last.
        return own is item or (own.id == item.id and own == item)


class Inventory(Component):
    """Works alone too, with no actor: `world.add().attach_saved("bag", Inventory(capacity=8))`."""

    capacity: Annotated[int, Field(ge=0, le=1024)] = 16
    """The number of stacks."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.items: list[ItemInstance] = []
        self.added: Signal[ItemInstance] = Signal()
        self.removed: Signal[ItemInstance] = Signal()
        self.resolve: Callable[[str], Item] | None = None
        """Finds a definition by id when restoring outside a match."""
        self._made = 0

    def count(self, item: Item) -> int:
        return sum([stack.count for stack in self.items if stack.is_of(item)])

    def by_id(self, item_id: int | None) -> ItemInstance | None:
        for stack in self.items:
            if stack.id == item_id:
                return stack
        return None

    def add(self, item: Item, count: int = 1) -> int:
        """Top up stacks, then start new ones. Returns how many fitted."""
        _check_count(count)
        left = count
        for stack in self.items:
            if stack.is_of(item):
                moved = min(left, item.max_stack - stack.count)
                stack.count += moved
                left -= moved
        fresh = []
        while left and len(self.items) < self.capacity:
            fresh.append(self._new_stack(item, min(left, item.max_stack)))
            left -= fresh[-1].count
        if self.attached and left < count:
            self.scene.messages.send(
                "Item.Added", actor=self.actor.id, item=item.id, count=count - left
            )
        for stack in fresh:
            self.added.emit(stack)
        return count - left

    def consume(self, item: Item, count: int = 1) -> bool:
        """Take all that is asked for, newest stacks first, or nothing."""
        _check_count(count)
        if self.count(item) < count:
            return False
        for stack in reversed(tuple(self.items)):
            if count and stack.is_of(item):
                taken = min(count, stack.count)
                stack.count -= taken
                count -= taken
                if not stack.count:
                    self.remove(stack)
        return True

    def remove(self, stack: ItemInstance) -> None:
        if stack in self.items:
            self.items.remove(stack)
            self.removed.emit(stack)

    def clear(self) -> None:
        stacks, self.items = self.items, []
        for stack in reversed(stacks):
            self.removed.emit(stack)
        if self.attached:
            self.scene.messages.send("Inventory.Cleared", actor=self.actor.id)

    def save(self) -> list[Any]:
        return [
            [s.id, s.definition.id, s.count, s.counters.as_dict(), s.heat, s.used_at]
            for s in self.items
        ]

    def restore(self, saved: Any) -> None:
        """Become what `save` gave. Stacks that are still there keep their identity."""
        definitions = [self._definition(entry[1]) for entry in saved]
        before, stacks = self.items, []
        for definition, entry in zip(definitions, saved, strict=True):
            item_id, _, count, counters, heat, used_at = entry
            stack = self.by_id(item_id) or ItemInstance(item_id, definition)
            stack.definition, stack.count = definition, count
            stack.heat, stack.used_at = heat, used_at
            for tag in dict.fromkeys((*stack.counters, *counters)):
                stack.counters.add(
                    tag, counters.get(tag, 0) - stack.counters.count(tag, exact=True)
                )
            stacks.append(stack)
            self._made = max(self._made, item_id % _IDS_PER_ACTOR)
        self.items = stacks
        for stack in before:
            if stack not in stacks:
                self.removed.emit(stack)
        for stack in stacks:
            if stack not in before:
                self.added.emit(stack)

    contents = replicated_property(save, restore, owner_only=True)

    def _definition(self, item_id: str) -> Item:
        if self.resolve is None and self.attached:
            return self.scene.get(Library).get(item_id, Item)
        try:
            if self.resolve is not None:
                return self.resolve(item_id)
        except KeyError:
            pass
        raise SheliakError(f"the saved inventory holds {item_id!r}, which is not defined")

    def _new_id(self) -> int:
        self._made += 1
        return (self.actor.id * _IDS_PER_ACTOR if self.attached else 0) + self._made

    def _new_stack(self, item: Item, count: int) -> ItemInstance:
        stack = ItemInstance(self._new_id(), item, count)
        for fragment in item.all_fragments:
            fragment.set_up(stack.counters)
        for tag, amount in item.counters.items():
            stack.counters.add(tag, amount - stack.counters.count(tag, exact=True))
        self.items.append(stack)
        return stack


def count_off(counters: TagCounter, tag: str, amount: int) -> Callable[[], object]:
    """Take up to so many, or give some if it is below 0. Returns the undo."""
    taken = min(amount, counters.count(tag, exact=True))
    counters.add(tag, -taken)
    return lambda: counters.add(tag, taken)


def _check_count(count: int) -> None:
    if count < 0:
        raise SheliakError(f"a count of items cannot be negative, as {count} is")
