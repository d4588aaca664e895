"""The classes that data can name, and the tags that they use."""

from .target import AimAssistTarget

CLASSES: tuple[type, ...] = (AimAssistTarget,)
TAGS: tuple[str, ...] = ()
