"""Picks the reader for a level's file."""

from pathlib import Path

import numpy as np

from sheliak.core import SheliakError

from ..obj import MAX_COORDINATE
from .gltf_level import read_gltf_level
from .model import LevelFile
from .obj_level import read_obj_level

_READERS = {".glb": read_gltf_level, ".gltf": read_gltf_level, ".obj": read_obj_level}


def read_level(
    path: Path, root: Path, *, up: str = "y", scale: float = 1.0, drawn: bool = False
) -> LevelFile:
    """No file outside `root` is opened; nor, unless it is to be `drawn`, any picture or MTL."""
    if (reader := _READERS.get(path.suffix.lower())) is None:
        hint = "; in Blender, choose File > Export > glTF 2.0" * (path.suffix.lower() == ".blend")
        raise SheliakError(f"{path}: a level must be a .glb, .gltf or .obj file{hint}")
    with np.errstate(all="ignore"):
        level = reader(path, root, up, scale, drawn)
    for node in level.nodes:
        arrays = (node.matrix, *(skin.positions for skin in node.skins))
        if not all((np.abs(points) <= MAX_COORDINATE).all() for points in arrays):
            cause = f"it reaches more than {MAX_COORDINATE:,.0f} m from the origin"
            raise SheliakError(f"{path}: node {node.name[:80]!r}: {cause}")
    return level
