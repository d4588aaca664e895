"""The scripts of a handshake, a high five and a cheer for three."""

from math import cos, radians, sin

from .script import LEFT, RIGHT, Keys, Reach, Script, Step

_INWARDS, _AHEAD, _DOWN = (-1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, -1.0)


def _around(radius: float, index: int, count: int) -> tuple[float, float, float]:
    """A mark on a circle, facing its middle."""
    yaw = 360.0 * index / count
    return radius * sin(radians(yaw)), -radius * cos(radians(yaw)), yaw


def handshake() -> tuple[Script, ...]:
    """The hands are clasped from 0.1 to 1.3."""
    gap = 0.48
    pumps = {0.1: 0.0, 0.26: 0.05, 0.42: -0.06, 0.58: 0.05, 0.74: -0.06, 0.9: 0.04, 1.06: -0.03}
    palm: Keys = {
        -0.3: (0.12, gap - 0.14, 1.08),
        **{time: (0.0, gap, 1.12 + rise) for time, rise in pumps.items()},
        1.3: (0.0, gap, 1.11),
        1.7: (0.14, gap - 0.16, 1.02),
    }
    hand = Reach(
        weight={-0.5: 0, 0.06: 1, 1.32: 1, 1.9: 0},
        palm=palm,
        fingers={time: (-0.3, 1.0, 3.0 * rise - 0.1) for time, rise in pumps.items()},
        facing={0: _INWARDS},
    )
    angles: dict[str, Keys] = {
        "root": {-0.2: 0, 0.3: (0, 0.01, -0.01), 1.3: (0, 0.01, -0.01), 1.9: 0},
        "spine": {-0.4: 0, 0.15: (5, -6, 0), 0.6: (5, -8, 0), 1.3: (5, -5, 0), 1.9: 0},
        "chest": {
            -0.4: 0,
            **{time: (10, 22 * rise - 3, 0) for time, rise in pumps.items()},
            1.3: (10, -2, 0),
            1.9: 0,
        },
        "head": {
            -0.4: 0,
            0: (-10, -6, 0),
            0.3: (-14, 10, 0),
            0.62: (-14, -8, 0),
            0.95: (-14, 9, 0),
            1.3: (-13, 6, 3),
            1.9: 0,
        },
        "upper_arm_left": {-0.1: 0, 0.4: (0, -6, 3), 1.3: (0, -4, 2), 1.9: 0},
    }
    return tuple(Script(_around(gap, role, 2), 2.0, angles, {RIGHT: hand}) for role in range(2))


def high_five() -> tuple[Script, ...]:
    """The palms meet at 0.3."""
    gap = 0.48
    hand = Reach(
        weight={-0.55: 0, -0.02: 1, 0.7: 1, 1.05: 0},
        palm={
            -0.4: (0.32, 0.5, 1.45),
            -0.2: (0.34, 0.42, 1.7),
            0.0: (0.33, 0.12, 1.84),
            0.14: (0.33, -0.06, 1.86),
            0.3: (0.0, gap - 0.01, 1.87),
            0.37: (0.0, gap - 0.01, 1.89),
            0.62: (0.2, 0.24, 1.86),
            1.0: (0.3, 0.36, 1.4),
        },
        fingers={-0.4: (0, 0.6, 1), 0.14: (0, -0.4, 1), 0.3: (-0.2, 0, 1), 0.8: (0, 0.2, 1)},
        facing={-0.4: (-1, 0.5, 0), 0: _AHEAD, 0.5: _AHEAD, 0.9: (-1, 0.3, 0)},
        elbow=(0.9, 0.3, -0.7),
    )
    angles: dict[str, Keys] = {
        "root": {
            -0.2: 0,
            0.1: (0, -0.03, -0.06),
            0.32: (0, 0.04, 0.01),
            0.6: (0, 0.01, 0),
            1.05: (0, -0.01, -0.07),
            1.6: 0,
        },
        "spine": {-0.3: 0, 0.12: (-8, 4, 0), 0.31: (8, -4, -3), 0.7: (2, 2, 0), 1.05: -6, 1.6: 0},
        "chest": {
            -0.3: 0,
            0.12: (-14, 5, -4),
            0.31: (14, 0, -7),
            0.7: (2, 4, -2),
            1.05: -5,
            1.6: 0,
        },
        "head": {-0.3: 0, 0.12: (20, 4, 3), 0.31: (-18, 16, 6), 0.7: 4, 1.05: -6, 1.6: 0},
        "clavicle_right": {-0.3: 0, 0.2: (0, 0, 12), 0.6: (0, 0, 12), 1.0: 0},
        # The hand comes down as a pumped fist.
        "upper_arm_right": {0.5: 0, 0.8: (0, 50, 0), 1.08: (0, 4, 4), 1.6: 0},
        "forearm_right": {0.5: 0, 0.8: 80, 1.1: 95, 1.65: 0},
        "upper_arm_left": {-0.1: 0, 0.12: (0, 20, 4), 0.34: (0, -16, 8), 1.05: (0, -4, 6), 1.6: 0},
        "forearm_left": {-0.1: 0, 0.2: 35, 1.05: 45, 1.65: 0},
    }
    return tuple(Script(_around(gap, role, 2), 1.7, angles, {RIGHT: hand}) for role in range(2))


def cheer() -> tuple[Script, ...]:
    """The hands are stacked from 0.4 to 1.45, and highest at 1.8."""
    return tuple(_cheering(role) for role in range(3))


def _cheering(role: int) -> Script:
    radius, late, level = 0.62, 0.13 * role, 1.06 + 0.055 * role
    dips = {0.45: 0.0, 0.65: -0.07, 0.85: 0.04, 1.05: -0.08, 1.22: 0.05, 1.42: -0.12}
    hand = Reach(
        weight={late - 0.5: 0, late: 1, 1.6: 1, 1.85: 0},
        palm={
            late - 0.2: (0.1, radius - 0.16, level + 0.14),
            late + 0.14: (0.0, radius, level),
            **{time: (0.0, radius, level + dip) for time, dip in dips.items()},
            1.62: (0.05, radius - 0.1, level + 0.45),
            1.8: (0.25, 0.25, 1.9),
        },
        fingers={1.45: (-0.3, 1, 0), 1.8: (0, 0.3, 1)},
        facing={1.45: _DOWN, 1.8: (-0.6, 1, 0)},
        elbow=(0.8, -0.3, -0.8),
    )
    aloft = (-42, 160, -11)
    angles: dict[str, Keys] = {
        "root": {
            -0.2: 0,
            **{time: (0, 0, 0.55 * dip - 0.05) for time, dip in dips.items()},
            1.66: (0, 0, 0.02),
            1.84: (0, 0, 0.2),
            2.02: (0, 0, 0.0),
            2.14: (0, -0.02, -0.1),
            2.5: 0,
        },
        "spine": {-0.3: 0, 0.3: (5, -13, 0), 1.42: (5, -16, 0), 1.8: 6, 2.2: 0},
        "chest": {-0.3: 0, 0.3: (12, -6, 0), 1.42: (12, -8, 0), 1.8: 9, 2.3: 3, 2.8: 0},
        "head": {-0.3: 0, 0.3: (-14, -6, 0), 0.9: (-14, 16, 0), 1.42: (-14, 4, 0), 1.8: 18, 2.8: 0},
        "upper_arm": {1.42: 0, 1.78: aloft, 2.0: aloft, 2.18: (-36, 132, -8), 2.85: 0},
        "forearm": {1.42: 0, 1.58: 50, 1.8: -12, 2.0: -10, 2.25: 48, 2.5: 60, 2.9: 0},
    }
    # A hop: both feet leave the ground together, and land a little wider.
    hop = tuple(
        Step(side, 1.68, 2.03, (0.15 * sign, 0.0, -17.0 * sign), 0.19)
        for side, sign in ((LEFT, -1), (RIGHT, 1))
    )
    return Script(_around(radius, role, 3), 2.9, angles, {RIGHT: hand}, hop)
