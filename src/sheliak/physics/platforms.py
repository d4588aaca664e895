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
        times, stops = [0.0], [points[0]]
        for start, end in pairwise(route):
            leaves = times[-1] + self.pause
            times += [leaves, leaves + dist(start, end) / self.speed]
            stops += [start, end]
        return _Timetable(times, stops, self.phase)


@dataclass(slots=True)
class _Timetable:
    """When a path reaches each stop. A pause is a leg that ends where it starts."""

    times: list[float]
    stops: list[Vec3]
    phase: float

    def position_at(self, time: float) -> Vec3:
        times, stops = self.times, self.stops
        if not times[-1]:
            return stops[0]
        time = (time + self.phase) % times[-1]
        end = bisect_right(times, time, 0, len(times) - 1)
        start, left = stops[end - 1], times[end - 1]
        span = times[end] - left
        if not span or start is stops[end]:
            return start
        return start.lerp(stops[end], (time - left) / span)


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
