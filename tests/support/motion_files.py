"""Writes skeletons, clips and meshes as BVH and glTF, with Y up.

`read_motion` gives back what was written, facing the same way.
"""

import base64
import json
import struct

import numpy as np

from sheliak.geometry import transforms

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123}
COMPONENTS |= {"uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
Y_UP_TO_Z_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1.0]])


def y_up(vectors):
    return np.asarray(vectors) @ Y_UP_TO_Z_UP[:3, :3].T


def z_up(vectors):
    return np.asarray(vectors) @ Y_UP_TO_Z_UP[:3, :3]


def _xyzw(rotations):
    return np.concatenate((y_up(rotations[..., 1:]), rotations[..., :1]), -1)


def _zyx_degrees(rotations):
    m = transforms.to_matrices(np.roll(_xyzw(rotations), 1, -1))
    z = np.arctan2(m[..., 0, 1], m[..., 0, 0])
    y = np.arctan2(-m[..., 0, 2], np.hypot(m[..., 0, 0], m[..., 0, 1]))
    sin, cos = np.sin(z), np.cos(z)
    x = np.arctan2(sin * m[..., 2, 0] - cos * m[..., 2, 1], cos * m[..., 1, 1] - sin * m[..., 1, 0])
    return np.degrees(np.stack((z, y, x), -1))


def write_bvh(path, skeleton, clip, *, unit=0.01, t_pose=False):
    """In units of `unit` metres. BVH is depth first, so find the joints again by name."""
    lines, order = ["HIERARCHY"], []

    def numbers(values):
        return " ".join(f"{value:.6f}" for value in values)

    def add(joint):
        order.append(joint)
        channels = "3" if joint else "6 Xposition Yposition Zposition"
        lines.extend([f"{'JOINT' if joint else 'ROOT'} {skeleton.names[joint]}", "{"])
        lines.append(f"OFFSET {numbers(y_up(skeleton.offsets[joint]) / unit)}")
        lines.append(f"CHANNELS {channels} Zrotation Yrotation Xrotation")
        children = [child for child, parent in enumerate(skeleton.parents) if parent == joint]
        for child in children:
            add(child)
        if not children:
            lines.extend(["End Site", "{", "OFFSET 0 0 0", "}"])
        lines.append("}")

    add(0)
    angles = _zyx_degrees(clip.rotations)[:, order].reshape(len(clip), -1)
    rows = np.hstack((y_up(clip.roots) / unit, angles))
    if t_pose:
        rows = np.vstack((np.concatenate((rows[0, :3], angles[0] * 0)), rows))
    lines += ["MOTION", f"Frames: {len(rows)}", f"Frame Time: {clip.seconds / (len(clip) - 1):.9f}"]
    path.write_text("\n".join([*lines, *map(numbers, rows), ""]), encoding="utf-8")
    return path


class Gltf:
    """A glTF in the making. Its `json` may be changed at will."""

    def __init__(self, **tables):
        self.json = {"asset": {"version": "2.0"}, **tables}
        self.data = bytearray()

    def add(self, table, **entry):
        self.json.setdefault(table, []).append(entry)
        return len(self.json[table]) - 1

    def view(self, data, **fields):
        start = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **fields)

    def accessor(self, values, dtype="float32", *, padding=0, **fields):
        """With `padding`, that many other bytes come before each element."""
        rows = np.ascontiguousarray(values, dtype).reshape(len(values), -1)
        data = b"".join(b"\xff" * padding + row.tobytes() for row in rows)
        stride = {"byteStride": len(data) // len(rows)} if padding else {}
        fields = {"bufferView": self.view(data, **stride), "byteOffset": padding, **fields}
        kind = {"componentType": COMPONENTS[dtype], "type": TYPES[rows.shape[1]]}
        return self.add("accessors", count=len(rows), **kind, **fields)

    def animation(self, name, *tracks):
        """Each track is (node, path, its times' accessor, its values' accessor, interpolation)."""
        channels = [
            {"sampler": index, "target": {"node": node, "path": path}}
            for index, (node, path, *_) in enumerate(tracks)
        ]
        keys = ("input", "output", "interpolation")
        samplers = [dict(zip(keys, track[2:], strict=False)) for track in tracks]
        return self.add("animations", name=name, channels=channels, samplers=samplers)

    def write(self, path, uri=None):
        """As a .glb, or a .gltf that holds its buffer unless `uri` says where that is."""
        buffer = {"byteLength": len(self.data)}
        binary = path.suffix.lower() == ".glb"
        if not binary:
            embedded = base64.b64encode(self.data).decode()
            buffer["uri"] = uri or f"data:application/octet-stream;base64,{embedded}"
        data = json.dumps({"buffers": [buffer], **self.json}).encode()
        if binary:
            data += b" " * (-len(data) % 4)
            data = struct.pack("<I4s", len(data), b"JSON") + data
            data += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
            data = struct.pack("<4sII", b"glTF", 2, len(data) + 12) + data
        path.write_bytes(data)
        return path


def write_gltf(path, skeleton, clips, mesh=None):
    """A skin, clips by name and a `SkinnedMesh`. Joints come back depth first."""
    gltf = Gltf()
    for joint, name in enumerate(skeleton.names):
        children = [child for child, parent in enumerate(skeleton.parents) if parent == joint]
        offset = y_up(skeleton.offsets[joint]).tolist()
        gltf.add("nodes", name=name, translation=offset, children=children)
    binds = gltf.accessor(Y_UP_TO_Z_UP @ skeleton.inverse_rest_matrices() @ Y_UP_TO_Z_UP.T)
    gltf.add("skins", joints=list(range(len(skeleton))), inverseBindMatrices=binds)
    for name, clip in clips.items():
        times = gltf.accessor(np.linspace(0, clip.seconds, len(clip)))
        turns = [
            (joint, "rotation", times, gltf.accessor(_xyzw(clip.rotations[:, joint])))
            for joint in range(len(skeleton))
        ]
        gltf.animation(name, (0, "translation", times, gltf.accessor(y_up(clip.roots))), *turns)
    if mesh is not None:
        attributes = {
            "POSITION": gltf.accessor(y_up(mesh.positions)),
            "NORMAL": gltf.accessor(y_up(mesh.normals)),
            "COLOR_0": gltf.accessor(mesh.colours**2.2),
            "JOINTS_0": gltf.accessor(mesh.joints, "uint16"),
            "WEIGHTS_0": gltf.accessor(mesh.weights),
        }
        indices = gltf.accessor(mesh.triangles.ravel(), "uint32")
        gltf.add("meshes", primitives=[{"attributes": attributes, "indices": indices}])
        gltf.add("nodes", name="body", mesh=0, skin=0)
    return gltf.write(path)


PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)

ARM_BVH = """HIERARCHY
ROOT shoulder
{
  OFFSET 0 1 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT elbow
  {
    OFFSET 2 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 0 0.5
    }
  }
}
MOTION
Frames: 3
Frame Time: .04
0 1 0 0 0 0 0 0 0
1.5 1 0 90 0 0 0 0 0
3 1 0 0 0 90 10 20 30
"""


def arm_gltf():
    """A small file with most of what glTF allows. Its nodes are not in the tree's order."""
    random = np.random.default_rng(5)
    gltf = Gltf(scene=0, scenes=[{"nodes": [2, 4]}])
    stand = [0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 1, 2, 3, 1]
    gltf.add("nodes", name="hand", translation=[0, 0.5, 0], scale=[1, 2, 1], children=[5])
    gltf.add("nodes", name="elbow", translation=[0, 1, 0], rotation=[0.6, 0, 0, 0.8], children=[0])
    gltf.add("nodes", name="stand", matrix=stand, children=[3])
    gltf.add("nodes", name="shoulder", children=[1])
    gltf.add("nodes", name="sleeve", mesh=0, skin=0, translation=[9, 9, 9])
    gltf.add("nodes", name="torch", mesh=1, translation=[0.1, 0.2, 0.3])
    binds = np.tile(np.eye(4), (3, 1, 1))
    binds[:, 3, :3] = random.normal(size=(3, 3))
    gltf.add("skins", joints=[0, 3, 1], inverseBindMatrices=gltf.accessor(binds))
    sparse = {
        "count": 2,
        "indices": {"bufferView": gltf.view(bytes([1, 3])), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.float32([1, 2, 3, 4, 5, 6]).tobytes())},
    }
    weights = [[255, 0, 0, 0], [51, 204, 0, 0], [85, 85, 85, 0], [0, 0, 255, 0]]
    attributes = {
        "POSITION": gltf.accessor(random.normal(size=(4, 3)), padding=8, sparse=sparse),
        "TEXCOORD_0": gltf.accessor([[0, 65535], [13107, 0]] * 2, "uint16", normalized=True),
        "COLOR_0": gltf.accessor([[255, 51, 0]] * 4, "uint8", padding=1, normalized=True),
        "JOINTS_0": gltf.accessor([[0, 1, 2, 77]] * 4, "uint8"),
        "WEIGHTS_0": gltf.accessor(weights, "uint8", normalized=True),
    }
    indices = gltf.accessor([0, 1, 2, 2, 1, 3], "uint16")
    gltf.add("meshes", primitives=[{"attributes": attributes, "indices": indices, "material": 0}])
    corners = gltf.accessor([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]])
    gltf.add("meshes", primitives=[{"attributes": {"POSITION": corners}, "mode": 5}])
    look = {"baseColorFactor": [1, 0.5, 0.25, 1], "baseColorTexture": {"index": 0}}
    gltf.add("materials", pbrMetallicRoughness=look)
    gltf.add("textures", source=gltf.add("images", bufferView=gltf.view(PNG), mimeType="image/png"))
    times, fewer = gltf.accessor([0.25, 0.5, 1.0, 1.25]), gltf.accessor([0.5, 0.75])
    for interpolation in ("LINEAR", "STEP", "CUBICSPLINE"):
        each = 3 if interpolation == "CUBICSPLINE" else 1
        turns = transforms.normalised(random.normal(size=(4 * each, 4)))
        tracks = [
            (3, "translation", times, gltf.accessor(random.normal(size=(4 * each, 3)), padding=4)),
            (3, "rotation", times, gltf.accessor(turns[::-1])),
            (1, "rotation", times, gltf.accessor(turns * 32767, "int16", normalized=True)),
            (1, "scale", fewer, gltf.accessor(random.uniform(0.5, 2, (2 * each, 3)))),
        ]
        gltf.animation(interpolation, *[(*track, interpolation) for track in tracks])
    moves = gltf.add("accessors", count=4, componentType=5126, type="VEC3", sparse=sparse)
    gltf.animation("", (0, "translation", times, moves))
    return gltf
