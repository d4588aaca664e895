"""Reads a level from a modelling program's glTF or OBJ file: named nodes, their meshes and paints.

Everything comes out in the level's own frame, with Z up. What the names mean is not decided here.
"""

from .model import LevelFile as LevelFile
from .model import LevelNode as LevelNode
from .model import Light as Light
from .model import Paint as Paint
from .model import Skin as Skin
from .reading import read_level as read_level
