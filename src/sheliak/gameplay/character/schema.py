"""The classes that data can name, and the tags that they use."""

from .body_cues import BodyCues

CLASSES: tuple[type, ...] = (BodyCues,)
TAGS: tuple[str, ...] = ()
