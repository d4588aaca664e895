"""Meshes, the shapes that levels and props are made of, and reading them from files.

Everything is in metres, with Z up. Nothing here changes once it is made.
"""

from .mesh import Mesh
from .obj import read_obj

__all__ = ["Mesh", "read_obj"]
