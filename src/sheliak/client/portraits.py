"""Lit pictures of bodies and props for the HUD, drawn with no graphics card."""

from math import cos, radians, sin

import numpy as np
from numpy.typing import NDArray

from sheliak.core import Triple
from sheliak.geometry.transforms import Floats
from sheliak.motion import AnimationInput, Animator, ColouredMesh

_FINE = 2
"""Samples a pixel, each way."""
_KEY = np.array([-0.45, 0.55, 0.7])
_RIM = np.array([0.55, 0.7, 1.0])
_SLIMMEST = 9.0
_HEAD_SHARE = 0.36
_BODY_TURN = 205.0
"""A body faces +Y, away from the picture's viewer: this shows three quarters of its front."""


def body_portrait(animator: Animator, team: Triple, *, head: bool) -> NDArray[np.uint8]:
    """Standing at ease: all of it, or its head and shoulders."""
    animator.update(0.0, AnimationInput())
    mesh, skin = animator.rig.mesh, animator.skin
    turns = np.einsum("nk,nkij->nij", mesh.weights, skin[mesh.joints][..., :3, :3])
    view = _turned(_BODY_TURN)
    points, normals = mesh.posed(skin) @ view, np.einsum("ni,nij->nj", mesh.normals, turns) @ view
    top, bottom = points[:, 1].max(), points[:, 1].min()
    framed = points[points[:, 1] >= top - (top - bottom) * _HEAD_SHARE] if head else points
    if head:
        framed = framed * (0.0, 1.0, 1.0) + (np.median(framed[:, 0]), 0.0, 0.0)
    return _picture(mesh, points, normals, framed, team, (112, 112) if head else (288, 360))


def prop_portrait(mesh: ColouredMesh, team: Triple) -> NDArray[np.uint8]:
    """From its broadest side, with its length on the diagonal."""
    thin, middle, long = np.argsort(np.ptp(mesh.positions, axis=0), kind="stable")
    view = np.eye(3)[:, [middle, long, thin]]
    view[:, 0] *= np.linalg.det(view)
    # A staff would be a hair's breadth.
    width, length, _ = np.ptp(mesh.positions @ view, axis=0)
    widen = (max(1.0, length / max(_SLIMMEST * width, 1e-6)), 1.0, 1.0)
    lean = radians(35.0)
    tilt = np.array([(cos(lean), -sin(lean), 0), (sin(lean), cos(lean), 0), (0, 0, 1)])
    points = (mesh.positions @ view * widen) @ tilt
    return _picture(mesh, points, mesh.normals @ view @ tilt, points, team, (96, 96))


def _turned(yaw: float) -> Floats:
    """To the picture's axes: right, up, and towards its viewer."""
    c, s = cos(radians(yaw)), sin(radians(yaw))
    return np.array([(c, 0.0, -s), (-s, 0.0, -c), (0.0, 1.0, 0.0)])


def _picture(
    mesh: ColouredMesh,
    points: Floats,
    normals: Floats,
    framed: Floats,
    team: Triple,
    size: tuple[int, int],
) -> NDArray[np.uint8]:
    fine = np.array(size) * _FINE
    low, high = framed[:, :2].min(axis=0), framed[:, :2].max(axis=0)
    zoom = 0.96 * (fine / np.maximum(high - low, 1e-6)).min()
    flat = (points[:, :2] - (low + high) / 2) * zoom + fine / 2
    pixels, corners, shares = _rasterise(flat, points[:, 2], mesh.triangles, fine)
    paint = mesh.colours * (1 + mesh.team[:, None] * (np.array(team) - 1))
    values = np.einsum("nk,nkc->nc", shares, np.column_stack((paint, normals, mesh.glow))[corners])
    facing = values[:, 3:6] / np.maximum(np.linalg.norm(values[:, 3:6], axis=1)[:, None], 1e-9)
    light = 0.68 + 0.1 * facing[:, 1] + 0.55 * np.clip(facing @ _KEY, 0, 1)
    rim = (1 - np.clip(facing[:, 2], 0, 1)) ** 2.5 * (0.2 + 0.4 * np.clip(facing[:, 0], 0, 1))
    lit = values[:, :3] * np.maximum(light, 1.2 * values[:, 6])[:, None] + rim[:, None] * _RIM
    image = np.zeros((fine.prod(), 4))
    image[pixels, :3], image[pixels, 3] = np.clip(lit, 0, 1), 1.0
    image = image.reshape(size[1], _FINE, size[0], _FINE, 4).mean(axis=(1, 3))[::-1]
    image[..., :3] /= np.maximum(image[..., 3:], 1e-9)
    return np.asarray(image * 255 + 0.5, np.uint8)


def _rasterise(
    flat: Floats, nearness: Floats, triangles: NDArray[np.int32], size: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int32], Floats]:
    """Each covered pixel, the corners of the nearest triangle there, and its share of each."""
    corners = flat[triangles]
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    area = first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]
    low = np.clip(np.ceil(corners.min(axis=1)), 0, size).astype(np.int64)
    span = np.clip(np.floor(corners.max(axis=1)) + 1, 0, size).astype(np.int64) - low
    counts = span.prod(axis=1) * (area > 1e-9)
    owner = np.repeat(np.arange(len(triangles)), counts)
    row, column = np.divmod(
        np.arange(len(owner)) - (counts.cumsum() - counts)[owner], span[owner, 0]
    )
    x, y = low[owner, 0] + column, low[owner, 1] + row
    dx, dy = x - corners[owner, 0, 0], y - corners[owner, 0, 1]
    u = (dx * second[owner, 1] - dy * second[owner, 0]) / area[owner]
    v = (dy * first[owner, 0] - dx * first[owner, 1]) / area[owner]
    inside = (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9)
    shares = np.column_stack((1 - u - v, u, v))[inside]
    used, pixels = triangles[owner[inside]], (y * size[0] + x)[inside]
    order = np.argsort(-(nearness[used] * shares).sum(axis=1))
    pixels, nearest = np.unique(pixels[order], return_index=True)
    return pixels, used[order[nearest]], shares[order[nearest]]
