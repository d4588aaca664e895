"""The classes that data can name."""

from .interaction import Interaction, InteractionEvent, InteractionTake, SearchWeights

CLASSES = (Interaction, InteractionEvent, InteractionTake, SearchWeights)
