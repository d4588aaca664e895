"""What a test has told a player to do, turned into one command for each tick."""

from dataclasses import dataclass, field
from math import cos, hypot, radians, sin

from sheliak.ai.navigation import Navigation
from sheliak.core import Actor, Command, Request, Triple, Vec3, angles_of
from sheliak.gameplay.players import Player
from sheliak.physics import Movement

from .places import Where, mark_of

_CORNER_REACH = 0.3
_BRAKING_DISTANCE = 0.6
_STOREY = 2.0


@dataclass
class Orders:
    player: Player
    move: tuple[float, float] = (0.0, 0.0)
    held: tuple[str, ...] = ()
    watched: Where | None = None
    route: list[Vec3] = field(default_factory=list)
    pressed: tuple[str, ...] = ()
    requests: tuple[Request, ...] = ()

    def next_command(self) -> Command | None:
        """None when there is nothing to do, so that a bot goes its own way."""
        yaw, pitch = self._view()
        move, pawn = self.move, self.player.pawn
        if self.route and pawn is not None:
            yaw, move = self._follow_route(pawn, yaw)
        pressed, requests, self.pressed, self.requests = self.pressed, self.requests, (), ()
        if yaw is None and not (any(move) or self.held or pressed or requests):
            return None
        return Command(move, yaw, pitch, held=self.held, pressed=pressed, requests=requests)

    def _view(self) -> tuple[float | None, float | None]:
        pawn, watched = self.player.pawn, self.watched
        if pawn is None or watched is None or (isinstance(watched, Player) and not watched.pawn):
            return None, None
        body = pawn.find(Movement)
        return angles_of(mark_of(watched) - (pawn.position if body is None else body.eye))

    def _follow_route(self, pawn: Actor, yaw: float | None) -> tuple[float, tuple[float, float]]:
        route = self.route
        while len(route) > 1 and is_near(pawn.position, route[0], _CORNER_REACH):
            del route[0]
        line = route[0] - pawn.position
        heading = angles_of(line)[0]
        yaw = heading if yaw is None else yaw
        pace = min(hypot(line.x, line.y) / _BRAKING_DISTANCE, 1.0) if len(route) == 1 else 1.0
        turn = radians(heading - yaw)
        return yaw, (-sin(turn) * pace, cos(turn) * pace)


def is_near(one: Triple, other: Triple, reach: float) -> bool:
    """Whether two points are this close on the ground, and on one floor."""
    return hypot(one[0] - other[0], one[1] - other[1]) <= reach and abs(one[2] - other[2]) < _STOREY


def route_to(pawn: Actor, goal: Vec3) -> list[Vec3]:
    """Round walls if the map has a navmesh, and otherwise straight."""
    navigation = pawn.scene.find(Navigation)
    path = navigation.navmesh.find_path(pawn.position, goal) if navigation else None
    return [*(path or ())[1:-1], goal]
