"""Batched quaternions and rigid transforms. Leading axes broadcast.

A quaternion is (w, x, y, z). Matrices are for row vectors, as Panda3D's are: `point @ matrix`,
with the translation in the last row, so `a @ b` is `a` and then `b`. Angles are degrees.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

IDENTITY = (1.0, 0.0, 0.0, 0.0)


def _floats(values: ArrayLike) -> Floats:
    return np.asarray(values, np.float64)


def normalised(vectors: ArrayLike) -> Floats:
    """Vectors or quaternions at length 1; zero stays zero."""
    values = _floats(vectors)
    return _floats(values / np.sqrt((values * values).sum(-1, keepdims=True) + 1e-300))


def multiply(a: ArrayLike, b: ArrayLike) -> Floats:
    """The rotation `b` and then `a`."""
    aw, ax, ay, az = np.moveaxis(_floats(a), -1, 0)
    bw, bx, by, bz = np.moveaxis(_floats(b), -1, 0)
    parts = (
        aw * bw - ax * bx - ay * by - az * bz,
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
    )
    return np.stack(parts, -1)


def inverse(rotations: ArrayLike) -> Floats:
    return _floats(_floats(rotations) * (1.0, -1.0, -1.0, -1.0))


def rotate(rotations: ArrayLike, vectors: ArrayLike) -> Floats:
    turned = _floats(vectors)[..., None, :] @ to_matrices(rotations)[..., :3, :3]
    return _floats(turned[..., 0, :])


def from_axis_angle(axes: ArrayLike, degrees: ArrayLike) -> Floats:
    half = np.radians(_floats(degrees))[..., None] / 2
    vector = normalised(axes) * np.sin(half)
    return np.concatenate((np.broadcast_to(np.cos(half), (*vector.shape[:-1], 1)), vector), -1)


def from_angles(angles: ArrayLike) -> Floats:
    """From (yaw, pitch, roll): roll about Y, then pitch about X, then yaw about Z."""
    yaw, pitch, roll = np.moveaxis(_floats(angles), -1, 0)
    tilt = multiply(from_axis_angle((1, 0, 0), pitch), from_axis_angle((0, 1, 0), roll))
    return multiply(from_axis_angle((0, 0, 1), yaw), tilt)


def angle_between(a: ArrayLike, b: ArrayLike) -> Floats:
    """The size of the shortest turn from one rotation to the other."""
    turn = multiply(inverse(a), b)
    half = np.arctan2(np.linalg.norm(turn[..., 1:], axis=-1), np.abs(turn[..., 0]))
    return _floats(np.degrees(2 * half))


def nlerp(a: ArrayLike, b: ArrayLike, weight: ArrayLike) -> Floats:
    """Blend the short way round. Cheaper than `slerp`, but not at a constant speed."""
    start, end, share = _floats(a), _floats(b), _floats(weight)[..., None]
    side = (start * end).sum(-1, keepdims=True)
    return normalised(start * (1 - share) + end * np.copysign(share, side))


def slerp(a: ArrayLike, b: ArrayLike, weight: ArrayLike) -> Floats:
    """Blend the short way round, at a constant speed."""
    turn = multiply(inverse(a), b)
    axes = turn[..., 1:] * np.copysign(1.0, turn[..., :1])
    return multiply(a, from_axis_angle(axes, angle_between(a, b) * _floats(weight)))


def _matrix_terms() -> Floats:
    """A rotation's matrix is linear in the 16 products of its quaternion's parts."""
    units = np.eye(4)
    left = multiply(units[:, None, None], units[None, None, [1, 2, 3]])
    sandwiches = multiply(left, inverse(units)[None, :, None])
    terms = np.zeros((4, 4, 4, 4))
    terms[..., :3, :3] = sandwiches[..., 1:]
    return terms.reshape(16, 16)


_MATRIX_TERMS = _matrix_terms()


def to_matrices(rotations: ArrayLike, positions: ArrayLike = (0.0, 0.0, 0.0)) -> Floats:
    """4 × 4 matrices that rotate and then translate."""
    q = _floats(rotations)
    products = (q[..., :, None] * q[..., None, :]).reshape(-1, 16)
    matrices = (products @ _MATRIX_TERMS).reshape(*q.shape[:-1], 4, 4)
    matrices[..., 3, :3] = positions
    matrices[..., 3, 3] = 1.0
    return matrices


def from_matrices(matrices: ArrayLike) -> Floats:
    """The rotations of rigid 3 × 3 or 4 × 4 matrices."""
    m = _floats(matrices)[..., :3, :3]
    terms = _MATRIX_TERMS.reshape(4, 4, 4, 4)[..., :3, :3]
    table = np.einsum("abij,...ij->...ab", terms, m)
    # This is 4 q qᵀ. Its row with the largest diagonal entry loses the least precision.
    table = (table + np.swapaxes(table, -1, -2)) / 2 + np.eye(4)
    best = np.einsum("...aa->...a", table).argmax(-1)
    return normalised(np.take_along_axis(table, best[..., None, None], -2)[..., 0, :])


def transform_points(matrix: ArrayLike, points: ArrayLike) -> Floats:
    m = _floats(matrix)
    return _floats((_floats(points)[..., None, :] @ m[..., :3, :3])[..., 0, :] + m[..., 3, :3])
