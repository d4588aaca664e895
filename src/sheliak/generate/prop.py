"""Props: rigid models, such as weapons, written as a list of parts."""

from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from math import dist
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from ..content import Definition
from ..core import did_you_mean
from ..motion.rig import ColouredMesh, Hold, PropModel
from .fields import Angle, Colour, Coordinate, Length, Position, Share
from .pieces import Paint, joined, moved, paired
from .rounded import ellipsoid, horn, ring
from .silhouette import side_view
from .solids import box, counter_clockwise, cylinder, slab

MAX_PARTS = 256
MAX_OUTLINE = 64
MAX_PATH = 16

_NEEDS = {
    "box": ("size",),
    "cylinder": ("radius", "length"),
    "outline": ("points", "width"),
    "ellipsoid": ("size",),
    "ring": ("size", "radius"),
    "horn": ("path", "radii"),
}
_TAKES = {
    "box": ("bevel",),
    "cylinder": ("end_radius", "sides"),
    "outline": ("bevel",),
    "ellipsoid": ("sides",),
    "ring": ("sides",),
    "horn": ("sides", "flat", "bands"),
}


def check_paints(used: Iterable[str], known: Collection[str], where: str = "") -> None:
    for name in used:
        if name not in known:
            raise ValueError(f"{where}there is no paint {name!r}{did_you_mean(name, known)}")


class PropPaint(Definition):
    colour: Colour
    gloss: Share = 0.5
    glow: Share = 0.0
    team: Share = 0.0
    """How far the colour is multiplied by the team's."""

    def mixed(self) -> Paint:
        return Paint(self.colour, self.gloss, self.team, self.glow)


class PropPart(Definition):
    """One solid.

    A box, an ellipsoid or a level ring is about `at`, and a cylinder runs from it along +Y. An
    outline of (y, z) is made thick, and a horn curves through its `path`.
    """

    shape: Literal["box", "cylinder", "outline", "ellipsoid", "ring", "horn"]
    paint: str
    at: Position = (0.0, 0.0, 0.0)
    angles: tuple[Angle, Angle, Angle] = (0.0, 0.0, 0.0)
    """Yaw, pitch and roll."""
    mirror: bool = False
    """Repeat it on the other side."""
    size: tuple[Length, Length, Length] = (0.1, 0.1, 0.1)
    radius: Length = 0.1
    end_radius: Length | None = None
    length: Length = 0.1
    sides: int = Field(default=8, ge=3, le=64)
    points: tuple[tuple[Coordinate, Coordinate], ...] = Field(default=(), max_length=MAX_OUTLINE)
    width: Length = 0.1
    bevel: float = Field(default=0.0, ge=0, le=1)
    path: tuple[Position, ...] = Field(default=(), min_length=2, max_length=MAX_PATH)
    radii: tuple[Length, ...] = Field(default=(), min_length=1, max_length=MAX_PATH)
    """Spread evenly along the path."""
    flat: float = Field(default=1.0, ge=0.05, le=4)
    """Scales a horn from front to back, or from top to bottom if it starts along Y."""
    bands: tuple[str, ...] = Field(default=(), max_length=MAX_PATH)
    """The paints of further even bands, after the first."""

    @model_validator(mode="after")
    def _fits_its_shape(self) -> Self:
        own = (*_NEEDS[self.shape], *_TAKES[self.shape])
        for name in _NEEDS[self.shape]:
            if name not in self.model_fields_set:
                raise ValueError(f"the shape {self.shape!r} needs {name!r}")
        for names in (*_NEEDS.values(), *_TAKES.values()):
            for name in names:
                if name in self.model_fields_set and name not in own:
                    raise ValueError(f"the shape {self.shape!r} takes no {name!r}")
        if self.shape == "outline":
            counter_clockwise(self.points)
        if any(dist(a, b) < 0.001 for a, b in pairwise(self.path)):
            raise ValueError("the points of a path must be at least 0.001 m apart")
        return self

    def mesh(self, paints: Mapping[str, Paint]) -> ColouredMesh:
        paint = paints[self.paint]
        if self.shape == "box":
            piece = box(self.size, paint, self.bevel)
        elif self.shape == "cylinder":
            piece = cylinder(self.radius, self.length, paint, self.end_radius, self.sides)
        elif self.shape == "ellipsoid":
            piece = ellipsoid(self.size, paint, self.sides)
        elif self.shape == "ring":
            piece = ring(self.size, self.radius, paint, self.sides)
        elif self.shape == "horn":
            bands = [paint, *(paints[name] for name in self.bands)]
            piece = horn(self.path, self.radii, bands, self.sides, self.flat)
        else:
            piece = slab(self.points, self.width, paint, self.bevel)
        piece = moved(piece, self.at, self.angles)
        return paired(piece) if self.mirror else piece


class Prop(Definition):
    """Its origin is the middle of the right hand's grip, and it points along +Y."""

    asset_type = "props"

    hold: Hold = "rifle"
    sockets: Annotated[dict[str, Position], Field(max_length=32)] = Field(default_factory=dict)
    """A weapon has `muzzle` and `left_hand`."""
    paints: Annotated[dict[str, PropPaint], Field(max_length=MAX_PARTS)]
    parts: tuple[PropPart, ...] = Field(min_length=1, max_length=MAX_PARTS)

    @model_validator(mode="after")
    def _paints_exist(self) -> Self:
        for part in self.parts:
            check_paints((part.paint, *part.bands), self.paints)
        return self

    def build(self) -> PropModel:
        paints = {name: paint.mixed() for name, paint in self.paints.items()}
        mesh = joined(part.mesh(paints) for part in self.parts)
        return PropModel(mesh, self.hold, dict(self.sockets))

    def silhouette(self, width: int, height: int) -> NDArray[np.uint8]:
        """An alpha image of its side, pointing right: `height` rows from the top."""
        return side_view(self.build().mesh, width, height)
