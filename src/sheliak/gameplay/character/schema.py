"""The classes that data can name, and the tags that they use."""

from .body_cues import BodyCues
from .context_effects import (
    CROUCHED,
    DEFAULT_SURFACE,
    SURFACES,
    ContextEffectLibrary,
    ContextEffects,
)
from .cosmetics import CharacterParts, CosmeticPart, CosmeticRules, Cosmetics
from .footsteps import LAND, WALK, Footsteps
from .pawn_abilities import PawnAbilities
from .stillness import RequireStill, WaitWhileStill

CLASSES: tuple[type, ...] = (
    BodyCues,
    CharacterParts,
    ContextEffectLibrary,
    ContextEffects,
    CosmeticPart,
    CosmeticRules,
    Cosmetics,
    Footsteps,
    PawnAbilities,
    RequireStill,
    WaitWhileStill,
)
TAGS: tuple[str, ...] = (WALK, LAND, CROUCHED, f"{SURFACES}.{DEFAULT_SURFACE}")
