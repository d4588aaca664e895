"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import atexit
import gc
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sheliak.core import SheliakError

from . import (
    batch,
    check,
    joining,
    motion,
    new,
    options,
    pack,
    replay,
    schema,
    serve,
    show,
    testing,
    why,
)
from .opening import open_content
from .terminal import failure_in_feature, say, table, warn

if TYPE_CHECKING:
    from sheliak.content import Catalog, Listing

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(motion.app, name="motion")
app.command()(new.new)
app.command()(check.check)
app.command()(show.show)
app.command()(why.why)
app.command()(schema.schema)
app.command()(pack.pack)
app.command()(serve.serve)
app.command()(replay.replay)
app.command(cls=batch.BatchCommand)(batch.batch)
app.command("test", context_settings=testing.PASS_ON)(testing.run_tests)


def _listings(catalog: "Catalog") -> tuple["tuple[Listing, ...]", list[str]]:
    from sheliak.content import Library, ListingFeed

    feed = ListingFeed(Library(catalog))
    listings = tuple(feed.finish())
    return listings, list(dict.fromkeys(map(str, (*catalog.problems, *feed.problems))))


def _first_listed(catalog: "Catalog") -> "Listing":
    listings, problems = _listings(catalog)
    if problems or not listings:
        raise SheliakError("\n".join(problems) or "no installed feature has a listing to play")
    return listings[0]


def _map_of(listing: "Listing") -> str | None:
    return listing.map.id if listing.map else None


def _warn_of_unused(catalog: "Catalog", experience_id: str) -> None:
    """Say what `list` would of the user's other features, which cannot stop this match."""
    from sheliak.content import ContentError, Library
    from sheliak.match.catalog import SHIPPED

    used = catalog.with_dependencies([experience_id.partition(":")[0]])
    problems, library = list(catalog.problems), Library(catalog)
    for listing_id in catalog.ids("listings"):
        feature = catalog.features[listing_id.partition(":")[0]]
        if feature.name not in used and SHIPPED not in feature.folder.parents:
            try:
                library.get(listing_id)
            except ContentError as error:
                problems += error.problems
    for problem in dict.fromkeys(map(str, problems)):
        warn(f"{problem} (not needed by this match)")


def _skills(skill: str | None) -> list[str] | None:
    return None if skill is None else [name.strip() for name in skill.split(",")]


@app.callback(invoke_without_command=True)
def front_end(
    context: typer.Context,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Sheliak. With no command, opens the menu; with no display, runs a bot match here."""
    if context.invoked_subcommand is not None:
        return
    from sheliak.client import has_display, play

    catalog = open_content(context, content, sets, log)
    if has_display():
        play(catalog)
        return
    from sheliak.match import Match

    from .sim import report, simulate

    listing = _first_listed(catalog)
    say(f"There is no display, so bots will play {listing.title} here in the terminal.\n")
    with Match(
        listing.experience.id, map=_map_of(listing), bots=listing.bots, catalog=catalog, wait=False
    ) as match:
        report(match, simulate(match, None, narrated=True))


@app.command("list")
def list_(
    context: typer.Context,
    as_json: options.Json = False,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """List what can be played."""
    listings, problems = _listings(open_content(context, content, sets, log, runs=False))
    rows = [
        {"id": listing.id, "title": listing.title, "experience": listing.experience.id}
        for listing in listings
    ]
    if as_json:
        say(json.dumps(rows))
    else:
        say(table([("Title", "Experience"), *((row["title"], row["experience"]) for row in rows)]))
    if problems:
        raise SheliakError("\n".join(problems))


@app.command()
def sim(
    context: typer.Context,
    experience: options.Experience,
    map_: options.Map = None,
    seed: options.Seed = 0,
    bots: options.Bots = None,
    skill: options.Skill = None,
    seconds: options.Seconds = None,
    threads: Annotated[
        int,
        typer.Option(metavar="N", min=1, max=1024, help="The most threads that a tick may use."),
    ] = 1,
    events: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every message as JSON Lines.")
    ] = None,
    record: options.Record = None,
    saves: options.Saves = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="If the match ends in travel, play on there too.")
    ] = False,
    as_json: options.Json = False,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Run a bot match with no window, as fast as it goes."""
    from sheliak.match import Match

    from .sim import journey, report, simulate

    recorded = replay.recording_to(record)
    catalog = open_content(context, content, sets, log)
    with (
        # A feature's own prints, from its import to its removal, must not spoil the JSON.
        redirect_stdout(sys.stderr) if as_json else nullcontext(),
        Match(
            experience,
            map=map_,
            seed=seed,
            bots=bots,
            skill=_skills(skill),
            saves=saves,
            threads=threads,
            catalog=catalog,
            wait=False,
        ) as match,
    ):
        _warn_of_unused(catalog, match.experience_id)
        summaries = []
        for leg, leg_events in journey(match, events, follow=follow):
            summary = simulate(leg, seconds, leg_events, narrated=not as_json, on_loaded=recorded)
            summaries.append(summary)
            if not as_json:
                report(leg, summaries[-1])
    for summary in summaries if as_json else ():
        say(json.dumps(summary))


@app.command()
def play(
    context: typer.Context,
    experience: Annotated[
        str | None, typer.Argument(metavar="[EXPERIENCE]", help="By default, the first listed.")
    ] = None,
    map_: options.Map = None,
    bots: options.Bots = None,
    skill: options.Skill = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="By default, a new one.")] = None,
    latency: options.Latency = 0.0,
    players: Annotated[
        int,
        typer.Option(metavar="N", min=1, max=2, help="2 splits the screen, if the game allows."),
    ] = 1,
    body: options.Body = None,
    saves: options.Saves = None,
    record: options.Record = None,
    name: joining.Name = None,
    connect: joining.Connect = None,
    password_file: joining.PasswordFile = None,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Open a window, straight into a match: here, or on a server."""
    from sheliak import client

    password = joining.checked_password(context, connect, password_file)
    catalog = open_content(context, content, sets, log)
    if connect is not None:
        client.play_online(catalog, connect, password=password, map=map_, name=name, body=body)
        return
    if experience is None:
        listing = _first_listed(catalog)
        experience, map_ = listing.experience.id, map_ or _map_of(listing)
    client.play(
        catalog,
        experience,
        map=map_,
        bots=bots,
        skill=_skills(skill),
        seed=seed,
        latency=latency / 1000,
        players=players,
        name=name,
        body=body,
        saves=saves,
        record=record,
    )


@app.command()
def shot(
    context: typer.Context,
    experience: options.Experience,
    out: Annotated[Path, typer.Option(metavar="FILE.png", help="Where the picture goes.")],
    map_: options.Map = None,
    after: options.After = 0.0,
    seed: options.Seed = 0,
    bots: options.Bots = None,
    view: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="One of the map's views, in place of a bot's."),
    ] = None,
    debug: Annotated[
        bool, typer.Option("--debug", help="Draw the debug view: senses, paths and islands.")
    ] = False,
    body: options.Body = None,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Take a picture of a bot match. It needs no display."""
    from sheliak.client import photograph

    catalog = open_content(context, content, sets, log)
    photograph(
        catalog,
        experience,
        out,
        map=map_,
        after=after,
        seed=seed,
        bots=bots,
        view=view,
        body=body,
        debug=debug,
    )


def main() -> None:
    with guarded():
        app(prog_name="sheliak")


@contextmanager
def guarded() -> Iterator[None]:
    """Around a whole command: turns its failures into plain messages and exit codes."""
    # Imports make many objects and no garbage; collecting them at start and exit is time lost.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    # Our matrices are small, and NumPy's threads would only spin while they wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        yield
    except SheliakError as error:
        warn(str(error))
        sys.exit(2)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushed at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        if (failure := failure_in_feature(error)) is None:
            raise
        warn(failure)
        sys.exit(2)
