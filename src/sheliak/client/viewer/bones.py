"""Any skeleton as a mesh: a spike for each bone, and a stud at each joint."""

import re
from collections.abc import Mapping

import numpy as np

from sheliak.geometry.transforms import Floats, normalised
from sheliak.motion import Skeleton
from sheliak.motion.importing import ImportedMesh
from sheliak.motion.importing.meshes import inverses

LEFT, RIGHT = (0.2, 0.56, 1.0), (1.0, 0.55, 0.12)
_MIDDLE = (0.92, 0.92, 0.9)
# Corners: the base, four round the waist, and the tip.
_FACES = np.array([f for a in range(1, 5) for f in ((0, a % 4 + 1, a), (5, a, a % 4 + 1))])
_TIP = 5
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SIDES = {"l": LEFT, "left": LEFT, "r": RIGHT, "right": RIGHT}


def bone_mesh(
    skeleton: Skeleton, rest_world: Floats, ends: Mapping[str, Floats], size: float
) -> ImportedMesh:
    """A bone's tip is bound to its child, so that it stretches when the child translates."""
    places, colours = rest_world[:, 3, :3], [_colour(name) for name in skeleton.names]
    stud = np.array((0.0, 0.0, size * 0.008))
    shapes = []
    for joint, parent in enumerate(skeleton.parents):
        place, colour = places[joint], colours[joint]
        shapes.append((spike(place - stud, place + stud, stud[2], 0.5), joint, joint, colour))
        bones = [(places[parent], place, parent)] if joint else []
        if (end := ends.get(skeleton.names[joint])) is not None:
            bones.append((place, place + end @ rest_world[joint, :3, :3], joint))
        for base, tip, owner in bones:
            if (length := float(np.linalg.norm(tip - base))) > size * 1e-4:
                radius = min(0.14 * length, 0.022 * size)
                shapes.append((spike(base, tip, radius, 0.2), owner, joint, colour))

    corners = np.concatenate([shape for shape, *_ in shapes])
    bound = np.concatenate([np.where(_FACES == _TIP, tip, base) for _, base, tip, _ in shapes])
    painted = np.array([(*colour, 1.0) for *_, colour in shapes]).repeat(_FACES.size, axis=0)
    count = bound.size
    return ImportedMesh(
        name="bones",
        positions=corners.reshape(-1, 3).astype(np.float32),
        normals=face_normals(corners).astype(np.float32),
        uvs=None,
        colours=(painted**2.2).astype(np.float32),
        triangles=np.arange(count, dtype=np.int32).reshape(-1, 3),
        joints=bound.reshape(-1, 1).repeat(4, axis=1).astype(np.int32),
        weights=np.tile(np.array((1, 0, 0, 0), np.float32), (count, 1)),
        inverse_binds=inverses(rest_world),
        base_colour=(1.0, 1.0, 1.0, 1.0),
        texture=None,
        rigid=False,
    )


def spike(base: Floats, tip: Floats, radius: float, waist: float) -> Floats:
    """An octahedron's 8 × 3 × 3 corners. `waist` is how far along it is widest."""
    along = normalised(tip - base)
    side = normalised(np.cross(along, np.eye(3)[np.abs(along).argmin()]))
    other = np.cross(along, side)
    ring = base + (tip - base) * waist + radius * np.array((side, other, -side, -other))
    return np.asarray(np.vstack((base, ring, tip))[_FACES])


def face_normals(corners: Floats) -> Floats:
    """A row for each corner."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return normalised(normals).repeat(3, axis=0)


def _colour(name: str) -> tuple[float, float, float]:
    words = (word.lower() for word in _WORD.findall(name))
    return next((_SIDES[word] for word in words if word in _SIDES), _MIDDLE)
