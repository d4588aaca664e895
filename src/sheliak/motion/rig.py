"""What there is to draw of a character and of what it holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import SheliakError, Triple, did_you_mean
from ..geometry.transforms import IDENTITY, Floats
from .clip import Clip
from .keyframes import Keyframes
from .montage import Montage
from .scalar import Quat
from .skeleton import Skeleton
from .tail import TailRig

if TYPE_CHECKING:
    from .retargeting.borrowing import BorrowedClips

Singles = NDArray[np.float32]
Hold = Literal["unarmed", "rifle", "pistol", "club", "staff", "bow"]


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


class Surface(NamedTuple):
    """A run of a mesh's triangles that are drawn alike."""

    triangles: slice
    picture: bytes | None
    """A PNG or JPEG file's bytes. It multiplies the vertices' colours."""
    held: bool = False
    """Whether it is something in the hands, which makes way for a weapon."""


@dataclass(frozen=True, eq=False)
class TexturedMesh(SkinnedMesh):
    uvs: Singles
    """N × 2, from a picture's top left corner."""
    surfaces: tuple[Surface, ...]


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
    capsules: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The length and radius of any of its ragdoll's bones that are not a mannequin's."""
    imported: "BorrowedClips | None" = None
    """The clips of the file that it came from, if it did."""
    tail: TailRig | None = None
    """Joints that an animator swings by itself, whatever the clips say of them."""

    def clip_of(self, montage: Montage) -> Clip:
        """What a montage shows on this body: its own clip, or one fitted from keys or a file."""
        if montage.keyframes is not None:
            return self._fitted(montage.keyframes)
        own = self.imported.own_file if self.imported else None
        if montage.file is not None or (own is not None and montage.clip in own.clips):
            return self._borrowed.clip_of(montage)
        if montage.clip not in self.clips:
            hint = did_you_mean(montage.clip, (*self.clips, *(own.clips if own else ())))
            body = "the body" if own is None else f"the body {own.path}"
            raise SheliakError(f"{body} has no clip {montage.clip!r}{hint}")
        return self.clips[montage.clip]

    def _fitted(self, keyframes: Keyframes) -> Clip:
        from .baking import bake

        if id(keyframes) not in self._baked:
            self._baked[id(keyframes)] = keyframes, bake(keyframes, self.skeleton)
        return self._baked[id(keyframes)][1]

    @cached_property
    def _baked(self) -> dict[int, tuple[Keyframes, Clip]]:
        """Each entry keeps its keyframes alive, so that their id stays theirs."""
        return {}

    @cached_property
    def _borrowed(self) -> "BorrowedClips":
        from .retargeting.borrowing import BorrowedClips

        return self.imported or BorrowedClips(self.skeleton)


@dataclass(frozen=True, eq=False)
class PropModel:
    """A rigid thing to hold. Its origin is in the right hand, and it points along +Y."""

    mesh: ColouredMesh
    hold: Hold
    sockets: Mapping[str, Triple]
