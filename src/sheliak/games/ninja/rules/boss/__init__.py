"""The boss: its state, the leaves of its tree, and the steps of its attacks."""

from .boss import Boss as Boss
from .boss import BossAttack as BossAttack
from .steps import LeapBack, Salvo, Telegraph
from .tasks import AwaitPhase, CloseIn, Enrage, PerformAttack, PickTarget, Roar, ScaleHealth

CLASSES: list[type] = [
    AwaitPhase,
    Boss,
    BossAttack,
    CloseIn,
    Enrage,
    LeapBack,
    PerformAttack,
    PickTarget,
    Roar,
    Salvo,
    ScaleHealth,
    Telegraph,
]
