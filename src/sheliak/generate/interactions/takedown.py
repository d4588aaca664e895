"""The scripts of a takedown from behind: a pull on the shoulders, and a hard seat on the ground."""

import numpy as np

from ...geometry.transforms import transform_points
from ..anatomy import make_skeleton
from .footwork import WALK_IN, beside
from .performance import Performance
from .script import LEFT, RIGHT, Keys, Reach, Script, Step

_SECONDS = 3.6
_BEHIND = 0.7
_SHOULDER = (0.19, -0.07, 0.26)
"""Where a hand grips the right shoulder, from the chest's joint."""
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
        palm = {-0.25: (0.24 * sign, 0.25, 1.56)}
        for time, matrix in chests.items():
            x, y, z = transform_points(matrix, np.multiply(_SHOULDER, (sign, 1, 1))).tolist()
            palm[time] = (x, y + _BEHIND, z)
        weight = {-0.5: 0.0, 0.05: 1.0, 0.56: 1.0, 0.9: 0.0}
        return Reach(weight, palm, {0: (0, 1, 0.6)}, {0: (0, 0.6, -1)}, (0.8, -0.3, -1.0))

    aside = (-0.85, -0.3, -52.0)
    angles: dict[str, Keys] = {
        "root": {-0.6: 0, -0.1: (0, 0, -0.07), 0.2: (0, 0.05, -0.05), 0.7: (0, 0, -0.13), 1.4: 0},
        "spine": {-0.6: 0, 0.05: -14, 0.4: -5, 0.8: (-8, -16, 0), 1.4: 2, 2.9: 2, 3.5: 0},
        "chest": {0.2: 0, 0.7: (-10, -6, 0), 1.4: 5, 2.9: 5, 3.5: 0},
        "head": {-0.6: 0, 0.05: 8, 0.8: (0, -6, 0), 1.4: -24, 1.8: (0, -22, 10), 2.6: -14, 3.4: 0},
        # Hands on hips, while the victim collects itself.
        "upper_arm": {0.55: 0, 0.85: (0, 36, 10), 1.5: (44, -14, 34), 2.9: (44, -14, 34), 3.55: 0},
        "forearm": {0.55: 0, 0.9: 40, 1.5: 66, 2.9: 66, 3.55: 0},
    }
    steps = (
        Step(LEFT, 0.2, 0.48, (-0.46, -0.24, -12.0)),
        Step(RIGHT, 0.48, 0.76, (-0.5, -0.5, -48.0)),
        Step(LEFT, 0.76, 1.04, beside(LEFT, *aside)),
        Step(RIGHT, 1.04, 1.3, beside(RIGHT, *aside)),
    )
    path: Keys = {0.18: 0, 0.55: (-0.24, -0.2, -18.0), 0.85: (-0.6, -0.3, -42.0), 1.25: aside}
    hands = {side: grip(sign) for side, sign in _SIDES}
    return Script((0.0, -_BEHIND, 0.0), _SECONDS, angles, hands, steps, path)
