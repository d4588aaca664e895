"""Finds features."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path

from sheliak.core import did_you_mean

from .errors import ContentError, Problem
from .features import MANIFEST, Feature, read_feature
from .files import entries, fold
from .limits import MAX_FEATURES

log = logging.getLogger("sheliak.content")

ENTRY_POINT = "sheliak.features"


def search_places(shipped: Path, content: Iterable[Path | str] = ()) -> list[Path]:
    """The standard places: `shipped`, `./features`, each of `content`, and installed packages."""
    local = [Path("features")] if os.path.isdir("features") else []
    named = [Path(os.path.expanduser(place)) for place in content]
    empty = [place for place in named if os.path.isdir(place) and not holds_features(place)]
    if empty:
        cause = f"there is no {MANIFEST} in this folder, nor in the folders directly inside it"
        raise ContentError(Problem(str(place), 0, cause) for place in empty)
    if installed := _installed_places():
        # The copy that is being worked on stands in for one that was installed from it.
        at_hand = discover(filter(os.path.exists, (*local, *named)))
        installed = [
            p for p in installed if not (is_feature(p) and read_feature(p).name in at_hand)
        ]
    places = [shipped, *local, *named, *installed]
    return [*places, *_needed_neighbours(named, places)]


def _needed_neighbours(named: list[Path], places: list[Path]) -> list[Path]:
    """A dependency that is in none of the places may lie beside the feature that needs it."""
    needy = [read_feature(Path(os.path.realpath(place))) for place in named if is_feature(place)]
    if all(is_feature(places[0] / name) for feature in needy for name in feature.dependencies):
        return []
    known, added = set(discover(filter(os.path.exists, places))), []
    for feature in needy:
        missing = set(feature.dependencies) - known
        for neighbour in features_in(feature.folder.parent) if missing else ():
            if neighbour.name in missing:
                known.add(neighbour.name)
                needy.append(neighbour)
                added.append(neighbour.folder)
    return added


def features_in(folder: Path) -> list[Feature]:
    """Those directly inside a folder that may hold anything."""
    try:
        inside = [Path(entry.path) for entry in entries(folder) if is_feature(entry.path)]
    except OSError:
        return []
    # A copy made as a backup keeps the feature's name. The folder of that name is the real one.
    features = [read_feature(path.resolve()) for path in inside]
    real = {feature.name for feature in features if fold(feature.folder.name) == feature.name}
    return [f for f in features if f.name not in real or fold(f.folder.name) == f.name]


def discover(places: Iterable[Path | str]) -> dict[str, Feature]:
    """Features by name. A place is a feature, or a folder of them."""
    folders: dict[Path, None] = {}
    problems = []
    for place in map(Path, places):
        try:
            folders |= {Path(os.path.realpath(folder)): None for folder in _folders_in(place)}
        except OSError as error:
            cause = f"cannot read this folder: {error.strerror}{_nearest_folder(place)}"
            problems.append(Problem(str(place), 0, cause))
    if len(folders) > MAX_FEATURES:
        problems.append(Problem("", 0, f"there may be at most {MAX_FEATURES:,} features"))
    if problems:
        raise ContentError(problems)
    features: dict[str, Feature] = {}
    for feature in map(read_feature, folders):
        first = features.setdefault(feature.name, feature)
        if first is not feature:
            other = first.folder / MANIFEST
            cause = f"this feature and {other} are both named {feature.name!r}; rename one"
            first.problems += [feature.problem(cause, "name"), *feature.problems]
            first.understood = False
        log.debug("found the feature %s in %s", feature.name, feature.folder)
    return features


def is_feature(folder: Path | str) -> bool:
    if os.path.lexists(os.path.join(folder, MANIFEST)):
        return True
    try:
        return any(name.lower() == MANIFEST for name in os.listdir(folder))
    except OSError:
        return False


def _folders_in(place: Path) -> list[Path]:
    if place.name.lower() == MANIFEST and os.path.isfile(place):
        return [place.parent]
    if is_feature(place):
        return [place]
    return [Path(entry.path) for entry in entries(place) if is_feature(entry.path)]


def holds_features(place: Path) -> bool:
    try:
        return bool(_folders_in(place))
    except OSError:
        return False


def _nearest_folder(place: Path) -> str:
    try:
        return did_you_mean(place.name, (e.name for e in entries(place.parent) if e.is_dir()))
    except OSError:
        return ""


def _installed_places() -> list[Path]:
    """Each entry point names a package: a feature, or a folder of them. Its code is not run."""
    from importlib.metadata import entry_points
    from importlib.util import find_spec

    places: list[Path] = []
    for point in sorted(entry_points(group=ENTRY_POINT), key=lambda point: point.name):
        try:
            spec = find_spec(point.module)
        except Exception as error:
            log.warning("the installed feature %s cannot be found: %s", point.name, error)
            continue
        if spec is None or not spec.submodule_search_locations:
            log.warning("the installed feature %s names no package: %s", point.name, point.value)
        else:
            places += map(Path, spec.submodule_search_locations)
    return places
