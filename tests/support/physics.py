"""Small levels, a rig that drives pawns over them, and slow, obvious geometry to check against."""

from itertools import product
from math import radians, tan

import numpy as np

from sheliak.core import Scene
from sheliak.geometry.mesh import Mesh
from sheliak.physics import CollisionMesh, Movement, Physics

RECAST_SIZE = {"radius": 0.6, "height": 2.0, "step_height": 0.9, "max_slope": 45.0}
SIDES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def box(x, y, z, material="stone"):
    """From three (low, high) pairs."""
    return Mesh.of(list(product(x, y, z)), [(a, b, c, a, c, d) for a, b, c, d in SIDES], material)


def quad(*corners, material="stone"):
    return Mesh.of(corners, [(0, 1, 2), (0, 2, 3)], material)


def floor():
    return quad((-50, -50, 0), (50, -50, 0), (50, 50, 0), (-50, 50, 0), material="grass")


def ramp(degrees, start=2.0, run=10.0):
    """Rises towards +Y."""
    end, top = start + run, run * tan(radians(degrees))
    return quad((-20, start, 0), (20, start, 0), (20, end, top), (-20, end, top))


def stairs(rise, tread, count, start=2.0):
    return [box((-5, 5), (start + i * tread, 40), (0, rise * (i + 1))) for i in range(count)]


class Rig:
    def __init__(self, *meshes, tick_rate=30, authority=True, level=None, kill_height=None):
        self.scene = Scene(tick_rate=tick_rate, authority=authority)
        level = level or CollisionMesh(Mesh.joined(meshes))
        self.physics = Physics(self.scene, level, kill_height)

    def pawn(self, position=(0, 0, 0), **settings):
        """A pawn that has had a tick to find its footing."""
        movement = self.scene.spawn(Movement(**settings), position=position).get(Movement)
        self.scene.step()
        return movement

    def run(self, seconds, read=lambda: None):
        """What `read` gives after each tick."""
        readings = []
        for _ in range(round(seconds * self.scene.clock.tick_rate)):
            self.scene.step()
            readings.append(read())
        return readings

    def path(self, movement, seconds):
        return np.array(self.run(seconds, lambda: movement.actor.position))


def heard(signal):
    values = []
    signal.connect(values.append)
    return values


def standing_places(physics, radius=0.35, height=1.8):
    corners = physics.collision_mesh.mesh.corners
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    flat = normals[:, 2] > 0.99 * np.linalg.norm(normals, axis=1)
    centres = corners[flat & (normals[:, 2] > 1)].mean(axis=1).tolist()
    return [tuple(point) for point in centres if physics.fits(point, radius, height)]


def crossings(corners, start, end):
    """The parts of a segment at which it crosses each triangle that it does."""
    start, way = np.array(start), np.subtract(end, start)
    a = corners[:, 0]
    systems = np.stack([corners[:, 1] - a, corners[:, 2] - a, np.broadcast_to(-way, a.shape)], 2)
    solvable = np.abs(np.linalg.det(systems)) > 1e-12
    u, v, t = np.linalg.solve(systems[solvable], (start - a[solvable])[..., None])[..., 0].T
    return t[(u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0) & (t <= 1)]


def distance_to(corners, points):
    """From the nearest of some points to the nearest of some triangles."""
    if not len(corners):
        return np.inf
    offsets = np.asarray(points)[:, None, None] - corners
    edges = np.roll(corners, -1, axis=1) - corners
    parts = np.clip((offsets * edges).sum(-1) / np.maximum((edges * edges).sum(-1), 1e-18), 0, 1)
    to_edges = np.linalg.norm(offsets - parts[..., None] * edges, axis=-1)
    normals = np.cross(edges[:, 0], edges[:, 1])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-18)
    over = ((offsets * np.cross(normals[:, None], edges)).sum(-1) > 1e-12).all(-1)
    to_faces = np.abs((offsets[:, :, 0] * normals).sum(-1))[over]
    return min(to_edges.min(), to_faces.min(initial=np.inf))
