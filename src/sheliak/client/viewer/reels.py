"""Clips to look at, whether they come from a file or a database."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from sheliak.geometry import transforms
from sheliak.geometry.transforms import Floats
from sheliak.motion.importing import MotionClip, MotionFile
from sheliak.motion.matching import ClipRange, Database

from .model import Model


@dataclass(frozen=True)
class Reel:
    name: str
    source: str
    model: Model
    frames: int
    rate: float
    world: Callable[[float], Floats]
    """The joints' J × 4 × 4 matrices at a frame, which need not be whole."""

    @cached_property
    def sunk(self) -> float:
        """How far it is under the floor throughout, as a pose that hangs from the origin is."""
        frames = np.linspace(0, self.frames - 1, 9)
        depth = -max(float(self.world(frame)[:, 3, 2].min()) for frame in frames)
        return depth if depth > 0.1 * self.model.size else 0.0


def clip_reel(file: MotionFile, clip: MotionClip, model: Model) -> Reel:
    def world(frame: float) -> Floats:
        return np.asarray(clip.world_at(frame / clip.rate)[0])

    return Reel(clip.name, file.path.name, model, clip.frames, clip.rate, world)


def rest_reel(file: MotionFile, model: Model) -> Reel:
    return Reel("Rest pose", file.path.name, model, 1, 30.0, lambda _: file.rest_world)


def database_reels(database: Database, model: Model, source: str) -> list[Reel]:
    def world(clip: ClipRange, frame: float) -> Floats:
        x, y, yaw = database.path[index := clip.start + int(frame)]
        root = transforms.to_matrices(transforms.from_angles((yaw, 0.0, 0.0)), (x, y, 0.0))
        return np.asarray(database.skeleton.model_matrices(database.pose(index)) @ root)

    rate = database.settings.rate
    return [
        Reel(title(clip), source, model, clip.stop - clip.start, rate, partial(world, clip))
        for clip in database.ranges
    ]


def title(clip: ClipRange) -> str:
    return clip.name + " (mirrored)" * clip.mirrored
