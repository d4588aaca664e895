"""Makes the meshes of a body's parts, markings and tail."""

from collections.abc import Mapping
from math import ceil, cos, radians, sin

import numpy as np

from ..core import Triple
from ..motion.anatomy import LIMB_JOINTS, tail_joints
from ..motion.rig import ColouredMesh, SkinnedMesh
from ..motion.skeleton import Skeleton
from .animal import CHAINS, CHIN, surfaces
from .lofts import Loft
from .mannequin import Part, rigid
from .outfit import Animal, BodyPart, Marking, Tail
from .pieces import Paint, grid_triangles, moved, painted, paired, scaled
from .rounded import horn

_LAYER = 0.0022
_WIDEST_STEP = 0.36
"""Radians of the surface that one facet of a marking may span before it sinks in."""


def extras(
    parts: Mapping[str, BodyPart],
    markings: Mapping[str, Marking],
    build: Animal,
    paints: Mapping[str, Paint],
) -> tuple[list[Part], list[Part]]:
    """Those that are made once, and those of the right limbs, which the left ones mirror."""
    single: list[Part] = []
    limbs: list[Part] = []
    for part in parts.values():
        (limbs if part.joint in LIMB_JOINTS else single).append(
            rigid(part.joint, part.mesh(paints))
        )
    lofts = surfaces(build)
    for marking in markings.values():
        piece = _marked(lofts[marking.on], marking, paints[marking.paint])
        if marking.mirror:
            x = lofts[marking.on].x
            piece = moved(paired(moved(piece, (-x, 0, 0))), (x, 0, 0))
        (limbs if marking.on in ("arm", "leg") else single).append((CHAINS[marking.on], piece))
    return single, limbs


def with_head_scaled(part: Part, factor: float) -> Part:
    chain, piece = part
    if tuple(chain.joints) != ("head",):
        return part
    return chain, moved(scaled(piece, (factor, factor, factor)), (0, 0, CHIN * (1 - factor)))


def _marked(loft: Loft, marking: Marking, paint: Paint) -> ColouredMesh:
    radius = float(loft.radii(marking.height))
    width, height = min(marking.size[0], 2 * np.pi * radius), min(marking.size[1], 1.0)
    c, s = cos(radians(marking.tilt)), sin(radians(marking.tilt))
    step = _WIDEST_STEP * radius * (1.0 if marking.on == "head" else 1.3)
    columns, rows = min(ceil(width / step), 24) + 1, min(ceil(height / step), 12) + 1
    if marking.shape == "spot":
        along = -np.cos(np.linspace(0.0, np.pi, max(columns + 2, 7 if width > 0.025 else 5)))
        tall = np.sqrt(1.0 - along**2)
    else:
        along = np.linspace(-1.0, 1.0, max(columns, 5 if marking.shape == "stripe" else 2))
        tall = 1.0 - along**2 if marking.shape == "stripe" else np.ones_like(along)
    u, v = along * width / 2, np.linspace(-0.5, 0.5, rows)[:, None] * tall * height
    heights = marking.height + u * s + v * c
    # A band keeps to its bearings, so that one which goes right round meets itself.
    radii = radius if marking.shape == "band" else np.maximum(loft.radii(heights), 0.03)
    bearings = marking.bearing + np.degrees((u * c - v * s) / radii)
    points = loft.points(heights, bearings, _LAYER * (marking.layer + 1))
    return painted(points, grid_triangles(rows, len(along)), paint)


def tail_mesh(
    tail: Tail, paints: Mapping[str, Paint], skeleton: Skeleton, scale: Triple
) -> SkinnedMesh:
    piece = horn(tail.path, tail.radii, [paints[name] for name in tail.bands], 7)
    path = np.array(tail.path)
    spans, offsets = np.diff(path, axis=0), piece.positions[:, None] - path[:-1]
    shares = ((offsets * spans).sum(-1) / (spans * spans).sum(-1)).clip(0.0, 1.0)
    nearest = np.linalg.norm(offsets - shares[..., None] * spans, axis=-1).argmin(1)
    # A vertex is all a joint's at the middle of its span, and shared evenly at each end.
    place = nearest + shares[np.arange(len(nearest)), nearest] + 0.5
    names = ("hips", *tail_joints(tail.path))
    chain = np.array([skeleton.index(name) for name in (*names, names[-1])], np.uint8)
    before, onward = place.astype(int), place % 1.0
    joints, weights = np.zeros((len(place), 4), np.uint8), np.zeros((len(place), 4), np.float32)
    joints[:, 0], joints[:, 1] = chain[before], chain[before + 1]
    weights[:, 0], weights[:, 1] = 1.0 - onward, onward
    return SkinnedMesh(**vars(scaled(piece, scale)), joints=joints, weights=weights)
