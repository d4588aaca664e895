"""The content that a batch stands on: knowing when it differs, and sending it to other machines."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from pathlib import Path

import msgspec

from sheliak.content import Catalog
from sheliak.content.files import entries
from sheliak.content.limits import MAX_FOLDER_DEPTH
from sheliak.core import SheliakError
from sheliak.core.storage import cache_folder
from sheliak.match.contents import contents_of

from .journal import JOURNAL, TABLE

MAX_PARCEL_BYTES = 1 << 30

Parcel = list[dict[str, bytes]]
"""For each feature, its files by path."""


def digests(catalog: Catalog, features: Iterable[str]) -> dict[str, str]:
    """A batch's folder may lie inside a feature, and is no part of it."""
    return {
        f"{feature}/{path}": digest.hex()
        for feature, files in contents_of(catalog, features).features.items()
        for path, digest in files.items()
        if path.rpartition("/")[2] != TABLE
    }


def differences(old: Mapping[str, str], new: Mapping[str, str]) -> str:
    """The files that differ, in words; empty if none does."""
    names = sorted(name for name in {*old, *new} if old.get(name) != new.get(name))
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def pack(folders: Iterable[str]) -> Parcel:
    """Ray's own `py_modules` would leave out what git ignores, such as a level's mesh."""
    try:
        found = [(Path(folder), list(_files(Path(folder)))) for folder in folders]
        if sum(file.stat().st_size for _, files in found for file in files) > MAX_PARCEL_BYTES:
            raise SheliakError("your features hold over 1 GB, which is too much to send to Ray")
        return [
            {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
            for folder, files in found
        ]
    except OSError as error:
        raise SheliakError(f"{error.filename}: cannot be read: {error.strerror}") from None


def _files(folder: Path, depth: int = 0) -> Iterator[Path]:
    for entry in entries(folder):
        path = Path(entry.path)
        if entry.is_file():
            yield path
        elif entry.is_dir() and depth < MAX_FOLDER_DEPTH:
            foreign = any(os.path.exists(path / name) for name in (JOURNAL, "pyvenv.cfg"))
            yield from () if foreign else _files(path, depth + 1)


def unpack(parcel: Parcel) -> tuple[str, ...]:
    """The features' folders on this machine. Its workers share them."""
    return tuple(str(_unpacked(files)) for files in parcel)


def _unpacked(files: dict[str, bytes]) -> Path:
    cache = cache_folder("batch-features")
    folder = cache / blake2b(msgspec.msgpack.encode(files), digest_size=12).hexdigest()
    if not folder.exists():
        draft = Path(tempfile.mkdtemp(dir=cache))
        try:
            for name, data in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(data)
            draft.rename(folder)
        except OSError:
            shutil.rmtree(draft, ignore_errors=True)
            # Another worker may have come first.
            if not folder.exists():
                raise
    return folder
