"""The most that a motion file may hold. The glTF container has its own limits too."""

MAX_BVH_BYTES = 64 * 2**20
MAX_FBX_BYTES = 256 * 2**20
MAX_FBX_SECONDS = 120.0
MAX_FBX_MEMORY = 4 * 2**30
MAX_IMAGE_BYTES = 64 * 2**20
MAX_JOINTS = 1024
MAX_CLIPS = 4096
MAX_FRAMES = 500_000
MAX_JOINT_FRAMES = 8_000_000
"""Joints × frames in one clip: its matrices take 1 GB."""
MAX_SECONDS = 4 * 3600.0
MAX_MESHES = 1024
MAX_VERTICES = 2_000_000
MAX_TRIANGLES = 4_000_000
MAX_NUMBER = 1e12


def clip_excess(frames: int, joints: int, seconds: float) -> str | None:
    """Why a clip is too large, if it is."""
    if not seconds <= MAX_SECONDS:
        return f"the clip lasts {seconds:.6g} s; the limit is {MAX_SECONDS:,.0f} s"
    if frames > MAX_FRAMES:
        return f"the clip has {frames:,} frames; the limit is {MAX_FRAMES:,}"
    if frames * joints > MAX_JOINT_FRAMES:
        return (
            f"the clip has {frames:,} frames of {joints:,} joints; "
            f"the limit is {MAX_JOINT_FRAMES:,} joints × frames"
        )
    return None


def mesh_excess(meshes: int, vertices: int, triangles: int) -> str | None:
    """Why a file's meshes are too large, if they are."""
    for count, limit, things in (
        (meshes, MAX_MESHES, "meshes"),
        (vertices, MAX_VERTICES, "vertices"),
        (triangles, MAX_TRIANGLES, "triangles"),
    ):
        if count > limit:
            return f"this brings the file to {count:,} {things}; the limit is {limit:,}"
    return None
