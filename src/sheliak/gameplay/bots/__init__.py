"""Bots: a pilot that sends commands, and the tree nodes that tell it what to do.

Services turn what the bot has sensed into blackboard keys, and tasks turn keys into the wishes of
its `Pilot`, which makes one command of them each tick. A mode steers bots through `Objective`.
Units are metres, seconds and degrees.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .objective import Objective

__all__ = ["Objective"]

__getattr__ = lazy_exports(__name__, {"Objective": ".objective"})
