"""Reading other programs' files, within a limit."""

import os
import posixpath
import unicodedata
from pathlib import Path

from ..core import SheliakError


def read_bytes(path: Path, limit: int) -> bytes:
    """All of an ordinary file. A pipe or a device might never end, so it is refused."""
    try:
        if path.exists() and not path.is_file():
            raise SheliakError(f"{path}: not a file")
        if (size := path.stat().st_size) > limit:
            raise SheliakError(f"{path}: the file has {size:,} bytes; the limit is {limit:,}")
        with path.open("rb") as stream:
            data = stream.read(size)
    except OSError as error:
        raise SheliakError(f"{path}: {error.strerror}") from None
    except ValueError:
        raise SheliakError(f"{str(path)!r}: not a possible file name") from None
    if data.startswith(b"version https://git-lfs"):
        raise SheliakError(f"{path}: this is a Git LFS pointer; `git lfs pull` fetches the file")
    return data


def decoded(data: bytes) -> str:
    """Text in UTF-8, in UTF-16 with its byte order mark, or else in Windows' Western code page."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.removeprefix(b"\xef\xbb\xbf").decode("cp1252", errors="replace")


def inside(folder: Path, relative: str) -> Path | None:
    """The file that another file names, unless it lies outside the folder, links followed."""
    relative = relative.replace("\\", "/")
    if relative.startswith("/") or ":" in relative or "\0" in relative:
        return None
    if posixpath.normpath(relative).split("/")[0] == "..":
        return None
    try:
        root = folder.resolve()
        target = (root / relative).resolve()
    except (OSError, RuntimeError, ValueError):
        return None
    return target if target.is_relative_to(root) else None


def located(root: Path, folder: Path, written: str) -> Path | None:
    """Like `inside`, but anywhere under `root` and in any letter case.

    Exporters write the paths of the artist's own disk, so a file of the same name in `folder`, or
    in its `textures`, stands in for one that is missing or outside.
    """
    written = written.replace("\\", "/")
    name = posixpath.basename(written)
    paths = [_in_any_case(root, folder, way) for way in (written, name, f"textures/{name}")]
    return next((path for path in paths if path and os.path.isfile(path)), paths[0])


def _in_any_case(root: Path, folder: Path, relative: str) -> Path | None:
    if relative.startswith("/") or ":" in relative or "\0" in relative:
        return None
    try:
        root, path = root.resolve(), folder.resolve()
        for part in relative.split("/"):
            if not os.path.lexists(path / part) and os.path.isdir(path):
                alike = (name for name in sorted(os.listdir(path)) if _fold(name) == _fold(part))
                part = next(alike, part)
            if not (path := (path / part).resolve()).is_relative_to(root):
                return None
    except (OSError, RuntimeError, ValueError):
        return None
    return path


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()
