"""A mission: checkpoints, the way out, winning and losing."""

from .falling import SafetyNet
from .goals import Checkpoint as Checkpoint
from .goals import Goal as Goal
from .mission import AnnounceMission, AnnounceOutcome, LeadOn
from .mission import Mission as Mission
from .mission import MissionStatus as MissionStatus

CLASSES: list[type] = [
    AnnounceMission,
    AnnounceOutcome,
    Checkpoint,
    Goal,
    LeadOn,
    Mission,
    MissionStatus,
    SafetyNet,
]
