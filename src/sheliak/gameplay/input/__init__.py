"""Turns keys, mouse and gamepad into commands.

A `MappingContext` maps device keys to named actions, and an `InputConfig` maps actions to input
tags. A window feeds one `InputSource` for each local player, updates it every drawn frame, and
takes one `Command` from it every tick. Angles are in degrees, times in seconds on any steady
clock, and two-dimensional values have right and up positive.
"""

from .config import InputConfig
from .keys import AXES_2D, KEYS
from .mappings import Mapping, MappingContext, Modifier
from .source import InputSource

__all__ = ["AXES_2D", "KEYS", "InputConfig", "InputSource", "Mapping", "MappingContext", "Modifier"]
