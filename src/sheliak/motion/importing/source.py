"""What a format's reader hands over: everything still in the file's own units and axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...geometry.transforms import Floats
from .meshes import ImportedMesh


class Take(NamedTuple):
    name: str
    frames: int
    rate: float
    sample: Callable[[Floats], Floats]
    """From T frame numbers, whole or not, to T × J × 4 × 4 world matrices."""


@dataclass(frozen=True, eq=False)
class Source:
    format: str
    names: Sequence[str]
    parents: Sequence[int]
    """One root, and parents first."""
    rest_world: Floats
    takes: Sequence[Take]
    meshes: Sequence[ImportedMesh] = ()
    ends: dict[int, Floats] = field(default_factory=dict)
    units: float | None = None
    """Metres per unit, where the file or its format says."""
    up: str | None = None
    warnings: Sequence[str] = ()
