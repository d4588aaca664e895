"""What a bot can tell of a guard by looking at them."""

from math import cos, radians

from sheliak.ai import Senses
from sheliak.core import Actor, Tracer, Vec3
from sheliak.gameplay import PawnExtension

from ..guards import Guard
from .pilot import level_line

_HEAD_TURN = 25.0
"""Allowed on top of a guard's cone, for a glance aside."""
_SPARE = 0.5
_CROUCHED = Vec3(z=1.0)


def state_of(enemy: Actor) -> str:
    """What the icon over it shows. A boss is always alert."""
    return "Alerted" if (guard := enemy.find(Guard)) is None else guard.state


def is_unaware(enemy: Actor) -> bool:
    """Whether it is on the lookout, and has nobody in sight."""
    return state_of(enemy) in ("Roam", "Heard", "Search")


def frontness(guard: Actor, place: Vec3) -> float:
    """1 straight in front of the guard, and -1 straight behind."""
    return guard.forward.dot(level_line(guard.position, place).unit())


def overlooks(guard: Actor, place: Vec3) -> bool:
    """Whether the guard, standing as they do, might see a ninja who crouched there."""
    controller = guard.get(PawnExtension).controller
    senses = None if controller is None else controller.actor.find(Senses)
    if senses is None or state_of(guard) in ("", "SmokeBombed"):
        return False
    return (
        (place - guard.position).length < senses.sight_radius + _SPARE
        and frontness(guard, place) > cos(radians(senses.half_angle + _HEAD_TURN))
        and guard.scene.get(Tracer).clear_line(
            guard.position + Vec3(z=senses.eye_height), place + _CROUCHED
        )
    )
