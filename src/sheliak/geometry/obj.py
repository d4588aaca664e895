"""Reads Wavefront OBJ files: positions, faces and the names of their materials."""

from array import array
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sheliak.core import SheliakError

from .files import decoded
from .mesh import Mesh

MAX_FILE_BYTES = 64 * 2**20
MAX_TRIANGLES = 1_000_000
MAX_CORNERS = 1024
MAX_MATERIALS = 4096
MAX_COORDINATE = 1e6


def read_obj(path: str | PathLike[str], up: str = "y") -> Mesh:
    """Read a file whose `up` axis is "y" or "z" into a Z-up mesh. No other file is opened."""
    if up.lower() not in ("y", "z"):
        raise SheliakError(f"{path}: the up axis must be 'y' or 'z', not {up!r}")
    reader = ObjReader()
    reader.read(Path(path))
    vertices = np.array(reader.vertices, np.float64)
    if up.lower() == "y":
        vertices = np.column_stack([vertices[:, 0], 0.0 - vertices[:, 2], vertices[:, 1]])
    triangles = np.array(reader.corners, np.int32).reshape(-1, 3)
    material_ids = np.array(reader.material_ids, np.int32)
    return Mesh(vertices, triangles, material_ids, tuple(reader.materials))


def _read_text(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise SheliakError(f"{path}: not a file")
        with path.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SheliakError(f"{path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise SheliakError(f"{path}:1: an OBJ file may have at most {MAX_FILE_BYTES} bytes")
    return decoded(data)


def statements(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each statement's first line and its words. A final backslash continues a line."""
    words: list[str] = []
    first = 1
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not words:
            first = number
        line = line.partition(" #")[0].strip()
        if line.startswith("#"):
            continue
        words += line.removesuffix("\\").split()
        if words and not line.endswith("\\"):
            yield first, words
            words = []
    if words:
        yield first, words


class ObjReader:
    def __init__(self) -> None:
        self.vertices: list[list[float]] = []
        self.corners = array("i")
        self.material_ids = array("i")
        self.materials: dict[str, int] = {}
        self._material = "default"

    def read(self, path: Path) -> None:
        for number, words in statements(_read_text(path)):
            try:
                self.take(words)
            except SheliakError as error:
                raise SheliakError(f"{path}:{number}: {error}") from None
        if not self.material_ids:
            raise SheliakError(f"{path}:1: there are no faces in this file; is it an OBJ file?")

    def took_face(self, words: list[str], order: Sequence[int]) -> None:
        """For readers that keep more: which of a face's corners its triangles have."""

    def take(self, words: list[str]) -> None:
        keyword = words[0].lower()
        if keyword == "v":
            self._add_vertex(words[1:4])
        elif keyword == "f":
            self._add_face(words[1:])
        elif keyword == "usemtl":
            self._material = " ".join(words[1:]) or "default"

    def _add_vertex(self, words: list[str]) -> None:
        try:
            x, y, z = point = [float(word) for word in words]
        except ValueError:
            given = " ".join(words)[:60]
            raise SheliakError(f"a vertex needs three numbers, not {given!r}") from None
        if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE and abs(z) <= MAX_COORDINATE):
            raise SheliakError(f"a vertex must be finite and within {MAX_COORDINATE:g} m")
        self.vertices.append(point)

    def _add_face(self, words: list[str]) -> None:
        if not 3 <= len(words) <= MAX_CORNERS:
            raise SheliakError(f"a face needs from 3 to {MAX_CORNERS} corners, not {len(words)}")
        if len(self.material_ids) + len(words) - 2 > MAX_TRIANGLES:
            raise SheliakError(f"a mesh may have at most {MAX_TRIANGLES} triangles")
        face = [self._index(word) for word in words]
        order = [0, 1, 2]
        if len(face) > 3:
            order = _triangulate(np.array([self.vertices[i] for i in face]))
            face = [face[at] for at in order]
        self.took_face(words, order)
        material = self.materials.setdefault(self._material, len(self.materials))
        if material >= MAX_MATERIALS:
            raise SheliakError(f"a mesh may have at most {MAX_MATERIALS} materials")
        self.corners.extend(face)
        self.material_ids.extend([material] * (len(face) // 3))

    def _index(self, word: str) -> int:
        try:
            index = int(word.partition("/")[0][:20])
        except ValueError:
            raise SheliakError(f"a corner must be a vertex number, not {word[:60]!r}") from None
        count = len(self.vertices)
        if not 1 <= abs(index) <= count:
            raise SheliakError(f"there is no vertex {index}: {count} come before this face")
        return index - 1 if index > 0 else count + index


def _triangulate(points: NDArray[np.float64]) -> list[int]:
    """Cut a polygon, which may be concave, into triangles by clipping its ears."""
    offsets = points - points[0]
    turns = offsets[:-1].T @ offsets[1:]
    normal = [turns[1, 2] - turns[2, 1], turns[2, 0] - turns[0, 2], turns[0, 1] - turns[1, 0]]
    axis = max(range(3), key=lambda i: abs(normal[i]))
    # As complex numbers in the plane it most faces, wound counter-clockwise.
    flat = offsets[:, (axis + 1) % 3] + 1j * np.sign(normal[axis]) * offsets[:, (axis + 2) % 3]
    corners: list[complex] = flat.tolist()
    left = list(range(len(corners)))

    def turn(at: int) -> float:
        a, b, c = (corners[left[i % len(left)]] for i in (at - 1, at, at + 1))
        return _side(a, b, c)

    dents = flat[[i for i in left if turn(i) <= 0]]
    triangles: list[int] = []
    at, misses = 1, 0
    while len(left) > 3:
        at %= len(left)
        ear = left[at - 1], left[at], left[(at + 1) % len(left)]
        # A polygon that crosses itself may have no ear: then any corner will do.
        if misses >= len(left) or (turn(at) > 0 and not _holds([corners[i] for i in ear], dents)):
            triangles += ear
            del left[at]
            misses = misses if misses >= len(left) else 0
        else:
            at, misses = at + 1, misses + 1
    return triangles + left


def _side(a: complex, b: complex, point: complex) -> float:
    """Positive if the point is left of the line from `a` to `b`."""
    return ((b - a).conjugate() * (point - a)).imag


def _holds(triangle: list[complex], points: NDArray[np.complex128]) -> bool:
    """Whether a triangle has in it, or on it, any of the points other than its own corners."""
    if not len(points):
        return False
    a, b, c = triangle
    inside = (points != a) & (points != b) & (points != c)
    for start, end in ((a, b), (b, c), (c, a)):
        inside &= ((end - start).conjugate() * (points - start)).imag >= 0
    return bool(inside.any())
