"""The shipped modes, following a real pawn through a cluttered room."""

from importlib.resources import files
from itertools import product
from random import Random

import numpy as np
import pytest

from sheliak.content import parse_definition
from sheliak.core import Scene, direction_of
from sheliak.gameplay.camera import CameraMode, CameraStack, Subject
from sheliak.gameplay.camera.schema import CLASSES
from sheliak.geometry.mesh import Mesh
from sheliak.physics import CollisionMesh, Movement, Physics

# Low and high corners: floor, ceiling, four walls, a pillar, a thin screen, a crawlway, two steps.
BOXES = np.array(
    [
        [(-5, -5, -1), (5, 5, 0)],
        [(-5, -5, 2.8), (5, 5, 4)],
        [(-5, -5, 0), (-4, 5, 3)],
        [(4, -5, 0), (5, 5, 3)],
        [(-5, -5, 0), (5, -4, 3)],
        [(-5, 4, 0), (5, 5, 3)],
        [(1, 1, 0), (1.5, 1.5, 3)],
        [(-2, -2, 0), (1, -1.98, 3)],
        [(-4, 1.5, 1.25), (-1, 4, 3)],
        [(2, -4, 0), (4, 0, 0.3)],
        [(3, -4, 0), (4, 0, 0.6)],
    ]
)
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
TRIANGLES = [face for a, b, c, d in QUADS for face in ((a, b, c), (a, c, d))]


def shipped(path):
    text = (files("sheliak.games") / f"{path}.toml").read_text()
    return parse_definition(CameraMode, text, CLASSES)


def clearance(point):
    return np.linalg.norm(point - np.clip(point, BOXES[:, 0], BOXES[:, 1]), axis=1).min()


@pytest.mark.parametrize("ticks", [2000, pytest.param(50_000, marks=pytest.mark.slow)])
def test_the_blended_camera_never_enters_a_wall(ticks):
    scene, random, movement = Scene(), Random(1), Movement()
    room = Mesh.joined(Mesh.of(list(product(*box.T)), TRIANGLES) for box in BOXES)
    physics = Physics(scene, CollisionMesh(room))
    pawn = scene.spawn(movement, kind="pawn", position=(0, 0, 0.05))
    stack = CameraStack(physics)
    stack.set_default(shipped("base/cameras/third_person"))
    overrides = [stack.mode, shipped("shooter/cameras/aim"), shipped("base/cameras/death")]
    override, yaw, pitch, nearest = stack.push(stack.mode), 0, 0, 9
    for tick in range(ticks):
        if tick % 12 == 0:
            override.close()
            override = stack.push(random.choice(overrides))
            jump, crouch = random.random() < 0.2, random.random() < 0.4
            movement.steer(0, 1, random.uniform(0, 360), jump, crouch)
        yaw += random.uniform(-40, 50)
        pitch = max(-89, min(pitch + random.uniform(-30, 30), 89))
        scene.step()
        view = stack.update(1 / 30, Subject(pawn.position, yaw, pitch, movement.crouched))
        nearest = min(nearest, clearance(np.array(view.position)))
        assert max(abs(view.position.x), abs(view.position.y)) < 4 and 0 < view.position.z < 2.8
    # The corners of a near plane at 0.1 m are 0.16 m from the camera.
    assert 0.16 < nearest < 0.25


def test_aiming_narrows_the_view_and_the_overview_looks_down():
    stack = CameraStack()
    stack.set_default(shipped("base/cameras/third_person"))
    assert stack.update(0, Subject((0, 0, 0))).field_of_view == 80
    stack.push(shipped("shooter/cameras/aim"))
    assert stack.update(0.25, Subject((0, 0, 0))).field_of_view == 60
    stack.push(shipped("base/cameras/overview"))
    view = stack.update(0, Subject((0, 0, 0)))
    assert view.position.z > 10 and direction_of(view.yaw, view.pitch).z < 0
