"""Finds the game that the user is working on, so that it needs no `--content`."""

import os
from collections.abc import Iterable
from pathlib import Path

from sheliak.content import Feature
from sheliak.content.discovery import discover, is_feature
from sheliak.content.features import read_feature
from sheliak.content.files import entries, fold
from sheliak.match.catalog import SHIPPED


def nearby_features(content: Iterable[Path], experience: str | None = None) -> list[Path]:
    """The current folder if it is a feature, or else the one in it that `experience` names.

    A feature that is shipped, or that the user has named, is never replaced by one found here.
    """
    here = Path()
    if is_feature(here):
        found = [read_feature(here.resolve())]
    elif experience:
        name = fold(experience).partition(":")[0].rstrip("/\\")
        key = f"experiences/{name.removeprefix('experiences/')}"
        inside = _features_in(here)
        found = [feature for feature in inside if feature.name == name] or [
            feature for feature in inside if key in feature.files.paths and ":" not in experience
        ]
        known = _known(content).values() if found else ()
        if any(key in feature.files.paths for feature in known):
            return []
    else:
        return []
    return with_neighbours(found, content) if found else []


def with_neighbours(found: list[Feature], content: Iterable[Path]) -> list[Path]:
    """The folders of these features, and of those beside them that they depend on."""
    known = _known(content)
    wanted = [feature for feature in found if feature.name not in known]
    for feature in wanted:
        if missing := set(feature.dependencies) - {*known, *(other.name for other in wanted)}:
            wanted += [one for one in _features_in(feature.folder.parent) if one.name in missing]
    return [feature.folder for feature in wanted]


def _known(content: Iterable[Path]) -> dict[str, Feature]:
    places = [SHIPPED, "features", *map(os.path.expanduser, content)]
    return discover(filter(os.path.exists, places))


def _features_in(folder: Path) -> list[Feature]:
    try:
        inside = [Path(entry.path) for entry in entries(folder) if is_feature(entry.path)]
    except OSError:
        return []
    # A copy made as a backup keeps the feature's name. The folder of that name is the real one.
    features = [read_feature(path.resolve()) for path in inside]
    real = {feature.name for feature in features if fold(feature.folder.name) == feature.name}
    return [f for f in features if f.name not in real or fold(f.folder.name) == f.name]
