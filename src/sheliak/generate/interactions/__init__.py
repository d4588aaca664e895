"""Interactions as assets: takes for several roles, generated or read from motion files.

A generated take is a script for each role, which says where the hands and feet are in the world
and not how the limbs bend. Each body solves it for itself, so any two meet at the same point.
Units are metres, seconds and degrees.
"""

from .interaction import Interaction

__all__ = ["Interaction"]
