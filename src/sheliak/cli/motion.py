"""The `motion` commands. Each imports what it needs when it runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sheliak.core import SheliakError

from . import options
from .terminal import say, show_logs

if TYPE_CHECKING:
    from .motion_files import Choices

app = typer.Typer(rich_markup_mode=None, no_args_is_help=True)

Sources = Annotated[
    list[Path], typer.Argument(metavar="FILES...", help="Motion files, or folders of them.")
]
SourcesOrDatabase = Annotated[
    list[Path],
    typer.Argument(metavar="FILES...", help="Motion files, folders of them, or one database."),
]
Units = Annotated[
    str | None,
    typer.Option(metavar="U", help="m, dm, cm, mm, inch, cmu or metres per unit; else detected."),
]
Up = Annotated[
    str | None, typer.Option(metavar="AXIS", help="The file's up axis, such as y; else detected.")
]
TPose = Annotated[
    bool | None,
    typer.Option("--t-pose/--no-t-pose", help="Drop or keep the first frame; else detected."),
]
Joints = Annotated[
    list[str] | None,
    typer.Option(metavar="STANDARD=NAME", help="Name a joint: foot_left=LFoot. Repeatable."),
]
Clips = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="Take only these clips, such as 'Walk*'. Repeatable."),
]
Skips = Annotated[
    list[str] | None, typer.Option(metavar="PATTERN", help="Leave these clips out. Repeatable.")
]
Loops = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="These clips end as they begin. Repeatable."),
]
Mirror = Annotated[
    bool | None,
    typer.Option("--mirror/--no-mirror", help="Add each clip's mirror image, as is the default."),
]
Target = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Retarget to this file's skeleton, not the commonest."),
]


@app.callback()
def motion(context: typer.Context) -> None:
    """Inspect, import, view and report on motion files."""
    show_logs(context.find_root().params.get("log") or ())


def _choices(context: typer.Context) -> "Choices":
    """The options that the commands share, from whichever of them this one has."""
    from .motion_files import Choices

    given = {name: value for name, value in context.params.items() if name in Choices._fields}
    return Choices(**{name: value for name, value in given.items() if value not in (None, ())})


@app.command()
def info(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A motion file or a database.")],
    frame: Annotated[
        int | None,
        typer.Option(metavar="N", help="Add the joints' positions in the first clip, from 0."),
    ] = None,
    as_json: options.Json = False,
    units: Units = None,
    up: Up = None,
    t_pose: TPose = None,
    joint: Joints = None,
) -> None:
    """Say what a file holds, and what was detected about it."""
    from .motion_info import show_info

    show_info(file, _choices(context), frame, as_json=as_json)


@app.command("import")
def import_(
    context: typer.Context,
    files: Sources,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a motion database here.")
    ] = None,
    feature: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Instead, add a body and montages to this feature."),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="What to call those assets.")
    ] = None,
    clip: Clips = None,
    skip: Skips = None,
    loop: Loops = None,
    tag: Annotated[
        list[str] | None,
        typer.Option(metavar="TAG=PATTERN", help="Tag clips, for searches. Repeatable."),
    ] = None,
    mirror: Mirror = None,
    skeleton: Target = None,
    units: Units = None,
    up: Up = None,
    t_pose: TPose = None,
    joint: Joints = None,
) -> None:
    """Build a motion database from clips, or bring a character into a feature."""
    if feature is not None and out is None:
        from .motion_feature import add_to_feature

        add_to_feature(files, feature, name, _choices(context))
    elif out is not None and feature is None:
        from .motion_database import import_database

        if name is not None:
            raise SheliakError("--name is for --feature: a database is named by --out")
        import_database(files, out, _choices(context))
    else:
        raise SheliakError("give either --out FILE, for a database, or --feature DIR, for assets")


@app.command()
def view(
    context: typer.Context,
    files: SourcesOrDatabase,
    steer: Annotated[bool, typer.Option("--steer", help="Start by steering.")] = False,
    clip: Clips = None,
    skip: Skips = None,
    loop: Loops = None,
    mirror: Mirror = None,
    skeleton: Target = None,
    units: Units = None,
    up: Up = None,
    t_pose: TPose = None,
    joint: Joints = None,
) -> None:
    """Open a window, to scrub through clips or steer a character on them."""
    from .motion_view import open_viewer

    open_viewer(files, _choices(context), steer=steer)


@app.command()
def report(
    context: typer.Context,
    files: SourcesOrDatabase,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where the page goes.")],
    clip: Clips = None,
    skip: Skips = None,
    loop: Loops = None,
    mirror: Mirror = None,
    skeleton: Target = None,
    units: Units = None,
    up: Up = None,
    t_pose: TPose = None,
    joint: Joints = None,
) -> None:
    """Write a page of plots: speeds and turns covered, gaps, and foot slide."""
    from sheliak.motion.report import write_report

    from .motion_database import assemble
    from .motion_files import check_output, count, given_database, line, read_files

    choices = _choices(context)
    check_output(out, files)
    database = given_database(files, choices)
    if database is None:
        database = assemble(read_files(files, choices), choices).database
    title = files[0].resolve().name if len(files) == 1 else count(len(files), "file")
    write_report(database, out, title)
    say(line(f"Wrote {out}"))
