"""Which of a folder's files go into a packed game."""

import os
from collections.abc import Iterator
from pathlib import Path

from sheliak.content.files import entries
from sheliak.core import SheliakError

_AT_THE_TOP = ("tests", "dist", "build", "venv", "pyproject.toml", "conftest.py")
_LEAVINGS = (
    *(".pyc", ".nbi", ".nbc", ".egg-info", ".whl", "thumbs.db", "desktop.ini"),
    *(".bak", ".old", ".orig", ".rej", ".swp", ".tmp", ".blend1", ".blend2"),
)


def files_of(folder: Path) -> dict[str, Path]:
    """By their path from the folder. No tests, caches, builds, backups or hidden files."""
    root = folder.resolve()
    return dict(_walk(root, "", (root,)))


def _walk(folder: Path, prefix: str, above: tuple[Path, ...]) -> Iterator[tuple[str, Path]]:
    for entry in entries(folder):
        name, path = entry.name.lower(), Path(os.path.realpath(entry.path))
        if name.endswith(_LEAVINGS) or (not prefix and name in _AT_THE_TOP):
            continue
        if os.path.exists(path / "pyvenv.cfg"):
            continue
        if not path.is_relative_to(above[0]) or path in above:
            raise SheliakError(
                f"{entry.path}: this link leads out of its feature, or round in a circle; "
                "copy its target in"
            )
        if path.is_dir():
            yield from _walk(path, f"{prefix}{entry.name}/", (*above, path))
        elif path.is_file():
            yield prefix + entry.name, path
