"""The ninjas: choosing one, their moves and gadgets, going down and getting up."""

from .downing import Downed, Revive
from .fighting import Aim, Combo, FaceEnemy, FaceView
from .gadgets import LeavesBehind, NoiseMaker, Puffs
from .grappling import Grapple
from .grappling import GrappleAnchor as GrappleAnchor
from .ninja import Ninja as Ninja
from .ninja import is_downed as is_downed
from .picking import Pick as Pick
from .picking import WaitForPicks
from .takedown import Takedown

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
