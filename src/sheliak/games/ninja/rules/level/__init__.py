"""A mission: checkpoints, the way out, winning and losing."""

CLASSES: list[type] = []
