"""The scripts of a takedown from behind: a pull on the shoulders, and a hard seat on the ground."""

import numpy as np

from ...core import Triple
from ...geometry.transforms import transform_points
from ...motion.anatomy import make_skeleton
from .footwork import WALK_IN, beside
from .performance import Performance
from .script import LEFT, RIGHT, Keys, Reach, Script, Step, turned

_SECONDS = 3.6
_BEHIND = 0.7
_SHOULDER = (0.19, -0.07, 0.26)
"""Where a hand grips the right shoulder, from the chest's joint."""
_ASIDE = (-0.85, -0.3, -52.0)
"""Where the attacker steps to, out of the way."""
_SIDES = ((LEFT, -1.0), (RIGHT, 1.0))


def takedown() -> tuple[Script, ...]:
    """The grip lasts from 0.1 to 0.55. The victim lands at 0.9, and sits until 2.1."""
    victim = _victim()
    return _attacker(victim), victim


def _victim() -> Script:
    seated = (0.0, -0.42, -0.85)
    angles: dict[str, Keys] = {
        "root": {
            0.1: 0,
            0.22: (0, 0.01, 0.01),
            0.55: (0, -0.12, -0.14),
            0.75: (0, -0.3, -0.46),
            0.9: seated,
            1.0: (0, -0.43, -0.81),
            1.1: seated,
            2.15: seated,
            2.45: (0, -0.36, -0.7),
            2.8: (0, -0.16, -0.45),
            3.35: (0, 0, -0.01),
            3.6: 0,
        },
        "hips": {
            0.2: 0,
            0.55: 14,
            0.9: 42,
            1.1: 50,
            1.5: 38,
            2.05: 34,
            2.45: -4,
            2.8: -30,
            3.45: 0,
        },
        "spine": {0.2: 0, 0.5: 6, 0.9: -12, 1.1: -4, 1.5: -10, 2.1: -14, 2.6: -24, 3.45: 0},
        "chest": {0.1: 0, 0.25: 5, 0.55: 4, 0.95: -14, 1.15: -2, 2.1: -8, 2.7: -10, 3.5: 0},
        # It looks round in surprise, and later shakes its head clear.
        "head": {
            0.08: 0,
            0.3: (40, 6, 0),
            0.6: (14, -16, 0),
            0.92: -22,
            1.08: 16,
            1.35: (0, -14, 12),
            1.55: (26, -18, 0),
            1.72: (-26, -18, 0),
            1.89: (22, -14, 0),
            2.1: -6,
            2.7: 28,
            3.5: 0,
        },
        "upper_arm": {
            0.1: 0,
            0.3: (0, 24, 22),
            0.6: (-38, 96, 8),
            0.85: (-30, 50, 34),
            1.1: (0, -40, 16),
            2.2: (0, -20, 14),
            2.7: (0, 66, 4),
            3.55: 0,
        },
        "forearm": {0.1: 0, 0.3: 70, 0.65: 20, 2.3: 20, 2.9: 34, 3.55: 0},
    }
    hands = {
        side: Reach(
            weight={0.82: 0, 1.08: 1, 2.25: 1, 2.62: 0},
            palm={0: (0.36 * sign, -0.7, 0.03)},
            fingers={0: (sign, -0.1, -0.25)},
            facing={0: (0.0, 0.0, -1.0)},
            elbow=(0.4, -1.0, 0.0),
        )
        for side, sign in _SIDES
    }
    steps = (
        Step(RIGHT, 0.36, 1.12, (0.2, 0.32, -16.0), 0.5),
        Step(LEFT, 0.62, 1.2, (-0.2, 0.22, 16.0), 0.34),
        Step(RIGHT, 1.85, 2.15, beside(RIGHT, 0.03, -0.02, 0.0), 0.05),
        Step(LEFT, 2.0, 2.3, beside(LEFT, -0.03, -0.02, 0.0), 0.05),
    )
    return Script((0.0, 0.0, 0.0), _SECONDS, angles, hands, steps)


def _attacker(victim: Script) -> Script:
    skeleton = make_skeleton((1.0, 1.0, 1.0))
    falling, chest = Performance(victim).clip(skeleton), skeleton.index("chest")
    chests = {
        time: skeleton.model_matrices(falling.sample(WALK_IN + time))[chest]
        for time in np.linspace(0.1, 0.7, 9).tolist()
    }

    def grip(sign: float) -> Reach:
        palm = {-0.3: (0.28 * sign, 0.46, 1.3), -0.05: (0.24 * sign, 0.55, 1.57)}
        for time, matrix in chests.items():
            x, y, z = transform_points(matrix, np.multiply(_SHOULDER, (sign, 1, 1))).tolist()
            palm[time] = (x, y + _BEHIND, z)
        # Then hands on hips, while the victim collects itself.
        x, y, z = _seen_aside(0.21 * sign, 0.04, 1.0)
        palm[1.0] = (x + _ASIDE[0], y + _ASIDE[1], z)
        return Reach(
            weight={-0.55: 0, 0.05: 1, 0.56: 1, 0.92: 0, 1.05: 0, 1.6: 1, 2.95: 1, 3.5: 0},
            palm=palm,
            fingers={0.9: (0, 1, 0.6), 1.05: _seen_aside(-0.4 * sign, 0.7, -0.7)},
            facing={0.9: (0, 0.6, -1), 1.05: _seen_aside(-sign, 0, 0)},
            elbow=(1.0, -0.4, -0.6),
        )

    angles: dict[str, Keys] = {
        "root": {-0.6: 0, -0.1: (0, 0, -0.07), 0.2: (0, 0.05, -0.05), 0.7: (0, 0, -0.13), 1.4: 0},
        "spine": {-0.6: 0, 0.05: -14, 0.4: -5, 0.8: (-8, -16, 0), 1.4: 2, 2.9: 2, 3.5: 0},
        "chest": {0.2: 0, 0.7: (-10, -6, 0), 1.4: 5, 2.9: 5, 3.5: 0},
        "head": {-0.6: 0, 0.05: 8, 0.8: (0, -6, 0), 1.4: -24, 1.8: (0, -22, 10), 2.6: -14, 3.4: 0},
        "upper_arm": {0.5: 0, 0.85: (0, 30, 10), 1.5: 0},
        "forearm": {0.5: 0, 0.85: 45, 1.6: 0},
    }
    steps = (
        Step(LEFT, 0.2, 0.48, (-0.46, -0.24, -12.0)),
        Step(RIGHT, 0.48, 0.76, (-0.5, -0.5, -48.0)),
        Step(LEFT, 0.76, 1.04, beside(LEFT, *_ASIDE)),
        Step(RIGHT, 1.04, 1.3, beside(RIGHT, *_ASIDE)),
    )
    path: Keys = {0.18: 0, 0.55: (-0.24, -0.2, -18.0), 0.85: (-0.6, -0.3, -42.0), 1.25: _ASIDE}
    hands = {side: grip(sign) for side, sign in _SIDES}
    return Script((0.0, -_BEHIND, 0.0), _SECONDS, angles, hands, steps, path)


def _seen_aside(x: float, y: float, z: float) -> Triple:
    x, y, z = turned(np.array((x, y, z), np.float64), _ASIDE[2]).tolist()
    return x, y, z
