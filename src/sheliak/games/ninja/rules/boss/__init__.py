"""The boss: its tasks and attacks."""

CLASSES: list[type] = []
