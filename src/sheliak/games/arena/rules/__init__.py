"""Arena's rules.

The `Board` knows which piece is in each cell, in the match and in every replica. `Blasts` sets
bombs off, `Rounds` keeps the score, and the phases' steps run a round. A cell is a column and a
row, from the south-west corner. Bots read the board through an `Outlook`, and act by commands.
"""

from .blasts import Blasts
from .board import Board
from .bot_queries import (
    BlocksInReach,
    ChooseCell,
    Exits,
    HasPowerUp,
    ReachableCells,
    RivalDistance,
    Safety,
    Steps,
    Whim,
)
from .bot_tasks import DropBomb, Walk, WatchBoard
from .lanes import Lanes
from .pieces import Block, Bomb, Flame, PowerUp, Wall
from .pilot import GridPilot
from .placing import PlaceBomb
from .pointer import Pointer
from .rounds import AnnounceRound, AnnounceSurvivor, LeaveIfDecided, PlayRound, Rounds
from .sudden_death import SuddenDeath

__all__ = [
    "AnnounceRound",
    "AnnounceSurvivor",
    "Blasts",
    "Block",
    "BlocksInReach",
    "Board",
    "Bomb",
    "ChooseCell",
    "DropBomb",
    "Exits",
    "Flame",
    "GridPilot",
    "HasPowerUp",
    "Lanes",
    "LeaveIfDecided",
    "PlaceBomb",
    "PlayRound",
    "Pointer",
    "PowerUp",
    "ReachableCells",
    "RivalDistance",
    "Rounds",
    "Safety",
    "Steps",
    "SuddenDeath",
    "Walk",
    "Wall",
    "WatchBoard",
    "Whim",
]
