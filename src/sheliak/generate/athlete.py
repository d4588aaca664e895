"""The sleek frame: a narrow waist, close plates and a finned helmet."""

from collections.abc import Iterator, Sequence

from ..motion.anatomy import ARM_X, BALL_Y, ELBOW, KNEE, LEG_X
from ..motion.rig import ColouredMesh
from .lofts import Loft
from .mannequin import ARM, LEG, SPINE, Palette, Part, hand, hinge, rigid
from .pieces import Paint, moved, paired
from .solids import box, cylinder, slab

GIRTH = 1.0


def middle(p: Palette) -> tuple[Part, ...]:
    return (*_torso(p), *_back_unit(p), *_helmet(p))


def right_side(p: Palette) -> tuple[Part, ...]:
    return (*_arm(p), *hand(p), *_leg(p), *_boot(p))


def _torso(p: Palette) -> Iterator[Part]:
    trunk = Loft(
        (
            (0.855, 0.03, 0.04, 0.05),
            (0.92, 0.115, 0.082, 0.105),
            (0.99, 0.155, 0.095, 0.118),
            (1.06, 0.142, 0.092, 0.094),
            (1.14, 0.122, 0.088, 0.078),
            (1.23, 0.143, 0.104, 0.094),
            (1.32, 0.166, 0.12, 0.112),
            (1.41, 0.182, 0.126, 0.12),
            (1.475, 0.165, 0.09, 0.1),
            (1.515, 0.1, 0.058, 0.072),
            (1.54, 0.05, 0.048, 0.052),
            (1.63, 0.046, 0.05, 0.046),
        ),
        squareness=2.4,
    )
    plate = trunk.plate
    yield SPINE, trunk.skin(p.suit, 12)
    breast = ((1.285, 4, 20), (1.325, 4, 46), (1.37, 11, 66), (1.42, 4, 66), (1.468, 8, 54))
    blade = ((1.27, 136, 170), (1.33, 112, 172), (1.41, 116, 172), (1.475, 122, 168))
    yield rigid(
        "chest",
        paired(plate(breast, p.panel, 0.02, 5)),
        paired(plate(blade, p.panel, 0.016)),
        paired(plate(((1.482, 22, 158), (1.512, 30, 150)), p.shell, 0.016, 6)),
        plate(((1.335, -1, 1), (1.37, -8, 8), (1.405, -1, 1)), p.light, 0.016, 2, rim=False),
    )
    ribs = ((1.19, 64, 116), (1.245, 42, 130), (1.29, 36, 116), (1.335, 62, 104))
    yield SPINE, paired(plate(ribs, p.shell, 0.011, 5))
    for low, high, half in ((1.095, 1.135, 26), (1.15, 1.195, 32), (1.21, 1.262, 30)):
        rows = ((low, 3 - half, half - 3), (high, -half, half))
        yield SPINE, plate(rows, p.shell if low > 1.2 else p.metal, 0.011, 3, slant=0.014)
    for low in (1.09, 1.145):
        rows = ((low, 160, 200), (low + 0.038, 154, 206))
        yield SPINE, plate(rows, p.metal, 0.013, 3, slant=0.012)
    yield rigid(
        "hips",
        plate(((1.025, 0, 360), (1.062, 0, 360)), p.metal, 0.012, 13),
        plate(((0.895, -16, 16), (0.94, -20, 20), (1.012, -20, 20)), p.metal, 0.014, 3),
        plate(((0.93, 168, 192), (0.975, 164, 196), (1.012, 164, 196)), p.metal, 0.014, 3),
        paired(moved(box((0.07, 0.04, 0.07), p.shell, 0.009), (0.082, -0.115, 1.03), (18, 8, 0))),
        plate(((1.034, -12, 12), (1.053, -12, 12)), p.light, 0.017, 3, rim=False),
        paired(moved(box((0.036, 0.07, 0.085), p.shell, 0.008), (0.165, 0.01, 1.03), (0, 0, -12))),
    )


def _back_unit(p: Palette) -> Iterator[Part]:
    def facing_back(
        half: Sequence[tuple[float, float]], depth: float, y: float, paint: Paint, bevel: float
    ) -> ColouredMesh:
        outline = [*half, *((-x, z) for x, z in reversed(half) if x)]
        return moved(slab(outline, depth, paint, bevel), (0, y, 0), (90, 0, 0))

    def on_pod(piece: ColouredMesh, along: float) -> ColouredMesh:
        return paired(moved(moved(piece, (0, along, 0)), (0.092, -0.15, 1.43), (155, -76, 0)))

    case = ((0.03, 1.215), (0.062, 1.29), (0.078, 1.44), (0.05, 1.5))
    inset = ((0.012, 1.255), (0.034, 1.31), (0.046, 1.43), (0.03, 1.465))
    chevron = ((0.0, 1.385), (0.034, 1.415), (0.034, 1.437), (0.0, 1.407))
    yield rigid(
        "chest",
        facing_back(case, 0.1, -0.14, p.shell, 0.018),
        facing_back(inset, 0.01, -0.189, p.suit, 0.0),
        facing_back(chevron, 0.01, -0.193, p.light, 0.0),
        moved(box((0.014, 0.01, 0.09), p.light), (0, -0.193, 1.325)),
        on_pod(cylinder(0.022, 0.13, p.metal, 0.034), 0.0),
        on_pod(cylinder(0.031, 0.022, p.light, 0.031), 0.13),
        on_pod(cylinder(0.036, 0.03, p.suit, 0.025), 0.152),
    )


def _helmet(p: Palette) -> Iterator[Part]:
    skull = Loft(
        (
            (1.565, 0.026, 0.098, -0.035),
            (1.595, 0.066, 0.112, 0.052),
            (1.64, 0.086, 0.118, 0.092),
            (1.7, 0.095, 0.12, 0.114),
            (1.75, 0.089, 0.106, 0.112),
            (1.785, 0.066, 0.072, 0.088),
            (1.798, 0.038, 0.038, 0.054),
            (1.803, 0.001, 0.001, 0.001),
        ),
        squareness=2.15,
    )
    plate = skull.plate
    mask = ((1.6, -16, 16), (1.635, -48, 48), (1.665, -80, 80), (1.712, -84, 84))
    crown = (
        (1.73, 164, 196),
        (1.76, 160, 200),
        (1.785, 152, 208),
        (1.798, 130, 230),
        (1.803, 90, 270),
    )
    brow = ((1.735, -14, 14), (1.76, -19, 19), (1.785, -27, 27), (1.798, -50, 50), (1.803, -90, 90))
    fin = ((0.03, 1.66), (0.025, 1.705), (-0.115, 1.775), (-0.07, 1.69), (-0.02, 1.645))
    yield rigid(
        "head",
        skull.skin(p.shell, 16),
        plate(mask, p.visor, 0.005, 9, rim=False),
        plate(((1.664, -66, 66), (1.688, -72, 72)), p.light, 0.009, 9, slant=0.014, rim=False),
        plate(((1.708, -82, 82), (1.728, -80, 80)), p.shell, 0.013, 9, slant=0.01),
        plate(brow, p.panel, 0.008, 3),
        plate(((1.69, 168, 192), *crown), p.panel, 0.008, 3),
        plate(((1.605, 125, 235), (1.655, 112, 248)), p.suit, 0.005, 6, rim=False),
        plate(((1.636, 152, 208), (1.648, 150, 210)), p.light, 0.01, 4, rim=False),
        paired(moved(slab(fin, 0.02, p.panel, 0.006), (0.096, 0, 0))),
    )


def _arm(p: Palette) -> Iterator[Part]:
    arm = Loft(
        (
            (0.865, 0.026, 0.03, 0.03),
            (0.93, 0.032, 0.035, 0.035),
            (1.06, 0.046, 0.05, 0.05),
            (1.115, 0.043, 0.043, 0.047),
            (1.15, 0.04, 0.04, 0.046),
            (1.19, 0.043, 0.045, 0.046),
            (1.29, 0.052, 0.062, 0.058),
            (1.43, 0.062, 0.064, 0.064),
            (1.485, 0.04, 0.045, 0.045),
        ),
        x=ARM_X,
    )
    pad = Loft(
        (
            (1.37, 0.05, 0.05, 0.05),
            (1.375, 0.074, 0.076, 0.076),
            (1.43, 0.077, 0.078, 0.078),
            (1.485, 0.066, 0.068, 0.068),
            (1.506, 0.046, 0.05, 0.05),
            (1.512, 0.004, 0.004, 0.004),
        ),
        x=ARM_X + 0.004,
        squareness=3.2,
    )
    bracer = ((0.895, -90, 270), (0.97, -90, 270), (1.055, -90, 270))
    guard = ((0.93, 75, 135), (1.0, 58, 160), (1.07, 58, 165), (1.11, 95, 150))
    yield ARM, arm.skin(p.suit, 8)
    yield rigid(
        "upper_arm",
        pad.skin(p.panel, 12),
        hinge((ARM_X, 0, ELBOW), 0.046, 0.082, p),
        pad.plate(((1.376, -20, 200), (1.396, -20, 200)), p.shell, 0.006, 9),
        arm.plate(((1.21, 50, 170), (1.27, -10, 215), (1.36, -20, 215)), p.shell, 0.008, 7),
    )
    yield rigid(
        "forearm",
        arm.plate(bracer, p.shell, 0.011, 9),
        arm.plate(guard, p.panel, 0.018, 4),
    )


def _leg(p: Palette) -> Iterator[Part]:
    leg = Loft(
        (
            (0.08, 0.036, 0.042, 0.042),
            (0.19, 0.04, 0.044, 0.046),
            (0.37, 0.058, 0.054, 0.08),
            (0.47, 0.053, 0.054, 0.06),
            (0.52, 0.052, 0.058, 0.05),
            (0.57, 0.057, 0.062, 0.056),
            (0.72, 0.078, 0.088, 0.078),
            (0.86, 0.086, 0.092, 0.092),
            (0.95, 0.078, 0.082, 0.094),
            (1.02, 0.04, 0.05, 0.06),
        ),
        x=LEG_X,
    )
    plate = leg.plate
    yield LEG, leg.skin(p.suit, 10)
    front = ((0.6, -35, 35), (0.68, -55, 48), (0.78, -52, 48), (0.835, -30, 48), (0.885, 8, 48))
    flank = ((0.62, 62, 120), (0.7, 58, 170), (0.82, 58, 175), (0.93, 60, 125))
    yield rigid(
        "thigh",
        plate(front, p.shell, 0.013, 5),
        plate(flank, p.panel, 0.014, 5),
        hinge((LEG_X, 0.003, KNEE), 0.058, 0.108, p),
    )
    greave = ((0.135, -75, 75), (0.22, -70, 70), (0.36, -75, 80), (0.45, -50, 50))
    calf = ((0.2, 155, 205), (0.3, 120, 240), (0.37, 105, 250), (0.43, 125, 235))
    yield rigid(
        "shin",
        plate(greave, p.shell, 0.012, 5),
        plate(calf, p.shell, 0.01, 5),
        plate(
            ((0.26, 174, 186), (0.315, 172, 188), (0.37, 172, 188)), p.light, 0.015, 2, rim=False
        ),
        plate(((0.425, -18, 18), (0.49, -56, 56), (0.55, -34, 34)), p.panel, 0.021, 5),
    )


def _boot(p: Palette) -> Iterator[Part]:
    def profile(
        outline: Sequence[tuple[float, float]], width: float, paint: Paint, bevel: float = 0.0
    ) -> ColouredMesh:
        return moved(slab(outline, width, paint, bevel), (LEG_X, 0, 0))

    ball = BALL_Y
    upper = ((-0.07, 0.02), (ball + 0.01, 0.02), (ball, 0.068), (0.04, 0.13), (-0.055, 0.118))
    sole = ((-0.068, 0.0), (ball, 0.0), (ball, 0.026), (-0.078, 0.04))
    toe = ((ball - 0.012, 0.0), (0.205, 0.0), (0.215, 0.024), (0.18, 0.052), (ball - 0.012, 0.064))
    yield rigid(
        "foot",
        profile(upper, 0.1, p.shell, 0.018),
        profile(sole, 0.104, p.suit),
        moved(cylinder(0.026, 0.112, p.metal, sides=6), (LEG_X + 0.056, -0.005, 0.092), (90, 0, 0)),
    )
    yield rigid("toe", profile(toe, 0.098, p.metal, 0.014))
