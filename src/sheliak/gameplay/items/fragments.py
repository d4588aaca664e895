"""The parts that an item's definition is made of."""

from typing import Annotated, Any

from sheliak.abilities import AbilitySet
from sheliak.content import Bundle, Definition, Of, Ref
from sheliak.core import TagCounter
from sheliak.motion import Montage


class Fragment(Definition):
    """One aspect of an item. Subclass it to give items data of your own."""

    def set_up(self, counters: TagCounter) -> None:
        """Called for each new instance of the item."""


class Equipment(Fragment):
    """Lets an item sit in the quick bar, and says what holding it gives."""

    ability_sets: tuple[AbilitySet, ...] = ()
    """Granted while it is held."""
    prop: Annotated[Ref[Any] | None, Of("props"), Bundle.CLIENT] = None
    """What is drawn in the hand."""
    montage: Montage | None = None
    """Played when it is drawn."""
