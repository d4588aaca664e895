"""FBX files, read by ufbx in a child process, since it can crash or hang on a damaged one."""

import io
import json
import os
import subprocess
import sys
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ...core import SheliakError
from ...core.errors import install_command
from ...geometry import transforms
from ...geometry.files import inside, read_bytes
from ...geometry.gltf.materials import Texture
from ...geometry.gltf.nodes import composed
from ...geometry.transforms import Floats
from . import limits
from .hierarchy import to_world
from .meshes import ImportedMesh
from .source import Source, Take


def read_fbx(path: Path) -> Source:
    data = read_bytes(path, limits.MAX_FBX_BYTES)
    if find_spec("ufbx") is None:
        raise SheliakError(f"{path}: reading FBX needs ufbx: {install_command('ufbx')}")
    with np.load(io.BytesIO(_ask_child(path, data)), allow_pickle=False) as archive:
        arrays: dict[str, Any] = dict(archive)
    facts = json.loads(arrays["facts"].tobytes())
    if "error" in facts:
        raise SheliakError(f"{path}: {facts['error']}")
    warnings = [f"{path}: {warning}" for warning in facts["warnings"]]

    @cache
    def texture(index: int) -> Texture | None:
        if len(embedded := arrays[f"texture_{index}"]):
            return Texture.of(embedded.tobytes())
        return _texture_beside(path, facts["textures"][index], warnings)

    absent: Any = None
    meshes = [
        ImportedMesh(
            **{name: arrays.get(f"mesh_{index}_{name}", absent) for name in mesh["arrays"]},
            name=mesh["name"],
            base_colour=tuple(mesh["base_colour"]),
            texture=None if mesh["texture"] is None else texture(mesh["texture"]),
            rigid=mesh["rigid"],
        )
        for index, mesh in enumerate(facts["meshes"])
    ]
    takes = []
    for index, take in enumerate(facts["takes"]):
        parts = arrays[f"take_{index}"]
        takes.append(Take(take["name"], len(parts), take["rate"], partial(_sample, facts, parts)))
    return Source(
        "FBX",
        facts["names"],
        facts["parents"],
        _sample(facts, arrays["rest"], np.zeros(1))[0],
        takes,
        meshes,
        units=facts["units"],
        up=facts["up"],
        warnings=warnings,
    )


def _ask_child(path: Path, data: bytes) -> bytes:
    """The child gets the bytes and not the path, so ufbx opens nothing."""
    command = [sys.executable, "-P", "-m", f"{__package__}.fbx_child"]
    folders = os.pathsep.join(folder for folder in sys.path if folder)
    environment = os.environ | {"PYTHONPATH": folders, "OPENBLAS_NUM_THREADS": "1"}
    seconds = limits.MAX_FBX_SECONDS
    try:
        child = subprocess.run(
            command, input=data, capture_output=True, timeout=seconds, env=environment
        )
    except subprocess.TimeoutExpired:
        raise SheliakError(f"{path}: reading it took over {seconds:g} s, the limit") from None
    except OSError as error:
        raise SheliakError(f"{path}: the FBX reader did not start: {error.strerror}") from None
    if child.returncode or not child.stdout:
        lines = child.stderr.decode(errors="replace").strip().splitlines()
        cause = lines[-1][:200] if lines else f"exit code {child.returncode}"
        raise SheliakError(f"{path}: the FBX reader crashed ({cause}); is the file damaged?")
    return child.stdout


def _sample(facts: dict[str, Any], parts: Floats, frames: Floats) -> Floats:
    before, after = (parts[edge(frames).astype(np.intp)] for edge in (np.floor, np.ceil))
    if (share := (frames % 1)[:, None]).any():
        rotations = transforms.slerp(before[..., 3:7], after[..., 3:7], share)
        before += (after - before) * share[..., None]
        before[..., 3:7] = rotations
    return to_world(composed(before), facts["node_parents"])[:, facts["joint_nodes"]]


def _texture_beside(path: Path, name: str, warnings: list[str]) -> Texture | None:
    """An FBX names the artist's own folders, so only this file's folder is searched."""
    bare = name.replace("\\", "/").rpartition("/")[2]
    for relative in (name, bare, f"{path.stem}.fbm/{bare}", f"textures/{bare}"):
        if found := inside(path.parent, relative):
            try:
                return Texture.of(read_bytes(found, limits.MAX_IMAGE_BYTES))
            except SheliakError:
                continue
    warnings.append(f"{path}: the image {bare[:200]!r} is missing")
    return None
