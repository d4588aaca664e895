"""A database as a file, and the cache of them.

A file is a first line that gives its format, a line of JSON, the arrays in little-endian order,
and the SHA-256 of all that.
"""

import hashlib
import json
import logging
import re
from collections.abc import Mapping
from dataclasses import asdict
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from ...core import SheliakError
from ...core.storage import atomic_write, cache_folder
from ..clip import Clip
from ..skeleton import Skeleton
from .build import Tags, build_database, tags_by_clip
from .database import ClipRange, Database, Skipped
from .settings import DEFAULT_SETTINGS, MatchSettings

log = logging.getLogger("sheliak.motion")

FORMAT = 1
_FIRST_LINE = re.compile(rb"sheliak motion database (\d{1,9})\n")
_MAX_BYTES = 2**30
_DIGEST_BYTES = 32


class _Header(BaseModel):
    names: tuple[str, ...]
    parents: tuple[int, ...]
    offsets: tuple[tuple[float, float, float], ...]
    settings: MatchSettings
    ranges: tuple[ClipRange, ...]
    skipped: tuple[Skipped, ...]


def save_database(database: Database, path: Path) -> None:
    skeleton = database.skeleton
    header = {
        "names": skeleton.names,
        "parents": [int(parent) for parent in skeleton.parents],
        "offsets": skeleton.offsets.tolist(),
        "settings": asdict(database.settings),
        "ranges": database.ranges,
        "skipped": database.skipped,
    }
    parts = [f"sheliak motion database {FORMAT}\n{json.dumps(header)}\n".encode()]
    for name, (kind, _) in _layout(len(skeleton), database.settings).items():
        parts.append(getattr(database, name).astype(kind).tobytes())
    content = b"".join(parts)
    try:
        with atomic_write(path) as stream:
            stream.write(content)
            stream.write(hashlib.sha256(content).digest())
    except OSError as error:
        raise SheliakError(f"{path}: cannot be written: {error.strerror}") from None


def load_database(path: str | Path) -> Database:
    try:
        with Path(path).open("rb") as stream:
            start = stream.readline(64)
            if not (first := _FIRST_LINE.fullmatch(start)):
                raise SheliakError("this is not a motion database")
            if (version := int(first[1])) != FORMAT:
                raise SheliakError(
                    f"it has format {version}, and this version of Sheliak reads format {FORMAT}"
                )
            if Path(path).stat().st_size > _MAX_BYTES:
                raise SheliakError(f"it is larger than {_MAX_BYTES >> 20} MB")
            text, rest = stream.readline(), memoryview(stream.read())
        data, checksum = rest[:-_DIGEST_BYTES], hashlib.sha256(start + text)
        checksum.update(data)
        if checksum.digest() != rest[-_DIGEST_BYTES:]:
            raise SheliakError("it is damaged or cut short: its checksum is wrong")
        return _parse(text, data)
    except OSError as error:
        raise SheliakError(f"{path}: cannot be read: {error.strerror}") from None
    except SheliakError as error:
        raise SheliakError(f"{path}: {error}") from None


def cached_database(
    skeleton: Skeleton,
    clips: Mapping[str, Clip],
    settings: MatchSettings = DEFAULT_SETTINGS,
    *,
    tags: Tags | None = None,
) -> Database:
    """As `build_database`, but built only once for the same content."""
    labels = tags_by_clip(clips, tags)
    digest = hashlib.sha256(repr((skeleton.names, skeleton.parents, settings, labels)).encode())
    # The code that builds it is content too.
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    digest.update(np.ascontiguousarray(skeleton.offsets, np.float64).data)
    for clip in clips.values():
        digest.update(repr((clip.rotations.shape, clip.seconds, clip.loop, *clip.curves)).encode())
        for array in (clip.rotations, clip.roots, *clip.curves.values()):
            digest.update(np.ascontiguousarray(array, np.float64).data)
    path = cache_folder("motion") / f"{digest.hexdigest()[:32]}.motion"
    if path.exists():
        try:
            return load_database(path)
        except SheliakError as error:
            log.warning("%s; building it again", error)
    database = build_database(skeleton, clips, settings, tags=labels)
    try:
        database.save(path)
    except SheliakError as error:
        log.warning("%s", error)
    return database


def _layout(joints: int, settings: MatchSettings) -> dict[str, tuple[str, tuple[int, ...]]]:
    """Each array's type, and its shape for one frame."""
    return {
        "rotations": ("<f4", (joints, 4)),
        "origins": ("<f8", (3,)),
        "path": ("<f8", (3,)),
        "steps": ("<f8", (3,)),
        "contacts": ("u1", (2,)),
        "raw_features": ("<f8", (settings.width,)),
    }


def _parse(text: bytes, data: memoryview) -> Database:
    try:
        header = _Header.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, ("header", *first["loc"])))
        raise SheliakError(f"{field}: {first['msg']}") from None
    skeleton = Skeleton(header.names, header.parents, np.array(header.offsets))
    frames = 0
    for clip in header.ranges:
        if not frames == clip.start < clip.stop:
            raise SheliakError(f"the frames of the clip {clip.name!r} are out of order")
        frames = clip.stop
    layout = _layout(len(skeleton), header.settings)
    size = frames * sum(np.dtype(kind).itemsize * prod(shape) for kind, shape in layout.values())
    if size != len(data) or not frames:
        raise SheliakError(f"its {frames} frames need {size} bytes, and it has {len(data)}")
    arrays: dict[str, Any] = {}
    offset = 0
    for name, (kind, shape) in layout.items():
        array = np.frombuffer(data, kind, frames * prod(shape), offset).reshape(frames, *shape)
        offset += array.nbytes
        array = array.astype(array.dtype.newbyteorder("="))
        if not -1e9 < float(array.min()) <= float(array.max()) < 1e9:
            raise SheliakError(f"its {name} are not all finite")
        arrays[name] = array.astype(bool) if name == "contacts" else array
    return Database(skeleton, header.settings, header.ranges, header.skipped, **arrays)
