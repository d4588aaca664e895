"""Draws maps, characters and effects in 3D.

A `Display` is the window. A `Stage` is one view in it: its owner places the camera and the
characters, calls `update`, and then has the display draw. Nothing here reads a match. Units are
metres, seconds and degrees; colours are sRGB from 0 to 1.
"""

from .art import MapArt, build_map_art
from .character import TEAM_COLOURS, Character
from .display import Display, has_display, open_display
from .stage import Stage

__all__ = [
    "TEAM_COLOURS",
    "Character",
    "Display",
    "MapArt",
    "Stage",
    "build_map_art",
    "has_display",
    "open_display",
]
