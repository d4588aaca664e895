"""`sheliak schema`: JSON Schemas for editors, and the reference that is written from them."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sheliak.core import SheliakError
from sheliak.core.storage import atomic_write

from . import options
from .check import own_features
from .opening import open_content
from .terminal import say

if TYPE_CHECKING:
    from sheliak.content import Catalog, Feature

SCHEMAS = ".sheliak/schemas"
_CONFIG = ".taplo.toml"
_SPARE_CONFIG = ".sheliak/taplo.toml"
_NOTICE = "# Written by `sheliak schema`. Remove this line to keep your own changes."


def schema(
    context: typer.Context,
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="The folder that your editor opens.")
    ] = Path(),
    reference: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the reference there, as Markdown, instead."),
    ] = None,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Write JSON Schemas, so that editors complete and check a game's TOML."""
    from sheliak.content.discovery import holds_features

    if not folder.is_dir():
        raise SheliakError(f"{folder}: there is no such folder")
    inside = [place for place in (folder, folder / "features") if holds_features(place)]
    catalog = open_content(context, [*inside, *(content or ())], sets, log, runs=False)
    if reference is not None:
        say(f"Wrote {write_reference(catalog, reference)} pages to {reference}.")
        return
    config = write_schemas(catalog, folder)
    say(f"Wrote the schemas to {folder / SCHEMAS}, and {config} for Taplo and Even Better TOML.")
    if config.name != _CONFIG:
        say("Your own Taplo settings are as they were: copy its rules into them.")


def write_schemas(catalog: "Catalog", folder: Path) -> Path:
    """Write schemas for the features below `folder`. Returns the file that ties them to files."""
    from sheliak.content.schemas import json_schemas

    root = folder.resolve()
    below = [one for one in catalog.features.values() if one.folder.is_relative_to(root)]
    schemas = json_schemas(catalog, [one.name for one in below] or None)
    texts = {
        f"{name}.json": json.dumps(one, separators=(",", ":")) for name, one in schemas.items()
    }
    _write(folder / SCHEMAS, texts)
    taken = (folder / "taplo.toml").exists() or not _is_ours(folder / _CONFIG, _NOTICE)
    config = folder / (_SPARE_CONFIG if taken else _CONFIG)
    _write(config.parent, {config.name: _rules(schemas, below, root)})
    return config


def write_reference(catalog: "Catalog", folder: Path) -> int:
    """Replace the pages that were written before, and no others. Returns how many there are."""
    from sheliak.content.reference_pages import NOTICE, reference_pages
    from sheliak.content.schemas import json_schemas

    pages = reference_pages(json_schemas(catalog, own_features(catalog, None) or None))
    if others := [name for name in pages if not _is_ours(folder / name, NOTICE)]:
        raise SheliakError(f"{folder / others[0]}: this would be lost; choose an empty folder")
    _write(folder, pages)
    for page in folder.glob("*.md"):
        if page.name not in pages and _is_ours(page, NOTICE):
            page.unlink()
    return len(pages)


def _rules(names: Iterable[str], features: "list[Feature]", root: Path) -> str:
    from sheliak.content.schemas import MANIFEST_SCHEMA
    from sheliak.content.toml_text import toml_value

    paths = [feature.folder.relative_to(root).parts for feature in features]
    starts = ["".join(f"{_literal(part)}/" for part in parts) for parts in paths] or ["**/"]
    rules = [f"{_NOTICE}\n"]
    for name in names:
        files = "feature.toml" if name == MANIFEST_SCHEMA else f"{name}/**/*.toml"
        include = toml_value([start + files for start in starts])
        path = toml_value(f"./{SCHEMAS}/{name}.json")
        rules.append(f"[[rule]]\ninclude = {include}\nschema.path = {path}\n")
    return "\n".join(rules)


def _literal(name: str) -> str:
    return re.sub(r"[*?\[\]{}]", r"[\g<0>]", name)


def _is_ours(file: Path, notice: str) -> bool:
    """Whether it is absent, or starts as the files that this command writes do."""
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as stream:
            return stream.read(len(notice)) == notice
    except OSError:
        return not os.path.lexists(file)


def _write(folder: Path, texts: Mapping[str, str]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            with atomic_write(folder / name) as stream:
                stream.write(text.encode())
    except OSError as error:
        raise SheliakError(f"{folder}: cannot be written: {error.strerror}") from None
