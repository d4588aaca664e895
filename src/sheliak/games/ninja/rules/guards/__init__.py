"""The guards: what they notice, and the tasks of their one tree."""

from .acting import AttackWhileInSight, EnterState, InWeaponRange, LookAround, StopActing
from .guard import Guard as Guard
from .guard import WeaponRange
from .knock_out import KnockOut
from .lookout import Lookout
from .walking import FindPlayer, GoTo, Patrol, SetSpeed, SizeUpPlayer

CLASSES: list[type] = [
    AttackWhileInSight,
    EnterState,
    FindPlayer,
    GoTo,
    Guard,
    InWeaponRange,
    KnockOut,
    LookAround,
    Lookout,
    Patrol,
    SetSpeed,
    SizeUpPlayer,
    StopActing,
    WeaponRange,
]
