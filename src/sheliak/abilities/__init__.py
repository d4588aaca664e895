"""Attributes, effects, abilities and phases. They work alone, in anyone's game loop.

A `World` holds an `AbilitySystem` for each character. Definitions (`Ability`, `Effect`, sets of
them) are immutable and shared; a system holds all the state. Nothing here ticks: effects and
waiting abilities are timers on the scene's clock, which `World.advance` or a match moves on.
Times are seconds, and percentages are out of 100.
"""

from .ability import Ability, Cost, Relationship, Relationships, Step, Trigger
from .ability_sets import AbilityEntry, AbilitySet, EffectEntry
from .activation import Activation
from .active_effect import ActiveEffect
from .attribute_sets import Attribute, AttributeSet
from .context import EffectContext
from .effect import Effect, Execution, Modifier, Stacking
from .effects import Application
from .events import Event
from .grants import Grant
from .health import HealthChange
from .magnitudes import FromAttribute, FromCaller, Magnitude
from .montages import Playing
from .outcomes import Failure, Outcome, Refusal
from .paying import TagCost
from .phases import Phase, Phases
from .steps import (
    ApplyEffect,
    Commit,
    GrantTags,
    PlayMontage,
    Repeat,
    SendCue,
    SendEvent,
    WaitForEvent,
    WaitForMontage,
    WaitForPress,
    WaitForRelease,
    WaitForTag,
    WaitSeconds,
    WaitUntilCancelled,
)
from .system import AbilitySystem
from .world import World

__all__ = [
    "Ability",
    "AbilityEntry",
    "AbilitySet",
    "AbilitySystem",
    "Activation",
    "ActiveEffect",
    "Application",
    "ApplyEffect",
    "Attribute",
    "AttributeSet",
    "Commit",
    "Cost",
    "Effect",
    "EffectContext",
    "EffectEntry",
    "Event",
    "Execution",
    "Failure",
    "FromAttribute",
    "FromCaller",
    "Grant",
    "GrantTags",
    "HealthChange",
    "Magnitude",
    "Modifier",
    "Outcome",
    "Phase",
    "Phases",
    "PlayMontage",
    "Playing",
    "Refusal",
    "Relationship",
    "Relationships",
    "Repeat",
    "SendCue",
    "SendEvent",
    "Stacking",
    "Step",
    "TagCost",
    "Trigger",
    "WaitForEvent",
    "WaitForMontage",
    "WaitForPress",
    "WaitForRelease",
    "WaitForTag",
    "WaitSeconds",
    "WaitUntilCancelled",
    "World",
]
