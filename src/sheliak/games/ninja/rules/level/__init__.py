"""A mission: checkpoints, the way out, winning and losing."""

from .falling import SafetyNet
from .goals import Checkpoint, Goal
from .mission import AnnounceMission, AnnounceOutcome, LeadOn, Mission, MissionStatus

__all__ = ["Checkpoint", "Goal", "Mission", "MissionStatus"]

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
