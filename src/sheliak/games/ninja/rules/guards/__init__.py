"""The guards: what they notice, and the tasks of their one tree."""

CLASSES: list[type] = []
