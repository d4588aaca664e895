"""The map asset."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    Field,
    PrivateAttr,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    model_validator,
)

from sheliak.content import Definition, FeatureFile, Template
from sheliak.content.context import Context
from sheliak.content.faults import Fault, InvalidError
from sheliak.core import SheliakError, did_you_mean, wrap_angle
from sheliak.geometry import Mesh

from .brushes import Brush, Piece, Position, collision_of, pieces_of, turned
from .imported import Imported, Source
from .importing import import_level, route_named, walking
from .materials import Material, Sky
from .naming import plain_name
from .placements import PlacedActor, Platform, Start, View
from .points import with_points_turned

MAX_PIECES = 8000
"""Brushes, once repeats, prefabs and symmetry are counted."""
MAX_FACES = 100_000
_BELOW_THE_MESH = 10.0

_Path = tuple[str | int, ...]
_Placed = TypeVar("_Placed", Start, PlacedActor)


class Symmetry(Definition):
    """Adds a copy of the map, turned half way round the origin, with teams 1 and 2 exchanged."""

    swap: dict[str, str] = Field({}, max_length=64)
    """Pairs of materials that the copy exchanges."""

    def other(self, material: str) -> str:
        back = (first for first, second in self.swap.items() if second == material)
        return self.swap.get(material) or next(back, material)


@dataclass
class _TurnedActors:
    """Kept, since placing each actor asks for them all."""

    of: tuple[PlacedActor, ...] = field(default=(), compare=False)
    copies: tuple[PlacedActor, ...] = field(default=(), compare=False)


class Map(Definition):
    """A level: its geometry, starts, actors and sky."""

    asset_type = "maps"

    title: str = Field("", max_length=100)
    materials: dict[str, Material] = Field({}, max_length=128)
    prefabs: dict[str, tuple[Brush, ...]] = Field({}, max_length=128)
    brushes: tuple[Brush, ...] = Field((), max_length=4000)
    symmetry: Symmetry | None = None
    mesh: FeatureFile | None = None
    """A .glb, .gltf or .obj level. Its named nodes place things. Symmetry leaves it alone."""
    mesh_up: Literal["y", "z"] = "y"
    """Which axis is up in that file."""
    mesh_scale: float = Field(1.0, ge=0.0001, le=1000)
    """Metres to one of that file's units."""
    routes: dict[str, Annotated[tuple[Position, ...], Field(min_length=1, max_length=256)]] = Field(
        {}, max_length=256
    )
    """Named lists of points, for actors to walk."""
    starts: tuple[Start, ...] = Field((), max_length=256)
    platforms: tuple[Platform, ...] = Field((), max_length=16)
    actors: tuple[PlacedActor, ...] = Field((), max_length=1024)
    kill_height: float = Field(-30.0, ge=-5000, le=5000)
    sky: Sky = Sky()
    views: dict[str, View] = Field({}, max_length=64)

    _imported: Imported | None = PrivateAttr(None)
    _turned: _TurnedActors = PrivateAttr(default_factory=_TurnedActors)

    @model_validator(mode="wrap")
    @classmethod
    def _with_its_level(
        cls, table: Any, build: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> Self:
        level: Self = build(table)
        if not isinstance(table, dict):
            return level
        if level.mesh is not None:
            context = info.context if isinstance(info.context, Context) else None
            source = Source(level.mesh, level.mesh_up, level.mesh_scale)
            feature = getattr(table["mesh"], "feature", None)
            level._adopt(import_level(source, level.routes, context, feature))
        level._follow_routes()
        return level

    def _adopt(self, imported: Imported) -> None:
        """Fills in what the map's own text leaves open. Nobody else has the map yet."""
        self._imported, fields = imported, vars(self)
        fields["views"], fields["routes"] = (
            self.views | imported.views | self.views,
            imported.routes,
        )
        sun = {k: v for k, v in imported.sun.items() if k not in self.sky.model_fields_set}
        fields["sky"] = self.sky.model_copy(update=sun)
        if "kill_height" not in self.model_fields_set:
            lowest = float(imported.collision.vertices[:, 2].min(initial=0.0))
            fields["kill_height"] = min(self.kill_height, lowest - _BELOW_THE_MESH)

    def _follow_routes(self) -> None:
        actors = list(self.actors)
        for index, placed in enumerate(actors):
            try:
                if placed.route is not None:
                    actors[index] = walking(placed, route_named(placed.route, self.routes))
            except ValueError as error:
                raise InvalidError(Fault(("actors", index, "route"), str(error))) from None
        vars(self)["actors"] = tuple(actors)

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
        """The solid brushes and the level's file, without the platforms."""
        brushes, imported = collision_of(self.pieces()), self.imported_mesh()
        return brushes if imported is None else Mesh.joined([brushes, imported])

    def imported_mesh(self) -> Mesh | None:
        """What is solid in the level's file."""
        return self._imported.collision if self._imported else None

    def files(self) -> tuple[Path, ...]:
        """Those that a match reads for it, besides its own."""
        return tuple(self._imported.stamps) if self._imported else ()

    def material_for(self, name: str) -> str | None:
        """Which of `materials` a file's name means, whatever its case or its `.001`."""
        if name in self.materials:
            return name
        return next((key for key in self.materials if key.lower() == plain_name(name)), None)

    def surface_of(self, material: str) -> str:
        """What a foot that lands on this material sounds like."""
        found = self.materials.get(self.material_for(material) or material)
        in_file = self._imported.surfaces.get(material) if self._imported else None
        if in_file and not (found and "surface" in found.model_fields_set):
            return in_file
        return "Default" if found is None else self.materials.get(found.top or "", found).surface

    def all_starts(self, progress: Callable[[float], object] | None = None) -> tuple[Start, ...]:
        """Those written, their symmetric copies, then the level file's; or else made-up ones.

        Making them up bakes a navmesh, once, which tells its `progress`.
        """
        starts, imported = self._turned_starts, self._imported
        if imported is None:
            return starts
        if starts or imported.starts:
            return starts + tuple(start for _, start in imported.starts)
        if imported.chosen_starts is None:
            from .chosen_starts import choose_starts  # Loads Numba.

            try:
                imported.chosen_starts = choose_starts(
                    self.collision_mesh(), self.kill_height, progress
                )
            except SheliakError as error:
                hint = "; are `mesh_up` and `mesh_scale` right?"
                raise SheliakError(f"{self.mesh}: no starts can be chosen: {error}{hint}") from None
        return imported.chosen_starts

    @property
    def chooses_starts(self) -> bool:
        """Whether it has a level's file and no starts, and so makes some up."""
        return self._imported is not None and not (self.starts or self._imported.starts)

    def all_actors(self) -> tuple[PlacedActor, ...]:
        """Those written, their symmetric copies, then the level file's."""
        known = self._turned
        if self.symmetry is not None and known.of is not self.actors:
            paired = tuple(actor for actor in self.actors if not actor.once)
            known.copies = tuple(map(_with_points_turned, self._with_turned(paired)[len(paired) :]))
            known.of = self.actors
        copies = () if self.symmetry is None else known.copies
        from_nodes = self._imported.actors if self._imported else ()
        return (*self.actors, *copies, *(actor for _, actor in from_nodes))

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

    @cached_property
    def _turned_starts(self) -> tuple[Start, ...]:
        return self._with_turned(self.starts)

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


def _with_points_turned(placed: PlacedActor) -> PlacedActor:
    template = placed.pawn or placed.template
    if not isinstance(template, Template):
        return placed
    components = with_points_turned(placed.components or template.components)
    return placed if components is None else placed.model_copy(update={"components": components})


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
