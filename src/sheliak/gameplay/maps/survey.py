"""Where pawns can stand in a map, and where they can get to, without playing it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import hypot

from sheliak.ai.navigation import AgentSize, NavMesh, bake_navmesh
from sheliak.core import Component, Scene, Triple, Vec3, direction_of
from sheliak.physics import CollisionMesh, Physics

from ..level import path_of
from .map import Map
from .placements import PlacedActor

_PLAYER = AgentSize(radius=0.3, cell_size=0.2, climb=1.2, max_drop=100.0)
"""One who squeezes, jumps up and drops further than bots do."""
_STEP = 0.45
_ABOVE_THE_FEET = 2.0
"""A thing may be this far up and still be touched, with a jump."""
_YAWS = range(0, 360, 45)


class Survey:
    """Gates count as open. `agent` is the body that walks rounds."""

    def __init__(self, level: Map, agent: AgentSize) -> None:
        self._mesh, self._agent, self._kill_height = (
            level.collision_mesh(),
            agent,
            level.kill_height,
        )
        self._navmesh = bake_navmesh(self._mesh, _PLAYER)
        self._physics = Physics(Scene(), CollisionMesh(self._mesh), level.kill_height)
        self._links: list[tuple[list[Vec3] | None, list[Vec3]]] = []
        """From any of some floors, or from anywhere, to all of some others."""
        for platform in level.all_platforms():
            mesh = platform.collision_mesh()
            self._physics.add_platform(mesh, path_of(platform))
            if len(mesh.vertices):
                low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
                top = Vec3(*((low + high) / 2).tolist())._replace(z=float(high[2]))
                reach = hypot(*(high - low)[:2]) / 2 + 1.0
                stops = [f for at in platform.waypoints for f in self._floors(top + at, reach, 1.2)]
                self._links.append((stops, stops))

    @cached_property
    def _walkers_navmesh(self) -> NavMesh:
        return bake_navmesh(self._mesh, self._agent)

    def add_links(self, placed: PlacedActor, components: Iterable[Component]) -> None:
        """A component that carries pawns has a method `map_link(position, yaw)`."""
        for component in components:
            if link := getattr(component, "map_link", None):
                start, end = link(Vec3(*placed.position), placed.yaw)
                entries = None if start is None else list(self._floors(start, 1.0, 1.0))
                self._links.append((entries, list(self._floors(end, 0.5, 1.5))))

    def fault_in_standing(self, point: Triple) -> str | None:
        feet = Vec3(*point)
        ground = self._physics.ground_below(feet + Vec3(z=_STEP))
        # A little slack, since a pawn that grazes a wall or a slope is eased out of it.
        clear = self._physics.fits(feet + Vec3(z=_STEP), 0.25, 1.2)
        if not clear:
            return "inside a wall"
        if ground is None:
            return "over nothing"
        if ground.position.z < self._kill_height:
            return "over a floor that is below the kill height"
        floor = self._navmesh.nearest(ground.position, 1.0)
        if floor is None and not self._on_a_platform(ground.position):
            return "inside a wall, or on ground where no pawn can stand"
        return None

    def spread(self, points: Iterable[Triple]) -> list[Vec3]:
        """The floors under these points, and those that links lead on to."""
        grounds = (self._physics.ground_below(Vec3(*point) + Vec3(z=_STEP)) for point in points)
        reached = [ground.position for ground in grounds if ground]
        waiting = list(self._links)
        while usable := [
            link for link in waiting if link[0] is None or self._joins(reached, link[0])
        ]:
            waiting = [link for link in waiting if link not in usable]
            for floor in (floor for _, ends in usable for floor in ends):
                if not self._joins(reached, [floor]):
                    reached.append(floor)
        return reached

    def gets_to(
        self, reached: list[Vec3], point: Triple, radius: float = 0.5, height: float = 1.0
    ) -> bool:
        return self._joins(reached, self._floors(Vec3(*point), radius, height))

    def walks(self, start: Triple, end: Triple) -> bool:
        navmesh = self._walkers_navmesh
        floor = navmesh.nearest(end)
        near = (
            floor is not None
            and hypot(floor.x - end[0], floor.y - end[1]) < self._agent.radius + 0.4
        )
        return near and navmesh.reachable(start, end)

    def _on_a_platform(self, point: Vec3) -> bool:
        still = self._still.ground_below(point + Vec3(z=0.05), 0.1)
        return still is None

    @cached_property
    def _still(self) -> Physics:
        return Physics(Scene(), CollisionMesh(self._mesh))

    def _joins(self, reached: list[Vec3], floors: Iterable[Vec3]) -> bool:
        return any(self._navmesh.reachable(start, floor) for floor in floors for start in reached)

    def _floors(self, centre: Vec3, radius: float, height: float) -> Iterator[Vec3]:
        """Some of the floor from which a pawn is in an upright cylinder, or can jump into it."""
        around = (centre + direction_of(yaw) * (radius * s) for s in (0.5, 1) for yaw in _YAWS)
        for point in (centre, *around):
            for rise in (0.0, height / 2, height):
                floor = self._navmesh.nearest(point + Vec3(z=rise), _ABOVE_THE_FEET)
                if floor is not None:
                    x, y, z = floor - centre
                    if hypot(x, y) <= radius + 0.1 and -_ABOVE_THE_FEET <= z <= height:
                        yield floor
