"""The classes that data can name, and the tags that they use."""

from . import arms, combat, holding, services, travel
from .objective import Objective
from .pilot import Pilot
from .skills import Skill

CLASSES: tuple[type, ...] = (
    Objective,
    Pilot,
    Skill,
    arms.ChooseWeapon,
    combat.Attack,
    combat.Press,
    combat.Strafe,
    combat.StrikeWhenClose,
    holding.ChooseObjective,
    holding.HoldObjective,
    services.PickTarget,
    services.WatchSelf,
    travel.MoveTo,
    travel.Roam,
    travel.TakeCover,
)
TAGS: tuple[str, ...] = ()
