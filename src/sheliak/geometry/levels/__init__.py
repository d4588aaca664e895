"""Reads a level from a modelling program's glTF or OBJ file: named nodes, their meshes and paints.

Everything comes out in the level's own frame, with Z up. What the names mean is not decided here.
"""

from .model import LevelFile, LevelNode, Light, Paint, Skin
from .reading import read_level

__all__ = ["LevelFile", "LevelNode", "Light", "Paint", "Skin", "read_level"]
