"""Makes a database from clips."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...core import SheliakError, did_you_mean
from ..clip import Clip
from ..skeleton import Pose, Skeleton
from . import screening
from .database import MAX_POSES, ClipRange, Database, Skipped
from .features import features_of
from .joints import Joints, find_joints
from .mirroring import Mirror
from .settings import DEFAULT_SETTINGS, MatchSettings
from .takes import Flags, Take, extended, joint_positions, resampled, runs, take_of, to_world

Tags = Mapping[str, Iterable[str]]

# What is left between two cuts must last this much longer than the end margin.
_BRIEFEST_PIECE = 0.1
_MOST_LEVELLING = 0.05


class _Piece(NamedTuple):
    name: str
    take: Take
    contacts: Flags
    mirrored: bool = False


def build_database(
    skeleton: Skeleton,
    clips: Mapping[str, Clip],
    settings: MatchSettings = DEFAULT_SETTINGS,
    *,
    tags: Tags | None = None,
) -> Database:
    """Clips travel in their `roots`, facing any way. `tags` lists each clip's, by its name."""
    labels = tags_by_clip(clips, tags)
    _check(skeleton, clips, settings)
    joints = find_joints(skeleton, settings)
    pieces: list[_Piece] = []
    skipped: list[Skipped] = []
    for name, clip in clips.items():
        for part in _sound_parts(skeleton, joints, name, clip, settings, skipped):
            take = take_of(skeleton, joints, part, settings)
            pieces.append(_Piece(name, take, _contacts(skeleton, joints, part, take, settings)))
    if not pieces:
        least = settings.end_margin + _BRIEFEST_PIECE
        raise SheliakError(f"no clip loops or has {least:g} s without a capture fault or a jump")
    if settings.mirror:
        mirror = Mirror(skeleton, joints, [piece.take for piece in pieces])
        pieces += [_Piece(p.name, mirror(p.take), p.contacts[:, ::-1], True) for p in pieces]
    _level(skeleton, joints, pieces)

    ranges: list[ClipRange] = []
    columns = []
    for name, take, contacts, mirrored in pieces:
        count = len(take.path) - take.loop
        start = ranges[-1].stop if ranges else 0
        ranges.append(ClipRange(name, start, start + count, take.loop, mirrored, labels[name]))
        steps = np.diff(extended(take.path, take.loop, 1), axis=0)
        features = features_of(skeleton, joints, take, settings)
        columns.append([a[:count] for a in (*take.pose, take.path, steps, contacts, features)])
    arrays = (np.concatenate(column) for column in zip(*columns, strict=True))
    return Database(skeleton, settings, tuple(ranges), tuple(skipped), *arrays)


def tags_by_clip(clips: Mapping[str, Clip], tags: Tags | None) -> dict[str, tuple[str, ...]]:
    labels: dict[str, tuple[str, ...]] = dict.fromkeys(clips, ())
    for name, given in (tags or {}).items():
        if name not in clips:
            raise SheliakError(f"there is no clip {name!r} to tag{did_you_mean(name, clips)}")
        labels[name] = (given,) if isinstance(given, str) else tuple(sorted(set(given)))
    return labels


def _check(skeleton: Skeleton, clips: Mapping[str, Clip], settings: MatchSettings) -> None:
    if not clips:
        raise SheliakError("a database needs at least one clip")
    for name, clip in clips.items():
        if (count := clip.rotations.shape[1]) != len(skeleton):
            raise SheliakError(
                f"the clip {name!r} has {count} joints, and the skeleton has {len(skeleton)}"
            )
    frames = sum(clip.seconds for clip in clips.values()) * settings.rate * (1 + settings.mirror)
    if frames * len(skeleton) > MAX_POSES:
        raise SheliakError(
            f"these clips come to {frames:,.0f} frames, and a database of {len(skeleton)} joints "
            f"holds {MAX_POSES // len(skeleton):,}"
        )


def _sound_parts(
    skeleton: Skeleton,
    joints: Joints,
    name: str,
    source: Clip,
    settings: MatchSettings,
    skipped: list[Skipped],
) -> Iterator[Clip]:
    """A clip at the database's rate, cut round its faults and jumps, which go into `skipped`."""
    clip, rate = resampled(source, settings.rate), settings.rate
    points = joint_positions(skeleton, Pose(clip.rotations, clip.roots))
    cuts = {"fault": screening.faults(points, settings)}
    if settings.skip_jumps and not clip.loop:
        cuts["jump"] = screening.jumps(points[:, joints.hips], points[:, joints.toes], settings)
    for reason, cut in cuts.items():
        skipped += [Skipped(name, a / rate, (b - 1) / rate, reason) for a, b in runs(cut)]
    sound = ~np.any(list(cuts.values()), axis=0)
    if clip.loop and sound.all():
        yield clip
        return
    for start, stop in runs(sound):
        seconds = (stop - start - 1) / rate
        if seconds < settings.end_margin + _BRIEFEST_PIECE:
            skipped.append(Skipped(name, start / rate, (stop - 1) / rate, "short"))
            continue
        curves = {key: values[start:stop] for key, values in clip.curves.items()}
        yield Clip(clip.rotations[start:stop], clip.roots[start:stop], seconds, False, curves)


def _contacts(
    skeleton: Skeleton, joints: Joints, clip: Clip, take: Take, settings: MatchSettings
) -> Flags:
    given = [clip.curves[key] for key in ("contact_left", "contact_right") if key in clip.curves]
    if len(given) == 2:
        return np.column_stack(given) > 0.5
    toes = joint_positions(skeleton, take.pose)[:, joints.toes]
    if not take.loop:
        return screening.contacts(to_world(toes, take.path), settings)
    # The middle one of three cycles has no ends.
    cycle = len(toes) - 1
    toes = toes[np.arange(3 * cycle + 1) % cycle]
    planted = screening.contacts(to_world(toes, extended(take.path, True, 2 * cycle)), settings)
    return planted[cycle : 2 * cycle + 1]


def _level(skeleton: Skeleton, joints: Joints, pieces: list[_Piece]) -> None:
    """Captures differ by a centimetre or two on where the floor is. Give them all the same."""
    standing = [piece for piece in pieces if piece.contacts.any()]
    floors = [
        np.median(joint_positions(skeleton, piece.take.pose)[:, joints.toes, 2][piece.contacts])
        for piece in standing
    ]
    for piece, floor in zip(standing, floors, strict=True):
        if abs(rise := np.median(floors) - floor) < _MOST_LEVELLING:
            piece.take.pose.root[:, 2] += rise
