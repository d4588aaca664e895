"""Sheliak: a modular gameplay framework.

`World` runs abilities alone, in any game loop. `Match` runs a whole game. Names load on first use,
so importing one part never loads the others.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .abilities import Ability, Activation, Effect, World
    from .core import Command, SheliakError
    from .match import Match

__all__ = ["Ability", "Activation", "Command", "Effect", "Match", "SheliakError", "World"]

__getattr__ = lazy_exports(
    __name__,
    {
        "Ability": ".abilities",
        "Activation": ".abilities",
        "Effect": ".abilities",
        "World": ".abilities",
        "Command": ".core",
        "SheliakError": ".core",
        "Match": ".match",
    },
)
