"""Finds the features that a test belongs to."""

from pathlib import Path

from sheliak.content.discovery import is_feature
from sheliak.content.features import read_feature


def features_around(path: Path) -> list[Path]:
    """The feature that holds a path, with those beside it that it needs.

    Outside any feature: those in the nearest folder above that has some, directly or in its
    `features` or `src`. That search ends beside `tests` or `pyproject.toml`.
    """
    path = path.resolve()
    folders = [path, *path.parents] if path.is_dir() else list(path.parents)
    for folder in folders:
        if is_feature(folder):
            return _with_needed_neighbours(folder)
    for folder in folders[: _depth_of_project(folders) + 1]:
        places = (folder, folder / "features", folder / "src")
        if found := [feature for place in places for feature in _features_in(place)]:
            return found
    return []


def _depth_of_project(folders: list[Path]) -> int:
    """With no sign of a project, the folders above belong to someone else."""
    for depth, folder in enumerate(folders):
        if folder.name.lower() == "tests":
            return depth + 1
        if (folder / "pyproject.toml").exists():
            return depth
    return 0


def _features_in(folder: Path) -> list[Path]:
    try:
        return sorted(inner for inner in folder.iterdir() if is_feature(inner))
    except OSError:
        return []


def _with_needed_neighbours(folder: Path) -> list[Path]:
    needed = [read_feature(folder)]
    beside = {feature.name: feature for feature in map(read_feature, _features_in(folder.parent))}
    beside.pop(needed[0].name, None)
    for feature in needed:
        needed += [beside.pop(name) for name in feature.dependencies if name in beside]
    return [feature.folder for feature in needed]
