"""Turns a map's brushes into patches: flat quads and triangles, in arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sheliak.gameplay.maps import Map, Material
from sheliak.gameplay.maps.brushes import Piece, pieces_of, turned
from sheliak.geometry.shapes import Solid

Array = NDArray[Any]

_UP = np.array([0.0, 0.0, 1.0])
_SMOOTH_SIDES = 12
UNKNOWN = Material(pattern="tiles")
"""For the materials of a level's file that neither it nor the map describes."""


@dataclass(frozen=True)
class Part:
    """A solid to draw. Body 0 stands still; the others move as wholes."""

    solid: Solid
    materials: tuple[str, str, str]
    """Of the faces that look down, sideways and up."""
    yaw: float = 0.0
    body: int = 0
    edges: float = 1.0


@dataclass(frozen=True)
class Patches:
    """A face of more than four corners is a fan of patches. A triangle repeats its last corner."""

    corners: Array
    """P × 4 × 3."""
    rims: Array
    """P × 4 × 4: planes through the nearest edges of the patch's face, looking inward."""
    face: Array
    """P: which face each belongs to. The rest are by face."""
    axes: Array
    """F × 3 × 3: across, up and out."""
    material: Array
    body: Array
    edges: Array
    materials: tuple[Material, ...]


def parts_of(level: Map) -> tuple[list[Part], list[Piece]]:
    """What to draw, and the spinning pieces. Bodies count the platforms first, then those."""
    parts: list[Part] = []
    platforms = level.all_platforms()
    for index, platform in enumerate(platforms):
        for piece in pieces_of(platform.brushes, {}):
            in_copy = index >= len(level.platforms)
            parts += _dressed(level, piece, index + 1, in_copy)
    spinners: list[Piece] = []
    for piece in level.pieces():
        if piece.brush.spin and piece.visible:
            spinners.append(piece)
            x, y, z = piece.position
            centred = piece.moved((-x, -y, -z), 0.0)
            parts += _dressed(level, centred, len(platforms) + len(spinners), piece.turned)
        else:
            parts += _dressed(level, piece, 0, piece.turned)
    return parts, spinners


def _dressed(level: Map, piece: Piece, body: int, in_copy: bool) -> Iterator[Part]:
    """The piece and its bands."""
    if not piece.visible:
        return
    brush, material = piece.brush, level.materials[piece.material]
    # In the turned half, a material that was itself exchanged already names the right trim.
    swap = level.symmetry if in_copy else None
    if swap and swap.other(piece.material) != piece.material:
        swap = None

    def named(name: str) -> str:
        return swap.other(name) if swap else name

    rounded = brush.shape in ("cylinder", "ring", "dome", "sphere") and brush.sides >= _SMOOTH_SIDES
    edges = 0.0 if rounded else 1.0
    bottom, top = (
        named(name) if name else piece.material for name in (material.bottom, material.top)
    )
    yield Part(piece.place(brush.form()), (bottom, piece.material, top), piece.yaw, body, edges)
    trims = [(brush.trim(band), band.material) for band in material.bands]
    if material.frame:
        trims.append((brush.frame(), material.frame))
    for form, name in trims:
        if form:
            yield Part(piece.place(form), (named(name),) * 3, piece.yaw, body, edges)


def patches_of(parts: list[Part], known: dict[str, Material]) -> Patches:
    names = list(dict.fromkeys(name for part in parts for name in part.materials))
    whole = Solid.joined(part.solid for part in parts)
    owner = np.repeat(np.arange(len(parts)), [len(part.solid.faces) for part in parts])
    sizes = np.array([len(face) for face in whole.faces], int)
    normals = np.zeros((len(sizes), 3))
    corners, rims, faces = [np.zeros((0, 4, 3))], [np.zeros((0, 4, 4))], [np.zeros(0, int)]
    for size in np.unique(sizes):
        chosen = np.flatnonzero(sizes == size)
        loops = whole.vertices[np.array([whole.faces[index] for index in chosen])]
        centres = loops.mean(axis=1, keepdims=True)
        normals[chosen] = unit(np.cross(loops - centres, np.roll(loops, -1, 1) - centres).sum(1))
        planes = inward_planes(loops, normals[chosen])
        if size <= 4:
            order = [0, 1, 2, size - 1]
            corners.append(loops[:, order])
            rims.append(planes[:, order])
            faces.append(chosen)
            continue
        for side in range(size):
            after = (side + 1) % size
            fan = (loops[:, side], loops[:, after], centres[:, 0], centres[:, 0])
            corners.append(np.stack(fan, axis=1))
            rims.append(planes[:, [side - 1, side, after, after]])
            faces.append(chosen)

    def by_face(values: list[Any], kind: type, *shape: int) -> Array:
        return np.array(values, kind).reshape(-1, *shape)[owner]

    normals[~normals.any(axis=1)] = _UP  # Faces of no area.
    level_across = np.array([turned((1, 0, 0), part.yaw) for part in parts]).reshape(-1, 3)[owner]
    flat = np.abs(normals[:, 2:]) > 0.9999
    up = unit(np.cross(normals, np.where(flat, level_across, np.cross(_UP, normals))))
    choices = by_face([names.index(name) for part in parts for name in part.materials], int, 3)
    facing = np.digitize(normals[:, 2], (-0.7, 0.7))
    return Patches(
        corners=np.concatenate(corners),
        rims=np.concatenate(rims),
        face=np.concatenate(faces),
        axes=np.stack([np.cross(up, normals), up, normals], axis=1),
        material=choices[np.arange(len(facing)), facing],
        body=by_face([part.body for part in parts], int),
        edges=by_face([part.edges for part in parts], float),
        materials=tuple(known.get(name, UNKNOWN) for name in names),
    )


def unit(vectors: Array) -> Array:
    result: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20)
    return result


def inward_planes(loops: Array, normals: Array) -> Array:
    """For each edge of each loop, (a, b, c, d) such that ax + by + cz + d is the way in from it."""
    inward = unit(np.cross(normals[:, None], np.roll(loops, -1, axis=1) - loops))
    return np.concatenate([inward, -(inward * loops).sum(axis=2, keepdims=True)], axis=2)
