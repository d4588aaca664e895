"""The clips that a living body's montages play."""

from ..motion.clip import Clip
from ..motion.skeleton import Skeleton
from .keyframes import Tracks, Value, bake
from .locomotion import with_legs

_ARMED: Tracks = {
    "aim": 1,
    "left_grip": 1,
    "right_grip": 1,
    "upper_arm": (8, -7, 11),
    "forearm": 22,
}
_AT_BELT: Tracks = {"upper_arm_left": (30, -44, 16), "forearm_left": 92, "hand_left": (0, -15, -15)}

_RELOAD: Tracks = {
    **_ARMED,
    **_AT_BELT,
    "magazine": {0.02: 0, 0.17: 1, 0.8: 1, 0.95: 0},
    "pull": {0.2: 0, 0.3: 0.14, 0.6: 0.15, 0.69: 0.08, 0.75: -0.005, 0.8: 0.01, 0.9: 0},
    "left_grip": {0.27: 1, 0.42: 0, 0.48: 0, 0.64: 1},
    "chest": {0: 0, 0.2: (3, -3, 0), 0.44: (13, -5, -5), 0.68: (2, -3, 0), 0.77: 1, 1: 0},
    "head": {0: 0, 0.18: (-12, -16, 4), 0.44: (-8, -20, 0), 0.74: (-12, -14, 4), 0.95: 0},
}
_RELOAD_RIFLE: Tracks = {
    **_RELOAD,
    "weapon_x": {0: 0, 0.18: 0.04, 0.8: 0.04, 1: 0},
    "weapon_y": {0: 0, 0.18: 0.03, 0.8: 0.03, 1: 0},
    "weapon_z": {0: 0, 0.18: 0.03, 0.26: 0.01, 0.7: 0.02, 0.77: 0.06, 1: 0},
    "weapon_yaw": {0: 0, 0.18: 14, 0.8: 12, 1: 0},
    "weapon_pitch": {0: 0, 0.18: 30, 0.26: 25, 0.5: 33, 0.71: 27, 0.77: 35, 1: 0},
    "weapon_roll": {0: 0, 0.18: 26, 0.5: 32, 0.8: 24, 1: 0},
}
_RELOAD_PISTOL: Tracks = {
    **_RELOAD,
    "weapon_x": {0: 0, 0.18: 0.05, 0.8: 0.05, 1: 0},
    "weapon_y": {0: 0, 0.18: -0.15, 0.8: -0.14, 1: 0},
    "weapon_z": {0: 0, 0.18: 0.04, 0.7: 0.02, 0.77: 0.07, 1: 0},
    "weapon_yaw": {0: 0, 0.18: 16, 0.8: 14, 1: 0},
    "weapon_pitch": {0: 0, 0.18: 38, 0.5: 46, 0.71: 36, 0.77: 46, 1: 0},
    "weapon_roll": {0: 0, 0.18: 24, 0.8: 22, 1: 0},
}
_EQUIP: Tracks = {
    **_ARMED,
    "upper_arm_left": (25, 10, 14),
    "forearm_left": 70,
    "left_grip": {0.2: 0.3, 0.75: 1},
    "weapon_x": {0.1: 0.08, 0.8: 0},
    "weapon_y": {0.1: -0.06, 0.8: 0},
    "weapon_z": {0.1: -0.22, 0.75: 0.015, 1: 0},
    "weapon_yaw": {0.1: 20, 0.8: 0},
    "weapon_pitch": {0.1: -48, 0.75: 4, 1: 0},
    "chest": {0.1: (-6, -5, 2), 0.8: 0},
}
_DASH: Tracks = {
    **_ARMED,
    "root": {0: (0, 0, -0.1), 0.3: (0, 0, -0.17), 1: (0, 0, -0.12)},
    "hips": -10,
    "spine": -5,
    "neck": 8,
    "head": 6,
    "thigh_left": {0: (0, 58, 8), 0.4: (0, 80, 10), 1: (0, 56, 8)},
    "shin_left": {0: -70, 0.4: -88, 1: -56},
    "thigh_right": {0: (0, -6, 8), 0.4: (0, -14, 12), 1: (0, 2, 8)},
    "shin_right": {0: -42, 0.4: -44, 1: -58},
    "foot_right": -24,
    "upper_arm": (0, -48, 20),
    "forearm": 30,
    "weapon_z": -0.03,
}
_CHEER: Tracks = {
    "chest": {0: 0, 0.2: (8, 9, -5), 0.35: (4, 0, -2), 0.5: (8, 9, -5), 0.65: 0, 0.8: (8, 9, -5)},
    "head": {0: 0, 0.2: 14, 0.35: 4, 0.5: 14, 0.65: 4, 0.8: 12},
    "clavicle_right": {0: 0, 0.2: (0, 0, 14)},
    "upper_arm_right": {
        0: (0, 50, 10),
        0.2: (-35, 158, 0),
        0.35: (-35, 105, 0),
        0.5: (-35, 160, 0),
        0.65: (-35, 105, 0),
        0.8: (-35, 160, 0),
    },
    "forearm_right": {0: 90, 0.2: 14, 0.35: 72, 0.5: 12, 0.65: 72, 0.8: 12},
    "upper_arm_left": {0: (0, 10, 14), 0.2: (0, -14, 22), 0.35: (5, 18, 18), 0.5: (0, -14, 22)},
    "forearm_left": {0: 60, 0.2: 112},
}
# Three shells from the belt, and then the pump.
_RELOAD_SHOTGUN: Tracks = {
    **_ARMED,
    **_AT_BELT,
    "magazine": {0.02: 0, 0.12: 1, 0.7: 1, 0.79: 0, 0.86: 0.6, 0.93: 0},
    "pull": {0.06: 0, 0.16: 0.17, 0.26: 0, 0.36: 0.17, 0.46: 0, 0.56: 0.17, 0.66: 0},
    "left_grip": {0.08: 1, 0.16: 0.5, 0.25: 1, 0.36: 0.5, 0.45: 1, 0.56: 0.5, 0.65: 1},
    "chest": {0: 0, 0.15: (6, -4, -2), 0.68: (4, -3, 0), 0.86: 3, 1: 0},
    "head": {0: 0, 0.15: (-10, -18, 4), 0.66: (-10, -16, 4), 0.85: 0},
    "weapon_x": {0: 0, 0.14: 0.04, 0.7: 0.04, 0.95: 0},
    "weapon_y": {0: 0, 0.14: 0.04, 0.78: 0.03, 0.86: -0.02, 0.94: 0.02, 1: 0},
    "weapon_z": {0: 0, 0.2: 0.01, 0.27: 0.04, 0.38: 0.01, 0.47: 0.04, 0.58: 0.01, 0.67: 0.04, 1: 0},
    "weapon_yaw": {0: 0, 0.14: 16, 0.7: 14, 0.9: 0},
    "weapon_pitch": {0: 0, 0.14: 20, 0.68: 22, 0.79: 12, 0.86: 19, 1: 0},
    "weapon_roll": {0: 0, 0.14: 48, 0.68: 48, 0.8: 6, 1: 0},
}
# The hand lets go at 0.45.
_THROW: Tracks = {
    **_ARMED,
    "left_grip": {0: 1, 0.12: 0, 0.76: 0, 1: 1},
    "spine": {0: 0, 0.27: (16, 4, 0), 0.48: (-6, -5, 0), 0.64: (-8, -8, 0), 1: 0},
    "chest": {0: 0, 0.27: (36, 7, 5), 0.48: (-4, -6, 6), 0.64: (-10, -8, 0), 1: 0},
    "head": {0: 0, 0.27: (-46, -4, 0), 0.48: (8, 10, 0), 0.64: (16, 12, 0), 1: 0},
    "upper_arm_left": {
        0: (0, 45, 10),
        0.27: (-105, 98, 0),
        0.45: (-48, 138, 0),
        0.64: (-12, 72, 0),
        1: (10, 40, 10),
    },
    "forearm_left": {0: 80, 0.27: 104, 0.36: 92, 0.47: 14, 0.64: 16, 1: 70},
    "hand_left": {0: 0, 0.3: 24, 0.5: -30, 0.8: 0},
    "weapon_x": {0: 0, 0.25: 0.1, 0.7: 0.1, 1: 0},
    "weapon_y": {0: 0, 0.25: 0.0, 0.55: -0.14, 1: 0},
    "weapon_z": {0: 0, 0.25: -0.17, 0.7: -0.19, 1: 0},
    "weapon_yaw": {0: 0, 0.25: -12, 0.7: -18, 1: 0},
    "weapon_pitch": {0: 0, 0.25: -24, 0.7: -28, 1: 0},
}
# The blow lands at 0.35. With empty hands it is a punch.
_MELEE: Tracks = {
    **_ARMED,
    "spine": {0: 0, 0.17: (-10, 3, 0), 0.35: (20, -10, 0), 0.52: (22, -9, 0), 1: 0},
    "chest": {0: 0, 0.17: (-14, 4, 0), 0.35: (36, -8, 0), 0.52: (40, -6, 0), 1: 0},
    "head": {0: 0, 0.17: (22, -4, 0), 0.35: (-48, 12, 0), 0.52: (-54, 10, 0), 1: 0},
    "upper_arm_right": {0: (0, 10, 14), 0.17: (0, -24, 30), 0.35: (-42, 104, 0), 1: (0, 10, 14)},
    "forearm_right": {0: 70, 0.2: 120, 0.35: 8, 0.52: 16, 1: 60},
    "upper_arm_left": (15, 24, 14),
    "forearm_left": 110,
    "weapon_x": {0: 0, 0.17: 0.07, 0.35: -0.1, 0.52: -0.14, 1: 0},
    "weapon_y": {0: 0, 0.17: -0.11, 0.35: 0.26, 0.52: 0.22, 1: 0},
    "weapon_z": {0: 0, 0.17: 0.03, 0.35: 0.13, 0.52: 0.1, 1: 0},
    "weapon_yaw": {0: 0, 0.17: 6, 0.35: 88, 0.52: 98, 1: 0},
    "weapon_pitch": {0: 0, 0.17: 20, 0.35: 16, 1: 0},
    "weapon_roll": {0: 0, 0.17: -10, 0.35: -55, 0.52: -55, 1: 0},
}
# The hands are lowest at 0.45. In the upper slot it is a stoop that leaves the legs running.
_PLACE: Tracks = {
    "root": {0: (0, 0, -0.04), 0.45: (0, -0.14, -0.42), 1: (0, 0, -0.04)},
    "hips": {0: -2, 0.45: -24, 1: -2},
    "spine": {0: 0, 0.45: -26, 1: 0},
    "chest": {0: 0, 0.45: -16, 1: 0},
    "head": {0: 0, 0.45: 26, 1: 0},
    "upper_arm": {0: (14, 20, 12), 0.45: (10, 70, 4), 0.65: (0, 56, 18), 1: (8, 0, 12)},
    "forearm": {0: 75, 0.45: 16, 1: 35},
}


def _beats(first: Value, second: Value, halves: int = 8) -> dict[float, Value]:
    """Keys that swing between two values, `halves` times in all."""
    return {index / halves: second if index % 2 else first for index in range(halves + 1)}


# Eight beats: the hips swing on each, while the right hand, and any weapon, punches the sky.
_DANCE: Tracks = {
    "root": {
        index / 16: (0.0, 0.0, -0.05) if index % 2 else (0.09 - index % 4 * 0.09, -0.02, -0.16)
        for index in range(17)
    },
    "hips": _beats((-16, -4, -9), (16, -4, 9)),
    "spine": _beats((6, 0, 8), (-6, -4, -8)),
    "chest": _beats((22, 8, -5), (-8, -8, 7)),
    "head": _beats((-14, 16, 4), (6, -14, -4)),
    "clavicle_right": _beats((0, 0, 14), (0, 0, 0)),
    "upper_arm_right": _beats((-55, 152, 0), (-35, 48, 0)),
    "forearm_right": _beats(10, 112),
    "upper_arm_left": _beats((10, -32, 34), (-40, 84, 0)),
    "forearm_left": _beats(88, 100),
}


def action_clips(skeleton: Skeleton) -> dict[str, Clip]:
    return {
        "reload_rifle": bake(skeleton, 1.7, _RELOAD_RIFLE),
        "reload_pistol": bake(skeleton, 1.3, _RELOAD_PISTOL),
        "reload_shotgun": bake(skeleton, 2.0, _RELOAD_SHOTGUN),
        "equip": bake(skeleton, 0.5, _EQUIP),
        "throw": bake(skeleton, 1.0, _THROW),
        "melee": bake(skeleton, 1.0, _MELEE),
        "place": with_legs(skeleton, bake(skeleton, 0.6, _PLACE)),
        "dash": bake(skeleton, 0.5, _DASH),
        "cheer": bake(skeleton, 2.4, _CHEER),
        "dance": with_legs(skeleton, bake(skeleton, 3.2, _DANCE), crouch=0.5),
    }
