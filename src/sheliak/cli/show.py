"""`sheliak show`: an asset as the game sees it, with where each value came from."""

import json
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from . import options
from .opening import open_content
from .terminal import say

if TYPE_CHECKING:
    from sheliak.content import Catalog
    from sheliak.content.provenance import Origin, Value


def show(
    context: typer.Context,
    asset: Annotated[
        str,
        typer.Argument(
            metavar="ASSET",
            help="An id, such as items/rifle, or its file; or a folder, such as sounds/.",
        ),
    ],
    brief: Annotated[bool, typer.Option("--brief", help="Leave out default values.")] = False,
    as_json: options.Json = False,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Print an asset with every value filled in, and the file that each came from."""
    from sheliak.content import Library
    from sheliak.content.documents import spelled
    from sheliak.content.provenance import as_toml, resolved

    file = Path(asset).resolve() if asset.lower().endswith(".toml") else None
    with redirect_stdout(sys.stderr):
        catalog = open_content(
            context, [*_feature_of(file), *(content or ())], sets, log, runs=False
        )
    if listed := _in_folder(catalog, asset):
        say(json.dumps(listed) if as_json else "\n".join(listed))
        return
    with redirect_stdout(sys.stderr):
        library = Library(catalog, "server")
        asset_id = _id_of(catalog, file) or catalog.resolve(asset)
        root = resolved(library, asset_id)
    if brief:
        root = _without_defaults(root)
    kind, parents = type(library.get(asset_id)).__name__, library.lineage(asset_id)[1:]
    if as_json:
        origins = {spelled(path): leaf.origin._asdict() for path, leaf in root.leaves()}
        head = {"id": asset_id, "class": kind, "extends": parents}
        say(json.dumps(head | {"values": root.plain(), "origins": origins}))
        return
    say(f"# {asset_id} ({kind})" + "".join(f", over {one}" for one in parents).replace("\n", " "))
    say(as_toml(root, partial(_describe, catalog)))


def _in_folder(catalog: "Catalog", text: str) -> list[str]:
    """The ids under `feature:sounds`, `sounds/` or `feature:`. A bare word is an asset's name."""
    feature, colon, folder = text.casefold().rpartition(":")
    if not colon and not folder.endswith("/"):
        return []
    ids = catalog.ids(folder.rstrip("/"))
    return [one for one in ids if not feature or one.startswith(f"{feature}:")]


def _without_defaults(value: "Value") -> "Value":
    if not value.split:
        return value
    if isinstance(value.data, list):
        return value._replace(data=[_without_defaults(item) for item in value.data])
    given = {key: item for key, item in value.data.items() if item.origin.kind != "default"}
    return value._replace(data={key: _without_defaults(item) for key, item in given.items()})


def _feature_of(file: Path | None) -> list[Path]:
    from sheliak.content.discovery import is_feature

    folders = file.parents if file and file.is_file() else ()
    return [folder for folder in folders if is_feature(folder)][:1]


def _id_of(catalog: "Catalog", file: Path | None) -> str:
    for feature in catalog.features.values():
        for key, path in feature.files.paths.items():
            if path == file:
                return f"{feature.name}:{key}"
    return ""


def _describe(catalog: "Catalog", origin: "Origin") -> str:
    """A file is named from its feature's folder, or from Sheliak's."""
    if origin.kind == "option":
        return "--set"
    if not origin.file:
        return origin.kind
    file = Path(origin.file)
    for folder in (*(one.folder for one in catalog.features.values()), Path(__file__).parents[1]):
        if file.is_relative_to(folder):
            file = file.relative_to(folder.parent)
            break
    return f"{'default, ' * (origin.kind == 'default')}{file.as_posix()}:{origin.line}"
