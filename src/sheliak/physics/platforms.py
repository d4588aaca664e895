"""Platforms that move as a pure function of time, so that no frame needs to carry them."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from math import dist
from typing import Annotated, Any, Protocol, Self

from pydantic import Field, ValidationError

from sheliak.content.definition import Definition
from sheliak.core import Component, Handle, SheliakError, TickStage, Triple, Vec3, replicated
from sheliak.geometry.mesh import Mesh

_Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
_Extent = Annotated[float, Field(gt=0, le=1000)]
_Waypoints = Annotated[
    tuple[tuple[_Coordinate, _Coordinate, _Coordinate], ...], Field(min_length=1, max_length=256)
]
_Speed = Annotated[float, Field(ge=0.01, le=50)]
_Seconds = Annotated[float, Field(ge=0, le=1e6)]
_new = tuple.__new__


class Track(Protocol):
    """Anything that says where a platform is at any time."""

    def position_at(self, time: float) -> Vec3: ...


class PlatformPath(Definition):
    """Straight legs between waypoints, with a pause at each. Time 0 begins the first pause."""

    waypoints: _Waypoints
    speed: _Speed = 2.0
    pause: _Seconds = 1.0
    loop: bool = False
    """Go from the last waypoint straight to the first, not back the way it came."""
    phase: _Seconds = 0.0
    """How many seconds into its round it starts."""

    def position_at(self, time: float) -> Vec3:
        return self._timetable.position_at(time)

    @cached_property
    def _timetable(self) -> "_Timetable":
        points = [Vec3(*point) for point in self.waypoints]
        route = [*points, points[0]] if self.loop else points + points[-2::-1]
        times, legs = [0.0], []
        for start, end in pairwise(route):
            leaves = times[-1] + self.pause
            arrives = leaves + dist(start, end) / self.speed
            legs += [(start, None, 0.0, 0.0), (start, (end - start)[:], leaves, arrives - leaves)]
            times += [leaves, arrives]
        return _Timetable(times[1:-1], legs or [(points[0], None, 0.0, 0.0)], times[-1], self.phase)


@dataclass(slots=True)
class _Timetable:
    """A path's legs, of which every other one is a pause."""

    changes: list[float]
    """When each leg gives way to the next."""
    legs: list[tuple[Vec3, Triple | None, float, float]]
    """Where each starts, its move, when it starts and how long it takes."""
    period: float
    phase: float

    def position_at(self, time: float) -> Vec3:
        if not self.period:
            return self.legs[0][0]
        time = (time + self.phase) % self.period
        start, move, left, span = self.legs[bisect_right(self.changes, time)]
        if move is None or not span:
            return start
        (x, y, z), (a, b, c), share = start, move, (time - left) / span
        return _new(Vec3, (x + a * share, y + b * share, z + c * share))


class Platform(Handle):
    """A mesh in a scene's collision, shifted by its path. Closing it takes it out."""

    __slots__ = ("mesh", "path", "position_at")

    def __init__(self, mesh: Mesh, path: Track, remove: Callable[[], object]) -> None:
        super().__init__(remove)
        self.mesh = mesh
        self.path = path
        self.position_at = (path._timetable if type(path) is PlatformPath else path).position_at


class MovingPlatform(Component):
    """Makes its actor a platform: a box whose top is centred on the actor, or any mesh."""

    tick_stage = TickStage.MOVEMENT

    waypoints: _Waypoints = ((0.0, 0.0, 0.0),)
    """Offsets from where the actor was spawned."""
    speed: _Speed = 2.0
    pause: _Seconds = 1.0
    loop: bool = False
    phase: _Seconds = 0.0
    size: tuple[_Extent, _Extent, _Extent] = (2.0, 2.0, 0.25)
    material: str = "default"

    origin: Triple | None = replicated(None)
    """Where the actor was spawned, which a viewer who comes late cannot see."""

    _mesh: Mesh | None = None
    _platform: Platform | None = None

    @classmethod
    def of(cls, mesh: Mesh, **settings: Any) -> Self:
        """A platform of this shape, which is relative to the actor."""
        platform = cls(**settings)
        platform._mesh = mesh
        return platform

    @property
    def mesh(self) -> Mesh:
        if self._mesh is None:
            self._mesh = slab(self.size, self.material)
        return self._mesh

    def on_attach(self) -> None:
        from .system import Physics

        x, y, z = self.origin = self.origin or self.actor.position[:]
        try:
            path = PlatformPath(
                waypoints=tuple(Vec3(x, y, z) + point for point in self.waypoints),
                speed=self.speed,
                pause=self.pause,
                loop=self.loop,
                phase=self.phase,
            )
        except ValidationError as error:
            first = error.errors()[0]
            raise SheliakError(f"{self.name}.{first['loc'][0]}: {first['msg']}") from None
        if self._platform is not None:
            self._platform.close()
        self._platform = self.handles.add(self.scene.get(Physics).add_platform(self.mesh, path))
        self.tick(0.0)

    def on_replicated(self, changed: tuple[str, ...]) -> None:
        if "origin" in changed and self.attached:
            self.on_attach()

    def position_at(self, time: float) -> Vec3:
        return self.actor.position if self._platform is None else self._platform.position_at(time)

    def tick(self, dt: float) -> None:
        if self._platform is not None:
            self.actor.position = self._platform.position_at(self.scene.clock.now)


def slab(size: Triple, material: str) -> Mesh:
    """A box whose top is centred on the origin."""
    x, y, z = size
    corners = list(product((-x / 2, x / 2), (-y / 2, y / 2), (-z, 0.0)))
    sides = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
    return Mesh.of(corners, [(a, b, c, a, c, d) for a, b, c, d in sides], material)
