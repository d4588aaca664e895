"""Visuals: short-lived effects written as data. Only a window draws them."""

from typing import Annotated, Literal

from pydantic import Field

from sheliak.content import Definition

from .maps.materials import Colour, Share

_Metres = Annotated[float, Field(ge=0, le=50)]
_Degrees = Annotated[float, Field(ge=0, le=180)]


class Layer(Definition):
    """One part of a visual. Pairs of values run from its birth to its end."""

    kind: Literal["beam", "flash", "burst", "ring", "decal"]
    sprite: Literal["glow", "star", "ring", "smoke", "chip", "scorch"] | None = None
    """By default, whatever suits the kind."""
    seconds: float = Field(0.2, ge=0.01, le=60)
    delay: float = Field(0.0, ge=0, le=10)
    size: tuple[_Metres, _Metres] = (0.2, 0.2)
    colour: Colour = (1.0, 1.0, 1.0)
    tint: Share = 0.0
    """How far the colour gives way to the one that it is played with, such as a team's."""
    glow: float = Field(1.0, ge=0, le=16)
    """0 for smoke and marks; above 1, its core burns white."""
    opacity: Share = 0.0
    """How much it hides of what is behind it. At 0 it only adds light."""
    light: _Metres = 0.0
    """How far it lights its surroundings."""
    lift: float = Field(0.0, ge=-50, le=50)
    """Raises it above the position."""
    length: _Metres = 0.0
    """Draws it out along its motion. A beam with a length travels; one without spans its path."""
    count: int = Field(1, ge=1, le=64)
    speed: float = Field(0.0, ge=-100, le=100)
    """Along the normal."""
    spread: tuple[_Degrees, _Degrees] = (0.0, 0.0)
    """The least and greatest angle from the normal at which a burst's particles leave."""
    scatter: tuple[_Metres, _Metres] = (0.0, 0.0)
    """The radius and height of the upright cylinder in which they are born."""
    gravity: float = Field(0.0, ge=-100, le=100)
    drag: float = Field(0.0, ge=0, le=100)


class Visual(Definition):
    """A short effect that a cue shows, such as a flash or a tracer."""

    asset_type = "visuals"

    layers: tuple[Layer, ...] = Field(min_length=1, max_length=8)


CLASSES = (Visual,)

__all__ = ["Layer", "Visual"]
