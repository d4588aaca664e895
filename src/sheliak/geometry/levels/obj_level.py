"""A level from an OBJ file: each object is a node."""

from array import array
from collections.abc import Sequence
from math import isfinite
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sheliak.core import SheliakError

from ..obj import ObjReader
from .model import LevelFile, LevelNode, Skin, to_level
from .mtl import MaterialLibrary

_MAX_OBJECTS = 16_384
_WHITE = [1.0, 1.0, 1.0]


def read_obj_level(path: Path, root: Path, up: str, scale: float, drawn: bool) -> LevelFile:
    reader = _LevelReader(drawn)
    reader.read(path)
    library = MaterialLibrary(path, root)
    for words in reader.libraries if drawn else ():
        library.read(words)
    frame, owners = to_level(up, scale), np.array(reader.owners)
    skins: dict[int, list[Skin]] = {}
    for owner, skin in reader.skins(owners):
        skins.setdefault(owner, []).append(skin.moved(frame))
    names = list(reader.objects)
    nodes = tuple(LevelNode(names[n], -1, np.eye(4), skins=tuple(s)) for n, s in skins.items())
    return LevelFile(nodes, library.paints, {}, (path, *library.files), tuple(library.warnings))


class _LevelReader(ObjReader):
    def __init__(self, drawn: bool) -> None:
        super().__init__()
        self.libraries: list[list[str]] = []
        self.objects: dict[str, int] = {}
        self.owners = array("i")
        self._drawn = drawn
        self._object, self._has_objects = "level", False
        self._uvs: list[list[float]] = []
        self._normals: list[list[float]] = []
        self._colours: list[list[float]] = []
        self._uv_corners, self._normal_corners = array("i"), array("i")

    def take(self, words: list[str]) -> None:
        super().take(words)
        keyword = words[0].lower()
        if keyword == "o" or (keyword == "g" and not self._has_objects):
            self._object = " ".join(words[1:]) or "level"
            self._has_objects |= keyword == "o"
        elif keyword == "mtllib" and len(self.libraries) < 64:
            self.libraries.append(words[1:])
        elif not self._drawn:
            return
        elif keyword == "v":
            self._colours.append(_numbers(words[4:7], "a colour") if len(words) > 6 else _WHITE)
        elif keyword == "vt":
            u, v, _ = _numbers(words[1:3], "a texture coordinate")
            self._uvs.append([u, 1 - v])
        elif keyword == "vn":
            self._normals.append(_numbers(words[1:4], "a normal"))

    def took_face(self, words: list[str], order: Sequence[int]) -> None:
        if (owner := self.objects.setdefault(self._object, len(self.objects))) >= _MAX_OBJECTS:
            raise SheliakError(f"a level may have at most {_MAX_OBJECTS:,} objects")
        self.owners.extend([owner] * (len(order) // 3))
        for at in order if self._drawn else ():
            _, uv, normal, *_ = f"{words[at]}//".split("/")
            self._uv_corners.append(_optional_index(uv, len(self._uvs)))
            self._normal_corners.append(_optional_index(normal, len(self._normals)))

    def skins(self, owners: NDArray[np.int32]) -> list[tuple[int, Skin]]:
        """Each object's triangles, by material. Corners are not shared."""
        corners = np.array(self.corners).reshape(-1, 3)
        columns = [np.array(self.vertices)[corners]]
        if self._drawn:
            # Index -1, for a corner with none, picks the row added at the end.
            normals = np.array([*self._normals, [0, 0, 0]])[np.array(self._normal_corners)]
            uvs = np.array([*self._uvs, [0, 0]])[np.array(self._uv_corners)]
            colours = np.ones((len(self._colours), 4))
            colours[:, :3] = np.clip(self._colours, 0, 1) ** 2.2
            columns += [normals.reshape(-1, 3, 3), uvs.reshape(-1, 3, 2), colours[corners]]
        names = list(self.materials)
        keys = owners.astype(np.int64) * len(names) + np.array(self.material_ids)
        order = np.argsort(keys, kind="stable")
        skins = []
        for faces in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            owner, material = divmod(int(keys[faces[0]]), len(names))
            positions, *rest = (column[faces].reshape(len(faces) * 3, -1) for column in columns)
            triangles = np.arange(len(positions), dtype=np.int32).reshape(-1, 3)
            skins.append((owner, Skin(names[material], positions, triangles, *rest)))
        return skins


def _numbers(words: list[str], what: str) -> list[float]:
    """Three of them. Exporters write `nan` for the normal of a face with no area."""
    try:
        numbers = [float(word) for word in words]
    except ValueError:
        raise SheliakError(f"{what} needs numbers, not {' '.join(words)[:60]!r}") from None
    return [number if isfinite(number) else 0.0 for number in (*numbers, 0.0, 0.0, 0.0)[:3]]


def _optional_index(word: str, count: int) -> int:
    """Files often lose their `vt` lines and keep the references, so a wrong one counts as none."""
    index = int(word) if word.removeprefix("-").isdecimal() and len(word) < 10 else 0
    return -1 if not 1 <= abs(index) <= count else index - 1 if index > 0 else count + index
