"""A stick figure and exact walking clips for it, whose planted toes do not move at all."""

import numpy as np

from sheliak.geometry import transforms
from sheliak.motion import Clip, Skeleton

NAMES = ("hips", "chest", *(f"{j}_{s}" for s in "lr" for j in ("thigh", "shin", "foot", "toe")))
BONE, HIP_HEIGHT, TOE_HEIGHT = 0.45, 0.85, 0.02
TOES = [5, 9]
UP = (0, 0, 1)


def skeleton(names=NAMES):
    leg = [(0, 0, -BONE), (0, 0, -BONE), (0, 0.12, -0.06)]
    offsets = [(0, 0, 0.98), (0, 0, 0.4), (-0.1, 0, 0), *leg, (0.1, 0, 0), *leg]
    return Skeleton(tuple(names), (-1, 0, 0, 2, 3, 4, 0, 6, 7, 8), np.array(offsets, float))


def walk(speed, *, cycles=1, loop=True, yaw=0.0, turn=0.0, height=HIP_HEIGHT, rate=60):
    """A cycle takes a second. Each foot is down for 0.6 of it, the left from its start."""
    times = np.arange(cycles * rate + 1) / rate
    rotations = np.tile(transforms.IDENTITY, (len(times), len(NAMES), 1))
    for thigh, start in ((2, 0.0), (6, 0.5)):
        phase = (times - start) % 1
        swing = np.clip((phase - 0.6) / 0.4, 0, 1)
        ahead = speed * (0.3 - phase + swing * swing * (3 - 2 * swing))
        down = height - 0.08 - 0.12 * np.sin(np.pi * swing) * (speed != 0)
        bend = np.degrees(np.arccos(np.hypot(ahead, down) / (2 * BONE)))
        lean = np.degrees(np.arctan2(ahead, down))
        for joint, pitch in enumerate((lean + bend, -2 * bend, bend - lean), thigh):
            rotations[:, joint] = transforms.from_axis_angle((1, 0, 0), pitch)
    facing = transforms.from_axis_angle(UP, yaw + turn * times)
    rotations[:, 0] = facing
    steps = transforms.rotate(facing[:-1], (0, speed / rate, 0))
    roots = np.cumsum([(0, 0, height), *steps], axis=0)
    return Clip(rotations, roots, float(cycles), loop)


def gaits():
    """Clips, and their tags."""
    clips = {
        "idle": walk(0),
        "stroll": walk(0.6),
        "walk": walk(1.2),
        "back": walk(-0.8),
        "veer": walk(1.0, turn=60),
        "crouch": walk(0, height=0.6),
        "sneak": walk(0.8, height=0.6),
    }
    low = ("crouch", "sneak")
    return clips, {name: ["crouched" if name in low else "standing"] for name in clips}
