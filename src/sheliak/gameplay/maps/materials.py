"""What a map's surfaces are made of, and the sky above it. Colours are sRGB."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from sheliak.content import Definition
from sheliak.core import Triple

CLIP = "clip"
"""The material of invisible brushes."""

Share = Annotated[float, Field(ge=0, le=1)]


def _from_hex(value: object) -> object:
    if not isinstance(value, str):
        return value
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", value):
        raise ValueError(f'a colour is "#rrggbb" or three numbers from 0 to 1, not {value[:40]!r}')
    return tuple(channel / 255 for channel in bytes.fromhex(value[1:]))


Colour = Annotated[tuple[Share, Share, Share], BeforeValidator(_from_hex)]

Pattern = Literal["plain", "panels", "tiles", "grate", "stripes", "planks", "ribs", "speckle"]


class Band(Definition):
    """A strip of trim round every upright brush of a material. It is drawn, never collided."""

    material: str
    at: float = Field(0.0, ge=-1000, le=1000)
    """Its lower edge, above the brush's base; if negative, below the brush's top."""
    height: float = Field(0.15, ge=0.01, le=100)
    out: float = Field(0.03, ge=0.01, le=5)


class Material(Definition):
    colour: Colour = (0.7, 0.7, 0.7)
    pattern: Pattern = "plain"
    scale: float = Field(4.0, ge=0.1, le=1000)
    """The size at which the pattern repeats."""
    glow: float = Field(0.0, ge=0, le=16)
    """Light of its own, which also falls on its neighbours."""
    gloss: Share = 0.2
    edges: Share = 0.5
    """How brightly the edges of faces are picked out."""
    surface: str = Field("Default", max_length=64)
    """For footsteps: Concrete, Metal, Glass or Default."""
    top: str | None = None
    """Another material, for the faces that look up."""
    bottom: str | None = None
    """Another, for those that look down."""
    frame: str | None = None
    """Another, which lines the openings of arches."""
    bands: tuple[Band, ...] = Field((), max_length=4)


class Planet(Definition):
    """A ringed world in the sky."""

    direction: Triple
    size: float = Field(16.0, ge=1, le=60)
    """Degrees across."""
    colour: Colour = (1.0, 0.9, 0.85)

    @field_validator("direction")
    @classmethod
    def _not_overhead(cls, direction: Triple) -> Triple:
        if not 1e-3 < max(map(abs, direction[:2])) <= 1e6 or abs(direction[2]) > 1e6:
            raise ValueError("the planet's direction must lean away from straight up")
        return direction


class Sky(Definition):
    sun_direction: Triple = (0.6, -0.35, 0.7)
    """Toward the sun."""
    sun_colour: Colour = (1.0, 0.93, 0.82)
    sun_strength: float = Field(1.6, ge=0, le=16)
    zenith: Colour = (0.25, 0.45, 0.78)
    horizon: Colour = (0.86, 0.87, 0.9)
    ambient: Colour = (0.68, 0.75, 0.9)
    """The light from the open sky."""
    clouds: Share = 0.5
    fog: float = Field(0.003, ge=0, le=1)
    """The share of a view that each metre of air turns to the horizon's colour."""
    planet: Planet | None = None

    @field_validator("sun_direction")
    @classmethod
    def _above_the_horizon(cls, direction: Triple) -> Triple:
        if direction[2] < 1e-3 or max(map(abs, direction)) > 1e6:
            raise ValueError("the sun must be above the horizon: give its direction a positive Z")
        return direction
