"""Running a match with no window."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import isfinite
from pathlib import Path
from typing import Any

from sheliak.core import Message, SheliakError
from sheliak.core.pages import gather_pages
from sheliak.core.storage import atomic_write
from sheliak.match import Match

from .progress import load_with_progress
from .terminal import say, table

LONGEST_SECONDS = 3600.0
"""Where a match that never ends by its own rule is stopped, unless `--seconds` says otherwise."""
MOST_MATCHES = 100
"""Where `--follow` stops, since travel may go round in a circle."""
_STRIDE = 10.0


def journey(
    match: Match, events: Path | None, *, follow: bool
) -> Iterator[tuple[Match, Path | None]]:
    """The match, then each that its travel leads to, with a file for the events of each."""
    yield match, events
    for number in range(2, MOST_MATCHES + 1):
        if not follow or match.trip is None:
            return
        with match.follow(wait=False) as match:
            yield match, events and events.with_stem(f"{events.stem}.{number}")


def simulate(
    match: Match,
    seconds: float | None,
    events: Path | None = None,
    *,
    narrated: bool = False,
    on_loaded: Callable[[Match], object] = lambda _match: None,
) -> dict[str, Any]:
    """Run a match to its end, and sum it up. Give it unloaded, so that no event is missed."""
    limit = LONGEST_SECONDS if seconds is None else seconds
    cpu_seconds = 0.0
    # Printed between strides: in a listener, a closed pipe would be logged and the match go on.
    story: list[str] = []
    if narrated:
        _narrate(match, story.append)
    with _event_log(match, events) as flush:
        load_with_progress(match)
        on_loaded(match)
        gather_pages()
        clock = match.scene.clock
        while not match.finished and clock.tick < clock.tick_at(limit):
            began = time.process_time()
            match.run(min(_STRIDE, limit - match.time))
            cpu_seconds += time.process_time() - began
            flush()
            while story:
                say(story.pop(0))
    return {
        "experience": match.experience_id,
        "seed": match.seed,
        "tick_rate": match.tick_rate,
        "ticks": match.tick,
        "sim_seconds": round(match.time, 6),
        "cpu_seconds": round(cpu_seconds, 6),
        "finished": match.finished,
        "winner": match.winner,
        "scores": {str(team): score for team, score in match.scores.items()},
        "hash": match.hash(),
        **({} if match.trip is None else {"travel": match.trip.experience}),
    }


def _narrate(match: Match, tell: Callable[[str], object]) -> None:
    """Tell of phases, waves and kills as they happen."""

    def stamp(message: Message) -> str:
        return f"{int(message.time // 60):2}:{int(message.time % 60):02}"

    def name(player_id: int | None, pawn_id: int | None) -> str:
        player = None if player_id is None else match.game.players.get(player_id)
        if player is None or player.team is None:
            pawn = None if pawn_id is None else match.game.actor(pawn_id)
            kind = "" if pawn is None else pawn.template.rpartition("/")[2]
            return "an enemy" if kind in ("", "enemy") else f"an enemy ({kind})"
        return f"{player.nickname} ({match.game.experience.teams[player.team - 1].name})"

    def wave(message: Message) -> None:
        # A game's own rule may send this message, without a number.
        title = f"Wave {getattr(message, 'wave', '')}".rstrip()
        tell(f"{stamp(message)}  -- {title} --")

    def death(message: Message) -> None:
        victim = name(message.player, message.actor)
        killer = name(message.killer, message.instigator)
        deed = f"{victim} died" if message.instigator is None else f"{killer} eliminated {victim}"
        tell(f"{stamp(message)}  {deed}")

    match.listen("Phase.Started", lambda message: tell(f"{stamp(message)}  -- {message.phase} --"))
    match.listen("Wave.Started", wave)
    match.listen("Death.Started", death)


def report(match: Match, summary: dict[str, Any]) -> None:
    teams = match.experience.teams
    rows: list[tuple[object, ...]] = [("Team", "Player", "Kills", "Deaths", "Assists")]
    for player in sorted(match.players, key=lambda p: (p.team, -p.kills)):
        team = teams[(player.team or 1) - 1].name
        rows.append((team, player.nickname, player.kills, player.deaths, player.assists))
    if any(player.deaths for player in match.players):
        say(f"\n{table(rows)}\n")
    scores = ", ".join(f"{teams[team - 1].name} {score}" for team, score in match.scores.items())
    if match.winner is not None:
        say(f"{teams[match.winner - 1].name} wins: {scores}.")
    else:
        say(f"{'A draw' if match.finished else 'Stopped before the end'}: {scores}.")
    played, spent = summary["sim_seconds"], summary["cpu_seconds"]
    say(
        f"{played:.1f} s of play in {spent:.2f} s of CPU. "
        f"Seed {match.seed}, hash {summary['hash']}."
    )
    if match.trip is not None:
        say(f"The players travel on to {match.trip.experience}.")


def _as_json(value: Any) -> Any:
    """Whatever a feature put in a message, in a form that any JSON reader takes."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return _as_json(value.tolist()) if hasattr(value, "tolist") else str(value)


@contextmanager
def _event_log(match: Match, path: Path | None) -> Iterator[Callable[[], None]]:
    """Gives a function that writes the messages so far. The file appears only once it is whole."""
    if path is None:
        yield lambda: None
        return
    heard: list[Message] = []
    try:
        with atomic_write(path) as file, match.listen("", heard.append):

            def flush() -> None:
                lines = (json.dumps(_as_json(message.as_dict())) + "\n" for message in heard)
                file.write("".join(lines).encode())
                heard.clear()

            yield flush
            flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SheliakError(f"{path}: cannot be written: {error.strerror}") from None
