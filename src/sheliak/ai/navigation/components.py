"""What a pawn needs to be walked round, and to walk."""

from math import hypot, isfinite
from typing import TYPE_CHECKING, Any

from sheliak.core import Component, Handle, SheliakError, Signal, Triple, Vec3

if TYPE_CHECKING:
    from .navmesh import NavMesh
    from .system import Body

MAX_RADIUS = 10.0


class Crowd:
    """The scene's `Navigation`, as components find it without loading its kernels."""

    navmesh: "NavMesh"

    def join(self, member: "NavObstacle | Navigator") -> None:
        raise NotImplementedError

    def block(self, low: Triple, high: Triple) -> Handle:
        raise NotImplementedError


class NavObstacle(Component):
    """Others steer round it. Once it has stood for a moment in a passage, paths avoid that."""

    authority_only = True

    radius: float = 0.35

    _body: "Body | None" = None
    _enabled = True

    def on_attach(self) -> None:
        if not 0.0 < self.radius <= MAX_RADIUS:
            raise SheliakError(
                f"a NavObstacle's radius must be above 0 and at most {MAX_RADIUS:g}, "
                f"not {self.radius}"
            )
        if (crowd := self.scene.find(Crowd)) is not None:
            crowd.join(self)

    @property
    def enabled(self) -> bool:
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._enabled = enabled
        if self._body is not None:
            self._body.set_solid(enabled)


class Navigator(Component):
    """Says which way its pawn should walk. Whoever drives the pawn reads that each tick."""

    authority_only = True

    _body: "Body | None" = None
    _accept = 0.0

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.finished: Signal[bool] = Signal()
        """Emits when a `go_to` ends by itself: True on arriving, False on giving up."""
        self.goal: Vec3 | None = None
        self.moving = False
        """Whether it is following a path or drifting."""

    def on_attach(self) -> None:
        if (crowd := self.scene.find(Crowd)) is not None:
            crowd.join(self)

    def on_detach(self) -> None:
        self.finished.clear()

    @property
    def direction(self) -> tuple[float, float]:
        """Where to walk, as world x and y, at a length of up to 1."""
        return self._body.direction() if self._body is not None else (0.0, 0.0)

    @property
    def path(self) -> tuple[Vec3, ...]:
        """The corners that are still ahead of it; of a very long path, the next stretch."""
        return self._body.path() if self._body is not None and self.goal is not None else ()

    @property
    def wants_jump(self) -> bool:
        """True for one tick, when a hop might free it."""
        return self._body is not None and self._body.wants_jump()

    @property
    def blocked(self) -> bool:
        """Whether a wall, a ledge or a pawn is in the way of its drift."""
        return self._body is not None and self._body.blocked()

    def go_to(self, position: Triple, accept: float = 0.6) -> bool:
        """Walk until within `accept` of the place. If no path leads there, stop and say False."""
        if not isfinite(sum(position) + accept) or accept < 0.0:
            raise SheliakError(
                "a goal must be finite, and how near to get must not be negative; "
                f"got {tuple(position)} and {accept}"
            )
        if not self._joined().go_to(position, accept):
            self.stop()
            return False
        self.goal, self.moving, self._accept = Vec3(*position), True, accept
        return True

    def replan(self) -> None:
        """Set out afresh for its goal, as after being thrown. It gives up if no path is left."""
        if (goal := self.goal) is not None and not self.go_to(goal, self._accept):
            self.finished.emit(False)

    def drift(self, x: float, y: float) -> None:
        """Walk in a world direction with no path, keeping to the mesh and clear of others."""
        size = hypot(x, y)
        if not isfinite(size):
            raise SheliakError(f"a drift needs a finite direction, not {(x, y)}")
        if size < 1e-6:
            self.stop()
            return
        self._joined().drift(x / size, y / size, min(size, 1.0))
        self.goal, self.moving = None, True

    def stop(self) -> None:
        self.goal, self.moving = None, False
        if self._body is not None:
            self._body.stop()

    def _joined(self) -> "Body":
        if self._body is None:
            raise SheliakError(f"{self} needs to be in a scene that has a Navigation")
        return self._body
