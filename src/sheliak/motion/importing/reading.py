"""Reads a motion file of any format, and converts it."""

from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from ...core import SheliakError
from ...geometry.transforms import Floats
from .bvh import read_bvh
from .clips import MotionClip, pose_of
from .conversion import Conversion, metres_per_unit, up_axis
from .detection import Detected, Finding, find_t_pose, find_units, find_up, odd_size
from .fbx import read_fbx
from .file import MotionFile
from .gltf import read_gltf
from .hierarchy import skeleton_of, unique
from .limits import MAX_NUMBER
from .meshes import ImportedMesh
from .source import Source

_READERS: dict[str, Callable[[Path], Source]] = {
    ".bvh": read_bvh,
    ".gltf": read_gltf,
    ".glb": read_gltf,
    ".fbx": read_fbx,
}

SUFFIXES = tuple(_READERS)

_GIVEN = "as given"


def read_motion(
    path: str | PathLike[str],
    *,
    units: str | float | None = None,
    up: str | None = None,
    t_pose: bool | None = None,
) -> MotionFile:
    """Read a .bvh, .gltf, .glb or .fbx file. Whatever is not given is detected.

    `units` is "m", "dm", "cm", "mm", "inch", "cmu" or metres per unit, and `up` an axis of the
    file, such as "y". `t_pose` says whether each clip's first frame is a reference pose to drop.
    """
    path = Path(path)
    given_units = None if units is None else Finding(metres_per_unit(units), _GIVEN)
    given_up = None if up is None else Finding(up_axis(up), _GIVEN)
    if (reader := _READERS.get(path.suffix.lower())) is None:
        raise SheliakError(f"{path}: a motion file's name ends in one of {', '.join(SUFFIXES)}")
    # Scales multiply down a tree and may overflow, so the results are checked instead.
    with np.errstate(all="ignore"):
        source = reader(path)
        axis = given_up or find_up(source)
        leading = find_t_pose(source, axis.value) if t_pose is None else Finding(t_pose, _GIVEN)
        return _converted(path, source, Detected(given_units or find_units(source), axis, leading))


def _converted(path: Path, source: Source, detected: Detected) -> MotionFile:
    conversion = Conversion(detected.units.value, detected.up.value)
    rest_world = conversion.matrices(source.rest_world)
    meshes = tuple(_meshes(source.meshes, conversion))
    sizes = [np.abs(rest_world).max(), *(np.abs(mesh.positions).max() for mesh in meshes)]
    if not all(size < MAX_NUMBER for size in sizes):
        raise SheliakError(f"{path}: a joint or a vertex lies beyond {MAX_NUMBER:g} m")
    skeleton = skeleton_of(source.names, source.parents, rest_world)
    names = unique((take.name for take in source.takes), "clip")
    takes = [take._replace(name=name) for take, name in zip(source.takes, names, strict=True)]
    t_pose = None
    if detected.t_pose.value and takes:
        t_pose = MotionClip(path, takes[0], skeleton, conversion).world(0)[0]
    dropped = int(t_pose is not None)
    warnings = list(dict.fromkeys(source.warnings))
    if doubt := odd_size(source, detected.units.value):
        warnings.append(f"{path}: {doubt}")
    return MotionFile(
        path=path,
        format=source.format,
        skeleton=skeleton,
        rest=pose_of(skeleton, rest_world),
        rest_world=rest_world,
        ends={skeleton.names[joint]: conversion.points(end) for joint, end in source.ends.items()},
        clips={
            take.name: MotionClip(path, take, skeleton, conversion, min(dropped, take.frames - 1))
            for take in takes
        },
        meshes=meshes,
        t_pose=None if t_pose is None else pose_of(skeleton, t_pose),
        t_pose_world=t_pose,
        detected=detected,
        warnings=tuple(warnings),
    )


def _meshes(meshes: Sequence[ImportedMesh], conversion: Conversion) -> Iterator[ImportedMesh]:
    """Meshes of one skin go on sharing its inverse binds."""
    binds: dict[int, Floats] = {}
    for mesh in meshes:
        if (skin := id(mesh.inverse_binds)) not in binds:
            binds[skin] = conversion.matrices(mesh.inverse_binds)
        yield conversion.mesh(mesh, binds[skin])
