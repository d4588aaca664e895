"""The component that gives an actor an ability system, and carries it to viewers."""

from typing import Any

from sheliak.abilities import AbilitySet, AbilitySystem, AttributeSet, World
from sheliak.content import Library
from sheliak.core import Actor, Component, Handle, Signal, replicated_property

from .items.inventory import Inventory


class AbilityHosts:
    """Which actors answer for which ability system: its holder, and the pawn that is its avatar."""

    def __init__(self) -> None:
        self.systems: dict[Actor, AbilitySystem] = {}
        self.holders: dict[AbilitySystem, Actor] = {}
        self.added: Signal[Actor] = Signal()
        self.removed: Signal[Actor] = Signal()

    def add(self, actor: Actor, system: AbilitySystem) -> Handle:
        def remove() -> None:
            self.removed.emit(actor)
            del self.systems[actor]
            if self.holders.get(system) is actor:
                del self.holders[system]

        if actor in self.systems:
            return Handle()
        self.systems[actor] = system
        self.holders.setdefault(system, actor)
        self.added.emit(actor)
        return Handle(remove)


class Abilities(Component):
    """On a player state it outlives the pawn. An enemy may carry its own on its pawn."""

    ability_sets: tuple[AbilitySet, ...] = ()
    attributes: dict[str, float] = {}  # noqa: RUF012
    """First base values, such as `MaxHealth = 60`. An attribute that no set gives is added."""

    def on_attach(self) -> None:
        world = self.scene.get(World)
        self.system: AbilitySystem = world.add(
            player=self.actor.kind == "player_state", name=repr(self.actor)
        )
        self.handles.on_close(lambda: world.remove(self.system))
        self.handles.add(self.scene.get(AbilityHosts).add(self.actor, self.system))
        self._public: Any = None
        self._private: Any = None
        if self.scene.authority:
            for ability_set in self.ability_sets:
                self.system.grant_set(ability_set)
            self._set_attributes()

    def _set_attributes(self) -> None:
        new = {name: value for name, value in self.attributes.items() if name not in self.system}
        if new:
            self.system.grant_set(AbilitySet(attributes=(AttributeSet(attributes=new),)))
        for name, value in self.attributes.items():
            self.system.set_base(name, value)

    def on_replicated(self, changed: tuple[str, ...]) -> None:
        snapshot = self._public if self._private is None else self._private
        self.system.apply_snapshot(snapshot, self.scene.get(Library).get, self._item)

    def _item(self, item_id: int) -> object | None:
        avatar = self.system.avatar
        inventory = None if avatar is None else avatar.find(Inventory)
        return None if inventory is None else inventory.by_id(item_id)

    public = replicated_property(
        lambda self: self.system.snapshot(owner=False),
        lambda self, value: setattr(self, "_public", value),
    )
    private = replicated_property(
        lambda self: self.system.snapshot(owner=True),
        lambda self, value: setattr(self, "_private", value),
        owner_only=True,
    )
