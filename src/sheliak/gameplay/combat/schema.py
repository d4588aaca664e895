"""The classes that data can name, and the tags that they use."""

from .attacks import KNOCK_IMMUNE
from .blast import Blast
from .hitbox import Hitbox
from .launch_pad import LaunchPad
from .launching import LaunchAt
from .pickup import Pickup
from .projectile import Projectile
from .steps import Lunge, SpawnProjectile, Strike
from .swing import HITBOX_OFF, HITBOX_ON, Swing

CLASSES: tuple[type, ...] = (
    Blast,
    Hitbox,
    LaunchAt,
    LaunchPad,
    Lunge,
    Pickup,
    Projectile,
    SpawnProjectile,
    Strike,
    Swing,
)
TAGS: tuple[str, ...] = (HITBOX_OFF, HITBOX_ON, KNOCK_IMMUNE)
