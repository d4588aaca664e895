"""Small features that hold a level's file."""

import base64
import json
import shutil
from pathlib import Path

import numpy as np

from sheliak.content import Library
from sheliak.match import open_catalog

KEEP = Path(__file__).with_name("levels") / "keep.glb"
"""Exported by Blender 3.4 from `make_keep.py`."""
FLOOR = {"name": "Floor", "mesh": 0, "scale": [10, 1, 10]}
FLOOR_OBJ = "v -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 0 -9\nf 1 2 3 4\n"


def feature(folder, text, files=(), needs="shooter"):
    """A feature `mine` with the map `level`. `files` are contents, or files to copy, by path."""
    root = folder / "mine"
    manifest = f'format = 1\nname = "mine"\ndependencies = ["{needs}"]\n'
    for name, data in {"feature.toml": manifest, "maps/level.toml": text, **dict(files)}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(data, Path):
            shutil.copyfile(data, root / name)
        else:
            (root / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return root


def load(root):
    return Library(open_catalog(root)).get("mine:maps/level")


def gltf(*nodes, **more):
    """Mesh 0 is a square of side 2 that faces up. Positions are glTF's own, with Y up."""
    corners = [(-1, 0, 1), (1, 0, 1), (1, 0, -1), (-1, 0, 1), (1, 0, -1), (-1, 0, -1)]
    data = np.array(corners, "<f4").tobytes()
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    primitive = {"attributes": {"POSITION": 0}} | ({"material": 0} if "materials" in more else {})
    document = {
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": [{"primitives": [primitive]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }
    return json.dumps(document | more, indent=1)


def with_nodes(folder, *nodes, text="", needs="shooter", **more):
    files = {"level.gltf": gltf(*nodes, **more)}
    return feature(folder, f'mesh = "level.gltf"\n{text}', files, needs)
