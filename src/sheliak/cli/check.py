"""`sheliak check`: every mistake in some features, without playing them."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from . import options
from .opening import open_content
from .terminal import say

if TYPE_CHECKING:
    from sheliak.content import Catalog


def own_features(catalog: "Catalog", folder: Path | None) -> list[str]:
    """Those in `folder`, or all that are not shipped, with the unshipped ones that they need."""
    from sheliak.content.discovery import discover
    from sheliak.content.scopes import dependency_order
    from sheliak.match.catalog import SHIPPED

    own = [name for name, one in catalog.features.items() if SHIPPED not in one.folder.parents]
    if folder is None:
        # One of the user's that has a shipped one's name is known only by that one's problems.
        return [name for name, one in catalog.features.items() if name in own or one.problems]
    named = list(discover([folder.expanduser()]))
    needed = dependency_order(named, catalog.features, [])
    return [feature.name for feature in needed if feature.name in (*named, *own)]


def check(
    context: typer.Context,
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="A feature, or a folder of them. By default, yours."),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: options.Json = False,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Find every mistake in a game's files, without playing it."""
    from sheliak.content.discovery import holds_features, is_feature
    from sheliak.match import check_content

    here = [Path()] if holds_features(Path()) and not is_feature(Path()) else []
    # A feature's own prints must not spoil the report.
    with redirect_stdout(sys.stderr):
        places = [*([folder] if folder else here), *(content or ())]
        catalog = open_content(context, places, sets, log, runs=False)
        names = own_features(catalog, folder) or list(catalog.features)
        changed = (asset_id.partition(":")[0] for asset_id in catalog._overrides)
        report = check_content(catalog, [*names, *changed])
    failed = bool(report.errors or (strict and report.warnings))
    if as_json:
        found = {
            "errors": [problem._asdict() for problem in report.errors],
            "warnings": [problem._asdict() for problem in report.warnings],
        }
        say(json.dumps({"ok": not failed} | report._asdict() | found))
    else:
        warnings = (one._replace(cause=f"warning: {one.cause}") for one in report.warnings)
        for problem in sorted((*report.errors, *warnings), key=lambda one: one[:2]):
            say(str(problem))
        counts = f"{_many(len(report.errors), 'error')}, {_many(len(report.warnings), 'warning')}"
        say(f"Checked {_many(report.assets, 'asset')} in {', '.join(report.features)}: {counts}.")
    raise typer.Exit(1 if failed else 0)


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)
