"""The classes that data can name, and the tags that they use."""

from . import abilities, shooting
from .definitions import Item
from .inventory import Inventory
from .loadout import Loadout
from .quick_bar import QuickBar

CLASSES: tuple[type, ...] = (
    Inventory,
    Item,
    Loadout,
    QuickBar,
    abilities.CycleSlot,
    abilities.Fire,
    abilities.ItemCost,
    abilities.ItemCounterCost,
    abilities.Reload,
    abilities.ReloadWhenEmpty,
    abilities.SelectSlot,
)
TAGS: tuple[str, ...] = (shooting.PELLET_IMPACT_CUE, shooting.WEAK_IMPACT_CUE)
