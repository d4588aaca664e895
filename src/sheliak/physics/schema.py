"""The classes of this package that data may name."""

from .blockers import Blocker
from .movement import Movement
from .platforms import MovingPlatform, PlatformPath

CLASSES = (Blocker, Movement, MovingPlatform, PlatformPath)
