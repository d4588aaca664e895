"""Pawns that greet, or take each other down: the game's side of `sheliak.motion.interactions`.

An `Interactor` publishes its pawn's `Offer`s. When the search casts it in an interaction, it leads
the pawn through the physics, fires the timed events, and tells viewers what to draw.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .interactor import Interactor
    from .offers import Offer
    from .steps import find_interaction

__all__ = ["Interactor", "Offer", "find_interaction"]

__getattr__ = lazy_exports(
    __name__, {"Interactor": ".interactor", "Offer": ".offers", "find_interaction": ".steps"}
)
