"""A feature: a folder with a `feature.toml`."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from sheliak.core import TagError, TagRegistry

from .definition import Definition
from .documents import Node, Source, read_document
from .errors import ContentError, Problem, quoted
from .faults import InvalidError, validate
from .files import AssetFiles, file_inside, fold, scan_assets
from .limits import MAX_FEATURES, MAX_REDIRECTS, MAX_TAGS

FORMAT = 1
MANIFEST = "feature.toml"


def _well_named(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]{0,63}", fold(name)):
        raise ValueError(
            f"a feature's name is up to 64 letters, digits, _ or -, not {quoted(name)}"
        )
    return fold(name)


_Name = Annotated[str, AfterValidator(_well_named)]


class _Manifest(Definition):
    """Makes its folder a feature."""

    format: Annotated[int, Field(ge=1)]
    """The version of this file's form: 1."""
    name: _Name
    """What ids and other features call it."""
    description: str = ""
    dependencies: Annotated[tuple[_Name, ...], Field(max_length=MAX_FEATURES)] = ()
    """The features whose assets, tags and classes this one may use, with theirs."""
    tags: Annotated[tuple[str, ...], Field(max_length=MAX_TAGS)] = ()
    """The tags that it declares. Data may use no others."""
    redirects: dict[str, str] = Field(default_factory=dict, max_length=MAX_REDIRECTS)
    """New names of tags, by their old names."""
    module: str = ""
    """A Python file or package in the folder, whose classes data may name."""
    client_module: str = ""
    """Imported only where there is a window."""
    # Validated later, since they may need the feature's code.
    actions: tuple[Any, ...] = ()
    """Run whenever the feature is activated."""


@dataclass(eq=False)
class Feature:
    """What discovery knows of a feature. With `problems`, nothing in it can be loaded."""

    name: str
    folder: Path
    manifest: Node = field(repr=False)
    files: AssetFiles = field(default_factory=AssetFiles, repr=False)
    dependencies: tuple[str, ...] = ()
    tags: tuple[str, ...] | None = ()
    """None where any tag will do."""
    redirects: dict[str, str] = field(default_factory=dict)
    module: str = ""
    client_module: str = ""
    problems: list[Problem] = field(default_factory=list)
    understood: bool = True
    """False if part of its manifest was lost, so that an unknown name may be no mistake."""

    def problem(self, cause: str, *path: str | int) -> Problem:
        return self.manifest.at(path).problem(cause)


def plain_feature(folder: Path) -> Feature:
    """A feature with nothing declared, named after its folder."""
    name = re.sub(r"\W", "_", fold(folder.name))[:64] or "content"
    return Feature(name, folder, Node({}, Source(str(folder), name), ()))


def read_feature(folder: Path) -> Feature:
    """Never raises: a broken feature keeps its problems, and as much else as could be read."""
    feature = plain_feature(folder)
    try:
        file = file_inside(folder, MANIFEST)
        feature.manifest = read_document(file, feature.name, feature.problems)
    except (ContentError, ValueError) as error:
        unreadable = [Problem(os.path.join(folder, MANIFEST), 1, str(error))]
        feature.problems += error.problems if isinstance(error, ContentError) else unreadable
        feature.understood = False
    else:
        table = feature.manifest.plain()
        if type(table.get("format")) is int and table["format"] > FORMAT:
            cause = f"format {table['format']} needs a newer Sheliak; this one reads {FORMAT}"
            feature.problems.append(feature.problem(cause, "format"))
            _adopt(feature, {"format": FORMAT, "name": table.get("name")}, [])
            feature.understood = False
            return feature
        _adopt(feature, table, feature.problems)
    scan(feature)
    return feature


def scan(feature: Feature) -> None:
    try:
        feature.files = scan_assets(feature.folder)
    except ValueError as error:
        feature.problems.append(feature.problem(str(error)))
        feature.understood = False


def _adopt(feature: Feature, table: dict[str, Any], problems: list[Problem]) -> None:
    if isinstance(table.get("redirects"), dict):
        table["redirects"] = _dotted(table["redirects"])
    try:
        manifest = validate(_Manifest, table, None, MANIFEST)
    except InvalidError as error:
        problems += [feature.problem(str(f), *f.path) for f in error.faults if f.cause]
        wrong = {fault.path[0] for fault in error.faults if fault.path}
        feature.understood = wrong <= {"format", "name", "description", "actions"}
        kept = {key: value for key, value in table.items() if key not in wrong}
        try:
            manifest = validate(_Manifest, {"format": FORMAT, "name": feature.name, **kept}, None)
        except InvalidError:
            return
    feature.name = feature.manifest.source.feature = manifest.name
    feature.dependencies = manifest.dependencies
    feature.module, feature.client_module = manifest.module, manifest.client_module
    registry, tags = TagRegistry(), []
    for index, tag in enumerate(manifest.tags):
        try:
            registry.declare(tag)
            tags.append(tag)
        except TagError as error:
            problems.append(feature.problem(str(error), "tags", index))
    feature.tags = tuple(tags)
    feature.redirects = manifest.redirects


def _dotted(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads an unquoted `Old.Tag = "New"` as a table within a table."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= _dotted(value, f"{prefix}{key}.") if type(value) is dict else {prefix + key: value}
    return flat
