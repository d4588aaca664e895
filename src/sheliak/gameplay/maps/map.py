"""The map asset."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Literal, Self, TypeVar

from pydantic import Field, model_validator

from sheliak.content import Definition, FeatureFile
from sheliak.content.faults import Fault, InvalidError
from sheliak.core import did_you_mean, wrap_angle
from sheliak.geometry import Mesh, read_obj

from .brushes import Brush, Piece, collision_of, pieces_of, turned
from .materials import Material, Sky
from .placements import PlacedActor, Platform, Start, View

MAX_PIECES = 8000
"""Brushes, once repeats, prefabs and symmetry are counted."""
MAX_FACES = 100_000

_Path = tuple[str | int, ...]
_Placed = TypeVar("_Placed", Start, PlacedActor)


class Symmetry(Definition):
    """Adds a copy of the map, turned half way round the origin, with teams 1 and 2 exchanged."""

    swap: dict[str, str] = Field({}, max_length=64)
    """Pairs of materials that the copy exchanges."""

    def other(self, material: str) -> str:
        back = (first for first, second in self.swap.items() if second == material)
        return self.swap.get(material) or next(back, material)


class Map(Definition):
    asset_type = "maps"

    title: str = Field("", max_length=100)
    materials: dict[str, Material] = Field({}, max_length=128)
    prefabs: dict[str, tuple[Brush, ...]] = Field({}, max_length=128)
    brushes: tuple[Brush, ...] = Field((), max_length=4000)
    symmetry: Symmetry | None = None
    mesh: FeatureFile | None = None
    """An OBJ file, which is solid and drawn as it is. Symmetry leaves it alone."""
    mesh_up: Literal["y", "z"] = "y"
    starts: tuple[Start, ...] = Field((), max_length=256)
    platforms: tuple[Platform, ...] = Field((), max_length=16)
    actors: tuple[PlacedActor, ...] = Field((), max_length=1024)
    kill_height: float = Field(-30.0, ge=-5000, le=5000)
    sky: Sky = Sky()
    views: dict[str, View] = Field({}, max_length=64)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if faults := list(islice(self._unknown_names(), 50)):
            raise InvalidError(*faults)
        if any(brush.prefab is not None for parts in self.prefabs.values() for brush in parts):
            raise ValueError("a prefab cannot hold another prefab")
        for name, count, limit in (
            ("brushes", self._total(lambda _: 1), MAX_PIECES),
            ("faces", self._total(lambda brush: brush.faces), MAX_FACES),
        ):
            if count > limit:
                raise ValueError(f"the map has {count} {name} in all; the limit is {limit}")
        return self

    def _total(self, cost: Callable[[Brush], int]) -> int:
        """Counts every copy, without making any."""
        costs = {
            name: sum(cost(b) * b.repeat for b in parts) for name, parts in self.prefabs.items()
        }
        return sum(
            brush.repeat
            * (cost(brush) if brush.prefab is None else costs[brush.prefab])
            * (2 if self.symmetry and not brush.once else 1)
            for _, brush in self._written_brushes(prefabs=False)
        )

    def _written_brushes(self, *, prefabs: bool) -> Iterator[tuple[_Path, Brush]]:
        lists: dict[_Path, tuple[Brush, ...]] = {("brushes",): self.brushes}
        lists |= {("platforms", n, "brushes"): p.brushes for n, p in enumerate(self.platforms)}
        if prefabs:
            lists |= {("prefabs", name): parts for name, parts in self.prefabs.items()}
        for path, brushes in lists.items():
            yield from (((*path, n), brush) for n, brush in enumerate(brushes))

    def _unknown_names(self) -> Iterator[Fault]:
        used: list[tuple[_Path, str | None]] = []
        for path, brush in self._written_brushes(prefabs=True):
            used.append(((*path, "material"), brush.material))
            if brush.prefab is not None and brush.prefab not in self.prefabs:
                hint = did_you_mean(brush.prefab, self.prefabs)
                yield Fault((*path, "prefab"), f"unknown prefab {brush.prefab!r}{hint}")
        for key, material in self.materials.items():
            path = ("materials", key)
            used += [((*path, f), getattr(material, f)) for f in ("top", "bottom", "frame")]
            used += [((*path, "bands", n), band.material) for n, band in enumerate(material.bands)]
        swaps = self.symmetry.swap.items() if self.symmetry else ()
        used += [(("symmetry", "swap", pair[0]), name) for pair in swaps for name in pair]
        for path, name in used:
            if name is not None and name not in self.materials:
                yield Fault(path, f"unknown material {name!r}{did_you_mean(name, self.materials)}")

    def pieces(self) -> list[Piece]:
        """Every brush where it ends up."""
        written = list(pieces_of(self.brushes, self.prefabs))
        if self.symmetry is None:
            return written
        other = self.symmetry.other
        return written + [
            replace(piece.moved((0, 0, 0), 180), material=other(piece.material), turned=True)
            for piece in written
            if not piece.once
        ]

    def collision_mesh(self) -> Mesh:
        """The solid brushes and the OBJ file, without the platforms."""
        brushes, imported = collision_of(self.pieces()), self.imported_mesh()
        return brushes if imported is None else Mesh.joined([brushes, imported])

    def imported_mesh(self) -> Mesh | None:
        return None if self.mesh is None else read_obj(self.mesh, self.mesh_up)

    def surface_of(self, material: str) -> str:
        """What a foot that lands on this material sounds like."""
        found = self.materials.get(material)
        return "Default" if found is None else self.materials.get(found.top or "", found).surface

    def all_starts(self) -> tuple[Start, ...]:
        return self._with_turned(self.starts)

    def all_actors(self) -> tuple[PlacedActor, ...]:
        paired = tuple(actor for actor in self.actors if not actor.once)
        return self.actors + self._with_turned(paired)[len(paired) :]

    def all_platforms(self) -> tuple[Platform, ...]:
        if self.symmetry is None:
            return self.platforms
        return self.platforms + tuple(
            platform.model_copy(
                update={
                    "waypoints": tuple(turned(point, 180) for point in platform.waypoints),
                    "brushes": tuple(_turned_brushes(platform.brushes, self.symmetry)),
                }
            )
            for platform in self.platforms
        )

    def _with_turned(self, written: tuple[_Placed, ...]) -> tuple[_Placed, ...]:
        if self.symmetry is None:
            return written
        return written + tuple(
            placed.model_copy(
                update={
                    "position": turned(placed.position, 180),
                    "yaw": wrap_angle(placed.yaw + 180),
                    "team": {1: 2, 2: 1}.get(placed.team or 0, placed.team),
                }
            )
            for placed in written
        )


def _turned_brushes(brushes: Iterable[Brush], symmetry: Symmetry) -> Iterator[Brush]:
    for brush in brushes:
        yield brush.model_copy(
            update={
                "position": turned(brush.position, 180),
                "step": turned(brush.step, 180),
                "yaw": wrap_angle(brush.yaw + 180),
                "material": brush.material and symmetry.other(brush.material),
            }
        )
