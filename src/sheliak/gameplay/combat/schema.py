"""The classes that data can name, and the tags that they use."""

from .blast import Blast
from .launch_pad import LaunchPad
from .pickup import Pickup
from .projectile import Projectile
from .steps import Lunge, SpawnProjectile, Strike

CLASSES: tuple[type, ...] = (Blast, LaunchPad, Lunge, Pickup, Projectile, SpawnProjectile, Strike)
TAGS: tuple[str, ...] = ()
