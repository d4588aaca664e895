"""The ninja game's rules. Each package lists the classes that data may name."""

from . import band, boss, bots, guards, level

CLASSES = [*band.CLASSES, *boss.CLASSES, *bots.CLASSES, *guards.CLASSES, *level.CLASSES]
