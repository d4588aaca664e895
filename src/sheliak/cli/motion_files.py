"""Finds and reads the files that a `motion` command was given, and chooses among their clips."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from sheliak.core import SheliakError, did_you_mean
from sheliak.motion.importing import SUFFIXES, MotionClip, MotionFile, read_motion
from sheliak.motion.importing.conversion import UNITS, metres_per_unit, up_axis
from sheliak.motion.matching import Database, load_database
from sheliak.motion.retargeting import Stance

from .terminal import plain

MAX_FILES = 5000
_DATABASE_START = b"sheliak motion database"


class Choices(NamedTuple):
    """Each is named as its option is."""

    units: str | None = None
    up: str | None = None
    t_pose: bool | None = None
    joint: Sequence[str] = ()
    clip: Sequence[str] = ()
    skip: Sequence[str] = ()
    loop: Sequence[str] = ()
    tag: Sequence[str] = ()
    mirror: bool | None = None
    skeleton: str | Path | None = None

    def refuse(self, names: Iterable[str], why: str) -> None:
        """An option that would do nothing is an error."""
        for name in names:
            if (value := getattr(self, name)) not in (None, (), []):
                option = f"--{'no-' * (value is False)}{name.replace('_', '-')}"
                raise SheliakError(f"{option} {why}")


class Chosen(NamedTuple):
    name: str
    """Unlike any other file's clip's."""
    file: MotionFile
    clip: MotionClip


def line(text: object) -> str:
    """Text that stays on one line."""
    return plain(str(text)).replace("\n", "\\n")


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def units_name(metres: float) -> str:
    return next((name for name, size in UNITS.items() if size == metres), f"{metres:g} m")


def fail_with(problems: Iterable[object]) -> None:
    if lines := list(dict.fromkeys(map(line, problems))):
        raise SheliakError("\n".join(lines))


def pairs(option: str, form: str, texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    for text in texts:
        left, _, right = text.partition("=")
        if not (left and right):
            raise SheliakError(f"{option} takes {form}, not {text!r}")
        yield left, right


def is_database(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                start = stream.read(len(_DATABASE_START))
            return start == _DATABASE_START or path.suffix.lower() == ".motion"
    return False


def given_database(paths: Sequence[Path], choices: Choices) -> Database | None:
    if (path := next(filter(is_database, paths), None)) is None:
        return None
    if len(paths) > 1:
        raise SheliakError(line(f"{path}: a database cannot be given together with other files"))
    choices.refuse(Choices._fields, "is for motion files: a database is already built")
    return load_database(path)


def check_output(out: Path, inputs: Sequence[Path]) -> None:
    """Before any long work, and so that a slip of the keys cannot cost a capture."""
    if os.path.isdir(out):
        cause = "it is a folder"
    elif not os.path.isdir(out.parent):
        cause = "its folder does not exist"
    elif out.suffix.lower() in SUFFIXES:
        cause = "that is a motion file's name"
    elif os.path.realpath(out) in map(os.path.realpath, inputs):
        cause = "it is one of the files to read"
    else:
        return
    raise SheliakError(line(f"{out}: cannot be written: {cause}"))


def read_file(path: Path, choices: Choices) -> MotionFile:
    if is_database(path):
        raise SheliakError(f"{path}: this is a database, and a motion file is needed")
    if not os.path.lexists(path):
        raise SheliakError(f"{path}: there is no such file or folder")
    return read_motion(path, units=choices.units, up=choices.up, t_pose=choices.t_pose)


def read_all(paths: Sequence[Path], choices: Choices) -> tuple[list[MotionFile], list[str]]:
    """The files that can be read, and what is wrong with each of the others."""
    # A bad option is one mistake, not one for each file.
    if choices.units is not None:
        metres_per_unit(choices.units)
    if choices.up is not None:
        up_axis(choices.up)
    problems: list[str] = []
    files: list[MotionFile] = []
    found: dict[str, Path] = {}
    for path in _expanded(paths, problems):
        found.setdefault(os.path.realpath(path), path)
        if len(found) > MAX_FILES:
            raise SheliakError(f"there are more than {MAX_FILES:,} motion files to read")
    for path in found.values():
        try:
            files.append(read_file(path, choices))
        except SheliakError as error:
            problems.append(str(error))
    return files, problems


def read_files(paths: Sequence[Path], choices: Choices) -> list[MotionFile]:
    files, problems = read_all(paths, choices)
    fail_with(problems)
    return files


def _expanded(paths: Sequence[Path], problems: list[str]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        problems.append(f"{error.filename}: cannot be read: {error.strerror}")

    for path in paths:
        if not os.path.isdir(path):
            yield path
            continue
        empty = True
        for folder, inner, names in os.walk(path, onerror=note):
            # Hidden files include the "._walk.bvh" that macOS leaves beside each real one.
            inner[:] = sorted(name for name in inner if not name.startswith("."))
            for name in sorted(names):
                if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                    empty = False
                    yield Path(folder, name)
        if empty:
            problems.append(f"{path}: this folder has no {', '.join(SUFFIXES)} files")


def named_joints(
    file: MotionFile, choices: Choices, others: Sequence[MotionFile]
) -> dict[str, str]:
    """`--joint` is for the files that have a joint of that name. Some file must."""
    return {
        standard: name
        for standard, name in pairs("--joint", "STANDARD=NAME", choices.joint)
        if name in file.joints or not any(name in other.joints for other in others)
    }


def stance_of(file: MotionFile, choices: Choices, others: Sequence[MotionFile] = ()) -> Stance:
    joints = named_joints(file, choices, others)
    try:
        return Stance.of(file, joints)
    except SheliakError as error:
        # The library speaks of an asset's fields, which here are options.
        cause = str(error).replace("in `joints`", "with --joint").replace("set `up`", "give --up")
        raise SheliakError(cause) from None


def all_clips(files: Sequence[MotionFile]) -> list[Chosen]:
    uses = Counter(name for file in files for name in file.clips)
    clips: dict[str, Chosen] = {}
    for file in files:
        for own, clip in file.clips.items():
            if own == file.path.stem:
                name = wanted = own if uses[own] == 1 else f"{file.path.parent.name}/{own}"
            else:
                name = wanted = own if len(files) == 1 else f"{file.path.stem}/{own}"
            number = 1
            while name in clips:
                name = f"{wanted} ({(number := number + 1)})"
            clips[name] = Chosen(name, file, clip)
    return list(clips.values())


def matching(option: str, patterns: Iterable[str], clips: Sequence[Chosen]) -> list[str]:
    """The names of the clips that fit any pattern, by their own name or their file's."""
    names: list[str] = []
    for pattern in patterns:
        wanted = pattern.lower()
        fits = [
            name
            for name, file, clip in clips
            for known in (name.lower(), clip.name.lower(), file.path.stem.lower())
            if known == wanted or fnmatchcase(known, wanted)
        ]
        if not fits:
            hint = did_you_mean(pattern, (clip.name for clip in clips))
            raise SheliakError(f"{option}: no clip matches {pattern!r}{hint}")
        names += fits
    return names


def chosen_clips(files: Sequence[MotionFile], choices: Choices) -> list[Chosen]:
    clips = all_clips(files)
    taken = set(matching("--clip", choices.clip, clips))
    skipped = set(matching("--skip", choices.skip, clips))
    kept = [c for c in clips if c.name not in skipped and (c.name in taken or not choices.clip)]
    if clips and not kept:
        raise SheliakError("--skip leaves no clips")
    return kept
