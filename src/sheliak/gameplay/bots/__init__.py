"""Bots: a pilot that sends commands, and the tree tasks that tell it what to do."""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .objective import Objective

__all__ = ["Objective"]

__getattr__ = lazy_exports(__name__, {"Objective": ".objective"})
