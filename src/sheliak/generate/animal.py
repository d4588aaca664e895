"""The soft frame: fur and loose cloth, a round head, and hooves or paws."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..motion.anatomy import ARM_X, BALL_Y, LEG_X, WRIST
from ..motion.rig import ColouredMesh
from .lofts import Loft, Ring
from .mannequin import ARM, LEG, SPINE, Chain, Part, rigid
from .outfit import Animal, Region
from .pieces import Paint, moved, scaled
from .rounded import ellipsoid, horn

CHIN = 1.52
CHAINS: dict[Region, Chain] = {"head": Chain(("head",)), "trunk": SPINE, "arm": ARM, "leg": LEG}

_BELT, _COLLAR, _CUFF = 1.05, 1.515, 0.33
_SHOULDER_TOP = 1.502

_SKULL = (
    (CHIN, 0.04, 0.06, 0.02),
    (1.545, 0.098, 0.105, 0.075),
    (1.59, 0.135, 0.128, 0.115),
    (1.645, 0.143, 0.134, 0.135),
    (1.7, 0.135, 0.127, 0.133),
    (1.75, 0.11, 0.102, 0.11),
    (1.785, 0.068, 0.062, 0.068),
    (1.8, 0.004, 0.004, 0.004),
)
_TRUNK = (
    (0.86, 0.05, 0.04, 0.05),
    (0.92, 0.145, 0.098, 0.115),
    (0.99, 0.165, 0.112, 0.125),
    (_BELT, 0.152, 0.112, 0.108),
    (1.13, 0.146, 0.114, 0.1),
    (1.22, 0.158, 0.12, 0.106),
    (1.32, 0.176, 0.128, 0.118),
    (1.41, 0.198, 0.122, 0.12),
    (1.48, 0.205, 0.09, 0.098),
    (_COLLAR, 0.085, 0.066, 0.074),
    (1.58, 0.066, 0.06, 0.06),
)
_ARM = (
    (0.865, 0.032, 0.034, 0.034),
    (0.95, 0.04, 0.042, 0.042),
    (1.07, 0.051, 0.053, 0.053),
    (1.12, 0.049, 0.049, 0.052),
    (1.18, 0.05, 0.051, 0.053),
    (1.3, 0.06, 0.066, 0.064),
    (1.43, 0.068, 0.072, 0.072),
    (1.48, 0.055, 0.06, 0.06),
    (_SHOULDER_TOP, 0.025, 0.03, 0.03),
)
_LEG = (
    (0.08, 0.038, 0.042, 0.042),
    (0.19, 0.038, 0.042, 0.044),
    (_CUFF, 0.048, 0.05, 0.058),
    (0.38, 0.076, 0.078, 0.086),
    (0.47, 0.086, 0.088, 0.09),
    (0.57, 0.089, 0.094, 0.09),
    (0.72, 0.094, 0.102, 0.098),
    (0.87, 0.092, 0.102, 0.106),
    (0.96, 0.074, 0.086, 0.098),
    (1.03, 0.03, 0.04, 0.05),
)


def surfaces(build: Animal) -> dict[Region, Loft]:
    def thickened(rings: Sequence[Ring], heights: list[float], by: list[float]) -> list[Ring]:
        factors = np.interp([ring[0] for ring in rings], heights, by).tolist()
        return [(z, w * k, f * k, b * k) for (z, w, f, b), k in zip(rings, factors, strict=True)]

    girths = [(1 + build.waist) / 2, build.waist, build.chest, build.chest]
    return {
        "head": Loft(_SKULL),
        "trunk": Loft(thickened(_TRUNK, [0.92, 1.13, 1.38, 1.5], girths), squareness=2.2),
        "arm": Loft(thickened(_ARM, [0.0], [build.arms]), x=ARM_X),
        "leg": Loft(thickened(_LEG, [0.0], [build.legs]), x=LEG_X),
    }


def middle(build: Animal, paints: Mapping[str, Paint]) -> Iterator[Part]:
    lofts = surfaces(build)
    yield rigid("head", lofts["head"].skin(paints["fur"], 16))
    clothes = (paints[build.trousers], paints[build.shirt], paints["fur"])
    yield SPINE, lofts["trunk"].dressed(clothes, (_BELT, _COLLAR), 14)


def right_side(build: Animal, paints: Mapping[str, Paint]) -> Iterator[Part]:
    lofts, fur, nails = surfaces(build), paints["fur"], paints[build.nails]
    hem = _SHOULDER_TOP - build.sleeves * (_SHOULDER_TOP - _ARM[0][0])
    yield ARM, lofts["arm"].dressed((fur, paints[build.shirt]), (hem,), 8)
    yield LEG, lofts["leg"].dressed((fur, paints[build.trousers]), (_CUFF,), 9)
    size = (1 + build.arms) / 2
    for piece in _fist(build, fur, nails):
        yield rigid("hand", moved(scaled(piece, (size, size, 1.0)), (ARM_X, 0, WRIST)))
    size = (1 + build.legs) / 2
    for joint, piece in (_hoof if build.feet == "hooves" else _paw)(fur, nails):
        yield rigid(joint, moved(scaled(piece, (size, 1.0, 1.0)), (LEG_X, 0, 0)))


def _fist(build: Animal, fur: Paint, nails: Paint) -> Iterator[ColouredMesh]:
    hoofed = build.feet == "hooves"
    yield moved(ellipsoid((0.088, 0.108, 0.135), fur), (-0.002, 0, -0.055))
    yield moved(ellipsoid((0.04, 0.04, 0.075), fur, 6), (-0.03, 0.048, -0.06), (0, 15, 20))
    for y in (-0.024, 0.024) if hoofed else (-0.032, 0.0, 0.032):
        size = (0.086, 0.056 if hoofed else 0.04, 0.062)
        yield moved(ellipsoid(size, nails if hoofed else fur, 6), (-0.008, y, -0.105))
        if length := build.claws:
            path = [(0.01, y, -0.115), (0.01, y * 1.25, -0.125 - length / 2)]
            path.append((0.01 - length / 3, y * 1.4, -0.125 - length))
            yield horn(path, (0.014, 0.011, 0.001), [nails], 4)


def _hoof(fur: Paint, nails: Paint) -> Iterator[tuple[str, ColouredMesh]]:
    half = ((0.0, 0.04, BALL_Y + 0.02, 0.045), (0.03, 0.04, BALL_Y + 0.01, 0.047))
    for x in (-0.028, 0.028):
        yield "foot", Loft((*half, (0.085, 0.026, 0.08, 0.035)), x, 2.4).skin(nails, 8)
    tuft = ((0.066, 0.066, 0.094, 0.058), (0.1, 0.06, 0.078, 0.056), (0.17, 0.036, 0.04, 0.04))
    yield "foot", Loft(tuft).skin(fur, 8)


def _paw(fur: Paint, nails: Paint) -> Iterator[tuple[str, ColouredMesh]]:
    yield "foot", moved(ellipsoid((0.118, 0.23, 0.115), fur), (0, 0.045, 0.0575))
    for x in (-0.038, 0.0, 0.038):
        y = BALL_Y + 0.025 - abs(x) / 2
        yield "toe", moved(ellipsoid((0.052, 0.09, 0.064), fur, 6), (x, y, 0.032))
        yield "toe", horn(((x, y + 0.03, 0.03), (x, y + 0.07, 0.008)), (0.012, 0.001), [nails], 3)
