"""The clips and sockets that every humanoid gets, whatever its proportions."""

import numpy as np

from ..geometry.transforms import Floats
from ..motion.anatomy import make_skeleton, make_sockets
from ..motion.clip import Clip
from ..motion.rig import SkinnedMesh, Socket
from ..motion.skeleton import Skeleton
from .actions import action_clips
from .deaths import death_clips
from .locomotion import locomotion_clips


def standard_clips(
    skeleton: Skeleton, mesh: SkinnedMesh, inverse_binds: Floats | None = None
) -> dict[str, Clip]:
    """For a skeleton with the mannequin's joint names. The mesh rests the dead on the ground."""
    deaths = death_clips(skeleton, mesh, inverse_binds)
    return locomotion_clips(skeleton) | action_clips(skeleton) | deaths


def standard_sockets(skeleton: Skeleton) -> dict[str, Socket]:
    """The mannequin's, scaled by the forearm for the hands and by the trunk for the rest."""
    mannequin = make_skeleton((1.0, 1.0, 1.0))

    def sized_by(*joints: str) -> dict[str, Socket]:
        own, standard = (
            sum(float(np.linalg.norm(body.offsets[body.index(joint)])) for joint in joints)
            for body in (skeleton, mannequin)
        )
        return make_sockets((own / standard,) * 3)

    hands = sized_by("hand_right")
    return sized_by("spine", "chest", "neck") | {n: hands[n] for n in ("weapon", "left_grip")}
