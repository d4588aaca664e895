"""What every body's mesh is made with: plates over a lofted undersuit, bound to the joints."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core import Triple
from ..motion.anatomy import ARM_X, ELBOW, KNEE, WRIST
from ..motion.rig import ColouredMesh, SkinnedMesh
from ..motion.skeleton import Skeleton
from .lofts import Loft
from .pieces import Paint, joined, mirrored, moved, scaled
from .solids import box, cylinder, slab


class Palette(NamedTuple):
    suit: Paint
    shell: Paint
    metal: Paint
    panel: Paint
    visor: Paint
    light: Paint


class Chain(NamedTuple):
    """Joints from the lowest up, and between each two the height and depth of their blend."""

    joints: Sequence[str]
    blends: Sequence[tuple[float, float]] = ()


Part = tuple[Chain, ColouredMesh]

SPINE = Chain(
    ("hips", "spine", "chest", "neck", "head"),
    ((1.11, 0.1), (1.22, 0.12), (1.54, 0.04), (1.6, 0.04)),
)
ARM = Chain(("forearm", "upper_arm"), ((ELBOW, 0.06),))
LEG = Chain(("shin", "thigh", "hips"), ((KNEE, 0.08), (0.99, 0.1)))


def make_mesh(
    skeleton: Skeleton, middle: Iterable[Part], right_side: Iterable[Part], scale: Triple
) -> SkinnedMesh:
    """The left side mirrors the right."""
    pieces = [_skinned(piece, chain, skeleton, "") for chain, piece in middle]
    for chain, piece in right_side:
        pieces.append(_skinned(piece, chain, skeleton, "right"))
        pieces.append(_skinned(mirrored(piece), chain, skeleton, "left"))
    mesh = scaled(joined(pieces), scale)
    return replace(mesh, triangles=np.ascontiguousarray(mesh.triangles))


def _skinned(piece: ColouredMesh, chain: Chain, skeleton: Skeleton, side: str) -> SkinnedMesh:
    names = [name if name in skeleton.names else f"{name}_{side}" for name in chain.joints]
    count = len(piece.positions)
    shares = np.zeros((count, max(len(names), 4)))
    shares[:, 0] = 1.0
    for index, (height, depth) in enumerate(chain.blends):
        above = np.clip((piece.positions[:, 2] - height) / depth + 0.5, 0.0, 1.0)
        shares[:, index + 1] = shares[:, index] * above
        shares[:, index] *= 1.0 - above
    strongest = np.argsort(-shares, axis=1, kind="stable")[:, :4]
    indices = np.array([skeleton.index(name) for name in names] + [0] * 3, np.uint8)
    weights = np.take_along_axis(shares, strongest, 1).astype(np.float32)
    return SkinnedMesh(**vars(piece), joints=indices[strongest], weights=weights)


def rigid(joint: str, *pieces: ColouredMesh) -> Part:
    return Chain((joint,)), joined(pieces)


def hinge(centre: Triple, radius: float, width: float, p: Palette) -> ColouredMesh:
    """A drum across a joint, which keeps its shape where the bent suit thins."""
    half, rim = width / 2, 0.68 * radius
    rings = [
        (z, r, r, r)
        for z, r in ((-half, rim), (-half / 2, radius), (half / 2, radius), (half, rim))
    ]
    drum = moved(Loft(rings).skin(p.suit, 10), angles=(0, 90, 0))
    hub = moved(cylinder(0.55 * radius, width + 0.012, p.metal), (0, -half - 0.006, 0))
    return moved(joined((drum, hub)), centre, (90, 0, 0))


def hand(p: Palette) -> Iterator[Part]:
    def curled(
        outline: Sequence[tuple[float, float]], y: float, width: float, paint: Paint
    ) -> ColouredMesh:
        """An outline of (x, z) from the wrist, as seen from the front."""
        return moved(slab(outline, width, paint), (ARM_X, y, WRIST), (-90, 0, 0))

    finger = (
        *((0.028, -0.08), (0.014, -0.122), (-0.034, -0.124), (-0.048, -0.088)),
        *((-0.032, -0.084), (-0.022, -0.104), (0.002, -0.103), (0.006, -0.08)),
    )
    thumb = ((0.0, -0.015), (-0.008, -0.05), (-0.028, -0.092), (-0.046, -0.084), (-0.03, -0.03))
    yield rigid(
        "hand",
        moved(box((0.042, 0.078, 0.09), p.suit, 0.011), (ARM_X + 0.006, 0, WRIST - 0.04)),
        moved(box((0.012, 0.064, 0.058), p.shell), (ARM_X + 0.028, 0, WRIST - 0.052)),
        *(curled(finger, y, 0.023, p.metal) for y in (-0.026, 0.0, 0.026)),
        curled(thumb, 0.042, 0.022, p.metal),
    )
