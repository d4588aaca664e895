"""The child process: an FBX's bytes on standard input, and plain arrays on standard output."""

import gc
import io
import json
import math
import os
import sys
from typing import Any

import numpy as np
import ufbx

from ...core import SheliakError
from ...geometry.transforms import Floats
from . import limits
from .fbx_meshes import FbxMeshes, Keeper
from .hierarchy import carriers, choose_joints, printable

_AXES = ("x", "-x", "y", "-y", "z", "-z")


class _Reader:
    def __init__(self, keep: Keeper, data: bytes) -> None:
        self._keep = keep
        self._scene = self._load(data)
        # Sorted by depth, with the scene's own root first.
        self._nodes = keep.all(self._scene, "nodes")
        self._parents = [-1, *(keep.of(node, "parent").typed_id for node in self._nodes[1:])]
        self._frames_left = limits.MAX_JOINT_FRAMES
        self.arrays: dict[str, Any] = {}

    def read(self) -> dict[str, Any]:
        keep = self._keep
        # Where children ignore a joint's scale, ufbx moves it to a helper node below the joint.
        # The two are one joint here, with the helper's matrix.
        helpers = {self._parents[n.typed_id]: n.typed_id for n in self._nodes if n.is_scale_helper}
        owners = {helper: owner for owner, helper in helpers.items()}
        tree = [owners.get(parent, parent) for parent in self._parents]
        named, parents = choose_joints(tree, {owners.get(node, node) for node in self._wanted()})
        named[0] = max(named[0], 0)
        joints = [helpers.get(node, node) for node in named]
        joint_of = {node: joint for nodes in (named, joints) for joint, node in enumerate(nodes)}
        used = set(joint_of)
        node = named[0]
        while (node := self._parents[node]) >= 0:
            used.add(node)
        if len(used) > limits.MAX_JOINTS:
            raise SheliakError(f"it has {len(used):,} joints; the limit is {limits.MAX_JOINTS:,}")
        rows = {node: row for row, node in enumerate(sorted(used))}
        nodes = [self._nodes[node] for node in rows]
        self.arrays["rest"] = _parts([[node.local_transform for node in nodes]])
        settings = keep.of(self._scene, "settings")
        if not 1e-6 <= (units := settings.unit_meters) <= 1e6:
            raise SheliakError(f"GlobalSettings: UnitScaleFactor makes a unit {units:g} m")
        rate = settings.frames_per_second if 1 <= settings.frames_per_second <= 1000 else 30.0
        if len(stacks := keep.all(self._scene, "anim_stacks")) > limits.MAX_CLIPS:
            raise SheliakError(f"it has {len(stacks):,} clips; the limit is {limits.MAX_CLIPS:,}")
        meshes = FbxMeshes(keep, self._nodes, self._parents, joints, joint_of, self.arrays)
        return {
            "names": [self._nodes[node].name if node else "root" for node in named],
            "parents": parents,
            "node_parents": [rows.get(self._parents[node], -1) for node in rows],
            "joint_nodes": [rows[node] for node in joints],
            "units": units,
            "up": self._up,
            "takes": [self._take(index, stack, nodes, rate) for index, stack in enumerate(stacks)],
            "meshes": meshes.read(),
            "textures": meshes.textures,
            "warnings": meshes.warnings,
        }

    def _load(self, data: bytes) -> Any:
        def load(**options: Any) -> Any:
            return self._keep.it(
                ufbx.load_memory(
                    data,
                    file_format=ufbx.FileFormat.FBX,
                    generate_missing_normals=True,
                    use_blender_pbr_material=True,
                    # So that every node's world matrix is its local one times its parent's.
                    inherit_mode_handling=ufbx.InheritModeHandling.COMPENSATE,
                    **options,
                )
            )

        scene = load()
        axes = [int(axis) for axis in self._keep.of(scene, "settings").axes]
        self._up = "y"
        if max(axes) < len(_AXES):
            if np.linalg.det([np.eye(3)[axis // 2] * (-1) ** axis for axis in axes]) < 0:
                return load(
                    target_axes=ufbx.CoordinateAxes(*map(ufbx.CoordinateAxis, (0, 2, 4))),
                    handedness_conversion_axis=ufbx.MirrorAxis.X,
                )
            self._up = _AXES[axes[1]]
        return scene

    def _wanted(self) -> set[int]:
        """Bones, and whatever else moves a mesh; with no bones, all that is animated."""
        keep, scene = self._keep, self._scene
        bound = [keep.of(cluster, "bone_node") for cluster in keep.all(scene, "skin_clusters")]
        bones = {node.typed_id for node in bound if node is not None}
        bones |= {node.typed_id for node in self._nodes if keep.of(node, "bone") is not None}
        places = {node.element_id: node.typed_id for node in self._nodes}
        animated = {
            places[element]
            for layer in keep.all(scene, "anim_layers")
            for moved in keep.all(layer, "anim_props")
            if moved.prop_name.startswith("Lcl ")
            and (element := keep.of(moved, "element").element_id) in places
        }
        above = carriers(self._parents, bones | animated)
        carrying = {
            above[node.typed_id]
            for node in self._nodes
            if (mesh := keep.of(node, "mesh")) is not None and not keep.all(mesh, "skin_deformers")
        }
        return bones | (carrying - {-1}) if bones else animated | carrying

    def _take(self, index: int, stack: Any, nodes: list[Any], rate: float) -> dict[str, Any]:
        start, seconds = stack.time_begin, max(stack.time_end - stack.time_begin, 0.0)
        steps = math.ceil(seconds * rate - 0.05) if seconds <= limits.MAX_SECONDS else 0
        if excess := limits.clip_excess(steps + 1, len(nodes), seconds):
            raise SheliakError(f"the take {stack.name[:200]!r}: {excess}")
        self._frames_left -= (steps + 1) * len(nodes)
        if self._frames_left < 0:
            raise SheliakError(f"its takes pass {limits.MAX_JOINT_FRAMES:,} joints × frames in all")
        if steps and abs(steps / rate - seconds) > 1e-6:
            rate = steps / seconds
        anim = self._keep.of(stack, "anim")
        self.arrays[f"take_{index}"] = parts = np.empty((steps + 1, len(nodes), 10))
        for frame in range(steps + 1):
            time = start + frame / rate
            parts[frame] = _parts([[ufbx.evaluate_transform(anim, node, time) for node in nodes]])
        return {"name": stack.name, "rate": rate}


def _parts(rows: list[list[Any]]) -> Floats:
    return np.array([[(*t, q.w, q.x, q.y, q.z, *s) for t, q, s in row] for row in rows])


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or soft > limits.MAX_FBX_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_FBX_MEMORY, hard))


def main() -> None:
    # ufbx's wrappers can crash when they are freed: all are kept, and nothing is cleaned up.
    gc.disable()
    keep = Keeper()
    _limit_memory()
    arrays: dict[str, Any] = {}
    try:
        reader = _Reader(keep, sys.stdin.buffer.read())
        facts = reader.read()
        if not all(np.isfinite(array).all() for array in reader.arrays.values()):
            raise SheliakError("it holds a number that is not finite")
        arrays = reader.arrays
    except SheliakError as error:
        facts = {"error": str(error)}
    except MemoryError:
        facts = {"error": f"reading it needs over {limits.MAX_FBX_MEMORY:,} bytes, the limit"}
    except Exception as error:
        cause = printable(str(error)) or type(error).__name__
        facts = {"error": f"not a readable FBX file; is it damaged or cut short? ({cause})"}
    archive = io.BytesIO()
    np.savez(archive, facts=np.frombuffer(json.dumps(facts).encode(), np.uint8), **arrays)
    sys.stdout.buffer.write(archive.getbuffer())
    sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
