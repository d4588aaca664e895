"""Turns files into one motion database, on one skeleton."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sheliak.core import SheliakError
from sheliak.motion import Clip, Pose, Skeleton
from sheliak.motion.importing import MotionFile
from sheliak.motion.matching import Database, MatchSettings, build_database
from sheliak.motion.report.coverage import find_gaps, travels
from sheliak.motion.retargeting import Stance, retarget

from .motion_files import (
    Choices,
    Chosen,
    check_output,
    chosen_clips,
    count,
    fail_with,
    line,
    matching,
    pairs,
    read_all,
    read_file,
    stance_of,
    units_name,
)
from .motion_info import left_out
from .terminal import say, table

_SAME_BONE = 0.001
_OFF_THE_FLOOR = 0.15


class Assembled(NamedTuple):
    database: Database
    target: MotionFile
    """The file whose skeleton it has."""
    clips: list[Chosen]


def import_database(paths: Sequence[Path], out: Path, choices: Choices) -> None:
    check_output(out, paths)
    files, problems = read_all(paths, choices)
    database, target, clips = assemble(files, choices, problems)
    database.save(out)
    head = ("File", "Joints", "Units", "Up", "T-pose", "Clips", "Seconds", "")
    say(table([head, *(_row(file, target, clips) for file in files)]) + "\n")
    for file in files:
        for warning in file.warnings:
            say(line(warning if str(file.path) in warning else f"{file.path}: {warning}"))
    for note in left_out(database):
        say(line(note))
    mirrored = ", half of them mirrored," if database.settings.mirror else ""
    frames = f"{count(len(database), 'frame')} at {database.settings.rate:g} a second{mirrored}"
    say(line(f"Wrote {out}: {frames} on the skeleton of {target.path.name}."))
    if not travels(database):
        say("These clips stay in place, and motion matching needs clips that travel.")
    elif gaps := find_gaps(database):
        say(f"`sheliak motion report` shows its {count(len(gaps), 'gap')}, and what to capture.")


def _row(file: MotionFile, target: MotionFile, clips: Sequence[Chosen]) -> tuple[object, ...]:
    own = [chosen.clip.seconds for chosen in clips if chosen.file is file]
    units, up, t_pose = file.detected
    found = (units_name(units.value), up.value, "dropped" if t_pose.value else "none")
    note = "retargeted" if own and not _same(file.skeleton, target.skeleton) else ""
    return file.path, len(file.joints), *found, len(own), f"{sum(own):.1f}", note


def assemble(
    files: Sequence[MotionFile], choices: Choices, problems: Sequence[str] = ()
) -> Assembled:
    """`problems` are reported together with any that are found here."""
    problems = list(problems)
    try:
        chosen = chosen_clips(files, choices)
        loops = matching("--loop", choices.loop, chosen)
        tags: dict[str, list[str]] = {}
        for tag, pattern in pairs("--tag", "TAG=PATTERN", choices.tag):
            for name in matching("--tag", [pattern], chosen):
                tags.setdefault(name, []).append(tag)
        # The options about units and axes are for the clips, not for this other file.
        given = [read_file(Path(choices.skeleton), Choices())] if choices.skeleton else []
    except SheliakError as error:
        fail_with([*problems, error])
    used = list(dict.fromkeys(clip.file for clip in chosen))
    if not used:
        problems += [f"{file.path}: there are no clips in this file" for file in files]
    stances: dict[MotionFile, Stance] = {}
    for file in (*given, *used):
        try:
            stances[file] = stance_of(file, choices, (*given, *used))
        except SheliakError as error:
            problems.append(str(error))
    fail_with(problems)

    target = given[0] if given else _commonest(used)
    clips = dict(_carried(chosen, stances, target, loops, problems))
    fail_with(problems)
    settings = _settings(stances[target], mirror=choices.mirror is not False)
    try:
        database = build_database(target.skeleton, clips, settings, tags=tags)
    except SheliakError as error:
        whose = target.path if len(used) == 1 else f"{len(used)} files, on {target.path}'s skeleton"
        raise SheliakError(line(f"{whose}: {error}")) from None
    return Assembled(database, target, chosen)


def _same(a: Skeleton, b: Skeleton) -> bool:
    if (a.names, a.parents) != (b.names, b.parents):
        return False
    return bool(np.abs(a.offsets - b.offsets)[1:].max(initial=0.0) < _SAME_BONE)


def _commonest(files: Sequence[MotionFile]) -> MotionFile:
    """So that as few files as possible are retargeted."""
    groups: list[list[MotionFile]] = []
    for file in files:
        if alike := next((g for g in groups if _same(g[0].skeleton, file.skeleton)), None):
            alike.append(file)
        else:
            groups.append([file])
    return max(groups, key=len)[0]


def _carried(
    chosen: Sequence[Chosen],
    stances: dict[MotionFile, Stance],
    target: MotionFile,
    loops: Sequence[str],
    problems: list[str],
) -> Iterator[tuple[str, Clip]]:
    for name, file, source in chosen:
        try:
            if _same(file.skeleton, target.skeleton):
                clip = _grounded(source.clip(), stances[target])
            else:
                clip = retarget(source, stances[file], stances[target])
        except SheliakError as error:
            problems.append(str(error) if str(file.path) in str(error) else f"{file.path}: {error}")
        else:
            yield name, replace(clip, loop=name in loops)


def _grounded(clip: Clip, stance: Stance) -> Clip:
    """Some captures have their floor far from 0."""
    some = slice(None, None, len(clip) // 200 + 1)
    world = stance.skeleton.model_matrices(Pose(clip.rotations[some], clip.roots[some]))
    floor = float(np.percentile(stance.clearance(stance.read(world)), 10))
    return replace(clip, roots=clip.roots - (0, 0, floor)) if abs(floor) > _OFF_THE_FLOOR else clip


def _settings(stance: Stance, *, mirror: bool) -> MatchSettings:
    names = {part: stance.skeleton.names[joint] for part, joint in stance.joints.items()}
    feet = (names["foot_left"], names["foot_right"])
    toes = (names.get("toe_left", feet[0]), names.get("toe_right", feet[1]))
    return MatchSettings(mirror=mirror, hips=names["hips"], feet=feet, toes=toes)
