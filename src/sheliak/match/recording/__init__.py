"""Replay files: every tick's frame for every viewer, and all that is needed to simulate it again.

The format has a codec of its own, not the network's: both ends of a connection are one version,
but a file must open in every later release.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .container import ReplayError
    from .reader import Recording
    from .recorder import Recorder, numbered
    from .verifying import Verdict, verify

__all__ = ["Recorder", "Recording", "ReplayError", "Verdict", "numbered", "verify"]

__getattr__ = lazy_exports(
    __name__,
    {
        "ReplayError": ".container",
        "Recording": ".reader",
        "Recorder": ".recorder",
        "numbered": ".recorder",
        "Verdict": ".verifying",
        "verify": ".verifying",
    },
)
