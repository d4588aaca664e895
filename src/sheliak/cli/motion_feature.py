"""Copies a character's file into a feature, and writes the assets that name it."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pydantic import ValidationError

from sheliak.content import Definition
from sheliak.content.features import FORMAT, MANIFEST
from sheliak.core import SheliakError
from sheliak.core.storage import atomic_write
from sheliak.generate import Body
from sheliak.motion import Montage
from sheliak.motion.importing import MotionFile

from .motion_files import (
    Choices,
    chosen_clips,
    fail_with,
    line,
    named_joints,
    read_files,
    stance_of,
    units_name,
)
from .terminal import say

_MODELS = "models"
_LONGEST_NAME = 48
_POSE_SECONDS = 1.0
_EVENTS_HINT = '# events = [{ time = 0.0, tag = "Event.Hit" }]\n'


def add_to_feature(
    paths: Sequence[Path], feature: Path, name: str | None, choices: Choices
) -> None:
    """Nothing is written unless everything can be."""
    choices.refuse(("loop", "tag", "mirror", "skeleton", "t_pose"), "is only for a database")
    files = read_files(paths, choices)
    if name is not None and len(files) > 1:
        raise SheliakError(f"--name is for one file, and there are {len(files)}")
    if name is not None and name != _slug(name):
        raise SheliakError(f"--name takes small letters, digits and _, such as {_slug(name)!r}")
    clips = chosen_clips(files, choices)
    contents: dict[Path, bytes] = {}
    problems: list[str] = []
    try:
        contents |= _manifest(feature)
        for file in files:
            # A character's dozens of clips become montages only when they are asked for.
            wanted = not file.meshes or choices.clip or choices.skip
            own = [chosen.clip.name for chosen in clips if chosen.file is file and wanted]
            try:
                made = dict(_assets(file, name or _slug(file.path.stem), own, choices, files))
            except SheliakError as error:
                problems.append(str(error))
                continue
            if any(path in contents for path in made):
                problems.append(f"{file.path}: another file has its name; import it with --name")
            contents |= made
        wanted_files = {feature / path: data for path, data in contents.items()}
        new = {path: data for path, data in wanted_files.items() if not os.path.lexists(path)}
        for path, data in wanted_files.items():
            # A body may have been tuned since, and its file can still give more montages.
            tuned = path.parent == feature / Body.asset_type
            if path not in new and not (path.is_file() and _stands_for(path, data, tuned=tuned)):
                problems.append(f"{path}: this exists and differs; move it, or give another --name")
        fail_with(problems)
        _write_all(new)
    except OSError as error:
        raise SheliakError(line(f"{error.filename or feature}: {error.strerror}")) from None
    for path in wanted_files:
        say(line(f"{'Wrote' if path in new else 'Kept '} {path}"))
    if not (choices.clip or choices.skip) and any(file.meshes and file.clips for file in files):
        say("To make montages of its clips too, choose them with --clip.")


def _stands_for(path: Path, data: bytes, *, tuned: bool) -> bool:
    present = path.read_bytes()
    return present == data or (tuned and data.splitlines()[0] in present.splitlines())


def _manifest(feature: Path) -> dict[Path, bytes]:
    if (feature / MANIFEST).is_file():
        return {}
    if feature.exists() and any(feature.iterdir()):
        raise SheliakError(line(f"{feature}: this is not a feature: it has no {MANIFEST}"))
    return {Path(MANIFEST): _toml({"format": FORMAT, "name": _slug(feature.resolve().name)})}


def _assets(
    file: MotionFile,
    name: str,
    clips: Sequence[str],
    choices: Choices,
    others: Sequence[MotionFile],
) -> Iterator[tuple[Path, bytes]]:
    if not (file.meshes or clips):
        if not file.clips:
            raise SheliakError(f"{file.path}: there are no meshes or clips in this file")
        return
    stance_of(file, choices, others)
    copy = Path(_MODELS, name, name + file.path.suffix.lower())
    yield copy, file.path.read_bytes()
    for relative in _companions(file.path):
        yield copy.parent / relative, (file.path.parent / relative).read_bytes()

    shared = {"file": copy.as_posix(), "joints": named_joints(file, choices, others) or None}
    if file.meshes:
        units = choices.units and units_name(file.detected.units.value)
        body = shared | {"units": units, "up": choices.up and file.detected.up.value}
        _checked(Body, body, file).build()
        yield Path(Body.asset_type, f"{name}.toml"), _toml(body)
    else:
        choices.refuse(("units", "up"), f"is kept in a body, and {line(file.path)} has no mesh")
    taken: set[str] = set()
    for clip in clips:
        own = wanted = name if len(file.clips) == 1 else f"{name}_{_slug(clip)}"
        while own in taken:
            own = f"{wanted}_{len(taken) + 1}" if own == wanted else f"{own}_"
        taken.add(own)
        seconds = round(file.clips[clip].seconds, 3) or _POSE_SECONDS
        # A BVH's clip is named after its file, which has just been renamed.
        named = None if file.format == "BVH" else clip
        montage = shared | {"clip": named, "seconds": seconds, "slot": "full"}
        _checked(Montage, montage, file)
        yield Path(Montage.asset_type, f"{own}.toml"), _toml(montage) + _EVENTS_HINT.encode()


def _checked(kind: type[Definition], fields: Mapping[str, object], file: MotionFile) -> Any:
    given = {key: value for key, value in fields.items() if value is not None}
    try:
        return kind.model_validate(given | {"file": file.path})
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join((kind.__name__.lower(), *map(str, first["loc"])))
        raise SheliakError(f"{file.path}: {field}: {first['msg']}") from None


def _companions(path: Path) -> Iterator[Path]:
    """The buffers and images that a glTF keeps in its own folder."""
    if path.suffix.lower() not in (".gltf", ".glb"):
        return
    data = path.read_bytes()
    if data.startswith(b"glTF"):
        data = data[20 : 20 + int.from_bytes(data[12:16], "little")].rstrip(b"\0")
    document = json.loads(data.decode("utf-8-sig", "replace"))
    folder = path.parent.resolve()
    for parts in (document.get("buffers"), document.get("images")):
        for part in parts if isinstance(parts, list) else ():
            uri = part.get("uri") if isinstance(part, dict) else None
            if not isinstance(uri, str) or uri.startswith("data:"):
                continue
            for text in (unquote(uri), uri):
                relative = Path(os.path.normpath(text.replace("\\", "/")))
                inside = not relative.is_absolute() and ".." not in relative.parts
                found = inside and os.path.isfile(folder / relative)
                if found and (folder / relative).resolve().is_relative_to(folder):
                    yield relative
                    break


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "_", text.lower())[:_LONGEST_NAME].strip("_") or "unnamed"


def _toml(fields: Mapping[str, object]) -> bytes:
    lines = (f"{key} = {_value(value)}\n" for key, value in fields.items() if value is not None)
    return "".join(lines).encode("utf-8", "replace")


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_value(item)}' for key, item in value.items())} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _write_all(contents: Mapping[Path, bytes]) -> None:
    def remove(folder: Path) -> None:
        with suppress(OSError):
            folder.rmdir()

    with ExitStack() as undo:
        for path, data in contents.items():
            for folder in reversed(path.parents):
                if not folder.is_dir():
                    folder.mkdir()
                    undo.callback(remove, folder)
            # Claims the name, so that nothing which has appeared meanwhile is replaced.
            path.touch(exist_ok=False)
            undo.callback(path.unlink)
            with atomic_write(path) as stream:
                stream.write(data)
        undo.pop_all()
