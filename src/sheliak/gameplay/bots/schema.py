"""The classes that data can name, and the tags that they use."""

from . import combat, services, travel
from .objective import Objective
from .pilot import Pilot
from .skills import Skill

CLASSES: tuple[type, ...] = (
    Objective,
    Pilot,
    Skill,
    combat.Attack,
    combat.Press,
    combat.Strafe,
    services.PickTarget,
    services.WatchSelf,
    travel.MoveTo,
    travel.Roam,
    travel.TakeCover,
)
TAGS: tuple[str, ...] = ()
