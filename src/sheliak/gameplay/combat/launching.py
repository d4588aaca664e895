"""The step that launches a projectile at a target, for pawns that have no view to aim with."""

from math import cos, hypot, radians
from typing import Annotated, Any

from pydantic import Field

from sheliak.abilities import AbilitySystem, Activation
from sheliak.core import Actor, Sockets, Tracer, Vec3, angles_of, direction_of
from sheliak.physics import Movement

from .ballistics import solve_pitch
from .steps import Launcher

_CHEST = 0.6
_LEAD_ROUNDS = 3
_FARTHEST_PITCH = 45.0


class LaunchAt(Launcher):
    """Aims at the ability's target, a pawn or a point. With none, it launches straight ahead."""

    socket: Annotated[str, Field(min_length=1, max_length=64)] | None = None
    """Where it starts; by default, or if a wall is between them, the eye."""
    lead: Annotated[float, Field(ge=0, le=2)] = 0.0
    """At 1 it meets a target that keeps its course; at 0 it goes where the target is now."""
    spread: Annotated[float, Field(ge=0, le=90)] = 0.0
    """It strays up to this many degrees to either side."""

    async def run(self, use: Activation) -> None:
        if not use.authority:
            return
        pawn = use.avatar
        origin = pawn.get(Movement).eye
        if self.socket is not None:
            place, _ = pawn.get(Sockets).socket(self.socket)
            origin = place if use.scene.get(Tracer).clear_line(origin, place) else origin
        yaw, pitch = self._aim(origin, use.target) or (pawn.yaw, 0.0)
        if self.spread:
            yaw += use.scene.random["launches"].uniform(-self.spread, self.spread)
        self.launch(use, origin, yaw, direction_of(yaw, pitch) * self.speed)

    def _aim(self, origin: Vec3, target: Any) -> tuple[float, float] | None:
        target = target.avatar if isinstance(target, AbilitySystem) else target
        if target is None or (isinstance(target, Actor) and target.destroyed):
            return None
        mark, drift = Vec3(*getattr(target, "position", target)), Vec3()
        if isinstance(target, Actor) and (body := target.find(Movement)):
            mark += Vec3(z=body.current_height * _CHEST)
            drift = Vec3(body.velocity.x, body.velocity.y) * self.lead
        seconds, gravity = 0.0, self.gravity
        for _ in range(_LEAD_ROUNDS):
            line = mark + drift * seconds - origin
            distance = hypot(line.x, line.y)
            solved = solve_pitch(self.speed, gravity, distance, line.z)
            pitch = _FARTHEST_PITCH if solved is None else solved
            seconds = distance / (self.speed * cos(radians(pitch)))
        return angles_of(line)[0], pitch
