"""The classes of this package that data may name."""

from .movement import Movement
from .platforms import MovingPlatform, PlatformPath

CLASSES = (Movement, MovingPlatform, PlatformPath)
