"""Bots that play a ninja.

Services turn what a bot has sensed into blackboard keys, and tasks turn keys into the wishes of its
`NinjaPilot`, which makes one command of them each tick.
"""

from .fighting import Dodge, Fight, Reflexes, WatchBoss
from .pilot import NinjaPilot
from .stealth import LieLow, Lure, Lurk, PlanLure, Stalk, ThrowSmoke
from .travel import Follow, PursueGoal, Revive, RunTo, Scramble, TakeHook
from .watching import WatchBand, WatchEnemies, WatchProgress, WatchStep

CLASSES: list[type] = [
    Dodge,
    Fight,
    Follow,
    LieLow,
    Lure,
    Lurk,
    NinjaPilot,
    PlanLure,
    PursueGoal,
    Reflexes,
    Revive,
    RunTo,
    Scramble,
    Stalk,
    TakeHook,
    ThrowSmoke,
    WatchBand,
    WatchBoss,
    WatchEnemies,
    WatchProgress,
    WatchStep,
]
