"""The system that steps a scene's pawns."""

import logging
from collections.abc import Iterable, Sequence
from math import isfinite
from struct import Struct

from sheliak.core import (
    Handle,
    HandleGroup,
    Scene,
    SheliakError,
    Signal,
    TickStage,
    Tracer,
    Triple,
    Vec3,
)
from sheliak.geometry.mesh import Mesh

from .collision_mesh import CollisionMesh
from .history import History
from .kernels import layout as at
from .kernels.mover import move_pawns
from .movement import MoveInput, Movement
from .platforms import Platform, Track
from .queries import Queries

log = logging.getLogger("sheliak.physics")

KILL_DEPTH = 10.0
"""How far under the level's lowest point the kill height is, unless one is given."""

_new = tuple.__new__
_REPORT = Struct(f"{at.REPORT_WIDTH}d")


class Physics(Queries):
    """Offers itself to the scene as `Physics` and as `Tracer`, and closes with it.

    With authority it steps every pawn each tick. In a replica only `predict` and `replay` do.
    """

    def __init__(
        self,
        scene: Scene,
        collision_mesh: CollisionMesh | None,
        kill_height: float | None = None,
    ) -> None:
        if scene.find(Physics) is not None:
            raise SheliakError("this scene already has a Physics; change its level with set_level")
        super().__init__(scene.clock)
        self.set_level(collision_mesh, kill_height)
        self.predicted: Signal[Movement] = Signal()
        """Emits a pawn after each step that `predict` gives it."""
        self._handles = HandleGroup()
        self._handles.add(scene.provide(Physics, self))
        self._handles.add(scene.provide(Tracer, self))
        if scene.authority:
            self._handles.add(scene.ticker.add(TickStage.MOVEMENT, self._tick, "physics"))
        self._handles.add(scene.handles.on_close(self.close))

    def set_level(
        self, collision_mesh: CollisionMesh | None, kill_height: float | None = None
    ) -> None:
        """Change the level. With none, pawns hang where they are."""
        if kill_height is None:
            kill_height = (collision_mesh.low.z if collision_mesh else 0.0) - KILL_DEPTH
        if not isfinite(kill_height):
            raise SheliakError(f"a kill height must be finite, not {kill_height}")
        self.collision_mesh = collision_mesh
        self.kill_height = float(kill_height)
        self._colliders.set_level(collision_mesh)

    def add_platform(self, mesh: Mesh, path: Track) -> Platform:
        """Add a mesh, shifted by `path.position_at(clock.now)`, until its handle closes."""
        return self._colliders.add_platform(mesh, path)

    def add_blocker(self, base: Triple, size: Triple, material: str = "default") -> Handle:
        """Add a box, as a `Blocker` does, until its handle closes."""
        return self._colliders.add_blocker(base, size, material)

    def predict(self, movement: Movement, tick: int) -> MoveInput:
        """Step one pawn as the match will at `tick`, and return the input that it was given."""
        record, row = movement._record(tick), self._row_of(movement)
        movement.predicted = True
        self._publish(self._step(row, row + 1, tick))
        self.predicted.emit(movement)
        return record

    def replay(
        self, movement: Movement, state: Sequence[float], inputs: Iterable[MoveInput]
    ) -> None:
        """Go back to a state from the match and step through the inputs since, with no signals."""
        row, waiting = self._row_of(movement), movement._record(0)
        movement._restore(state)
        movement.predicted = True
        try:
            for record in inputs:
                movement._play(record)
                self._step(row, row + 1, record.tick)
        finally:
            movement._play(waiting)
            movement.actor.position = Vec3(*movement._row[at.X : at.Z + 1])

    def history(self, ticks: int) -> History:
        """An empty record of where the pawns were, with room for so many ticks."""
        return History(self._colliders, ticks, self._clock.dt)

    def follow_all(self) -> None:
        """Call `follow` on every pawn."""
        for movement in self._colliders.movements:
            movement.follow()

    def close(self) -> None:
        self._handles.close()
        self._colliders.remove_platforms()
        self.set_level(None)

    def _enlist(self, movement: Movement) -> Handle:
        if movement.actor in self._colliders.rows:
            raise SheliakError(f"{movement.actor} already has a Movement")
        self._colliders.add_pawn(movement)
        movement._colliders = self._colliders
        return Handle(lambda: self._colliders.remove_pawn(movement))

    def _row_of(self, movement: Movement) -> int:
        if not movement.attached or movement.actor not in self._colliders.rows:
            raise SheliakError(f"{movement} is not in this scene")
        return self._colliders.rows[movement.actor]

    def _tick(self, dt: float) -> None:
        if count := len(self._colliders.movements):
            self._publish(self._step(0, count, self._clock.tick))

    def _step(self, first: int, end: int, tick: int) -> int:
        if self.collision_mesh is None:
            return 0
        world = self._colliders
        if world.tick != tick:
            world.place_platforms(tick)
        return move_pawns(
            world.faces, world.cells, world.platforms, world.near, world.pawns, world.reports,
            first, end, self._clock.dt, self.kill_height,
        )  # fmt: skip

    def _publish(self, reports: int) -> None:
        if not reports:
            return
        movements, news = self._colliders.movements, []
        for x, y, z, row, events in _REPORT.iter_unpack(self._colliders.reported[:reports]):
            movement = movements[int(row)]
            movement.actor.position = _new(Vec3, (x, y, z))
            if events:
                news.append((movement, int(events), movement._row[at.IMPACT]))
                if int(events) & at.LAUNCHED:
                    movement._launches = ()
        # Listeners come last, since they may move, add or remove any pawn.
        for movement, events, impact in news:
            try:
                movement._announce(events, impact)
            except Exception:
                log.exception("a listener to %s failed", movement)
