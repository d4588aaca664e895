"""How bodies move: montages and sockets in a match, skeletons and animation in a window.

A match poses no skeleton. `Montages` times events on the clock, and `BodySockets` turns offsets
with the actor and with the `Keyframes` that play. A window gives each character an `Animator` and
updates it once a frame: it matches motion to the pawn's movement, layers montages and aim over
that, and puts the hands on the weapon.

Units are metres, seconds and degrees. A model faces +Y with Z up and its origin between its feet.
Quaternions are (w, x, y, z), and matrices are for row vectors: `point @ matrix`.
"""

from typing import TYPE_CHECKING

from ..core.lazy import lazy_exports
from .keyframes import Keyframe, Keyframes
from .montage import Montage, MontageEvent
from .montages import Montages
from .overlay import Overlay, PoseSource
from .sockets import BodySockets
from .style import AnimationStyle

if TYPE_CHECKING:
    from .animator import AnimationInput, Animator
    from .clip import Clip
    from .ik import two_bone_ik
    from .ragdoll import RagdollBone
    from .rig import ColouredMesh, PropModel, Rig, SkinnedMesh, Socket
    from .skeleton import Pose, Skeleton

__getattr__ = lazy_exports(
    __name__,
    {
        "AnimationInput": ".animator",
        "Animator": ".animator",
        "Clip": ".clip",
        "ColouredMesh": ".rig",
        "Pose": ".skeleton",
        "PropModel": ".rig",
        "RagdollBone": ".ragdoll",
        "Rig": ".rig",
        "Skeleton": ".skeleton",
        "SkinnedMesh": ".rig",
        "Socket": ".rig",
        "two_bone_ik": ".ik",
    },
)

__all__ = [
    "AnimationInput",
    "AnimationStyle",
    "Animator",
    "BodySockets",
    "Clip",
    "ColouredMesh",
    "Keyframe",
    "Keyframes",
    "Montage",
    "MontageEvent",
    "Montages",
    "Overlay",
    "Pose",
    "PoseSource",
    "PropModel",
    "RagdollBone",
    "Rig",
    "Skeleton",
    "SkinnedMesh",
    "Socket",
    "two_bone_ik",
]
