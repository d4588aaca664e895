"""What a ninja's moves ask about the pawns around it."""

from typing import Annotated

from pydantic import Field

from sheliak.core import Actor, Triple, Vec3, angles_of
from sheliak.gameplay import PawnExtension
from sheliak.physics import Movement, Physics

Metres = Annotated[float, Field(gt=0, le=100)]
Speed = Annotated[float, Field(gt=0, le=100)]
Seconds = Annotated[float, Field(ge=0, le=3600)]
Degrees = Annotated[float, Field(ge=0, le=180)]


def chest_of(pawn: Actor) -> Vec3:
    return pawn.position + Vec3(z=pawn.get(Movement).current_height * 0.65)


def enemies_near(pawn: Actor, reach: float) -> list[Actor]:
    """Those still on their feet, with no wall between."""
    physics, chest = pawn.scene.get(Physics), chest_of(pawn)
    return [
        other
        for other in physics.overlap_sphere(chest, reach)
        if other.team not in (None, pawn.team) and physics.clear_line(chest, chest_of(other))
    ]


def bearing(pawn: Actor, point: Triple) -> float:
    """The yaw at which a pawn would face a point."""
    return angles_of(Vec3(*point) - pawn.position)[0] % 360.0


def degrees_between(yaw: float, other: float) -> float:
    return abs((yaw - other + 180.0) % 360.0 - 180.0)


def view_of(pawn: Actor) -> tuple[float, float]:
    """The yaw and pitch of its player's camera."""
    controller = pawn.get(PawnExtension).controller
    return (pawn.yaw, 0.0) if controller is None else (controller.yaw, controller.pitch)
