"""How a character looks, and the sounds and marks that it makes.

The match decides: which parts a pawn wears, when its feet land and on what. Viewers get tags and
cues, and a window turns those into a mesh, a gait and sounds.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .context_effects import ContextEffects
    from .cosmetics import CharacterParts, CosmeticPart, Cosmetics
    from .view import Character

__all__ = ["Character", "CharacterParts", "ContextEffects", "CosmeticPart", "Cosmetics"]

__getattr__ = lazy_exports(
    __name__,
    {
        "Character": ".view",
        "CharacterParts": ".cosmetics",
        "ContextEffects": ".context_effects",
        "CosmeticPart": ".cosmetics",
        "Cosmetics": ".cosmetics",
    },
)
