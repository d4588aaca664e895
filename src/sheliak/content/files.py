"""A feature's files: which of them are assets, and how none reaches outside its folder."""

import os
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from sheliak.core import did_you_mean

from .errors import Problem, quoted
from .limits import MAX_FILES, MAX_FOLDER_DEPTH, MAX_ID_LENGTH

_NOT_CONTENT = ("__pycache__", "__macosx", "node_modules")
_NOT_TYPES = ("tests", "docs", "venv")


def fold(name: str) -> str:
    """A name as ids hold it. macOS spells accents in file names as two characters."""
    return unicodedata.normalize("NFC", name).lower()


def entries(folder: Path | str) -> list[os.DirEntry[str]]:
    """A folder's entries by name, without hidden files and editors' leavings."""
    with os.scandir(folder) as found:
        kept = [
            entry
            for entry in found
            if not (entry.name.startswith((".", "~", "#")) or entry.name.endswith("~"))
            and entry.name.lower() not in _NOT_CONTENT
        ]
    return sorted(kept, key=lambda entry: (fold(entry.name), entry.name))


@dataclass
class AssetFiles:
    """Asset files by `type/name`. An id with a problem cannot be loaded."""

    paths: dict[str, Path] = field(default_factory=dict)
    refused: dict[str, Problem] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def add(self, key: str, path: Path, cause: str = "") -> None:
        if key in self.paths:
            cause = f"this file and {self.paths[key]} have the same id, {key!r}; rename one"
        elif ":" in key or "\\" in key or len(key) > MAX_ID_LENGTH:
            cause = f"an id has at most {MAX_ID_LENGTH} characters, and no ':' or '\\'; rename this"
        self.paths.setdefault(key, path)
        if cause:
            self.refused[key] = Problem(str(path), 1, cause)
            self.problems.append(self.refused[key])


def scan_assets(root: Path) -> AssetFiles:
    """Find the asset files below `root`, a resolved path. Nothing is opened."""
    files = AssetFiles()
    pending: list[tuple[str, tuple[str, ...]]] = [(str(root), ())]
    count = 0
    for folder, names in pending:
        try:
            found = entries(folder)
        except OSError as error:
            files.problems.append(Problem(folder, 0, f"cannot be read: {error.strerror}"))
            continue
        if (count := count + len(found)) > MAX_FILES:
            cause = f"a feature may hold at most {MAX_FILES:,} files and folders"
            raise ValueError(cause)
        for entry in found:
            name = fold(entry.name)
            link = entry.is_symlink()
            leaves = link and not _real(entry.path).is_relative_to(root)
            cause = "this link leads out of its feature; copy its target in" if leaves else ""
            if not os.path.isdir(entry.path) if link else not entry.is_dir():
                if names and name.endswith(".toml"):
                    if not cause and not (os.path.isfile(entry.path) if link else entry.is_file()):
                        cause = "this is not an ordinary file, or is a link to nothing"
                    files.add("/".join((*names, name[:-5])), Path(entry.path), cause)
                continue
            if not names and name in _NOT_TYPES:
                continue
            if len(names) >= MAX_FOLDER_DEPTH:
                cause = f"folders may be nested at most {MAX_FOLDER_DEPTH} deep"
            elif link and not leaves and _real(folder).is_relative_to(_real(entry.path)):
                cause = "this link leads to a folder that holds it"
            if cause:
                files.problems.append(Problem(entry.path, 0, cause))
            else:
                pending.append((entry.path, (*names, name)))
    return files


def file_inside(root: Path, text: str) -> Path:
    """The file that data names, in any letter case and with either slash."""
    written = PureWindowsPath(text)
    leaves = ValueError(f"{quoted(text)} leads out of the feature; write a path from its folder")
    if written.anchor or ".." in written.parts:
        raise leaves
    path = root
    for part in written.parts:
        if not os.path.lexists(path / part):
            try:
                names = {fold(entry.name): entry.name for entry in entries(path)}
            except OSError:
                names = {}
            if fold(part) not in names:
                hint = did_you_mean(part, names.values())
                raise ValueError(f"the feature has no file {quoted(text)}{hint}")
            part = names[fold(part)]
        path = _real(path / part)
        if not path.is_relative_to(root):
            raise leaves
    if not os.path.isfile(path):
        raise ValueError(f"{quoted(text)} is not a file")
    return path


def _real(path: Path | str) -> Path:
    return Path(os.path.realpath(path))
