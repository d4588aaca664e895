"""Imported meshes on a stage, posed on their file's own joints."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sheliak.geometry.transforms import Floats, normalised
from sheliak.motion import Rig
from sheliak.motion.importing import ImportedMesh
from sheliak.motion.rig import Surface, TexturedMesh

from ..render import Character, Stage
from ..render.resources import MAX_JOINTS
from .model import Model

_RIM = (0.3, 0.32, 0.36)


class Puppet:
    """A character has few joints, so a mesh on more of them is drawn as several characters."""

    def __init__(self, stage: Stage, model: Model, meshes: Sequence[ImportedMesh]) -> None:
        self._parts: list[tuple[Character, NDArray[np.int32], Floats]] = []
        for mesh in meshes:
            # The stage's bounds and lighting expect vertices at the size that they are drawn.
            joint = mesh.joints[0, mesh.weights[0].argmax()]
            skin = (mesh.inverse_binds[joint] @ model.rest_world[joint])[:3, :3]
            size = model.scale * (float(np.cbrt(abs(np.linalg.det(skin)))) or 1.0)
            for triangles in batches(mesh):
                joints, part = _part(mesh, triangles, size)
                binds = np.diag((1 / size, 1 / size, 1 / size, 1.0)) @ mesh.inverse_binds[joints]
                character = stage.add_character(Rig(model.skeleton, binds, part, {}, {}))
                character.set_team_colour(_RIM)
                self._parts.append((character, joints, binds))

    def pose(self, world: Floats) -> None:
        for character, joints, binds in self._parts:
            character.set_skin(binds @ world[joints])

    def show(self, visible: bool) -> None:
        for character, _, _ in self._parts:
            character.visible = visible


def batches(mesh: ImportedMesh) -> Iterator[NDArray[np.int32]]:
    """Its triangles, in groups that each use no more than `MAX_JOINTS` joints."""
    joints = np.sort(mesh.joints[mesh.triangles].reshape(-1, 12), axis=1)
    if len(np.unique(joints)) <= MAX_JOINTS:
        yield mesh.triangles
        return
    kinds, kind_of = np.unique(joints, axis=0, return_inverse=True)
    groups, group, used = [], 0, set[int]()
    for kind in map(set, kinds.tolist()):
        if len(used | kind) > MAX_JOINTS:
            group, used = group + 1, set()
        used |= kind
        groups.append(group)
    group_of = np.array(groups)[kind_of.reshape(-1)]
    for number in range(group + 1):
        yield mesh.triangles[group_of == number]


def _part(
    mesh: ImportedMesh, triangles: NDArray[np.int32], size: float
) -> tuple[NDArray[np.int32], TexturedMesh]:
    used, corners = np.unique(triangles, return_inverse=True)
    joints, slots = np.unique(mesh.joints[used], return_inverse=True)
    linear = np.ones((len(used), 3)) * mesh.base_colour[:3]
    if mesh.colours is not None:
        linear *= mesh.colours[used, :3]
    zeros = np.zeros(len(used), np.float32)
    picture = mesh.texture.data if mesh.texture and mesh.uvs is not None else None
    return joints, TexturedMesh(
        positions=(mesh.positions[used] * size).astype(np.float32),
        normals=normalised(mesh.normals[used]).astype(np.float32),
        colours=(linear.clip(0.0, 1.0) ** (1 / 2.2)).astype(np.float32),
        team=zeros,
        glow=zeros,
        gloss=zeros + np.float32(0.3),
        triangles=corners.reshape(-1, 3).astype(np.int32),
        joints=slots.reshape(-1, 4).astype(np.uint8),
        weights=mesh.weights[used],
        uvs=np.zeros((len(used), 2), np.float32) if mesh.uvs is None else mesh.uvs[used],
        surfaces=(Surface(slice(0, len(triangles)), picture),),
    )
