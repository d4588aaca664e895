"""Brushes: the solids that a map is built from."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sheliak.content import Definition
from sheliak.core import Triple
from sheliak.geometry import Mesh, shapes
from sheliak.geometry.shapes import Solid

from .materials import CLIP, Band

Coordinate = Annotated[float, Field(ge=-2000, le=2000)]
Position = tuple[Coordinate, Coordinate, Coordinate]
Length = Annotated[float, Field(ge=0.005, le=2000)]
Angle = Annotated[float, Field(ge=-360, le=360)]

Shape = Literal["box", "ramp", "stairs", "cylinder", "ring", "arch", "dome", "sphere", "rock"]


class Brush(Definition):
    """One shape, or one use of a prefab, or a row of either."""

    shape: Shape = "box"
    prefab: str | None = None
    position: Position = (0.0, 0.0, 0.0)
    """The middle of its base."""
    size: tuple[Length, Length, Length] = (1.0, 1.0, 1.0)
    yaw: Angle = 0.0
    pitch: Angle = 0.0
    roll: Angle = 0.0
    material: str | None = None
    solid: bool = True
    visible: bool = True
    once: bool = False
    """Left out of the map's symmetry."""
    repeat: int = Field(1, ge=1, le=128)
    step: Position = (0.0, 0.0, 0.0)
    """From each copy to the next."""
    turn: Angle = 0.0
    """From each copy to the next, about the origin."""
    spin: Angle = 0.0
    """Degrees a second about its own position, for decoration."""
    sides: int = Field(16, ge=3, le=48)
    bevel: float = Field(0.0, ge=0, le=1000)
    taper: float = Field(1.0, ge=0, le=8)
    thickness: float = Field(0.0, ge=0, le=1000)
    arc: float = Field(360.0, gt=0, le=360)
    opening: tuple[Length, Length] = (2.4, 3.0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        width, depth, height = self.size
        if self.material is None and self.prefab is None and self.visible:
            raise ValueError("a visible brush needs a material or a prefab")
        if self.prefab is not None and (self.pitch or self.roll or self.spin):
            raise ValueError("a prefab turns only by yaw")
        if self.shape == "arch" and (self.opening[0] >= width or self.opening[1] >= height):
            raise ValueError(f"the opening {self.opening} does not fit an arch of size {self.size}")
        if self.shape == "ring" and not 0.005 <= self.thickness < min(width, depth) / 2:
            raise ValueError("a ring needs a thickness, less than its radius")
        if self.shape == "stairs" and height > 50:
            raise ValueError("a flight of stairs is at most 50 m tall")
        if self.shape == "rock" and self.taper > 1:
            raise ValueError("a rock's taper is at most 1")
        if self.spin and self.solid:
            raise ValueError("a spinning brush needs solid = false")
        return self

    @property
    def faces(self) -> int:
        """About how many faces one copy has."""
        match self.shape:
            case "dome" | "sphere":
                return self.sides * self.sides // 2
            case "cylinder" | "ring" | "rock":
                return self.sides * 6
            case "stairs":
                return 6 + round(self.size[2] * 24)
            case _:
                return 28 if self.shape == "arch" else 10

    def form(self, *, colliding: bool = False) -> Solid:
        """The shape about its own origin."""
        match self.shape:
            case "box":
                return shapes.box(self.size, self.bevel, self.taper)
            case "ramp":
                return shapes.ramp(self.size, self.thickness)
            case "stairs":
                return shapes.ramp(self.size) if colliding else shapes.stairs(self.size)
            case "cylinder":
                return shapes.cylinder(self.size, self.sides, self.taper)
            case "ring":
                # Rings tilt about their middle, so that several can share a centre.
                ring = shapes.ring(self.size, self.thickness, self.sides, self.arc)
                tilted = self.pitch or self.roll
                return ring.placed((0.0, 0.0, -self.size[2] / 2)) if tilted else ring
            case "arch":
                return shapes.arch(self.size, self.opening, self.bevel)
            case "dome":
                return shapes.dome(self.size, self.sides)
            case "sphere":
                return shapes.sphere(self.size, self.sides)
            case "rock":
                seed = round(sum(self.size) * 100 + sum(map(abs, self.position)) * 7)
                return shapes.rock(self.size, self.sides, self.taper, seed)

    def trim(self, band: Band) -> Solid | None:
        """The band's shape about the brush's origin, or None where it does not apply."""
        width, depth, height = self.size
        low = band.at if band.at >= 0 else height + band.at
        high = low + band.height
        if low < 0 or high > height + 1e-6 or self.taper != 1:
            return None
        if high > height - 1e-6:
            high += 0.012  # A cap: clear of the face that it covers.
        size = (width + 2 * band.out, depth + 2 * band.out, high - low)
        if self.shape == "arch" and low < self.opening[1]:
            pier = (width - self.opening[0]) / 2
            part, x = shapes.box((pier + 2 * band.out, *size[1:])), (width - pier) / 2
            return Solid.joined(part.placed((side * x, 0.0, low)) for side in (-1, 1))
        if self.shape in ("box", "arch"):
            form = shapes.box(size, self.bevel if self.shape == "box" else 0.0)
        elif self.shape == "cylinder":
            form = shapes.cylinder(size, self.sides)
        elif self.shape == "ring" and not (self.pitch or self.roll):
            form = shapes.ring(size, self.thickness + 2 * band.out, self.sides, self.arc)
        else:
            return None
        return form.placed((0.0, 0.0, low))

    def frame(self) -> Solid | None:
        """The lining of an arch's opening."""
        width, height = self.opening
        if self.shape != "arch" or min(width, height) < 0.5:
            return None
        size = (width + 0.36, self.size[1] + 0.14, min(height + 0.18, self.size[2] - 0.01))
        return shapes.arch(size, (width - 0.12, height - 0.06), self.bevel)


@dataclass(frozen=True)
class Piece:
    """One copy of a brush, where it ends up."""

    brush: Brush
    position: Triple
    yaw: float
    material: str
    solid: bool
    visible: bool
    once: bool
    turned: bool = False
    """Whether it is in the half that symmetry adds."""

    def place(self, form: Solid) -> Solid:
        return form.placed(self.position, self.yaw, self.brush.pitch, self.brush.roll)

    def moved(self, offset: Triple, yaw: float) -> "Piece":
        x, y, z = turned(self.position, yaw)
        position = (x + offset[0], y + offset[1], z + offset[2])
        return replace(self, position=position, yaw=self.yaw + yaw)


def turned(point: Triple, yaw: float) -> Triple:
    c, s = shapes.cos_sin(yaw)
    x, y, z = point
    return (c * x - s * y, s * x + c * y, z)


def pieces_of(brushes: Iterable[Brush], prefabs: Mapping[str, Iterable[Brush]]) -> Iterator[Piece]:
    """Unrolls repeats and prefabs."""
    for brush in brushes:
        for copy in range(brush.repeat):
            x, y, z = (a + b * copy for a, b in zip(brush.position, brush.step, strict=True))
            position, yaw = turned((x, y, z), brush.turn * copy), brush.yaw + brush.turn * copy
            if brush.prefab is None:
                material = brush.material or CLIP
                yield Piece(brush, position, yaw, material, brush.solid, brush.visible, brush.once)
                continue
            for part in pieces_of(prefabs[brush.prefab], {}):
                yield replace(
                    part.moved(position, yaw),
                    solid=part.solid and brush.solid,
                    visible=part.visible and brush.visible,
                    once=brush.once,
                )


def collision_of(pieces: Iterable[Piece]) -> Mesh:
    return Mesh.joined(
        piece.place(piece.brush.form(colliding=True)).mesh(piece.material)
        for piece in pieces
        if piece.solid
    )
