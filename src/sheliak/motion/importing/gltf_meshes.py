"""A glTF's meshes, bound to its skeleton."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry.gltf.accessors import Accessors
from ...geometry.gltf.document import Document
from ...geometry.gltf.fields import Field
from ...geometry.gltf.materials import Materials
from ...geometry.gltf.nodes import Nodes
from ...geometry.gltf.primitives import read_primitive, size_of
from ...geometry.transforms import Floats
from .hierarchy import carriers, printable
from .limits import MAX_MESHES, mesh_excess
from .meshes import ImportedMesh, inverses, placed, strongest_four, wholly_on


class _Skin(NamedTuple):
    joints: NDArray[np.int64]
    inverse_binds: Floats


class GltfMeshes:
    def __init__(
        self,
        document: Document,
        accessors: Accessors,
        nodes: Nodes,
        joints: list[int],
        rest_world: Floats,
    ) -> None:
        self._document, self._accessors, self._nodes = document, accessors, nodes
        self._materials = Materials(document)
        self._joint_of = {node: joint for joint, node in enumerate(joints)}
        self._carriers = carriers([node.parent for node in nodes.all], self._joint_of)
        self._world = nodes.world()
        if not (fine := np.isfinite(self._world).all(axis=(1, 2))).all():
            raise nodes.all[fine.argmin()].field.error("the scales above it multiply to infinity")
        self._inverse_rest = inverses(rest_world)
        self._skins: dict[int, _Skin] = {}

    def read(self) -> list[ImportedMesh]:
        self._materials.check_files()
        return [self._mesh(*found) for found in self._primitives()]

    def _primitives(self) -> list[tuple[int, str, Field]]:
        """All are counted before any is read."""
        found: list[tuple[int, str, Field]] = []
        meshes = vertices = triangles = 0
        for place, node in enumerate(self._nodes.all):
            if not (node.shown and node.field["mesh"]):
                continue
            mesh = node.field["mesh"].entry_of(self._document.root["meshes"])
            name = printable(node.field["name"].text("") or mesh["name"].text(""))
            for primitive in mesh["primitives"].items(MAX_MESHES):
                points, faces = size_of(self._accessors, primitive)
                meshes, vertices, triangles = meshes + 1, vertices + points, triangles + faces
                if excess := mesh_excess(meshes, vertices, triangles):
                    raise primitive.error(excess)
                if primitive["targets"]:
                    self._warn(mesh, "its morph targets are left out")
                if faces:
                    found.append((place, name or f"mesh_{len(found)}", primitive))
                else:
                    self._warn(primitive, "has no triangles, and is left out")
        return found

    def _mesh(self, place: int, name: str, field: Field) -> ImportedMesh:
        node = self._nodes.all[place].field
        material = self._materials.read(field["material"])
        primitive = read_primitive(self._accessors, field, material)
        influences = primitive.influences if node["skin"] else None
        if influences:
            # A skin ignores the transform of the node that holds its mesh.
            skin, matrix = self._skin(node["skin"]), np.eye(4)
            slots = np.where(influences[1] > 0, influences[0], 0)
            if slots.max() >= len(skin.joints):
                cause = f"a vertex names joint {slots.max()}, but its skin has {len(skin.joints)}"
                raise field["attributes"]["JOINTS_0"].error(cause)
            if (influences[1] > 0).sum(axis=1).max() > 4:
                self._warn(field, "each vertex keeps only its four strongest joints")
            joints, weights = strongest_four(skin.joints[slots], influences[1], skin.joints[0])
            inverse_binds = skin.inverse_binds
        else:
            if self._carriers[place] not in self._joint_of:
                self._warn(node, f"the mesh {name!r} hangs from no joint, so it follows the root")
            joint = self._joint_of.get(self._carriers[place], 0)
            joints, weights = wholly_on(joint, len(primitive.positions))
            matrix, inverse_binds = self._world[place], self._inverse_rest
        positions, normals, triangles = placed(
            matrix, primitive.positions, primitive.normals, primitive.triangles
        )
        return ImportedMesh(
            name=name,
            positions=positions,
            normals=normals,
            uvs=None if primitive.uvs is None else primitive.uvs.astype(np.float32),
            colours=None if primitive.colours is None else primitive.colours.astype(np.float32),
            triangles=triangles,
            joints=joints,
            weights=weights,
            inverse_binds=inverse_binds,
            base_colour=material.colour,
            texture=material.texture,
            rigid=not influences,
        )

    def _skin(self, reference: Field) -> _Skin:
        skin = reference.entry_of(self._document.root["skins"])
        if (index := reference.integer()) not in self._skins:
            joints = [self._joint_of[self._nodes.place(joint)] for joint in skin["joints"].items()]
            if not joints:
                raise skin["joints"].wrong("a list of nodes")
            binds = self._inverse_rest.copy()
            binds[joints] = np.eye(4)
            if given := skin["inverseBindMatrices"]:
                matrices = self._accessors.floats(given, "MAT4").reshape(-1, 4, 4)
                if len(matrices) < len(joints):
                    raise given.error(f"has {len(matrices)} matrices for {len(joints)} joints")
                binds[joints, :, :3] = matrices[: len(joints), :, :3]
            self._skins[index] = _Skin(np.array(joints), binds)
        return self._skins[index]

    def _warn(self, field: Field, text: str) -> None:
        self._document.warnings.append(field.says(text))
