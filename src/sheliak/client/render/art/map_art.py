"""Builds a map's vertex arrays and pictures."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sheliak.core import Triple
from sheliak.gameplay.maps import CLIP, Map

from .atlas import Atlas, atlas_of
from .cache import cached
from .imported import Coat, ImportedArt, imported_art
from .patches import Array, Patches, parts_of, patches_of
from .patterns import PATTERNS, cloud_picture, pattern_layers

VERTEX_COLUMNS = (
    ("vertex", 3),
    ("normal", 3),
    ("across", 3),
    ("places", 4),  # In the pattern, and in the light map.
    ("paint", 4),  # Albedo, and glow.
    ("finish", 3),  # Pattern, gloss, edge brightness.
    ("rims", 4),  # Metres to the face's nearest edges.
)

_MARGIN = np.array([3.0, 3.0, 1.0])
_HEADROOM = 9.0
_BATCH = 12.0
"""Metres across. Batches are drawn nearest first, which spares hidden pixels."""


@dataclass(frozen=True)
class Batch:
    vertices: Array
    triangles: Array
    body: int
    """0 stands still; then come the platforms, then the spinners."""
    distant: bool
    """Scenery, beyond the shadows and the baked light."""
    backdrop: bool
    """Mostly hidden by other batches, so best drawn after them."""
    coat: Coat | None = None
    """A material from the level's file. `places` then begins with a place in its pictures, and
    `paint` ends with opacity."""


@dataclass(frozen=True)
class MapArt:
    batches: tuple[Batch, ...]
    spinners: tuple[tuple[Triple, float], ...]
    """Each one's position, and degrees a second."""
    halos: Array
    """For each glowing sphere: its centre, its radius and its colour."""
    low: Array
    high: Array
    """The box that has shadows and baked light."""
    light_map: Array
    probes: Array
    patterns: Array
    clouds: Array


def build_map_art(level: Map, progress: Callable[[float], object] | None = None) -> MapArt:
    """Takes seconds the first time that a map is seen. `progress` hears shares from 0 to 1."""
    report = progress or (lambda _: None)
    parts, spinners = parts_of(level)
    imported = imported_art(level)
    parts += imported.parts
    patches = patches_of(parts, level.materials | imported.materials)
    low, high = _play_box(level, imported)
    least, most = patches.corners.min(axis=1), patches.corners.max(axis=1)
    middles = (least + most) / 2
    body = patches.body[patches.face]
    near = ((middles > low) & (middles < high)).all(axis=1) | (body > 0)
    # Nobody sees the underside of the ground.
    underside = (patches.axes[patches.face, 2, 2] < -0.9) & (
        most[:, 2] < low[2] + _MARGIN[2] + 0.01
    )
    detailed = np.zeros(len(patches.axes), bool)
    detailed[patches.face[near & ~underside & (body == 0)]] = True
    atlas = atlas_of(patches, detailed)
    report(0.05)

    def bake() -> list[Array]:
        from .bake import Bake  # Loads Numba, which a cached map does without.

        baker = Bake(patches, atlas, level.sky, low, high, imported.lamps)
        report(0.25)
        return [baker.light_map(lambda share: report(0.25 + 0.7 * share)), baker.probes()]

    def unbaked() -> list[Array]:
        return [np.full(shape, 128, np.uint8) for shape in ((2, 2, 4), (2, 2, 2, 4))]

    arrays = (patches.corners, patches.material, patches.body, low, high, imported.lamps)
    settings = repr((patches.materials, level.sky)).encode()
    inputs = [*(array.tobytes() for array in arrays), settings]
    light_map, probes = cached(inputs, bake) if parts else unbaked()
    patterns, clouds = cached([], lambda: [pattern_layers(), cloud_picture()])

    vertices = _vertices(patches, atlas)
    coat = _put_on_coats(vertices, patches, imported)
    cells = np.where((near & (body == 0))[:, None], middles[:, :2] // _BATCH, 0).astype(int)
    # Wide floors lie behind everything, so they keep to a batch of their own.
    wide = near & ((most - least)[:, :2].min(axis=1) > _BATCH)
    cells[wide] = 0
    cells[~near] = np.sign(middles[~near, :2])
    keys, group = np.unique(
        np.column_stack([body, ~near, wide, coat, cells]), axis=0, return_inverse=True
    )
    coats = [*imported.coats, None]
    batches = tuple(
        _batch(
            vertices[group.ravel() == index], int(key[0]), bool(key[1]), bool(key[2]), coats[key[3]]
        )
        for index, key in enumerate(keys)
    )
    report(1.0)
    turning = tuple((piece.position, piece.brush.spin) for piece in spinners)
    return MapArt(batches, turning, _halos(level), low, high, light_map, probes, patterns, clouds)


def _halos(level: Map) -> Array:
    rows = []
    for piece in level.pieces():
        brush = piece.brush
        if piece.visible and brush.shape == "sphere" and level.materials[piece.material].glow >= 2:
            (x, y, z), radius = piece.position, brush.size[2] / 2
            rows.append((x, y, z + radius, radius, *level.materials[piece.material].colour))
    return np.array(rows).reshape(-1, 7)


def _play_box(level: Map, imported: ImportedArt) -> tuple[Array, Array]:
    mesh = level.collision_mesh()
    seen = np.array([name.partition(" (")[0] != CLIP for name in mesh.materials])[mesh.material_ids]
    if imported.parts and not seen.any():
        seen = ~seen  # All that is drawn is decoration, over collision of its own.
    points = mesh.corners[seen].reshape(-1, 3) if seen.any() else np.zeros((1, 3))
    return points.min(axis=0) - _MARGIN, points.max(axis=0) + np.array([*_MARGIN[:2], _HEADROOM])


def _vertices(patches: Patches, atlas: Atlas) -> Array:
    """Patches × 4 × the columns."""
    face, corners = patches.face, patches.corners
    axes = patches.axes[face]
    table = np.array(
        [
            (*np.square(m.colour), m.glow, PATTERNS.index(m.pattern), m.gloss, m.edges, m.scale)
            for m in patches.materials
        ]
    ).reshape(-1, 8)[patches.material[face]]
    table[:, 6] *= patches.edges[face]
    points = np.concatenate([corners, np.ones((len(face), 4, 1))], axis=2)

    def each_corner(values: Array) -> Array:
        return values[:, None].repeat(4, axis=1)

    columns = [
        corners,
        each_corner(axes[:, 2]),
        each_corner(axes[:, 0]),
        corners @ axes[:, :2].transpose(0, 2, 1) / table[:, 7, None, None],
        points @ atlas.to_texel[face].transpose(0, 2, 1) / atlas.shape[::-1],
        each_corner(table[:, :7]),
        points @ patches.rims.transpose(0, 2, 1),
    ]
    return np.concatenate(columns, axis=2).astype(np.float32)


def _put_on_coats(vertices: Array, patches: Patches, imported: ImportedArt) -> Array:
    """Gives the file's triangles their own corners, and says which coat each patch wears."""
    triangle = patches.face - (len(patches.axes) - len(imported.coat))
    coat = np.full(len(triangle), -1)
    coat[triangle >= 0] = imported.coat[triangle[triangle >= 0]]
    worn = coat >= 0
    corners = imported.corners[triangle[worn]][:, [0, 1, 2, 2]]
    smooth = corners[..., :3].any(axis=2, keepdims=True)
    vertices[worn, :, 3:6] = np.where(smooth, corners[..., :3], vertices[worn, :, 3:6])
    vertices[worn, :, 9:11] = corners[..., 3:5]
    vertices[worn, :, 13:17] = corners[..., 5:]
    return coat


def _batch(vertices: Array, body: int, distant: bool, wide: bool, coat: Coat | None) -> Batch:
    first = np.arange(len(vertices), dtype=np.uint32)[:, None] * 4
    quads = (vertices[:, 2, :3] != vertices[:, 3, :3]).any(axis=1)
    halves = np.array([[0, 1, 2], [0, 2, 3]], np.uint32)
    kept = np.column_stack([np.ones(len(quads), bool), quads])
    triangles = (first[:, None] + halves)[kept]
    return Batch(
        vertices.reshape(-1, vertices.shape[2]), triangles, body, distant, distant or wide, coat
    )
