"""Finds the target under a player's crosshair, and the help that it gives."""

from collections.abc import Callable
from math import sqrt

from sheliak.core import Actor, Tracer, Triple, Vec3, angles_of, direction_of, wrap_angle
from sheliak.physics import Movement

from ..health import Health, is_alive
from ..input.source import NO_ASSISTANCE, Assistance, InputSource
from .target import AimAssistTarget

_CROUCHED = 2 / 3
_FASTEST_FOLLOW = 180.0
"""Degrees a second. A target that teleports must not snatch the view."""


class AimAssist:
    """Call `update` for every drawn frame. `place` gives where an actor is drawn."""

    def __init__(
        self, source: InputSource, place: Callable[[Actor], Vec3] = lambda actor: actor.position
    ) -> None:
        self._source = source
        self._place = place
        self._last: tuple[int, float, float] | None = None
        """The target's id, and its yaw and pitch from the pawn."""

    def update(self, dt: float, pawn: Actor | None, camera: Triple | None) -> None:
        """Set the source's `assistance`. With no pawn or no camera there is none."""
        source, last, self._last = self._source, self._last, None
        source.assistance = NO_ASSISTANCE
        if pawn is None or camera is None or not source.stick_turning or not is_alive(pawn):
            return
        weight, target = self._best(pawn, Vec3(*camera))
        if target is None:
            return
        # From the pawn, since a third-person camera itself swings as the player turns.
        yaw, pitch = angles_of(self._place(target.actor) - self._place(pawn))
        self._last = (target.actor.id, yaw, pitch)
        turns = (0.0, 0.0)
        if last is not None and last[0] == target.actor.id and dt > 0:
            turns = (wrap_angle(yaw - last[1]) / dt, (pitch - last[2]) / dt)
        left, up = (
            max(-_FASTEST_FOLLOW, min(turn * target.follow * weight, _FASTEST_FOLLOW))
            for turn in turns
        )
        source.assistance = Assistance(target.slowdown * weight, left, up)

    def _best(self, pawn: Actor, camera: Vec3) -> tuple[float, AimAssistTarget | None]:
        """The visible enemy that is most under the crosshair; the nearest on a tie."""
        forward = direction_of(self._source.yaw, self._source.pitch)
        behind = max((self._place(pawn) - camera).dot(forward), 0.0)
        found = []
        for actor in pawn.scene.actors.values():
            target = actor.find(AimAssistTarget)
            if target is None or not _is_enemy(pawn, actor):
                continue
            movement = actor.find(Movement)
            height = target.height * (_CROUCHED if movement and movement.crouched else 1.0)
            centre = self._place(actor) + Vec3(0.0, 0.0, height)
            line = centre - camera
            along = line.dot(forward)
            beyond = sqrt(max(line.dot(line) - along * along, 0.0)) - target.radius
            if behind < along <= target.range and beyond < target.margin:
                weight = 1.0 if beyond <= 0 else 1.0 - beyond / target.margin
                found.append((weight, along, centre, target))
        tracer = pawn.scene.find(Tracer)
        for weight, _, centre, target in sorted(found, key=lambda one: (-one[0], one[1])):
            if tracer is None or tracer.clear_line(camera, centre):
                return weight, target
        return 0.0, None


def _is_enemy(pawn: Actor, other: Actor) -> bool:
    if other is pawn or (other.team is not None and other.team == pawn.team):
        return False
    return other.find(Health) is None or is_alive(other)
