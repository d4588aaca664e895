"""Skinned meshes, as any format gives them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...geometry import transforms
from ...geometry.gltf.materials import Texture
from ...geometry.transforms import Floats


@dataclass(frozen=True, eq=False)
class ImportedMesh:
    """Triangles of one material, in the pose in which they were bound to the joints."""

    name: str
    positions: NDArray[np.float32]
    normals: NDArray[np.float32]
    uvs: NDArray[np.float32] | None
    """V × 2, from the image's top left corner."""
    colours: NDArray[np.float32] | None
    """V × 4, linear."""
    triangles: NDArray[np.int32]
    joints: NDArray[np.int32]
    """V × 4 indices into the file's joints."""
    weights: NDArray[np.float32]
    """V × 4, each row adding up to 1."""
    inverse_binds: Floats
    """J × 4 × 4, one for each of the file's joints."""
    base_colour: tuple[float, float, float, float]
    texture: Texture | None
    rigid: bool
    """It had no skin, and follows the joint that it hung from."""

    def posed(self, world: Floats) -> Floats:
        """The vertices' positions when the joints have these J × 4 × 4 matrices."""
        skin = self.inverse_binds @ world
        result = np.zeros(self.positions.shape)
        for joints, weights in zip(self.joints.T, self.weights.T, strict=True):
            result += transforms.transform_points(skin[joints], self.positions) * weights[:, None]
        return result


def strongest_four(
    joints: NDArray[Any], weights: NDArray[Any], fallback: int
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """From four or more influences a vertex. One without any follows the joint `fallback`."""
    if joints.shape[1] > 4:
        order = np.argsort(-weights, axis=1, kind="stable")[:, :4]
        joints, weights = (np.take_along_axis(part, order, 1) for part in (joints, weights))
    shares = np.maximum(weights, 0.0, dtype=np.float64)
    chosen = np.where(shares > 0, joints, fallback).astype(np.int32)
    shares[shares.sum(1) == 0, 0] = 1.0
    return chosen, (shares / shares.sum(1, keepdims=True)).astype(np.float32)


def wholly_on(joint: int, vertices: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    return strongest_four(np.zeros((vertices, 4), np.int32), np.zeros((vertices, 4)), joint)


def inverses(matrices: Floats) -> Floats:
    """Of affine matrices. A joint scaled to nothing has no true inverse, and gets the nearest."""
    result = np.zeros_like(matrices)
    result[..., :3, :3] = np.linalg.pinv(matrices[..., :3, :3])
    result[..., 3:, :3] = -matrices[..., 3:, :3] @ result[..., :3, :3]
    result[..., 3, 3] = 1.0
    return result


def placed(
    matrix: Floats, positions: NDArray[Any], normals: NDArray[Any], triangles: NDArray[np.int32]
) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.int32]]:
    """A mesh moved by a matrix, its faces still outward if that mirrors it."""
    turned = transforms.normalised(normals @ inverses(matrix)[:3, :3].T)
    if np.linalg.det(matrix[:3, :3]) < 0:
        triangles = np.ascontiguousarray(triangles[:, ::-1])
    moved = positions @ matrix[:3, :3] + matrix[3, :3]
    return moved.astype(np.float32), turned.astype(np.float32), triangles
