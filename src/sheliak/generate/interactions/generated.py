"""Generated takes by name. What a match needs of one is kept on disk, by content."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...core import SheliakError
from ...core.storage import atomic_write, cache_folder
from ...geometry.transforms import Floats
from ...motion import Clip, Skeleton
from ..keyframes import FRAME_RATE
from .footwork import WALK_IN
from .greetings import cheer, handshake, high_five
from .performance import Performance
from .script import Script
from .takedown import takedown

if TYPE_CHECKING:
    from .interaction import InteractionTake

ENTRY = (0.0, WALK_IN - 0.35)
"""Late enough for those who stand close, and early enough to warp before the hands meet."""
_USUAL_SPEED = 1.4
_GENERATORS = {make.__name__: make for make in (handshake, high_five, takedown, cheer)}
# A stored frame is a track's three numbers, the hips' three, and then the rotations.
_HIPS, _ROTATIONS = 3, 6


def performance_of(take: "InteractionTake", role: int) -> Performance:
    speed = take.speeds[role] if take.speeds else _USUAL_SPEED
    return Performance(_scripts(take.generator)[role], speed, take.turns[role] if take.turns else 0)


def world_clips(take: "InteractionTake", skeleton: Skeleton) -> tuple[list[Clip], list[Floats]]:
    """Each role's clip and its capsule's track, in one world frame."""
    recipe = repr((take.generator, take.speeds, take.turns)).encode() + skeleton.offsets.tobytes()
    name = hashlib.sha256(_code_digest() + recipe).hexdigest()[:32]
    path = cache_folder("interactions") / f"{name}.npy"
    with suppress(OSError, ValueError, EOFError, SheliakError):
        return _unpacked(np.load(path, allow_pickle=False), skeleton)
    roles = []
    for role in range(len(_scripts(take.generator))):
        performance = performance_of(take, role)
        clip = performance.world_clip(skeleton)
        rotations = clip.rotations.reshape(len(clip), -1)
        roles.append(np.hstack((performance.track, clip.roots, rotations)))
    packed = np.stack(roles)
    with suppress(OSError), atomic_write(path) as stream:
        np.save(stream, packed)
    return _unpacked(packed, skeleton)


def _unpacked(packed: Floats, skeleton: Skeleton) -> tuple[list[Clip], list[Floats]]:
    _, frames, _ = packed.shape
    seconds, shape = (frames - 1) / FRAME_RATE, (frames, len(skeleton), 4)
    clips = [
        Clip(role[:, _ROTATIONS:].reshape(shape), role[:, _HIPS:_ROTATIONS], seconds)
        for role in packed
    ]
    return clips, list(packed[:, :, :_HIPS])


@cache
def _scripts(generator: str) -> tuple[Script, ...]:
    return _GENERATORS[generator]()


@cache
def _code_digest() -> bytes:
    folder = Path(__file__).parent
    shared = [folder.parent / f"{name}.py" for name in ("keyframes", "splines")]
    sources = [*sorted(folder.glob("*.py")), *shared, folder.parents[1] / "motion" / "anatomy.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()
