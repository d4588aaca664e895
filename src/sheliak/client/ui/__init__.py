"""Draws HUD widgets, and lets the mouse and keyboard work their buttons.

A `Screen` keeps a view for each widget. Once a frame the views read their bindings; only those
whose values changed are laid out or painted again. Views work in whole pixels from the window's
top left, and are built anew when its size changes, so text and edges are always sharp.
"""

from .pictures import ImageProvider
from .screen import ButtonInfo, Screen

__all__ = ["ButtonInfo", "ImageProvider", "Screen"]
