"""From a file's units and axes to ours."""

from dataclasses import replace

import numpy as np

from ...core import SheliakError, did_you_mean
from ...geometry.transforms import Floats
from .meshes import ImportedMesh

UNITS = {"m": 1.0, "dm": 0.1, "cmu": 0.0254 / 0.45, "inch": 0.0254, "cm": 0.01, "mm": 0.001}

_SPELLINGS = {"in": "inch", "inches": "inch"} | {
    f"{prefix}{word}{plural}": f"{prefix[:1]}m"
    for prefix in ("", "deci", "centi", "milli")
    for word in ("metre", "meter")
    for plural in ("", "s")
}

# Where the file's X, Y and Z go, for each up axis.
_TURNS = {
    "y": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "z": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "x": ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),
    "-y": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    "-z": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
    "-x": ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
}


def metres_per_unit(units: str | float) -> float:
    name = str(units).strip().lower()
    try:
        metres = UNITS.get(_SPELLINGS.get(name, name)) or float(name)
    except ValueError:
        raise SheliakError(
            f"units must be {', '.join(UNITS)} or a number of metres, not {units!r}"
            f"{did_you_mean(name, UNITS)}"
        ) from None
    if not 1e-6 <= metres <= 1e6:
        raise SheliakError(f"a unit must be from 0.000001 to 1,000,000 metres, not {units}")
    return metres


def up_axis(up: str) -> str:
    if (name := up.strip().lower().removeprefix("+")) not in _TURNS:
        raise SheliakError(f"the up axis must be one of {', '.join(_TURNS)}, not {up!r}")
    return name


class Conversion:
    """Joints' own frames turn and scale with the world, so no rotation stays no rotation."""

    def __init__(self, metres: float, up: str) -> None:
        self._turn = np.array(_TURNS[up], np.float64)
        self._forward = np.eye(4)
        self._forward[:3, :3] = self._turn * metres
        self._back = np.linalg.inv(self._forward)

    def points(self, points: Floats) -> Floats:
        return points @ self._forward[:3, :3]

    def matrices(self, matrices: Floats) -> Floats:
        return self._back @ matrices @ self._forward

    def mesh(self, mesh: ImportedMesh, inverse_binds: Floats) -> ImportedMesh:
        return replace(
            mesh,
            positions=(mesh.positions @ self._forward[:3, :3]).astype(np.float32),
            normals=(mesh.normals @ self._turn).astype(np.float32),
            inverse_binds=inverse_binds,
        )
