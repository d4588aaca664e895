"""glTF evaluated one number at a time, as its specification puts it, sharing no code with ours.

Matrices are for column vectors here, and Y is up.
"""

import base64
import json
import math
import struct

import numpy as np

FORMATS = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}
FULL_SCALE = {5120: 127, 5121: 255, 5122: 32767, 5123: 65535}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class SlowGltf:
    def __init__(self, path):
        data = path.read_bytes()
        if data.startswith(b"glTF"):
            (size,) = struct.unpack_from("<I", data, 12)
            self.json, self.buffer = json.loads(data[20 : 20 + size]), data[28 + size :]
        else:
            self.json = json.loads(data)
            uri = self.json["buffers"][0]["uri"]
            if uri.startswith("data:"):
                self.buffer = base64.b64decode(uri.split(",")[1])
            else:
                self.buffer = (path.parent / uri).read_bytes()
        self.nodes = self.json["nodes"]

    def _rows(self, owner, component, width, count):
        view = self.json["bufferViews"][owner["bufferView"]]
        layout = f"<{width}{FORMATS[component]}"
        start = view.get("byteOffset", 0) + owner.get("byteOffset", 0)
        stride = view.get("byteStride", struct.calcsize(layout))
        return [struct.unpack_from(layout, self.buffer, start + n * stride) for n in range(count)]

    def accessor(self, index):
        accessor = self.json["accessors"][index]
        component, width = accessor["componentType"], WIDTHS[accessor["type"]]
        rows = [(0,) * width] * accessor["count"]
        if "bufferView" in accessor:
            rows = self._rows(accessor, component, width, accessor["count"])
        if sparse := accessor.get("sparse"):
            at = self._rows(
                sparse["indices"], sparse["indices"]["componentType"], 1, sparse["count"]
            )
            values = self._rows(sparse["values"], component, width, sparse["count"])
            for (place,), value in zip(at, values, strict=True):
                rows[place] = value
        if accessor.get("normalized"):
            rows = [[max(c / FULL_SCALE[component], -1) for c in row] for row in rows]
        return np.array(rows)

    def start(self, animation):
        samplers = self.json["animations"][animation]["samplers"]
        return min(self.accessor(sampler["input"])[0, 0] for sampler in samplers)

    def _value(self, sampler, time, turning):
        times, values = self.accessor(sampler["input"])[:, 0], self.accessor(sampler["output"])
        kind = sampler.get("interpolation", "LINEAR")
        keys = values[1::3] if kind == "CUBICSPLINE" else values
        if time <= times[0] or time >= times[-1]:
            return keys[0 if time <= times[0] else -1]
        k = max(n for n in range(len(times)) if times[n] <= time)
        span = times[k + 1] - times[k]
        t, a, b = (time - times[k]) / span, keys[k], keys[k + 1]
        if kind == "STEP":
            return a
        if kind == "CUBICSPLINE":
            return (
                (2 * t**3 - 3 * t**2 + 1) * a
                + span * (t**3 - 2 * t**2 + t) * values[3 * k + 2]
                + (-2 * t**3 + 3 * t**2) * b
                + span * (t**3 - t**2) * values[3 * k + 3]
            )
        if not turning:
            return (1 - t) * a + t * b
        a, b = a / np.linalg.norm(a), b / np.linalg.norm(b)
        angle = math.acos(min(abs(a @ b), 1))
        if angle < 1e-6:
            return a
        return math.sin(angle * (1 - t)) * a + np.sign(a @ b) * math.sin(angle * t) * b

    def world(self, animation=None, time=0.0):
        nodes = [dict(node) for node in self.nodes]
        if animation is not None:
            played = self.json["animations"][animation]
            for channel in played["channels"]:
                target, sampler = channel["target"], played["samplers"][channel["sampler"]]
                value = self._value(sampler, time, target["path"] == "rotation")
                nodes[target["node"]][target["path"]] = value
        parents = {c: n for n, node in enumerate(nodes) for c in node.get("children", ())}

        def matrix(n):
            return matrix(parents[n]) @ _local(nodes[n]) if n in parents else _local(nodes[n])

        return np.array([matrix(n) for n in range(len(nodes))])

    def vertices(self, node, world, every=1):
        """Of a node's first primitive. Some exporters' weights do not add up to 1."""
        node, own = self.nodes[node], world[node]
        attributes = self.json["meshes"][node["mesh"]]["primitives"][0]["attributes"]
        points = [np.append(p, 1) for p in self.accessor(attributes["POSITION"])[::every]]
        if "skin" not in node:
            return np.array([own @ point for point in points])[:, :3]
        skin = self.json["skins"][node["skin"]]
        binds = [row.reshape(4, 4).T for row in self.accessor(skin["inverseBindMatrices"])]
        joints, weights = (self.accessor(attributes[n])[::every] for n in ("JOINTS_0", "WEIGHTS_0"))
        return np.array(
            [
                sum(
                    weight * world[skin["joints"][joint]] @ binds[joint] @ point
                    for joint, weight in zip(its_joints, its_weights, strict=True)
                    if weight
                )
                / sum(its_weights)
                for point, its_joints, its_weights in zip(points, joints, weights, strict=True)
            ]
        )[:, :3]


def _local(node):
    if "matrix" in node:
        return np.array(node["matrix"]).reshape(4, 4).T
    rotation = np.array(node.get("rotation", (0, 0, 0, 1)))
    x, y, z, w = rotation / np.linalg.norm(rotation)
    matrix = np.eye(4)
    matrix[:3, :3] = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    matrix[:3, :3] *= node.get("scale", (1, 1, 1))
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix
