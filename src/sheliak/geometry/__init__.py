"""Meshes, the shapes that levels and props are made of, and reading them from files."""

from .mesh import Mesh

__all__ = ["Mesh"]
