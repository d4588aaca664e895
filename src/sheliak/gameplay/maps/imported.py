"""What a level's file adds to its map."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sheliak.core import SheliakError, Triple
from sheliak.geometry import Mesh
from sheliak.geometry.levels import LevelFile, LevelNode, read_level

from .naming import Meaning, meaning_of
from .placements import PlacedActor, Start, View


class Source(NamedTuple):
    path: Path
    up: str
    scale: float

    def read(self, *, drawn: bool = False) -> LevelFile:
        features = (folder for folder in self.path.parents if _is_feature(folder))
        root = next(features, self.path.parent)
        return read_level(self.path, root, up=self.up, scale=self.scale, drawn=drawn)

    def says(self, node: str, cause: object) -> str:
        return f"{self.path.name}: node {node[:80]!r}: {cause}"


@dataclass
class Imported:
    """Each placement comes with the name of its node."""

    source: Source
    stamps: dict[Path, tuple[int, int]]
    """Of the files that it came from, so that a map exported again is not equal to the old."""
    starts: list[tuple[str, Start]] = field(default_factory=list)
    actors: list[tuple[str, PlacedActor]] = field(default_factory=list)
    views: dict[str, View] = field(default_factory=dict)
    routes: dict[str, tuple[Triple, ...]] = field(default_factory=dict)
    surfaces: dict[str, str] = field(default_factory=dict)
    """By the names of the collision's materials."""
    sun: dict[str, Triple] = field(default_factory=dict)
    """The fields of a sky that the file's sun gives."""
    doubts: list[str] = field(default_factory=list)
    collision: Mesh = field(default_factory=lambda: Mesh.joined([]), compare=False)
    chosen_starts: tuple[Start, ...] | None = field(default=None, compare=False)
    """Those made up for a map with none, once they are needed."""


class Named(NamedTuple):
    name: str
    node: LevelNode
    meaning: Meaning


def named_nodes(file: LevelFile, source: Source, errors: list[str]) -> Iterator[Named]:
    """Every node in order. One that makes no sense adds to `errors`, and is ignored."""
    meanings: list[Meaning] = []
    for node in file.nodes:
        name, parent = node.name, None
        if node.parent >= 0:
            parent = meanings[node.parent]
            # Older exporters hang a camera below its object, to turn it.
            if node.fov is not None and name.endswith("_Orientation"):
                name = file.nodes[node.parent].name
        try:
            meanings.append(meaning_of(name, node, parent))
        except (ValueError, SheliakError) as error:
            errors.append(source.says(name, error))
            meanings.append(Meaning("ignore", "", 0))
        yield Named(name, node, meanings[-1])


def _is_feature(folder: Path) -> bool:
    return any(folder.glob("[Ff][Ee][Aa][Tt][Uu][Rr][Ee].[Tt][Oo][Mm][Ll]"))
