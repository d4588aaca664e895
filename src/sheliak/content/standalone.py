"""Definitions from TOML, for those who use one package without features or experiences."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar, cast

from .catalog import Catalog
from .classes import ClassTable
from .definition import Definition
from .discovery import is_feature
from .documents import parse_document
from .errors import refusal
from .features import Feature, plain_feature, read_feature, scan
from .files import fold
from .library import Library
from .run import Run

_D = TypeVar("_D", bound=Definition)


def load_definitions(
    folder_or_file: Path | str, classes: Iterable[type], tags: Iterable[str] = ()
) -> Library:
    """Check and load a folder of type folders, such as `effects/burn.toml`, or one such file.

    No `feature.toml` is needed. Without one, any tag will do unless `tags` are given. If `classes`
    have only one asset type, its files need no type folder.
    """
    path = Path(os.path.realpath(folder_or_file))
    if not os.path.exists(path):
        raise refusal("there is no such file or folder", folder_or_file)
    classes, tags = tuple(classes), tuple(tags)
    table = ClassTable()
    table.add(classes, replace_defaults=True)
    feature, keys = _feature_of(path, tuple(table.types))
    if not feature.manifest.value and not tags:
        feature.tags = None
    library = Library(Catalog([feature], classes, tags))
    with Run(library) as run:
        run.problems += feature.files.problems if os.path.isdir(path) else ()
        run.reading(feature.name)
        for key in keys:
            run.want(f"{feature.name}:{key}")
        run.finish()
        library._own._share(run.lease)
    return library


def parse_definition(cls: type[_D], toml_text: str, classes: Iterable[type] = ()) -> _D:
    """One definition from text. `classes` are those that its `type` keys and components name."""
    feature = plain_feature(Path.cwd())
    feature.tags = None
    with Run(Library(Catalog([feature], (cls, *classes)))) as run:
        root = parse_document(toml_text, "<text>", feature.name, run.problems)
        made = run.validated(run.reading(feature.name), cls, root, root.plain())
        run.raise_problems()
    return cast(_D, made)


def _feature_of(path: Path, types: tuple[str, ...]) -> tuple[Feature, list[str]]:
    """The feature that a path stands for, and the assets to load from it."""
    is_folder = os.path.isdir(path)
    folder = path if is_folder else path.parent
    in_type_folder = fold(folder.name) in types and not is_feature(folder)
    root = folder.parent if in_type_folder and not is_folder else folder
    feature = read_feature(root) if is_feature(root) else plain_feature(root)
    if not is_feature(root) and (is_folder or in_type_folder):
        scan(feature)
    if root == folder and not is_feature(root):
        loose = sorted(root.glob("[!.~#]*.[tT][oO][mM][lL]")) if is_folder else [path]
        only = fold(folder.name) if in_type_folder else types[0] if len(types) == 1 else ""
        if not only and loose and not feature.files.paths:
            cause = f"put this in a folder named after its type: {', '.join(sorted(types))}"
            raise refusal(cause, loose[0], 1)
        for file in loose if only else ():
            feature.files.add(f"{only}/{fold(file.stem)}", file)
    keys = [key for key, file in feature.files.paths.items() if is_folder or file == path]
    if not keys and not is_folder:
        raise refusal("an asset is a .toml file in a folder named after its type", path, 1)
    return feature, keys
