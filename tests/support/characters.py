"""The shipped body, props and montages, and a character that walks about a flat world."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np

import sheliak.games
from sheliak.generate import Body, Prop
from sheliak.geometry.transforms import from_angles, to_matrices, transform_points
from sheliak.motion import AnimationInput, AnimationStyle, Animator

GAMES = Path(sheliak.games.__file__).parent


@cache
def shipped(kind, name):
    file = next(GAMES.glob(f"*/{kind.asset_type}/{name}.toml"))
    return kind.model_validate(tomllib.loads(file.read_text()))


@cache
def mannequin():
    return shipped(Body, "mannequin").build()


@cache
def brawler():
    return shipped(Body, "brawler").build()


@cache
def weapon(name):
    return shipped(Prop, name).build()


class Walker:
    def __init__(self, rig=None, rate=60, style=None, **state):
        self.rig = rig or mannequin()
        self.animator = Animator(self.rig, style)
        self.dt = 1 / rate
        self.state = AnimationInput(**state)
        self.position = np.zeros(3)
        self.step()

    @property
    def world(self):
        return to_matrices(from_angles((self.state.yaw, 0, 0)), self.position)

    def step(self, **changes):
        self.state = self.state._replace(**changes)
        self.position += np.array(self.state.velocity) @ self.world[:3, :3] * self.dt
        self.animator.update(self.dt, self.state)

    def frames(self, seconds, **changes):
        for frame in range(round(seconds / self.dt)):
            self.step(**changes)
            yield frame

    def run(self, seconds, **changes):
        for _ in self.frames(seconds, **changes):
            pass
        return self

    def play(self, montage):
        """Yields how far through the montage each frame is."""
        count = round(montage.seconds / self.dt)
        for frame in range(count + 1):
            self.step(montages=[(montage, montage.seconds * frame / count)])
            yield frame / count

    def joint(self, name):
        return self.animator.joints[self.rig.skeleton.index(name), 3, :3]

    def in_world(self, name):
        return transform_points(self.world, self.joint(name))

    def vertices(self):
        return self.rig.mesh.posed(self.animator.skin)

    def left_hand_to(self, point):
        """Metres from the left fist to a point on the weapon."""
        target = transform_points(self.animator.socket("weapon"), point)
        return np.linalg.norm(self.animator.socket("left_grip")[3, :3] - target)


def light(**state):
    return Walker(mannequin(), style=shipped(AnimationStyle, "light"), **state)


def heavy(**state):
    return Walker(brawler(), style=shipped(AnimationStyle, "heavy"), **state)
