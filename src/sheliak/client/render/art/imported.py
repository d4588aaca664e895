"""What is drawn of a level's file: its visible triangles, their paints, and its lamps."""

from dataclasses import dataclass, field
from math import cos, radians

import numpy as np

from sheliak.gameplay.maps import Map, Material
from sheliak.gameplay.maps.imported import Source, named_nodes
from sheliak.geometry.levels import LevelNode, Paint, Skin
from sheliak.geometry.shapes import Solid

from .decoding import decode, log
from .patches import UNKNOWN, Array, Part, unit

_LARGEST_PICTURE = 2048
_CANDELA = 1 / (683 * np.pi)
"""Makes a lamp as bright as Blender shows it."""
_MAX_LAMPS = 256


@dataclass(frozen=True, eq=False)
class Coat:
    """A material of the file's own, ready to draw."""

    paint: Paint
    picture: Array | None
    emission_picture: Array | None


@dataclass
class ImportedArt:
    """Its arrays run through the triangles of its parts, in order."""

    parts: list[Part] = field(default_factory=list)
    materials: dict[str, Material] = field(default_factory=dict)
    """For the light bake, which knows only each material's mean colour."""
    coats: list[Coat] = field(default_factory=list)
    coat: Array = field(default_factory=lambda: np.zeros(0, int))
    """Which of `coats` each triangle wears; -1 if the map describes its material."""
    corners: Array = field(default_factory=lambda: np.zeros((0, 3, 9)))
    """Each corner's normal (or zeros), place in the picture, and colour with opacity."""
    lamps: Array = field(default_factory=lambda: np.zeros((0, 10)))
    """Power, position, aim, and the cosine of the cone."""


def imported_art(level: Map) -> ImportedArt:
    art = ImportedArt()
    if level.mesh is None:
        return art
    source = Source(level.mesh, level.mesh_up, level.mesh_scale)
    file = source.read(drawn=True)
    for warning in file.warnings:
        log.warning("%s", warning)
    by_material: dict[str, list[Skin]] = {}
    lamps = []
    for _, node, meaning in named_nodes(file, source, []):
        if meaning.role == "mesh" and meaning.properties.get("visible", True):
            for skin in node.skins:
                by_material.setdefault(skin.material, []).append(skin)
        if node.light and not node.light.sun and not meaning.properties.get("ignore"):
            lamps.append(_lamp(node))
    art.lamps = np.array(lamps[:_MAX_LAMPS]).reshape(-1, 10)

    pictures: dict[bytes | None, Array | None] = {None: None}
    coats, corners = [art.coat], [art.corners]
    for name, skins in by_material.items():
        points = np.concatenate([skin.positions[skin.triangles] for skin in skins])
        corners.append(np.concatenate([_corners(skin) for skin in skins]))
        paint, key = file.paints.get(name), level.material_for(name)
        described = level.materials[key] if key else UNKNOWN
        if key and described.model_fields_set - {"surface"}:
            paint = None
        elif paint is None and corners[-1][..., 5:].min() < 1:
            paint = Paint(two_sided=True)
        if paint is None:
            name = key or f"{source.path}#{name}"
            names = (described.bottom or name, name, described.top or name)
        else:
            for data in (paint.picture, paint.emission_picture):
                if data is not None and data not in pictures:
                    pictures[data] = decode(data, _LARGEST_PICTURE, f"{source.path}: {name!r}")
            art.coats.append(Coat(paint, pictures[paint.picture], pictures[paint.emission_picture]))
            corners[-1][..., 5:] *= (*paint.colour, paint.opacity)
            names = (f"{source.path}#{name}",) * 3
            art.materials[names[0]] = _for_the_bake(art.coats[-1], corners[-1][..., 5:8])
        # The window takes light to be the square of a colour, not its 2.2nd power.
        corners[-1][..., 5:8] = np.clip(corners[-1][..., 5:8], 0, 1) ** (2 / 2.2)
        coats.append(np.full(len(points), -1 if paint is None else len(art.coats) - 1))
        faces = tuple(map(tuple, np.arange(len(points) * 3).reshape(-1, 3).tolist()))
        art.parts.append(Part(Solid(points.reshape(-1, 3), faces), names, edges=0.0))
    art.coat, art.corners = np.concatenate(coats), np.concatenate(corners)
    return art


def _corners(skin: Skin) -> Array:
    columns = np.zeros((len(skin.positions), 9))
    columns[:, :3] = 0.0 if skin.normals is None else skin.normals
    columns[:, 3:5] = 0.0 if skin.uvs is None else skin.uvs
    columns[:, 5:] = 1.0 if skin.colours is None else np.clip(skin.colours, 0, 1)
    return columns[skin.triangles]


def _for_the_bake(coat: Coat, colours: Array) -> Material:
    albedo = colours.mean(axis=(0, 1)) * _mean_light(coat.picture)
    emission = np.multiply(coat.paint.emission, _mean_light(coat.emission_picture))
    glow = float(emission.max())
    red, green, blue = np.sqrt(emission / glow if glow > 0.5 else albedo).tolist()
    gloss = min(max(1 - coat.paint.roughness, 0.0), 1.0) ** 2
    return Material(colour=(red, green, blue), glow=min(glow, 16.0) * (glow > 0.5), gloss=gloss)


def _mean_light(picture: Array | None) -> Array:
    if picture is None:
        return np.ones(3)
    step = max(1, len(picture) // 64)
    return np.asarray(np.square(picture[::step, ::step, :3] / 255.0).mean(axis=(0, 1)))


def _lamp(node: LevelNode) -> list[float]:
    assert node.light is not None
    power = np.multiply(node.light.colour, node.light.intensity * _CANDELA)
    return [*power, *node.matrix[3, :3], *unit(node.aim), cos(radians(node.light.cone))]
