"""`sheliak replay`, and the `--record` of other commands."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from . import options
from .opening import open_content
from .terminal import say, table, warn

if TYPE_CHECKING:
    from sheliak.match import Match, Recorder, Recording, Verdict


def recording_to(path: Path | None) -> "Callable[[Match], Recorder | None]":
    """What to call with each match of a command. A path that will not do is refused now."""
    if path is None:
        return lambda _match: None
    from sheliak.core import SheliakError
    from sheliak.match.recording import Recorder, numbered
    from sheliak.match.recording.output import check_writable

    check_writable(path)
    numbers = count(1)

    def record(match: "Match") -> Recorder | None:
        try:
            return Recorder(match, numbered(path, next(numbers)))
        except SheliakError as error:
            warn(f"{error}; this match is not recorded")
            return None

    return record


def replay(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="As --record wrote it.")],
    verifying: Annotated[
        bool, typer.Option("--verify", help="Simulate it again, and name the first difference.")
    ] = False,
    as_json: options.Json = False,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Watch a recorded match; with no display, sum it up."""
    from sheliak.match.recording import Recording

    began = time.process_time()
    with Recording(file) as recording:
        spent, verdict = time.process_time() - began, None
        if not recording.complete:
            cause = recording.damage or "it was cut short"
            warn(f"{file}: {cause}; it plays up to tick {recording.last_tick}")
        if verifying:
            from sheliak.match import verify

            # A feature's own prints must not spoil the JSON.
            with redirect_stdout(sys.stderr) if as_json else nullcontext():
                verdict = verify(recording, open_content(context, content, sets, log))
            spent = verdict.cpu_seconds
        elif not as_json:
            from sheliak import client

            if client.has_display():
                client.watch(open_content(context, content, sets, log), recording)
                return
        if as_json:
            say(json.dumps(_summary(recording, spent, verdict)))
        else:
            _report(recording)
            if verdict is not None:
                _report_verdict(recording, verdict)
    if verdict is not None and (not verdict or recording.damage):
        raise typer.Exit(1)


def _summary(recording: "Recording", spent: float, verdict: "Verdict | None") -> dict[str, Any]:
    standing = recording.standing
    summary: dict[str, Any] = {
        "experience": recording.experience,
        "seed": recording.seed,
        "tick_rate": recording.tick_rate,
        "ticks": recording.last_tick,
        "sim_seconds": round(recording.last_tick / recording.tick_rate, 6),
        "cpu_seconds": round(spent, 6),
        "finished": standing.finished,
        "winner": standing.winner,
        "scores": {str(team): score for team, score in standing.scores.items()},
        "hash": standing.hash,
        **({} if standing.travel is None else {"travel": standing.travel}),
        "complete": recording.complete,
    }
    if verdict is not None:
        summary["verified"] = bool(verdict) and not recording.damage
        summary["difference"] = verdict.difference and vars(verdict.difference)
        summary["notes"] = verdict.notes
    return summary


def _report(recording: "Recording") -> None:
    header, standing = recording.header, recording.standing

    def team(number: int | None) -> str:
        return dict(enumerate(header.teams, 1)).get(number or 1, f"Team {number}")

    _line(f"{recording.experience} on {header.map}, recorded with Sheliak {header.version}.")
    players = sorted(standing.players, key=lambda p: (p.team or 0, -p.kills))
    rows = [(team(p.team), p.name, p.kills, p.deaths, p.assists) for p in players]
    if any(player.deaths for player in players):
        say(f"\n{table([('Team', 'Player', 'Kills', 'Deaths', 'Assists'), *rows])}\n")
    scores = ", ".join(f"{team(number)} {score}" for number, score in standing.scores.items())
    if standing.winner is not None:
        _line(f"{team(standing.winner)} wins: {scores}.")
    else:
        _line(f"{'A draw' if standing.finished else 'Stopped before the end'}: {scores}.")
    seconds = recording.last_tick / recording.tick_rate
    _line(f"{seconds:.1f} s of play. Seed {recording.seed}, hash {standing.hash}.")


def _report_verdict(recording: "Recording", verdict: "Verdict") -> None:
    if (found := verdict.difference) is not None:
        _line(f"It differs at tick {found.tick}: {found.cause}.")
    elif recording.damage:
        say(f"Up to the damage, all {recording.last_tick} ticks came out the same.")
    else:
        say(f"Verified: all {recording.last_tick} ticks came out the same.")
    for note in verdict.notes:
        _line(f"Note: {note}.")


def _line(text: str) -> None:
    """A file's text cannot begin a line of its own."""
    say(text.replace("\n", " "))
