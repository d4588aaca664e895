"""The classes that data can name, and the tags that they use."""

from . import arms, combat, grenades, hands, holding, services, shortcuts, supplies, tactics, travel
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
    hands.FollowGoal,
    holding.ChooseObjective,
    holding.HoldObjective,
    services.PickTarget,
    services.WatchSelf,
    shortcuts.TakeLaunchPad,
    supplies.Fetch,
    supplies.FindSupplies,
    tactics.FindEnemy,
    tactics.KeepRange,
    tactics.Tactics,
    tactics.UseMoves,
    travel.MoveTo,
    travel.Roam,
    travel.TakeCover,
)
TAGS: tuple[str, ...] = ()
