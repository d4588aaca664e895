"""The classes that data can name, and the tags that they use."""

from . import arms, combat, grenades, holding, services, shortcuts, supplies, travel
from .driver import Driver
from .objective import Objective
from .pilot import Pilot
from .skills import Skill

CLASSES: tuple[type, ...] = (
    Driver,
    Objective,
    Pilot,
    Skill,
    arms.ChooseWeapon,
    combat.Attack,
    combat.Press,
    combat.Strafe,
    combat.StrikeWhenClose,
    grenades.PlanThrow,
    grenades.Throw,
    grenades.WatchBlasts,
    holding.ChooseObjective,
    holding.HoldObjective,
    services.PickTarget,
    services.WatchSelf,
    shortcuts.TakeLaunchPad,
    supplies.Fetch,
    supplies.FindSupplies,
    travel.MoveTo,
    travel.Roam,
    travel.TakeCover,
)
TAGS: tuple[str, ...] = ()
