"""An FBX's meshes as plain arrays. This runs in the child process."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core import SheliakError
from ...geometry.polygons import triangulate
from ...geometry.transforms import Floats
from .hierarchy import carriers, printable
from .limits import mesh_excess
from .meshes import inverses, placed, strongest_four, wholly_on


class Keeper:
    """Reads ufbx's objects, and keeps every wrapper alive."""

    def __init__(self) -> None:
        self._kept: list[Any] = []

    def it(self, wrapper: Any) -> Any:
        self._kept.append(wrapper)
        return wrapper

    def of(self, owner: Any, name: str) -> Any:
        return self.it(getattr(owner, name))

    def all(self, owner: Any, name: str) -> list[Any]:
        items = self.of(owner, name)
        return list(self.it([items[index] for index in range(len(items))]))

    def array(self, owner: Any, name: str) -> NDArray[Any]:
        items = self.of(owner, name)
        return np.array([items[index] for index in range(len(items))])


class FbxMeshes:
    def __init__(
        self,
        keep: Keeper,
        nodes: list[Any],
        parents: list[int],
        joints: list[int],
        joint_of: dict[int, int],
        arrays: dict[str, Any],
    ) -> None:
        self._keep, self._nodes, self._arrays = keep, nodes, arrays
        self._joint_of = joint_of
        self._carriers = carriers(parents, self._joint_of)
        self._inverse_rest = inverses(np.array([_matrix(nodes[n].node_to_world) for n in joints]))
        self._meshes: list[dict[str, Any]] = []
        self._texture_ids: dict[int, int] = {}
        self.textures: list[str] = []
        self.warnings: list[str] = []

    def read(self) -> list[dict[str, Any]]:
        count = vertices = triangles = 0
        for node in self._nodes:
            if (mesh := self._keep.of(node, "mesh")) is not None and mesh.num_triangles:
                count += max(len(self._keep.all(mesh, "materials")), 1)
                vertices, triangles = vertices + mesh.num_vertices, triangles + mesh.num_triangles
                if excess := mesh_excess(count, vertices, triangles):
                    raise SheliakError(f"the mesh {node.name[:200]!r}: {excess}")
                self._mesh(node, mesh)
        return self._meshes

    def _mesh(self, node: Any, mesh: Any) -> None:
        keep = self._keep
        name = printable(node.name) or f"mesh_{len(self._meshes)}"
        if keep.all(mesh, "blend_deformers"):
            self.warnings.append(f"the blend shapes of {name!r} are left out")
        points, vertex = keep.array(mesh, "vertices"), keep.array(mesh, "vertex_indices")
        normals, uvs, colours = (
            self._attribute(mesh, f"vertex_{kind}") for kind in ("normal", "uv", "color")
        )
        assert normals is not None
        corners, faces = triangulate(points[vertex], keep.array(mesh, "faces"))
        if skin := self._skin(mesh, len(points)):
            matrix, (joints, weights, binds) = np.eye(4), skin
        else:
            joints, weights = wholly_on(
                self._joint_of.get(self._carriers[node.typed_id], 0), len(points)
            )
            matrix, binds = _matrix(node.geometry_to_world), self._inverse_rest
        points, normals, corners = placed(matrix, points, normals, corners)
        # Corners that agree in everything become one vertex.
        rows = np.hstack(
            [part for part in (vertex[:, None], normals, uvs, colours) if part is not None]
        )
        materials = keep.all(node, "materials")
        slots = keep.array(mesh, "face_material")
        slots = slots[faces] if len(slots) else np.zeros(len(faces), int)
        for slot in np.unique(slots):
            used = corners[slots == slot].ravel()
            _, first, indices = np.unique(rows[used], True, True, axis=0)
            kept = used[first]
            arrays = {
                "positions": points[vertex[kept]],
                "normals": normals[kept],
                "uvs": None if uvs is None else np.float32(uvs[kept] * (1, -1) + (0, 1)),
                "colours": None if colours is None else np.float32(colours[kept]),
                "triangles": indices.reshape(-1, 3).astype(np.int32),
                "joints": joints[vertex[kept]],
                "weights": weights[vertex[kept]],
                "inverse_binds": binds,
            }
            for key, array in arrays.items():
                if array is not None:
                    self._arrays[f"mesh_{len(self._meshes)}_{key}"] = array
            look = self._look(materials[slot] if slot < len(materials) else None)
            self._meshes.append({"name": name, "rigid": not skin, "arrays": list(arrays), **look})

    def _attribute(self, mesh: Any, name: str) -> NDArray[Any] | None:
        """A value for each corner of each face."""
        if not (attribute := self._keep.of(mesh, name)).exists:
            return None
        values, indices = (self._keep.array(attribute, part) for part in ("values", "indices"))
        return np.asarray(values[np.minimum(indices, len(values) - 1)])

    def _skin(
        self, mesh: Any, vertices: int
    ) -> tuple[NDArray[np.int32], NDArray[np.float32], Floats] | None:
        keep = self._keep
        skins = keep.all(mesh, "skin_deformers")
        if not skins or not (clusters := keep.all(skins[0], "clusters")):
            return None
        bones = np.array([self._joint_of[keep.of(each, "bone_node").typed_id] for each in clusters])
        binds = self._inverse_rest.copy()
        binds[bones] = [_matrix(cluster.geometry_to_bone) for cluster in clusters]
        # ufbx sorts each vertex's weights, the strongest first.
        spans = keep.array(skins[0], "vertices")[:vertices].astype(np.intp)
        table = np.vstack((keep.array(skins[0], "weights").reshape(-1, 2), (0, 0)))
        rows = np.where(np.arange(4) < spans[:, 1:2], spans[:, :1] + np.arange(4), -1)
        if spans[:, 1].max() > 4:
            self.warnings.append("each vertex keeps only its four strongest joints")
        chosen = bones[table[rows, 0].astype(np.intp)]
        return *strongest_four(chosen, table[rows, 1], bones[0]), binds

    def _look(self, material: Any) -> dict[str, Any]:
        if material is None:
            return {"base_colour": [1.0] * 4, "texture": None}
        keep = self._keep
        base = keep.of(keep.of(material, "pbr"), "base_color")
        texture = keep.of(base, "texture")
        if texture is None or not (files := keep.all(texture, "file_textures")):
            colour = (
                np.clip(np.nan_to_num(base.value_vec4[:3]), 0, 1) if base.has_value else [1] * 3
            )
            return {"base_colour": [*map(float, colour), 1.0], "texture": None}
        if (image := files[0]).typed_id not in self._texture_ids:
            self._texture_ids[image.typed_id] = index = len(self.textures)
            self.textures.append(image.relative_filename or image.filename)
            self._arrays[f"texture_{index}"] = np.frombuffer(bytes(image.content), np.uint8)
        # In FBX a texture takes the colour's place, and is not multiplied by it.
        return {"base_colour": [1.0] * 4, "texture": self._texture_ids[image.typed_id]}


def _matrix(columns: Any) -> Floats:
    return np.column_stack((np.array(columns, np.float64), (0, 0, 0, 1)))
