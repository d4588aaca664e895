"""The classes that data can name, and the tags that they use."""

CLASSES: tuple[type, ...] = ()
TAGS: tuple[str, ...] = ()
