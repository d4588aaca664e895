"""Reads skeletons, clips and skinned meshes from BVH, glTF and FBX files.

Each format's reader gives a `Source` in the file's own units and axes. `read_motion` judges what
the file leaves unsaid and converts it once: to metres, Z up, right-handed. Matrices are for row
vectors. Nothing changes once it is read, and a clip is sampled only when asked.
"""

from typing import TYPE_CHECKING

from ...core.lazy import lazy_exports

if TYPE_CHECKING:
    from .clips import MotionClip
    from .file import MotionFile
    from .hierarchy import rigid
    from .meshes import ImportedMesh
    from .reading import SUFFIXES, read_motion

__getattr__ = lazy_exports(
    __name__,
    {
        "SUFFIXES": ".reading",
        "ImportedMesh": ".meshes",
        "MotionClip": ".clips",
        "MotionFile": ".file",
        "read_motion": ".reading",
        "rigid": ".hierarchy",
    },
)

__all__ = ["SUFFIXES", "ImportedMesh", "MotionClip", "MotionFile", "read_motion", "rigid"]
