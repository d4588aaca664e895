"""What there is to draw of a character and of what it holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import Triple
from ..geometry.transforms import IDENTITY, Floats
from .clip import Clip
from .scalar import Quat
from .skeleton import Skeleton

Singles = NDArray[np.float32]
Hold = Literal["unarmed", "rifle", "pistol"]


@dataclass(frozen=True, eq=False)
class ColouredMesh:
    """Triangles, counter-clockwise from outside, whose vertices carry their whole material."""

    positions: Singles
    normals: Singles
    colours: Singles
    """N × 3, sRGB from 0 to 1."""
    team: Singles
    """How far the colour is multiplied by the team's."""
    glow: Singles
    gloss: Singles
    triangles: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class SkinnedMesh(ColouredMesh):
    joints: NDArray[np.uint8]
    """N × 4."""
    weights: Singles
    """N × 4, each row summing to 1."""

    def posed(self, skin: Singles | Floats) -> Floats:
        """The vertices under an animator's `skin`, as a vertex shader would place them."""
        matrices = np.einsum("nk,nkij->nij", self.weights, skin[self.joints])
        points = np.einsum("ni,nij->nj", self.positions, matrices[:, :3, :3]) + matrices[:, 3, :3]
        return np.asarray(points, np.float64)


class Socket(NamedTuple):
    """A frame that rides a joint."""

    joint: str
    offset: Triple
    rotation: Quat = IDENTITY


@dataclass(frozen=True, eq=False)
class Rig:
    """A body, ready to animate. Any number of animators may share it."""

    skeleton: Skeleton
    inverse_binds: Floats
    """J × 4 × 4: from the mesh's space to each joint's, for row vectors."""
    mesh: SkinnedMesh
    clips: Mapping[str, Clip]
    sockets: Mapping[str, Socket]
    girth: float = 1.0
    """Scales the thickness of its ragdoll, so that a broad body rests on the ground."""


@dataclass(frozen=True, eq=False)
class PropModel:
    """A rigid thing to hold. Its origin is in the right hand, and it points along +Y."""

    mesh: ColouredMesh
    hold: Hold
    sockets: Mapping[str, Triple]
