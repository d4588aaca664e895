"""Sheliak: a modular gameplay framework.

`World` runs abilities alone, in any game loop. `Match` runs a whole game, whose rules are `Script`s
that act through its `Game`. Names load on first use, so one part never loads the others.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .abilities import Ability, Activation, Effect, Phase, Step, World
    from .ai import Agent, TreeTask
    from .content import Definition
    from .core import Actor, Command, Component, Message, SheliakError, Vec3, replicated
    from .gameplay import (
        Game,
        Model,
        Player,
        PlayerRequest,
        Refused,
        SaveError,
        Scoring,
        Script,
        Slot,
        Waves,
        Waypoint,
        Zone,
        on_request,
        saved,
    )
    from .gameplay.bots import Objective
    from .match import Match
    from .physics import Movement

__all__ = [
    "Ability",
    "Activation",
    "Actor",
    "Agent",
    "Command",
    "Component",
    "Definition",
    "Effect",
    "Game",
    "Match",
    "Message",
    "Model",
    "Movement",
    "Objective",
    "Phase",
    "Player",
    "PlayerRequest",
    "Refused",
    "SaveError",
    "Scoring",
    "Script",
    "SheliakError",
    "Slot",
    "Step",
    "TreeTask",
    "Vec3",
    "Waves",
    "Waypoint",
    "World",
    "Zone",
    "on_request",
    "replicated",
    "saved",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "Waves": ".gameplay",
        "SaveError": ".gameplay",
        "saved": ".gameplay",
        "Game": ".gameplay",
        "Model": ".gameplay",
        "Player": ".gameplay",
        "PlayerRequest": ".gameplay",
        "Refused": ".gameplay",
        "Scoring": ".gameplay",
        "Script": ".gameplay",
        "Slot": ".gameplay",
        "Waypoint": ".gameplay",
        "Zone": ".gameplay",
        "on_request": ".gameplay",
        "Actor": ".core",
        "Component": ".core",
        "Message": ".core",
        "Vec3": ".core",
        "replicated": ".core",
        "Objective": ".gameplay.bots",
        "Definition": ".content",
        "Step": ".abilities",
        "Phase": ".abilities",
        "TreeTask": ".ai",
        "Agent": ".ai",
        "Movement": ".physics",
        "Ability": ".abilities",
        "Activation": ".abilities",
        "Effect": ".abilities",
        "World": ".abilities",
        "Command": ".core",
        "SheliakError": ".core",
        "Match": ".match",
    },
)
