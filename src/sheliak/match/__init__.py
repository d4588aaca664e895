"""A `Match` runs one experience on a fixed tick; a `Replica` is one viewer's copy of it.

Commands go in and frames come out. A match knows no window, socket or wall clock, and a window
draws only a replica.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .catalog import open_catalog
    from .checks import check_content
    from .frames import ActorState, Frame, Viewer
    from .hud_model import HudModel
    from .match import Match
    from .recording import Recorder, Recording, ReplayError, Verdict, verify
    from .reloading import Reloaded
    from .replica import Replica
    from .why import Answer, Why

__all__ = [
    "ActorState",
    "Answer",
    "Frame",
    "HudModel",
    "Match",
    "Recorder",
    "Recording",
    "Reloaded",
    "ReplayError",
    "Replica",
    "Verdict",
    "Viewer",
    "Why",
    "check_content",
    "open_catalog",
    "verify",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "open_catalog": ".catalog",
        "check_content": ".checks",
        "ActorState": ".frames",
        "Frame": ".frames",
        "Viewer": ".frames",
        "HudModel": ".hud_model",
        "Match": ".match",
        "Recorder": ".recording",
        "Recording": ".recording",
        "ReplayError": ".recording",
        "Verdict": ".recording",
        "verify": ".recording",
        "Reloaded": ".reloading",
        "Replica": ".replica",
        "Answer": ".why",
        "Why": ".why",
    },
)
