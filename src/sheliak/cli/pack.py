"""`sheliak pack`: a game, and the Sheliak that it was made with, as one wheel."""

from pathlib import Path
from typing import Annotated

import typer

from sheliak.core import SheliakError

from . import options
from .opening import open_content
from .terminal import quoted_for_shell, say, warn


def pack(
    context: typer.Context,
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The game. By default, the current folder.")
    ] = Path(),
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the wheel goes. By default, DIR/dist.")
    ] = None,
    command: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default, the feature's name.")
    ] = None,
    experience: Annotated[
        str | None, typer.Option(metavar="NAME", help="What it starts. By default, the first.")
    ] = None,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Build one file that a friend can install, whose command starts your game."""
    from sheliak.content.discovery import is_feature
    from sheliak.content.features import read_feature
    from sheliak.match import check_content

    from .pack_game import build_wheel, command_for, own_features

    folder = folder.expanduser().resolve()
    if not is_feature(folder):
        raise SheliakError(f"{folder}: there is no feature.toml here; name the folder of a game")
    feature = read_feature(folder)
    catalog = open_content(context, [folder, *(content or ())], sets, log, runs=False)
    command = command_for(feature.name, command)
    report = check_content(catalog, own_features(catalog, feature.name))
    for problem in report.warnings:
        warn(str(problem._replace(cause=f"warning: {problem.cause}")))
    for problem in report.errors:
        warn(str(problem))
    if report.errors:
        warn("Nothing was packed.")
        raise typer.Exit(1)
    outer = (context.parent and context.parent.params.get("sets")) or ()
    try:
        wheel = build_wheel(
            catalog,
            feature.name,
            (out or folder / "dist").expanduser(),
            command=command,
            experience=experience,
            overrides=[*outer, *(sets or ())],
        )
    except OSError as error:
        raise SheliakError(f"{error.filename}: cannot pack: {error.strerror}") from None
    say(
        f"Packed {wheel.resolve()} ({wheel.stat().st_size / 1e6:.1f} MB).\n"
        "Sheliak is inside it. Anyone with Python 3.11 or newer can play:\n\n"
        f"  pip install {quoted_for_shell(wheel)}\n  {command}"
    )
