"""The system that steers all of a scene's navigators."""

import logging
from functools import partial
from struct import Struct
from typing import cast

import numpy as np

from sheliak.core import Actor, Handle, HandleGroup, Scene, SheliakError, TickStage, Triple, Vec3

from . import bodies as b
from .carving import Box
from .components import Crowd, Navigator, NavObstacle
from .layout import CORNER_WIDTH, LEFT
from .navmesh import REACH, NavMesh
from .paths import find_corners
from .probes import locate
from .steering import list_plugs, steer_crowd

log = logging.getLogger("sheliak.navigation")

_write_position = Struct("3d").pack_into
_read_three = Struct("3d").unpack_from
# Behind everything in the stage, whenever that joined it, so that orders take effect at once.
_AFTER_TREES = cast(TickStage, TickStage.TREES + 1)
_MIN_ACCEPT = 0.1
_CORNER_ROOM = 0.25
# A new plan this much longer is a detour, of which one walk may have only so many.
_DETOUR = 3.0
_MAX_DETOURS = 6


class Navigation(Crowd):
    """Steers every `Navigator` at the end of each tick, in one kernel call."""

    def __init__(self, scene: Scene, navmesh: NavMesh) -> None:
        if scene.find(Navigation) is not None:
            raise SheliakError("this scene already has a Navigation")
        self.navmesh = navmesh
        """The level's mesh, less what is blocked now. Read it afresh for each query."""
        self._baked = navmesh
        self._blocks: dict[Handle, Box] = {}
        self._routes_stale = False
        self._agent_radius = navmesh.agent.radius
        self._bodies: dict[int, Body] = {}
        self._free_rows: list[int] = []
        self._table = np.zeros((0, b.BODY_WIDTH))
        self._routes = np.zeros((0, b.MAX_CORNERS, CORNER_WIDTH))
        self._grow(8)
        self._handles = scene.handles.add(HandleGroup())
        self._handles.add(scene.ticker.add(_AFTER_TREES, self._tick, "navigation"))
        self._handles.add(scene.provide(Navigation, self))
        self._handles.add(scene.provide(Crowd, self))
        for actor in scene.actors.values():
            for component in actor.components.values():
                if isinstance(component, NavObstacle | Navigator) and component.attached:
                    self.join(component)

    def close(self) -> None:
        """Stop every navigator and leave the scene. Closing the scene does this too."""
        self._handles.close()

    def use_navmesh(self, navmesh: NavMesh) -> None:
        """Change the level's mesh. What is blocked stays so, and navigators plan again."""
        self.navmesh = self._baked = navmesh
        self._routes_stale = True
        for box in self._blocks.values():
            self.navmesh = self.navmesh.without(*box)

    def block(self, low: Triple, high: Triple) -> Handle:
        """Keep this scene's paths out of a box until the handle closes. Navigators plan again."""

        def unblock() -> None:
            del self._blocks[handle]
            self.use_navmesh(self._baked)

        self.navmesh, self._routes_stale = self.navmesh.without(low, high), True
        handle = Handle(unblock)
        self._blocks[handle] = (low, high)
        return handle

    def join(self, member: NavObstacle | Navigator) -> None:
        """Called by the components, as they attach."""
        actor = member.actor
        if (body := self._bodies.get(actor.id)) is None:
            if not self._free_rows:
                self._grow(len(self._table))
            body = self._bodies[actor.id] = Body(self, actor, self._free_rows.pop())
        member._body = body
        body.members += 1
        if isinstance(member, Navigator):
            body.navigator = member
        else:
            self._numbers[body.base + b.RADIUS] = member.radius
            body.set_solid(member.enabled)
        self._handles.add(member.handles.on_close(lambda: self._leave(member, body)))

    def _leave(self, member: NavObstacle | Navigator, body: "Body") -> None:
        if isinstance(member, Navigator):
            member.stop()
            body.navigator = None
        else:
            body.set_solid(False)
        member._body = None
        body.members -= 1
        if not body.members:
            del self._bodies[body.actor.id]
            self._free_rows.append(body.row)

    def _grow(self, extra: int) -> None:
        rows = len(self._table)
        self._table = np.pad(self._table, ((0, extra), (0, 0)))
        self._routes = np.pad(self._routes, ((0, extra), (0, 0), (0, 0)))
        # Single numbers are several times quicker to reach through a memoryview.
        self._numbers: memoryview[float] = self._table.data.cast("B").cast("d")
        self._free_rows += reversed(range(rows, rows + extra))
        for body in self._bodies.values():
            body.bind()

    def _tick(self, dt: float) -> None:
        if not self._bodies:
            return
        if self._routes_stale:
            self._routes_stale = False
            for body in tuple(self._bodies.values()):
                if body.navigator is not None:
                    body.navigator.replan()
        numbers = self._numbers
        for body in self._bodies.values():
            x, y, z = body.actor.position
            _write_position(numbers, body.offset, x, y, z)
        if steer_crowd(self.navmesh._tables, self._table, self._routes, self._agent_radius, dt):
            for body in [body for body in self._bodies.values() if numbers[body.base + b.EVENT]]:
                body.handle_event()


class Body:
    """One actor's row of the system's table."""

    __slots__ = ("_system", "actor", "base", "members", "navigator", "offset", "row", "steering")

    def __init__(self, system: Navigation, actor: Actor, row: int) -> None:
        self._system = system
        self.actor = actor
        self.row = row
        self.base = row * b.BODY_WIDTH
        self.offset = self.base * system._table.itemsize
        self.bind()
        self.members = 0
        self.navigator: Navigator | None = None
        numbers = system._table[row]
        numbers[:] = 0.0
        numbers[:3] = actor.position
        numbers[[b.LAST_X, b.LAST_Y]] = numbers[[b.REST_X, b.REST_Y]] = actor.position[:2]
        numbers[b.RADIUS] = system._agent_radius

    def bind(self) -> None:
        """Call whenever the table has moved."""
        at = self.offset + b.OUT_X * self._system._table.itemsize
        self.steering = partial(_read_three, self._system._numbers, at)
        """Gives `OUT_X`, `OUT_Y` and `JUMP`."""

    def direction(self) -> tuple[float, float]:
        numbers, base = self._system._numbers, self.base
        return numbers[base + b.OUT_X], numbers[base + b.OUT_Y]

    def path(self) -> tuple[Vec3, ...]:
        numbers, base = self._system._numbers, self.base
        ahead = slice(int(numbers[base + b.CORNER]), int(numbers[base + b.CORNERS]))
        return tuple(Vec3(*corner) for corner in self._system._routes[self.row, ahead, :3].tolist())

    def wants_jump(self) -> bool:
        return self._system._numbers[self.base + b.JUMP] > 0.0

    def blocked(self) -> bool:
        return self._system._numbers[self.base + b.BLOCKED] > 0.0

    def set_solid(self, solid: bool) -> None:
        numbers = self._system._numbers
        numbers[self.base + b.SOLID] = float(solid)
        if not solid:
            numbers[self.base + b.PLUG] = 0.0

    def stop(self) -> None:
        numbers, base = self._system._numbers, self.base
        for column in (b.MODE, b.OUT_X, b.OUT_Y, b.JUMP, b.BLOCKED, b.EVENT, b.YIELDING):
            numbers[base + column] = 0.0

    def drift(self, x: float, y: float, throttle: float) -> None:
        numbers, base = self._system._numbers, self.base
        if numbers[base + b.MODE] != b.DRIFTING:
            self.stop()
        elif x * numbers[base + b.WISH_X] + y * numbers[base + b.WISH_Y] < 0.9:
            numbers[base + b.BLOCKED] = 0.0
        numbers[base + b.MODE], numbers[base + b.THROTTLE] = b.DRIFTING, throttle
        numbers[base + b.WISH_X], numbers[base + b.WISH_Y] = x, y

    def go_to(self, goal: Triple, accept: float) -> bool:
        numbers, base = self._system._numbers, self.base
        # A goal that keeps moving must not hide a stall.
        if numbers[base + b.MODE] != b.FOLLOWING:
            numbers[base + b.STALL_X], numbers[base + b.STALL_Y], _ = self.actor.position
            numbers[base + b.STALLED] = numbers[base + b.BLOCKED] = 0.0
        left = self._plan(goal)
        if left is None:
            return False
        numbers[base + b.MODE], numbers[base + b.ACCEPT] = b.FOLLOWING, max(accept, _MIN_ACCEPT)
        numbers[base + b.SHORTEST] = left
        numbers[base + b.FRUITLESS] = numbers[base + b.DETOURS] = numbers[base + b.EVENT] = 0.0
        return True

    def handle_event(self) -> None:
        numbers, base, navigator = self._system._numbers, self.base, self.navigator
        # An earlier listener may have given it new orders.
        if navigator is None or navigator.goal is None or not (event := numbers[base + b.EVENT]):
            return
        numbers[base + b.EVENT] = b.NOTHING
        if event == b.REPLAN and self._replan(navigator.goal):
            return
        if event != b.ARRIVED:
            log.debug(
                "%s gave up at %s, bound for %s", self.actor, self.actor.position, navigator.goal
            )
        navigator.stop()
        try:
            navigator.finished.emit(event == b.ARRIVED)
        except Exception:
            log.exception("a listener to %s failed", navigator)

    def _replan(self, goal: Triple) -> bool:
        numbers, base = self._system._numbers, self.base
        left = self._plan(goal)
        if left is None:
            # It may be in the air, or brushing another island: wait until it is plainly stuck.
            return numbers[base + b.LOST] < 1.0
        if left > numbers[base + b.SHORTEST] + _DETOUR:
            numbers[base + b.SHORTEST], numbers[base + b.FRUITLESS] = left, 0.0
            numbers[base + b.DETOURS] += 1.0
        return numbers[base + b.DETOURS] <= _MAX_DETOURS

    def _plan(self, goal: Triple) -> float | None:
        """Replace its route, and return the length; None if there is no way."""
        system, base = self._system, self.base
        navmesh, numbers = system.navmesh, system._numbers
        tables = navmesh._tables
        start, x, y, _ = locate(tables, *self.actor.position, 2.0 * REACH)
        end, goal_x, goal_y, goal_z = locate(tables, *goal, REACH)
        if not navmesh._leads(start, end):
            return None
        _write_position(numbers, self.offset + numbers.itemsize * b.GOAL_X, goal_x, goal_y, goal_z)
        plugs = list_plugs(system._table, self.row, system._agent_radius)
        path = find_corners(tables, start, x, y, end, goal_x, goal_y, goal_z, plugs, _CORNER_ROOM)
        count = min(len(path), b.MAX_CORNERS)
        system._routes[self.row, :count] = path[:count]
        numbers[base + b.CORNER], numbers[base + b.CORNERS], numbers[base + b.LOST] = 1, count, 0.0
        return float(path[0, LEFT])
