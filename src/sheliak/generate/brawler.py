"""The heavy frame: a barrel chest, a dome sunk in a collar, and great shoulders and boots."""

from collections.abc import Iterator, Sequence

from ..motion.anatomy import ARM_X, BALL_Y, ELBOW, KNEE, LEG_X
from ..motion.rig import ColouredMesh
from .lofts import Loft
from .mannequin import ARM, LEG, SPINE, Palette, Part, hand, hinge, rigid
from .pieces import Paint, joined, moved, paired
from .solids import box, cylinder, slab

GIRTH = 1.2


def middle(p: Palette) -> tuple[Part, ...]:
    return (*_torso(p), *_back_unit(p), *_helmet(p))


def right_side(p: Palette) -> tuple[Part, ...]:
    return (*_arm(p), *hand(p), *_leg(p), *_boot(p))


def _torso(p: Palette) -> Iterator[Part]:
    trunk = Loft(
        (
            (0.84, 0.04, 0.04, 0.05),
            (0.9, 0.125, 0.085, 0.105),
            (0.99, 0.168, 0.108, 0.12),
            (1.07, 0.165, 0.12, 0.108),
            (1.16, 0.168, 0.128, 0.105),
            (1.25, 0.18, 0.134, 0.118),
            (1.34, 0.192, 0.136, 0.135),
            (1.43, 0.198, 0.128, 0.142),
            (1.5, 0.18, 0.105, 0.13),
            (1.545, 0.11, 0.075, 0.09),
            (1.6, 0.06, 0.055, 0.055),
        ),
        squareness=2.7,
    )
    collar = Loft(
        (
            (1.49, 0.125, 0.112, 0.135),
            (1.525, 0.15, 0.138, 0.15),
            (1.555, 0.15, 0.138, 0.15),
            (1.568, 0.132, 0.122, 0.134),
        )
    )
    plate = trunk.plate
    yield SPINE, trunk.skin(p.suit, 14)
    cuirass = ((1.265, -40, 40), (1.31, -68, 68), (1.39, -72, 72), (1.47, -62, 62))
    back = ((1.25, 125, 235), (1.33, 104, 256), (1.43, 106, 254), (1.5, 116, 244))
    core = joined(
        (cylinder(0.056, 0.03, p.shell, 0.048, 12), cylinder(0.034, 0.035, p.light, sides=12))
    )
    vents = (((z, 32, 56), (z + 0.012, 32, 57)) for z in (1.335, 1.362, 1.389))
    yield rigid(
        "chest",
        plate(cuirass, p.panel, 0.02, 9),
        plate(back, p.panel, 0.016, 7),
        collar.skin(p.metal, 14),
        collar.plate(((1.52, 95, 265), (1.562, 95, 265)), p.shell, 0.012, 7),
        moved(core, (0, 0.145, 1.375)),
        *(paired(plate(rows, p.suit, 0.025, 3, rim=False)) for rows in vents),
    )
    for low in (1.085, 1.143, 1.201):
        yield SPINE, plate(((low, -52, 52), (low + 0.045, -56, 56)), p.shell, 0.014, 7)
        yield SPINE, plate(((low, 125, 235), (low + 0.04, 122, 238)), p.metal, 0.012, 5)
    yield rigid(
        "hips",
        plate(((1.005, 0, 360), (1.062, 0, 360)), p.metal, 0.016, 15),
        plate(((0.88, -16, 16), (0.93, -24, 24), (1.0, -26, 26)), p.shell, 0.02, 3),
        plate(((0.91, 150, 210), (0.95, 138, 222), (1.0, 135, 225)), p.shell, 0.02, 5),
        moved(box((0.09, 0.03, 0.07), p.shell, 0.009), (0, 0.13, 1.033)),
        moved(box((0.05, 0.01, 0.022), p.light), (0, 0.145, 1.033)),
    )


def _back_unit(p: Palette) -> Iterator[Part]:
    rings = ((1.15, 0.022), (1.17, 0.05), (1.205, 0.06), (1.5, 0.06), (1.54, 0.047), (1.558, 0.012))
    tank = Loft([(z, radius, radius, radius) for z, radius in rings])

    def band(low: float, high: float, paint: Paint) -> ColouredMesh:
        return tank.plate(((low, 0, 360), (high, 0, 360)), paint, 0.007, 11, rim=False)

    whole = joined(
        (
            tank.skin(p.shell, 10),
            band(1.33, 1.46, p.panel),
            band(1.285, 1.31, p.light),
            band(1.215, 1.265, p.suit),
            moved(cylinder(0.024, 0.05, p.metal, 0.036), (0, 0, 1.165), (0, -90, 0)),
        )
    )
    yield rigid(
        "chest",
        paired(moved(whole, (0.082, -0.185, 0))),
        moved(box((0.07, 0.1, 0.26), p.metal, 0.012), (0, -0.165, 1.36)),
    )


def _helmet(p: Palette) -> Iterator[Part]:
    dome = Loft(
        (
            (1.535, 0.08, 0.08, 0.08),
            (1.58, 0.113, 0.12, 0.11),
            (1.64, 0.122, 0.132, 0.118),
            (1.7, 0.115, 0.124, 0.112),
            (1.75, 0.092, 0.098, 0.09),
            (1.783, 0.058, 0.061, 0.057),
            (1.797, 0.027, 0.028, 0.027),
            (1.801, 0.001, 0.001, 0.001),
        )
    )
    plate = dome.plate
    glass = ((1.615, -42, 42), (1.64, -62, 62), (1.68, -66, 66), (1.715, -58, 58))
    cap = [(z, 0, 360) for z in (1.738, 1.765, 1.785, 1.797, 1.801)]
    eye = ((1.654, 14, 32), (1.667, 10, 38), (1.684, 22, 40))
    ear = joined((cylinder(0.046, 0.03, p.metal, 0.038, 10), cylinder(0.02, 0.034, p.light)))
    yield rigid(
        "head",
        dome.skin(p.shell, 18),
        plate(glass, p.visor, 0.005, 9, rim=False),
        paired(plate(eye, p.light, 0.009, 3, rim=False)),
        plate(cap, p.panel, 0.007, 19, rim=False),
        plate(((1.712, -70, 70), (1.736, -70, 70)), p.panel, 0.016, 9),
        plate(((1.572, -44, 44), (1.612, -50, 50)), p.metal, 0.015, 7),
        plate(((1.66, 150, 210), (1.678, 150, 210)), p.light, 0.005, 5, rim=False),
        paired(moved(ear, (0.11, 0, 1.655), (-90, 0, 0))),
    )


def _arm(p: Palette) -> Iterator[Part]:
    def round_loft(rings: Sequence[tuple[float, float]], x: float, squareness: float) -> Loft:
        return Loft([(z, radius, radius, radius) for z, radius in rings], x, squareness)

    limb = ((0.865, 0.032), (1.06, 0.05), (1.15, 0.046), (1.27, 0.064), (1.43, 0.066), (1.49, 0.04))
    shoulder = (
        (1.345, 0.06),
        (1.35, 0.098),
        (1.42, 0.108),
        (1.49, 0.096),
        (1.54, 0.06),
        (1.556, 0.004),
    )
    cuff = ((0.88, 0.04), (0.895, 0.056), (0.98, 0.066), (1.07, 0.07), (1.105, 0.052))
    arm = round_loft(limb, ARM_X, 2.0)
    pad, gauntlet = round_loft(shoulder, ARM_X + 0.028, 2.4), round_loft(cuff, ARM_X, 3.0)
    yield ARM, arm.skin(p.suit, 8)
    yield rigid(
        "upper_arm",
        pad.skin(p.panel, 14),
        pad.plate(((1.352, -40, 220), (1.385, -40, 220)), p.shell, 0.008, 11),
        pad.plate(((1.41, 62, 118), (1.426, 62, 118)), p.light, 0.005, 4, rim=False),
        arm.plate(((1.235, 10, 170), (1.32, 0, 180)), p.metal, 0.012, 6),
        hinge((ARM_X, 0, ELBOW), 0.054, 0.098, p),
    )
    yield rigid(
        "forearm",
        gauntlet.skin(p.shell, 12),
        gauntlet.plate(((0.93, 40, 200), (1.0, 30, 210), (1.075, 40, 200)), p.panel, 0.011, 7),
    )


def _leg(p: Palette) -> Iterator[Part]:
    leg = Loft(
        (
            (0.08, 0.045, 0.048, 0.048),
            (0.37, 0.06, 0.058, 0.07),
            (0.52, 0.058, 0.062, 0.056),
            (0.6, 0.072, 0.074, 0.068),
            (0.74, 0.09, 0.096, 0.088),
            (0.87, 0.094, 0.098, 0.098),
            (0.96, 0.082, 0.084, 0.096),
            (1.02, 0.04, 0.05, 0.06),
        ),
        x=LEG_X,
    )
    greave = Loft(
        (
            (0.115, 0.06, 0.06, 0.06),
            (0.13, 0.082, 0.084, 0.084),
            (0.24, 0.074, 0.074, 0.084),
            (0.38, 0.078, 0.074, 0.094),
            (0.44, 0.064, 0.066, 0.064),
        ),
        x=LEG_X,
        squareness=2.8,
    )
    yield LEG, leg.skin(p.suit, 10)
    yield rigid(
        "thigh",
        leg.plate(((0.62, -45, 185), (0.7, -52, 195), (0.78, -52, 195)), p.shell, 0.012, 9),
        leg.plate(((0.76, 40, 140), (0.84, 15, 165), (0.95, 30, 150)), p.panel, 0.03, 6),
        hinge((LEG_X, 0.003, KNEE), 0.066, 0.124, p),
    )
    yield rigid(
        "shin",
        greave.skin(p.shell, 12),
        greave.plate(((0.135, 0, 360), (0.185, 0, 360)), p.panel, 0.007, 13),
        greave.plate(((0.33, 152, 208), (0.35, 152, 208)), p.light, 0.005, 4, rim=False),
        leg.plate(
            ((0.42, -40, 40), (0.47, -66, 66), (0.53, -66, 66), (0.575, -36, 36)), p.panel, 0.034, 5
        ),
    )


def _boot(p: Palette) -> Iterator[Part]:
    def profile(
        outline: Sequence[tuple[float, float]], width: float, paint: Paint, bevel: float = 0.0
    ) -> ColouredMesh:
        return moved(slab(outline, width, paint, bevel), (LEG_X, 0, 0))

    ball = BALL_Y
    upper = ((-0.078, 0.03), (ball + 0.01, 0.03), (ball, 0.095), (0.05, 0.135), (-0.068, 0.125))
    sole = ((-0.08, 0.0), (ball, 0.0), (ball, 0.036), (-0.088, 0.042))
    toe = ((ball - 0.012, 0.0), (0.195, 0.0), (0.2, 0.045), (0.172, 0.084), (ball - 0.012, 0.092))
    yield rigid("foot", profile(upper, 0.136, p.metal, 0.018), profile(sole, 0.148, p.suit))
    yield rigid("toe", profile(toe, 0.144, p.shell, 0.018))
