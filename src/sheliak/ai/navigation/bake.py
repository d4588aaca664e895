"""Baking a navmesh, or fetching the same bake from the disk."""

import hashlib
import logging
import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np

from sheliak.core import SheliakError
from sheliak.core.storage import atomic_write, cache_folder
from sheliak.geometry.mesh import Mesh

from .agent_size import AgentSize
from .layout import LINK_WIDTH, POLYGON_WIDTH, Floats, Surface
from .navmesh import NavMesh

log = logging.getLogger("sheliak.navigation")

# Raise it whenever the same level would bake differently.
FORMAT = 2
MAX_TRIANGLES = 2_000_000
MAX_COORDINATE = 100_000.0
_DIGEST_SIZE = 32
_COUNTS = struct.Struct("<2Q")


def bake_navmesh(
    mesh: Mesh, agent: AgentSize, progress: Callable[[float], object] | None = None
) -> NavMesh:
    """Find where `agent` can walk on `mesh`. `progress` is called with shares from 0 to 1."""
    report = progress or (lambda _share: None)
    corners = _checked_corners(mesh)
    report(0.0)
    sizes = (FORMAT, agent.radius, agent.height, agent.climb, agent.slope, agent.max_drop)
    key = hashlib.sha256(struct.pack("<7d", *sizes, agent.cell) + corners.tobytes()).digest()
    path = cache_folder("navmeshes") / f"{key.hex()[:32]}.navmesh"
    surface = _read(path, key)
    if surface is None:
        from .baking.stages import build_surface

        surface = build_surface(corners, agent, report)
        log.debug("baked %d triangles into %d polygons", len(corners), len(surface.polygons))
        _write(path, key, surface)
    navmesh = NavMesh(surface, agent)
    report(1.0)
    return navmesh


def _checked_corners(mesh: Mesh) -> Floats:
    if not 0 < len(mesh.triangles) <= MAX_TRIANGLES:
        raise SheliakError(
            f"a navmesh needs from 1 to {MAX_TRIANGLES:,} triangles, not {len(mesh.triangles):,}"
        )
    if mesh.triangles.min() < 0 or mesh.triangles.max() >= len(mesh.vertices):
        raise SheliakError("a triangle of the level names a vertex that it does not have")
    corners = np.ascontiguousarray(mesh.corners, np.float64)
    if not (np.abs(corners) <= MAX_COORDINATE).all():
        raise SheliakError(
            f"a level's points must be finite and within {MAX_COORDINATE:,.0f} m of the origin"
        )
    return corners


def _read(path: Path, key: bytes) -> Surface | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    digest, body = data[:_DIGEST_SIZE], data[_DIGEST_SIZE:]
    # Kernels do not check their indices, so nothing but the very bytes written will do.
    if hashlib.sha256(key + body).digest() != digest:
        log.info("%s is damaged, and will be baked again", path)
        return None
    polygon_count, link_count = _COUNTS.unpack_from(body)
    numbers = np.frombuffer(body, "<f8", offset=_COUNTS.size).astype(np.float64)
    sizes = (polygon_count * POLYGON_WIDTH, link_count * LINK_WIDTH)
    polygons, links, floors = np.split(numbers, np.cumsum(sizes))
    return Surface(polygons.reshape(-1, POLYGON_WIDTH), links.reshape(-1, LINK_WIDTH), floors)


def _write(path: Path, key: bytes, surface: Surface) -> None:
    body = _COUNTS.pack(len(surface.polygons), len(surface.links))
    body += b"".join(table.astype("<f8").tobytes() for table in surface)
    try:
        with atomic_write(path) as stream:
            stream.write(hashlib.sha256(key + body).digest() + body)
    except OSError as error:
        log.warning("the navmesh could not be cached: %s", error)
