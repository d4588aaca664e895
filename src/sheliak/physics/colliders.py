"""One scene's level, platforms, blockers and pawns, kept as the arrays that kernels take."""

from functools import lru_cache
from math import hypot
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from sheliak.core import Actor, Clock, Handle, SheliakError, Triple
from sheliak.geometry.mesh import Mesh

from .collision_mesh import CollisionMesh, bounds_row, face_rows
from .kernels import layout as at
from .movement import Movement
from .platforms import Platform, Track, slab

MAX_PAWNS = 4096
MAX_PLATFORMS = 256
MAX_BLOCKERS = 4096
MAX_PLATFORM_TRIANGLES = 4096

_pack_place = Struct("6d").pack_into


class Colliders:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.movements: list[Movement] = []
        """In the order they came, which is the order of their rows."""
        self.rows: dict[Actor | None, int] = {}
        self._store = np.zeros((16, at.PAWN_WIDTH))
        self.pawns = self._store[:0]
        self._make_reports()
        self.tick: int | None = None
        """The tick for which the platforms are placed."""
        self._platform_faces: dict[Platform, NDArray[np.float64]] = {}
        self._blockers: dict[Handle, tuple[NDArray[np.float64], str]] = {}
        self._stale = False
        self.set_level(None)

    def set_level(self, level: CollisionMesh | None) -> None:
        self._level = level or CollisionMesh(Mesh.of([], []))
        self.faces, self.cells = self._level._faces, self._level._cells
        self._pack_platforms()

    def add_pawn(self, movement: Movement) -> None:
        count = first_moved = len(self.movements)
        if count >= MAX_PAWNS:
            raise SheliakError(f"a scene may have at most {MAX_PAWNS} moving pawns")
        if count == len(self._store):
            self._store = np.vstack([self._store, np.zeros_like(self._store)])
            self._make_reports()
            self._make_room()
            first_moved = 0
        self._store[count] = movement._row
        self.movements.append(movement)
        self._bind_pawns(first_moved)

    def remove_pawn(self, movement: Movement) -> None:
        row, count = self.rows.pop(movement.actor), len(self.movements)
        movement._row = self._store[row].copy().data
        self._store[row : count - 1] = self._store[row + 1 : count]
        del self.movements[row]
        self._bind_pawns(row)

    def add_platform(self, mesh: Mesh, path: Track) -> Platform:
        if len(self._platform_faces) >= MAX_PLATFORMS:
            raise SheliakError(f"a scene may have at most {MAX_PLATFORMS} platforms")
        if len(mesh.triangles) > MAX_PLATFORM_TRIANGLES:
            raise SheliakError(f"a platform may have at most {MAX_PLATFORM_TRIANGLES} triangles")

        def remove() -> None:
            del self._platform_faces[platform]
            self._pack_platforms()

        platform = Platform(mesh, path, remove)
        self._platform_faces[platform] = face_rows(mesh)
        self._pack_platforms()
        return platform

    def add_blocker(self, base: Triple, size: Triple, material: str) -> Handle:
        if len(self._blockers) >= MAX_BLOCKERS:
            raise SheliakError(f"a scene may have at most {MAX_BLOCKERS} blockers")
        if not (hypot(*base, *size) <= 1e9 and min(size) > 0.0):
            raise SheliakError(f"a blocker needs a finite place and a size, not {base} and {size}")
        top = (base[0], base[1], base[2] + size[2])

        def remove() -> None:
            del self._blockers[handle]
            self._stale, self.tick = True, None
            # One that rests on it must look for the ground again.
            self.pawns[self.pawns[:, at.FLOOR_Z] > top[2] - 0.01, at.PLACED] = 1.0

        rows = _box_rows(*size).copy()
        rows[0, at.LOW : at.HIGH + 3] += top * 2
        rows[1:, : at.NORMAL] += top * 3
        rows[1:, at.LOW : at.HIGH + 3] += top * 2
        handle = Handle(remove)
        self._blockers[handle] = (rows, material)
        # Packed at the next use, so that a hundred that come together are packed once.
        self._stale, self.tick = True, None
        return handle

    def remove_platforms(self) -> None:
        for platform in reversed((*self._blockers, *self._platform_faces)):
            platform.close()

    def place_platforms(self, tick: int) -> None:
        """Put each where it is at a tick, with its shift since the one before."""
        if self._stale:
            self._pack()
        rate, offset = self._clock.tick_rate, 0
        follows = self.tick == tick - 1
        for index, platform in enumerate(self._platform_faces):
            a, b, c = self._places[index] if follows else platform.position_at((tick - 1) / rate)
            x, y, z = self._places[index] = platform.position_at(tick / rate)
            offset += at.FACE_WIDTH * 8
            _pack_place(self._platform_bytes, offset, x, y, z, x - a, y - b, z - c)
        self.tick = tick

    def _bind_pawns(self, first: int) -> None:
        self.pawns = self._store[: len(self.movements)]
        for row, movement in enumerate(self.movements[first:], first):
            movement._row = self._store[row].data
            self.rows[movement.actor] = row

    def _pack_platforms(self) -> None:
        self._pack()
        # What a resting pawn stood on may be gone.
        self.pawns[:, at.PLACED] = 1.0

    def _pack(self) -> None:
        count = len(self._platform_faces)
        heads = np.zeros((count + len(self._blockers) + 1, at.FACE_WIDTH))
        heads[0, 0], end = len(heads) - 1, len(heads)
        names = list(self._level.mesh.materials)
        parts = [heads]
        for row, (platform, faces) in enumerate(self._platform_faces.items(), 1):
            heads[row] = bounds_row(faces)
            heads[row, at.FIRST_FACE], heads[row, at.END_FACE] = end, end + len(faces)
            end += len(faces)
            parts.append(faces.copy())
            parts[-1][:, at.MATERIAL] += len(names)
            parts[-1][:, at.OWNER] = row
            names += platform.mesh.materials
        if self._blockers:
            boxes = np.array([rows for rows, _ in self._blockers.values()])
            materials = [material for _, material in self._blockers.values()]
            names += [name for name in dict.fromkeys(materials) if name not in names]
            sides, order = boxes.shape[1] - 1, np.arange(len(boxes))
            boxes[:, 0, at.FIRST_FACE] = end + order * sides
            boxes[:, 0, at.END_FACE] = end + (order + 1) * sides
            boxes[:, 1:, at.OWNER] = count + 1 + order[:, None]
            boxes[:, 1:, at.MATERIAL] = [[names.index(material)] for material in materials]
            heads[count + 1 :] = boxes[:, 0]
            parts.append(boxes[:, 1:].reshape(-1, at.FACE_WIDTH))
        self.platforms = np.vstack(parts)
        self._platform_bytes = self.platforms.data
        self.materials = tuple(names)
        self._places = [(0.0, 0.0, 0.0)] * count
        self._stale, self.tick = False, None
        self._make_room()

    def _make_reports(self) -> None:
        self.reports = np.zeros((len(self._store), at.REPORT_WIDTH))
        self.reported = self.reports.data
        """The same rows, which are quicker to read so."""

    def _make_room(self) -> None:
        # Room for everything, so that no face is ever left out. Untouched pages cost nothing.
        rows = len(self.faces) + len(self.platforms) + len(self._store)
        self.near = np.empty((rows, at.FACE_WIDTH))


@lru_cache(maxsize=32)
def _box_rows(x: float, y: float, z: float) -> NDArray[np.float64]:
    """A blocker's own row, then its faces, with its top centred on the origin."""
    faces = face_rows(slab((x, y, z), ""))
    rows = np.vstack([bounds_row(faces), faces])
    rows[0, at.BLOCKER] = 1.0
    return rows
