"""Small levels, and a crowd of real pawns that obey their navigators."""

from math import cos, radians, sin

import numpy as np

from sheliak.ai.navigation import AgentSize, Navigation, Navigator, NavObstacle, bake_navmesh
from sheliak.core import Scene
from sheliak.geometry.mesh import Mesh

AGENT = AgentSize()
_QUADS = ((0, 3, 2, 1), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7))


def box(x0, y0, z0, x1, y1, z1, *, east_top=None):
    """A closed solid. With `east_top`, its top slopes along x."""
    east = z1 if east_top is None else east_top
    plan = ((x0, y0), (x1, y0), (x1, y1), (x0, y1))
    points = [(x, y, z0) for x, y in plan] + [(x, y, east if x == x1 else z1) for x, y in plan]
    return Mesh.of(points, [face for a, b, c, d in _QUADS for face in ((a, b, c), (a, c, d))])


def turned(mesh, degrees):
    c, s = cos(radians(degrees)), sin(radians(degrees))
    return Mesh.of(mesh.vertices @ np.array([[c, s, 0], [-s, c, 0], [0, 0, 1]]), mesh.triangles)


def level(*solids, half=10):
    return Mesh.joined([box(-half, -half, -1, half, half, 0), *solids])


def wall_with_doors(*doors, width=1.4, thickness=0.4):
    """A wall along x = 0, with a door centred on each y."""
    edges = [-10, *(y + side * width / 2 for y in sorted(doors) for side in (-1, 1)), 10]
    pairs = zip(edges[::2], edges[1::2], strict=True)
    return [box(-thickness / 2, a, 0, thickness / 2, b, 3) for a, b in pairs]


def clutter(rng, count=14, half=10):
    """Crates and walls at any angle."""
    solids = []
    for _ in range(count):
        x, y = rng.uniform(-half, half - 2), rng.uniform(-half, half - 2)
        size = (rng.uniform(0.1, 4), rng.uniform(0.1, 4), rng.choice((0.3, 1.3, 3)))
        solid = box(x, y, 0, x + size[0], y + size[1], size[2])
        solids.append(turned(solid, rng.choice((0, 0, 45, rng.uniform(0, 90)))))
    return level(*solids, half=half)


def two_storeys():
    """A yard of 60 × 60 m with pillars, and a deck that stairs and a ramp lead up to."""
    solids = [box(-10, -12, 3.2, 10, 12, 3.5), box(-20, 4, 0, -10, 8, 0, east_top=3.5)]
    solids += [box(10 + i * 0.5, -8, 0, 10.5 + i * 0.5, -5, 3.5 - i * 0.25) for i in range(14)]
    for x in range(-26, 27, 8):
        for y in (-25, -17, -10, 0, 11, 17, 25):
            solids.append(box(x, y, 0, x + 1.5, y + 1, 3.2))
    return level(*solids, half=30)


def length_of(path):
    return float(np.linalg.norm(np.diff(np.array(path)[:, :2], axis=0), axis=1).sum())


class Walkers:
    def __init__(self, mesh, agent=AGENT, *, solid=None, tick_rate=30):
        """`solid` is what pawns collide with, if that is more than the navmesh knows."""
        from sheliak.physics import CollisionMesh, Physics

        self.scene = Scene(tick_rate=tick_rate)
        self.navmesh = bake_navmesh(mesh, agent)
        Physics(self.scene, CollisionMesh(solid or mesh))
        self.navigation = Navigation(self.scene, self.navmesh)
        self.pawns = []

    def add(self, position, goal=None, **options):
        from sheliak.physics import Movement

        pawn = self.scene.spawn(Movement(), NavObstacle(), Navigator(), position=position)
        pawn.movement, pawn.navigator = pawn.get(Movement), pawn.get(Navigator)
        pawn.results, pawn.trail, pawn.jumps = [], [], 0
        pawn.navigator.finished.connect(pawn.results.append)
        self.pawns.append(pawn)
        if goal is not None:
            assert pawn.navigator.go_to(goal, **options)
        return pawn

    def step(self):
        for pawn in self.pawns:
            pawn.movement.steer(*pawn.navigator.direction, 0.0, jump=pawn.navigator.wants_jump)
            pawn.jumps += pawn.navigator.wants_jump
        self.scene.step()
        for pawn in self.pawns:
            pawn.trail.append(pawn.position)

    def run(self, seconds):
        """Step until all have stopped, for at most this long; return how long it took."""
        clock, start = self.scene.clock, self.scene.clock.now
        while clock.now - start < seconds and any(pawn.navigator.moving for pawn in self.pawns):
            self.step()
        return clock.now - start

    def roam(self, rng, home, count, seconds):
        """Send pawns between random points; return the longest that any stayed within a metre."""
        while len(self.pawns) < count:
            point = self.navmesh.random_point(rng, home)
            apart = all((point - pawn.position).length > 1 for pawn in self.pawns)
            if apart and self.navmesh.reachable(point, home):
                self.add(point + (0, 0, 0.05))  # noqa: RUF005
        clock, longest = self.scene.clock, 0.0
        rests = [(pawn.position, 0.0) for pawn in self.pawns]
        while clock.now < seconds:
            for index, pawn in enumerate(self.pawns):
                if not pawn.navigator.moving:
                    goal = self.navmesh.random_point(rng, home)
                    if self.navmesh.reachable(goal, home):
                        pawn.navigator.go_to(goal)
                if (pawn.position - rests[index][0]).length > 1:
                    rests[index] = (pawn.position, clock.now)
                longest = max(longest, clock.now - rests[index][1])
            self.step()
        return longest
