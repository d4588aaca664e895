"""Small made-up interaction databases, and characters without physics to try them on."""

from math import cos, radians, sin

import numpy as np

from sheliak.core import Scene, Vec3, direction_of, wrap_angle
from sheliak.geometry import transforms
from sheliak.motion import Clip, Skeleton
from sheliak.motion.interactions import InteractionDatabase, Interactions, Participant, Take

RATE = 30
LEG = ("thigh", "shin", "foot")
SKELETON = Skeleton(
    ("hips", *(f"{joint}_{side}" for side in ("left", "right") for joint in LEG)),
    (-1, 0, 1, 2, 0, 4, 5),
    np.array(
        [(0, 0, 1), *(o for x in (-0.1, 0.1) for o in ((x, 0, 0), (0, 0, -0.5), (0, 0, -0.5)))]
    ),
)


def walk(track, swing=20.0, phase=0.0):
    """A clip along a track of x, y and yaw. Its left foot is foremost at whole seconds."""
    times = np.arange(len(track)) / RATE
    rotations = np.tile(transforms.IDENTITY, (len(track), len(SKELETON), 1))
    rotations[:, 0] = transforms.from_axis_angle((0, 0, 1), track[:, 2])
    lead = swing * np.cos(2 * np.pi * (times + phase))
    rotations[:, 1] = transforms.from_axis_angle((1, 0, 0), lead)
    rotations[:, 4] = transforms.from_axis_angle((1, 0, 0), -lead)
    return Clip(rotations, np.column_stack((track[:, :2], np.ones(len(track)))), times[-1])


def converging(roles=2, name="meet"):
    """All walk in at 1 m/s from 1.5 m to 0.5 m off the middle, and stand for a second."""
    reach = np.maximum(1.5 - np.arange(2 * RATE + 1) / RATE, 0.5)
    tracks = [
        np.column_stack((reach * sin(radians(a)), -reach * cos(radians(a)), 0 * reach + a))
        for a in np.arange(roles) * 360 / roles
    ]
    return Take(name, [walk(t) for t in tracks], SKELETON, entry=(0.0, 0.8), tracks=tracks)


def meeting(roles=("a", "b"), name="meeting", **settings):
    return InteractionDatabase(name, roles, [converging(len(roles))], **settings)


def wandering(random, roles, name, frames=90):
    """A take whose roles drift about near each other."""
    times = np.arange(frames)[:, None] / RATE
    tracks = [
        random.uniform(-1, 1, 3) * (0.6, 0.6, 180)
        + np.sin(times * random.uniform(0.5, 2, 3) + random.uniform(0, 6, 3)) * (0.6, 0.6, 120)
        for _ in range(roles)
    ]
    return Take(name, [walk(t, phase=random.random()) for t in tracks], SKELETON, tracks=tracks)


class Stage:
    """A scene that records its interactions' messages."""

    def __init__(self, threads=1, tick_rate=RATE):
        self.scene = Scene(tick_rate=tick_rate)
        self.system = Interactions(self.scene, threads)
        self.messages = []
        self.scene.messages.listen("Interaction", self.messages.append, descendants=True)

    def add(self, x, y, yaw, *wanted, speed=1.0, z=0.0, carried=True, more=()):
        member = Participant(carried=carried)
        self.scene.spawn(member, *more, position=(x, y, z), yaw=yaw)
        member.velocity = member.desired_velocity = direction_of(yaw) * speed
        member.wanted = wanted
        return member

    def pair(self, *wanted, x=0.0, apart=2.4, **settings):
        """Two who face each other along Y."""
        return [
            self.add(x, side * apart / 2, 90 + 90 * side, *wanted, **settings) for side in (-1, 1)
        ]

    def step(self, ticks=1, walkers=()):
        for _ in range(ticks):
            for member in walkers:
                if member.result is None:
                    member.actor.position += Vec3(*member.velocity) * self.scene.clock.dt
            self.scene.step()

    def sent(self, what, *fields):
        messages = [m for m in self.messages if m.event == f"Interaction.{what}"]
        return [tuple(m[field] for field in fields) for m in messages]


def relative(first, second):
    """Where the second x, y and yaw is, as the first sees it."""
    s, c = sin(radians(first[2])), cos(radians(first[2]))
    x, y = second[0] - first[0], second[1] - first[1]
    return x * c + y * s, y * c - x * s, wrap_angle(second[2] - first[2])


def placement_error(first, second):
    """How far two partners are from their take's relative placement: metres and degrees."""
    actual = relative(*((*m.actor.position[:2], m.actor.yaw) for m in (first, second)))
    results = first.result, second.result
    wanted = relative(*(r.database.part(r.clip, r.role).root_at(r.time) for r in results))
    distance = np.hypot(actual[0] - wanted[0], actual[1] - wanted[1])
    return distance, abs(wrap_angle(actual[2] - wanted[2]))
