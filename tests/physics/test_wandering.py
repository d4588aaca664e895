"""Random play on a real level, checked by geometry that shares nothing with the kernels."""

from math import dist
from random import Random

import numpy as np
import pytest

from sheliak.core import direction_of
from tests.support.physics import RECAST_SIZE, Rig, crossings, distance_to, standing_places


class Referee:
    def __init__(self, mesh):
        self.corners = mesh.corners
        self.low, self.high = self.corners.min(axis=1).T.copy(), self.corners.max(axis=1).T.copy()

    def check(self, pawn, start, end):
        low = np.minimum(start, end) - pawn.radius
        high = np.maximum(start, end) + pawn.height
        corners = self.within(low, high)
        waist = np.array([0, 0, pawn.crouch_height - pawn.radius])
        heights = np.linspace(pawn.radius, pawn.current_height - pawn.radius, 6)
        axis = np.add(end, np.outer(heights, (0, 0, 1)))
        assert not len(crossings(corners, start + waist, end + waist)), ("crossed", start, end)
        assert distance_to(corners, axis) > pawn.radius - 0.002, ("sank", start, end)

    def sees_a_way_out(self, pawn):
        """Whether there is half a metre of room in any direction. In a narrow pit there is not."""
        heights = np.linspace(pawn.radius + 0.05, pawn.height - pawn.radius, 6)
        axis = np.add(pawn.actor.position, np.outer(heights, (0, 0, 1)))
        corners = self.within(axis[0] - 2, axis[-1] + 2)
        for yaw in range(0, 360, 45):
            path = [axis + direction_of(yaw) * (far / 20) for far in range(1, 12)]
            if distance_to(corners, np.concatenate(path)) > pawn.radius:
                return True
        return False

    def within(self, low, high):
        return self.corners[((self.low <= high[:, None]) & (self.high >= low[:, None])).all(axis=0)]


def can_leave(rig, pawn):
    """Whether a short run in some direction gets anywhere. Leaves the pawn as it was."""
    state, start = pawn.state, pawn.actor.position
    reached = 0
    for yaw in range(0, 360, 45):
        pawn.steer(0, 1, yaw)
        for _ in range(20):
            rig.physics.predict(pawn, 0)
        reached = max(reached, dist(start, pawn.actor.position))
        rig.physics.replay(pawn, state, [])
    return reached > 0.5


def wander(level, moves, seed, size):
    """Each move is a tick of one pawn. Returns how many pits it fell into, and how far it went."""
    rig, random, referee = Rig(level=level), Random(seed), Referee(level.mesh)
    places = standing_places(rig.physics, size.get("radius", 0.35), size.get("height", 1.8))
    pawn = rig.pawn(random.choice(places), **size)
    pits = travelled = airborne = 0
    for move in range(moves):
        if move % 500 == 0 or pawn.actor.position.z < rig.physics.kill_height:
            pawn.teleport(random.choice(places))
        if move % 100 == 99 and not can_leave(rig, pawn):
            assert not referee.sees_a_way_out(pawn), ("stuck", pawn.actor.position)
            pits += 1
            pawn.teleport(random.choice(places))
        if move % 100 == 99 or random.random() < 0.06:
            flags = random.random() < 0.3, random.random() < 0.15
            pawn.steer(random.uniform(-1, 1), 1, random.uniform(0, 360), *flags)
        if random.random() < 0.03:
            pawn.launch(direction_of(random.uniform(0, 360)) * 14, random.choice([0, 0.2]))
        start = pawn.actor.position
        rig.scene.step()
        referee.check(pawn, start, pawn.actor.position)
        travelled += dist(start, pawn.actor.position)
        airborne = 0 if pawn.grounded else airborne + 1
        assert airborne < 150, ("hung", start)
    return pits, travelled


@pytest.mark.parametrize("size", [{}, RECAST_SIZE], ids=["usual", "large"])
@pytest.mark.parametrize("moves", [1500, pytest.param(100_000, marks=pytest.mark.slow)])
def test_no_pawn_crosses_a_triangle_or_sticks(dungeon, moves, size):
    pits, travelled = wander(dungeon, moves, 1, size)
    assert pits <= (moves // 20_000 if size else 0)
    assert travelled > 0.1 * moves


def test_one_that_leaves_by_the_open_edge_falls_out(dungeon):
    rig, falls = Rig(level=dungeon), []
    pawn = rig.pawn((10.7, 81.5, 25))
    pawn.fell_out.connect(falls.append)
    pawn.steer(-1, 0, 0)
    rig.run(6)
    assert len(falls) == 1
