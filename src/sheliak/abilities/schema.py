"""What the content loader needs to know of this package."""

from . import steps
from .ability import Ability, Cost, Relationships, Step
from .ability_sets import AbilitySet
from .attribute_sets import AttributeSet
from .effect import Effect, Execution
from .fields import COOLDOWN, INPUT_BLOCKED, SURVIVES_DEATH
from .paying import TagCost
from .phases import Phase

CLASSES = (
    Ability,
    AbilitySet,
    AttributeSet,
    Effect,
    Phase,
    Relationships,
    Cost,
    TagCost,
    Execution,
    Step,
    steps.ApplyEffect,
    steps.Commit,
    steps.GrantTags,
    steps.PlayMontage,
    steps.Repeat,
    steps.SendCue,
    steps.SendEvent,
    steps.WaitForEvent,
    steps.WaitForMontage,
    steps.WaitForPress,
    steps.WaitForRelease,
    steps.WaitForTag,
    steps.WaitSeconds,
    steps.WaitUntilCancelled,
)

TAGS = (INPUT_BLOCKED, SURVIVES_DEATH, COOLDOWN)
"""The tags that the package itself gives a meaning."""

__all__ = ["CLASSES", "TAGS"]
