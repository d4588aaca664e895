"""The ninjas: choosing one, their moves and gadgets, going down and getting up."""

from .downing import Downed, Revive
from .fighting import Aim, Combo, FaceEnemy, FaceView
from .gadgets import LeavesBehind, NoiseMaker, Puffs
from .grappling import Grapple, GrappleAnchor
from .ninja import Ninja, is_downed
from .picking import Pick, WaitForPicks
from .takedown import Takedown

__all__ = ["GrappleAnchor", "Ninja", "Pick", "is_downed"]

CLASSES: list[type] = [
    Aim,
    Combo,
    Downed,
    FaceEnemy,
    FaceView,
    Grapple,
    GrappleAnchor,
    LeavesBehind,
    Ninja,
    NoiseMaker,
    Pick,
    Puffs,
    Revive,
    Takedown,
    WaitForPicks,
]
