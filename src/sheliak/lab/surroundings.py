"""Finds the features that a test belongs to."""

from pathlib import Path

from sheliak.content.discovery import is_feature
from sheliak.content.features import read_feature


def features_around(path: Path) -> list[Path]:
    """The feature that holds a path, with those beside it that it needs.

    Outside any feature: those in the nearest folder above that has some, directly or in its
    `features` or `src`. That search ends at the project's root.
    """
    path = path.resolve()
    folders = [path, *path.parents] if path.is_dir() else list(path.parents)
    for folder in folders:
        if is_feature(folder):
            return _with_needed_neighbours(folder)
    for folder in folders:
        places = (folder, folder / "features", folder / "src")
        if found := [feature for place in places for feature in _features_in(place)]:
            return found
        is_project = any((folder / mark).exists() for mark in ("pyproject.toml", ".git"))
        if is_project or (folder / "tests").is_dir():
            break
    return []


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
