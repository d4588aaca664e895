"""Interactions: characters find, by themselves, a shared animation that fits where they are.

An `InteractionDatabase` holds takes of synchronised clips, one for each role. Each tick a
character's `Participant` publishes `Availability`s, and gets the `Result` of the last tick's. The
scene's `Interactions` groups the characters into islands, searches each island once a tick, and
says where each partner's root should be. The character's owner moves it there and draws the clip.

Units are metres, seconds and degrees. Only making an `Interactions` loads the kernels.
"""

from typing import TYPE_CHECKING

from ...core.lazy import lazy_exports
from .availability import Availability, Ending, Result
from .participant import Participant

if TYPE_CHECKING:
    from .database import InteractionDatabase
    from .features import Weights, pose_features
    from .inspection import IslandView
    from .system import Interactions
    from .takes import Take

__getattr__ = lazy_exports(
    __name__,
    {
        "InteractionDatabase": ".database",
        "Interactions": ".system",
        "IslandView": ".inspection",
        "Take": ".takes",
        "Weights": ".features",
        "pose_features": ".features",
    },
)

__all__ = [
    "Availability",
    "Ending",
    "InteractionDatabase",
    "Interactions",
    "IslandView",
    "Participant",
    "Result",
    "Take",
    "Weights",
    "pose_features",
]
