"""Questions about what is where: the part of `Physics` that changes nothing."""

from collections.abc import Iterable
from math import hypot, isfinite

import numpy as np
from numpy.typing import NDArray

from sheliak.core import Actor, Clock, Hit, SheliakError, Tracer, Triple, Vec3

from .colliders import Colliders
from .kernels import layout as at
from .kernels.rays import check_lines, trace_ray
from .kernels.scans import scan_lines
from .kernels.volumes import probe_capsule
from .movement import Movement

_new = tuple.__new__
_FARTHEST = 1e9
# A shape that is no deeper than this in another only touches it.
_TOUCH = 0.002
_FEW_PAWNS = 12
"""Past this, NumPy shortlists pawns faster than a loop."""


class Queries(Tracer):
    """Platforms count as level, and are where the clock puts them."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._colliders = Colliders(clock)

    def trace(
        self,
        origin: Triple,
        direction: Triple,
        distance: float,
        *,
        ignore: Actor | None = None,
        pawns: bool = True,
    ) -> Hit | None:
        """The first thing along a unit direction. A ray from inside a pawn hits it at once."""
        x, y, z = origin
        dx, dy, dz = direction
        if not (isfinite(x + y + z + dx + dy + dz) and distance >= 0.0):
            cause = f"not {origin}, {direction} and {distance}"
            raise SheliakError(f"a trace needs a finite ray and a distance of 0 or more, {cause}")
        world = self._colliders
        if world.tick != self._clock.tick:
            world.place_platforms(self._clock.tick)
        kind, which, far, nx, ny, nz = trace_ray(
            world.faces, world.cells, world.platforms, world.pawns,
            x, y, z, dx, dy, dz, distance if distance < _FARTHEST else _FARTHEST,
            world.rows.get(ignore, -1), pawns,
        )  # fmt: skip
        if not kind:
            return None
        position = _new(Vec3, (x + dx * far, y + dy * far, z + dz * far))
        if kind == at.FACE:
            actor, part = None, world.materials[which]
        else:
            actor, part = world.movements[which].actor, "head" if kind == at.HEAD else "body"
        return _new(Hit, (position, _new(Vec3, (nx, ny, nz)), far, actor, part))

    def trace_many(
        self,
        origin: Triple,
        directions: Iterable[Triple],
        distance: float,
        *,
        ignore: Actor | None = None,
        pawns: bool = True,
    ) -> list[Hit | None]:
        """`trace` along each direction, as for a shell's pellets."""
        return [self.trace(origin, way, distance, ignore=ignore, pawns=pawns) for way in directions]

    def ground_below(self, position: Triple, distance: float = 1000.0) -> Hit | None:
        """The level straight under a point, which may itself be on it."""
        x, y, z = position
        hit = self.trace((x, y, z + _TOUCH), (0.0, 0.0, -1.0), distance + _TOUCH, pawns=False)
        return hit and hit._replace(distance=max(hit.distance - _TOUCH, 0.0))

    def clear_line(self, start: Triple, end: Triple) -> bool:
        x, y, z = start
        dx, dy, dz = end[0] - x, end[1] - y, end[2] - z
        if not isfinite(dx + dy + dz):
            raise SheliakError(f"a line needs finite ends, not {start} and {end}")
        world = self._now()
        return not trace_ray(
            world.faces, world.cells, world.platforms, world.pawns,
            x, y, z, dx, dy, dz, 1.0, -1, False,
        )[0]  # fmt: skip

    def clear_lines(self, lines: NDArray[np.float64]) -> NDArray[np.bool_]:
        lines = np.ascontiguousarray(lines, np.float64)
        if lines.size and lines.shape[1:] != (6,):
            raise SheliakError(f"lines must be N × 6, not {lines.shape}")
        clear = np.empty(len(lines), np.bool_)
        if lines.size:
            self._mark_clear(lines if lines.flags.writeable else lines.copy(), clear)
        return clear

    def _mark_clear(self, lines: NDArray[np.float64], clear: NDArray[np.bool_]) -> None:
        world = self._colliders
        if world.tick != self._clock.tick:
            world.place_platforms(self._clock.tick)
        if not check_lines(world.faces, world.cells, world.platforms, lines, clear):
            raise SheliakError("lines need finite ends")

    def clear_shares(self, lines: NDArray[np.float64]) -> NDArray[np.float64]:
        """For N × 6 starts and ends, how far along each, from 0 to 1, the level lets a ray go."""
        lines = np.ascontiguousarray(lines, np.float64)
        if lines.size and lines.shape[1:] != (6,):
            raise SheliakError(f"lines must be N × 6, not {lines.shape}")
        shares = np.empty(len(lines))
        if lines.size:
            world = self._now()
            lines = lines if lines.flags.writeable else lines.copy()
            if not scan_lines(world.faces, world.cells, world.platforms, lines, shares):
                raise SheliakError("lines need finite ends")
        return shares

    def sweep_sphere(self, start: Triple, end: Triple, radius: float) -> float:
        """How far, from 0 to 1, a sphere gets. One that starts in the level may only leave it."""
        x, y, z = start
        move = (end[0] - x, end[1] - y, end[2] - z)
        radius = max(radius, _TOUCH)
        free = self._probe((x, y, z - radius), move, radius, 2 * radius)
        return free if any(move) else 1.0

    def fits(self, position: Triple, radius: float, height: float, *, pawns: bool = False) -> bool:
        """Whether a capsule with its feet here is clear of the level, and of `pawns` if asked."""
        height = max(height, 2 * radius)
        if self._probe(position, (0.0, 0.0, 0.0), radius, height) < 1.0 - _TOUCH:
            return False
        x, y, z = position
        base = (x, y, z + radius)
        return not (pawns and self._pawns_near(base, height - 2 * radius, radius - _TOUCH))

    def overlap_sphere(self, centre: Triple, radius: float) -> list[Actor]:
        """The solid pawns that a sphere touches, oldest first. Walls do not hide them."""
        if not isfinite(sum(centre) + radius):
            raise SheliakError(f"a sphere must be finite, not {centre} and {radius}")
        return [movement.actor for movement in self._pawns_near(centre, 0.0, radius)]

    def _pawns_near(self, base: Triple, rise: float, reach: float) -> list[Movement]:
        """The solid pawns within `reach` of an upright segment."""
        x, y, z = base
        found, movements = [], self._colliders.movements
        if len(movements) > _FEW_PAWNS:
            rows = self._colliders.pawns
            near = (
                np.hypot(rows[:, at.X] - x, rows[:, at.Y] - y) <= rows[:, at.RADIUS] + reach + 0.01
            )
            movements = [movements[row] for row in np.flatnonzero(near).tolist()]
        for movement in movements:
            row = movement._row
            radius, feet = row[at.RADIUS], row[at.Z]
            gap = max(feet + radius - z - rise, z - feet - movement.current_height + radius, 0.0)
            if row[at.SOLID] and hypot(row[at.X] - x, row[at.Y] - y, gap) <= reach + radius:
                found.append(movement)
        return found

    def _probe(self, feet: Triple, move: Triple, radius: float, height: float) -> float:
        if not (isfinite(sum(feet) + sum(move) + radius + height) and radius >= 0.0):
            raise SheliakError(f"a shape must be finite, with a radius of 0 or more: {feet}")
        world = self._now()
        return probe_capsule(
            world.faces, world.cells, world.platforms, world.near, *feet, *move, radius, height
        )

    def _now(self) -> Colliders:
        if self._colliders.tick != self._clock.tick:
            self._colliders.place_platforms(self._clock.tick)
        return self._colliders
