"""What data adds to a body's frame: parts, markings and a tail.

Places are on the standard body, 1.8 m tall and at rest, and are scaled with it.
"""

from itertools import pairwise
from math import dist
from typing import Literal, Self

from pydantic import Field, model_validator

from ..content import Definition
from .fields import Angle, Length, Position, Share
from .prop import PropPart

MAX_TAIL_JOINTS = 12
Region = Literal["head", "trunk", "arm", "leg"]
_HEIGHTS = {"head": (1.52, 1.8), "trunk": (0.86, 1.58), "arm": (0.87, 1.5), "leg": (0.08, 1.03)}


class Animal(Definition):
    """The build and clothes of the frame `animal`. Text names a paint."""

    feet: Literal["hooves", "paws"] = "paws"
    claws: float = Field(default=0.0, ge=0, le=0.2)
    """The length of those on its hands."""
    head: float = Field(default=1.0, ge=0.7, le=1.6)
    """Scales the head, and all that is on it, from the chin."""
    chest: float = Field(default=1.0, ge=0.7, le=1.6)
    waist: float = Field(default=1.0, ge=0.7, le=1.8)
    arms: float = Field(default=1.0, ge=0.6, le=1.8)
    legs: float = Field(default=1.0, ge=0.6, le=1.5)
    shirt: str = "suit"
    sleeves: Share = 0.5
    """How far down the arm the shirt reaches."""
    trousers: str = "suit"
    nails: str = "metal"
    """Hooves and claws."""


class BodyPart(PropPart):
    """A solid that rides a joint. On a joint of a limb with no side, it is on both limbs."""

    joint: str = "head"


class Marking(Definition):
    """Paint that lies on an animal and bends with it. Those on limbs are on both."""

    on: Region = "head"
    paint: str
    shape: Literal["spot", "stripe", "band"] = "spot"
    """An oval, a streak with pointed ends, or a strip of even height."""
    height: float
    bearing: Angle = 0.0
    """0 in front, 90 on the right (or outside a limb) and 180 behind."""
    size: tuple[Length, Length]
    """Its width round the body, which stops where its ends meet, and its height."""
    tilt: Angle = 0.0
    """Degrees that its right end is raised."""
    layer: int = Field(default=1, ge=1, le=12)
    """Higher layers lie over lower ones."""
    mirror: bool = False

    @model_validator(mode="after")
    def _is_on_its_region(self) -> Self:
        low, high = _HEIGHTS[self.on]
        if not low <= self.height <= high:
            raise ValueError(f"a height on the {self.on} must be from {low} to {high}")
        return self


class Tail(Definition):
    path: tuple[Position, ...] = Field(min_length=2, max_length=MAX_TAIL_JOINTS + 1)
    """From the hips to the tip. Each point but the last is a joint."""
    radii: tuple[Length, ...] = Field(min_length=1, max_length=32)
    """Spread evenly along it."""
    bands: tuple[str, ...] = Field(default=("fur",), min_length=1, max_length=32)
    """The paints of its even bands, from the root."""
    sway: float = Field(default=14.0, ge=0, le=60)
    """Degrees that it swings to each side by itself."""
    seconds: float = Field(default=2.4, ge=0.2, le=20)
    """For a swing there and back."""
    lag: float = Field(default=0.1, ge=0.01, le=0.5)
    """Seconds by which its tip trails a turn of the hips."""

    @model_validator(mode="after")
    def _joints_are_apart(self) -> Self:
        if any(dist(a, b) < 0.01 for a, b in pairwise(self.path)):
            raise ValueError("the points of a tail's path must be at least 0.01 m apart")
        return self
