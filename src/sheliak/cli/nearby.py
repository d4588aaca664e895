"""Finds the game that the user is working on, so that it needs no `--content`."""

import os
from collections.abc import Iterable
from pathlib import Path

from sheliak.content.discovery import discover, features_in, is_feature
from sheliak.content.features import read_feature
from sheliak.content.files import fold
from sheliak.match.catalog import SHIPPED


def nearby_features(content: Iterable[Path], experience: str | None = None) -> list[Path]:
    """The current folder if it is a feature, or else the one in it that `experience` names.

    What is shipped, or what the user has named, is never replaced by something found here.
    """
    here, key = Path(), ""
    if is_feature(here):
        found = [read_feature(here.resolve())]
    elif experience:
        name, colon, _ = fold(experience).partition(":")
        key = "" if colon else f"experiences/{name.removeprefix('experiences/')}"
        found = [one for one in features_in(here) if one.name == name or key in one.files.paths]
    else:
        found = []
    if not found:
        return []
    places = [SHIPPED, Path("features"), *(Path(os.path.expanduser(one)) for one in content)]
    known = discover(filter(os.path.exists, places))
    if any(key in feature.files.paths for feature in known.values()):
        return []
    return [feature.folder for feature in found if feature.name not in known]
