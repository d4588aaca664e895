"""The boss: its state, the leaves of its tree, and the steps of its attacks."""

from .boss import Boss, BossAttack
from .steps import LeapBack, Salvo, Telegraph
from .tasks import AwaitPhase, CloseIn, Enrage, PerformAttack, PickTarget, Roar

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
    Telegraph,
]

__all__ = ["CLASSES", "Boss", "BossAttack"]
