"""What aim assist may help a player on to."""

from typing import Annotated

from pydantic import Field

from sheliak.core import Component

_Share = Annotated[float, Field(ge=0, le=1)]


class AimAssistTarget(Component):
    """A ball on an actor, and how strongly it holds the aim of an enemy's stick."""

    height: Annotated[float, Field(ge=-100, le=100)] = 1.1
    """Of its centre, above the actor's feet. Crouching lowers it by a third."""
    radius: Annotated[float, Field(gt=0, le=100)] = 0.7
    """The help is at full strength while the crosshair is within this."""
    margin: Annotated[float, Field(ge=0, le=100)] = 0.6
    """It fades to nothing over this much more."""
    range: Annotated[float, Field(gt=0, le=10_000)] = 60.0
    slowdown: Annotated[float, Field(ge=0, lt=1)] = 0.6
    """The share of the stick's turning that is taken away."""
    follow: _Share = 0.6
    """The share of the target's movement across the view that the aim keeps up with."""
