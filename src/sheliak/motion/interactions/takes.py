"""Takes: synchronised clips, and each role's part in one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from struct import Struct
from typing import NamedTuple

import numpy as np

from ...core import SheliakError, Triple
from ...geometry import transforms
from ...geometry.transforms import Floats
from ..clip import Clip
from ..skeleton import Pose, Skeleton

# Takes the sway of each step out of a root that is found from the hips.
ROOT_SMOOTHING = 0.1
_TWO_FRAMES = Struct("6d")
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_OTHER_SIDE = {"left": "right", "right": "left", "l": "r", "r": "l"}


@dataclass(frozen=True, eq=False)
class Take:
    """One clip for each role, sharing a clock and a world frame whose ground is at height 0."""

    name: str
    clips: Sequence[Clip]
    skeleton: Skeleton | Sequence[Skeleton]
    """One for all roles, or one for each."""
    entry: tuple[float, float | None] = (0.0, None)
    """The times between which a search may enter. None is half a second before the end."""
    tracks: Sequence[Floats] | None = None
    """For each role, F × 3: its root's x, y and yaw. By default they follow the hips."""

    def __post_init__(self) -> None:
        clips, tracks = self.clips, self.tracks
        if not clips or len(self.skeletons) != len(clips):
            raise SheliakError(f"the take {self.name!r} needs clips, and a skeleton for each")
        for clip, skeleton in zip(clips, self.skeletons, strict=True):
            if len(clip) != len(clips[0]) or abs(clip.seconds - self.seconds) > 1e-4:
                raise SheliakError(f"the clips of the take {self.name!r} differ in length")
            if clip.rotations.shape[1] != len(skeleton):
                raise SheliakError(f"a clip of the take {self.name!r} does not fit its skeleton")
        if tracks is not None and not (
            len(tracks) == len(clips)
            and all(np.shape(t) == (len(clips[0]), 3) and np.isfinite(t).all() for t in tracks)
        ):
            raise SheliakError(
                f"the take {self.name!r} needs, for each clip, a finite x, y and yaw in each frame"
            )
        first, last = self.entry_times
        if not 0.0 <= first <= last or first >= self.seconds:
            raise SheliakError(
                f"the take {self.name!r} lasts {self.seconds:.2f} s, "
                f"so it cannot be entered from {first} to {last}"
            )

    @property
    def seconds(self) -> float:
        return self.clips[0].seconds

    @property
    def skeletons(self) -> Sequence[Skeleton]:
        one = self.skeleton
        return (one,) * len(self.clips) if isinstance(one, Skeleton) else one

    @property
    def entry_times(self) -> tuple[float, float]:
        first, last = self.entry
        return first, max(self.seconds - 0.5, first) if last is None else last

    def mirrored(self) -> "Take":
        """The same with left and right swapped. The skeleton must be symmetrical about X = 0."""
        clips = [
            replace(
                clip,
                rotations=clip.rotations[:, _twins(skeleton)] * (1.0, 1.0, -1.0, -1.0),
                roots=clip.roots * (-1.0, 1.0, 1.0),
                curves={_twin_of(name, list(clip.curves)): v for name, v in clip.curves.items()},
            )
            for clip, skeleton in zip(self.clips, self.skeletons, strict=True)
        ]
        tracks = self.tracks and [np.multiply(track, (-1.0, 1.0, -1.0)) for track in self.tracks]
        return replace(self, name=f"{self.name} mirrored", clips=clips, tracks=tracks)


class Legs(NamedTuple):
    """The joints that features are made of. Pairs are left, then right."""

    hips: int
    thighs: tuple[int, int]
    feet: tuple[int, int]

    @classmethod
    def of(cls, skeleton: Skeleton) -> "Legs":
        left, right = (_chain_to_foot(skeleton, side) for side in ("left", "right"))
        hips = next(joint for joint in left if joint in right)
        return cls(hips, (left[2], right[2]), (left[0], right[0]))


class Part:
    """What one role does in one take."""

    def __init__(self, take: Take, role: int) -> None:
        self.skeleton = take.skeletons[role]
        self._source = clip = take.clips[role]
        self.seconds = clip.seconds
        self.rate = (len(clip) - 1) / clip.seconds
        legs = Legs.of(self.skeleton)
        places = self.skeleton.model_matrices(Pose(clip.rotations, clip.roots))[..., 3, :3]
        self.points: Floats = places[:, [*legs.feet, legs.hips]]
        """F × 3 × 3: the left foot, the right foot and the hips, in the take's frame."""
        if take.tracks is None:
            across = places[:, legs.thighs[1]] - places[:, legs.thighs[0]]
            yaws = np.degrees(np.unwrap(np.arctan2(across[:, 1], across[:, 0])))
            track = np.column_stack((places[:, legs.hips, :2], yaws))
            track = _smoothed(track, ROOT_SMOOTHING * self.rate)
        else:
            track = np.array(take.tracks[role], np.float64)
            track[:, 2] = np.unwrap(track[:, 2], period=360.0)
        self.track: Floats = track
        """F × 3: the root's x, y and yaw in the take's frame. The yaw is never wrapped."""
        # Read on every tick of an interaction, for which NumPy is slow.
        self._track_bytes, self._last = track.tobytes(), len(track) - 1

    @cached_property
    def clip(self) -> Clip:
        """The clip in root space: draw it at the character's position and yaw."""
        source = self._source
        back = transforms.from_axis_angle((0.0, 0.0, 1.0), -self.track[:, 2])
        rotations = source.rotations.copy()
        rotations[:, 0] = transforms.multiply(back, rotations[:, 0])
        roots = transforms.rotate(back, source.roots - self.track * (1.0, 1.0, 0.0))
        return replace(source, rotations=rotations, roots=roots, loop=False)

    def root_at(self, time: float) -> Triple:
        """The root's x, y and yaw."""
        position = time * self.rate
        if 0.0 <= position < self._last:
            frame = int(position)
            share = position - frame
        else:
            frame, share = (self._last - 1, 1.0) if position > 0.0 else (0, 0.0)
        x, y, yaw, x2, y2, yaw2 = _TWO_FRAMES.unpack_from(self._track_bytes, 24 * frame)
        return x + (x2 - x) * share, y + (y2 - y) * share, yaw + (yaw2 - yaw) * share


def _smoothed(values: Floats, frames: float) -> Floats:
    """Blurred along the first axis, keeping the value and the slope at both ends."""
    reach = min(int(3 * frames), len(values) - 1)
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / frames) ** 2)
    padded = np.pad(values, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    return np.column_stack([np.convolve(column, bell / bell.sum(), "valid") for column in padded.T])


def _words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORDS.findall(name))


def _chain_to_foot(skeleton: Skeleton, side: str) -> list[int]:
    """A foot, then its ancestors."""
    for joint, words in enumerate(map(_words, skeleton.names)):
        if (side in words or side[0] in words) and ("foot" in words or "ankle" in words):
            chain = [joint]
            while skeleton.parents[chain[-1]] >= 0:
                chain.append(skeleton.parents[chain[-1]])
            if len(chain) > 3 and "ik" not in words:
                return chain
    raise SheliakError(
        f"an interaction's skeleton needs a {side} foot below a shin and a thigh, "
        f"named like foot_{side}, {side.title()}Foot or foot.{side[0].upper()}"
    )


def _twin_of(name: str, names: Sequence[str]) -> str:
    wanted = tuple(_OTHER_SIDE.get(word, word) for word in _words(name))
    if wanted == _words(name):
        return name
    return next((other for other in names if _words(other) == wanted), name)


def _twins(skeleton: Skeleton) -> list[int]:
    return [skeleton.index(_twin_of(name, skeleton.names)) for name in skeleton.names]
