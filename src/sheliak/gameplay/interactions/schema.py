"""The classes that data can name, and the tags that they use."""

from .interactor import Interactor
from .offers import Offer
from .steps import FindInteraction, WaitForInteraction
from .takeover import INTERACTING

CLASSES: tuple[type, ...] = (FindInteraction, Interactor, Offer, WaitForInteraction)
TAGS: tuple[str, ...] = (INTERACTING,)
