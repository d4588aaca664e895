"""`sheliak batch`: many bot matches, a table of them, and a report."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from sheliak.core import SheliakError

from . import options
from .opening import open_content
from .terminal import say, table, warn

if TYPE_CHECKING:
    from sheliak.lab import BatchResult

_SECONDS_BETWEEN_LINES = 10.0
_FAILURES_SHOWN = 5


class BatchCommand(TyperCommand):
    """Typer has no option whose value may be left out, as `--ray`'s may."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = [
            "--ray=local" if word == "--ray" and not _is_address(following) else word
            for word, following in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, words)


def _is_address(word: str) -> bool:
    host, _, port = word.rpartition(":")
    return word in ("auto", "local") or (bool(host) and port.isdecimal() and word[0] != "-")


def batch(
    context: typer.Context,
    experience: options.Experience,
    matches: Annotated[int, typer.Option(metavar="N", help="How many of each variant.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the results go. Run it again to resume.")
    ],
    sweep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH=A,B",
            help="Try each value of TYPE/NAME.FIELD, map, bots, skill or a side's field. "
            "Several make a grid.",
        ),
    ] = None,
    side: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SIDE.FIELD=VALUE",
            help="Give side a or b its own damage, skill or pawn_data: a.damage=2. Repeatable.",
        ),
    ] = None,
    skill: Annotated[
        str | None,
        typer.Option(metavar="NAME[,NAME]", help="The bots' skill, or side A's and side B's."),
    ] = None,
    map_: options.Map = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The first match's; they count up.")] = 0,
    bots: options.Bots = None,
    seconds: options.Seconds = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="By default, one for each core.")
    ] = None,
    ray: Annotated[
        str | None,
        typer.Option(metavar="[ADDRESS]", help="Play on Ray: one started here, or HOST:PORT."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="S", help="Give up a match after this much real time.")
    ] = 600.0,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Play many bot matches with sides swapped, and report on their balance."""
    from sheliak.lab import run_batch
    from sheliak.lab.batches.sweeps import pairs

    sides = pairs("--side", [*_skill_sides(skill), *map(_folded, side or ())], "a.FIELD=VALUE")
    sweeps = pairs("--sweep", sweep or (), "PATH=A,B")
    try:
        with redirect_stdout(sys.stderr), _progress() as progress:
            result = run_batch(
                experience,
                matches=matches,
                out=out,
                sweep=sweeps,
                sides=sides,
                map=map_,
                seed=seed,
                bots=bots,
                seconds=seconds,
                workers=workers,
                ray=ray or False,
                timeout=timeout,
                catalog=open_content(context, content, sets, log),
                progress=progress,
                fork=True,
            )
    except KeyboardInterrupt:
        warn("Interrupted. The same command resumes the batch.")
        raise typer.Exit(130) from None
    _sum_up(result)


def _folded(text: str) -> str:
    name, equals, value = text.partition("=")
    return f"{name.lower()}{equals}{value}"


def _skill_sides(skill: str | None) -> list[str]:
    names = [] if skill is None else skill.split(",")
    if len(names) > 2:
        raise SheliakError("--skill: a batch has two sides, so give one name or two")
    return [f"a.skill={names[0]}", f"b.skill={names[-1]}"] if names else []


def _sum_up(result: "BatchResult") -> None:
    from sheliak.lab.batches.report import percent, span

    heads = ("Variant", "Won", "Lost", "Drawn", "Side A wins", "95 % interval")
    rates = [
        (label, rate.wins, rate.losses, rate.draws, percent(rate.rate), span(rate, 0.95))
        for label, rate in result.win_rates.items()
    ]
    say(f"{table([heads, *rates])}\n\nWrote {result.table} and {result.report}.")
    wrong = [row for row in result.rows if row["error"]]
    for row in wrong[:_FAILURES_SHOWN]:
        warn(f"Match {row['match']}, seed {row['seed']}, {row['status']}: {row['error']}")
    if wrong:
        warn(f"{len(wrong):,} of {len(result.rows):,} matches went wrong; the report lists them.")
    if len(wrong) == len(result.rows):
        raise typer.Exit(1)


@contextmanager
def _progress() -> Iterator[Callable[[int, int, int], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    on_terminal = sys.stderr.isatty()
    columns = (BarColumn(), TextColumn("{task.description}"), TimeRemainingColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True)
    last_line: float | None = None

    def show(done: int, wrong: int, total: int) -> None:
        nonlocal last_line
        text = f"{done:,} of {total:,} matches" + (f", {wrong:,} went wrong" if wrong else "")
        now = time.monotonic()
        if last_line is None and done:
            warn(f"Resuming: {done:,} of {total:,} matches are already played.")
        elif not on_terminal and (
            last_line is None or done == total or now - last_line >= _SECONDS_BETWEEN_LINES
        ):
            warn(text)
            last_line = now
        last_line = last_line or now
        if on_terminal:
            if not bar.tasks:
                bar.add_task(text, total=total, completed=done)
                bar.start()
            bar.update(bar.task_ids[0], completed=done, description=text)

    try:
        yield show
    finally:
        if bar.tasks:
            bar.stop()
