"""Simulates a recording again, and finds where the two first part."""

import time
from dataclasses import dataclass
from typing import Any

from sheliak.content import Catalog
from sheliak.core import Command, SheliakError
from sheliak.gameplay.controllers import IDLE
from sheliak.gameplay.players import Player
from sheliak.gameplay.roster import Slot
from sheliak.gameplay.saves.travel import Trip

from ..catalog import open_catalog
from ..match import Match
from .container import ReplayError
from .moments import Moment, Sample
from .provenance import differences
from .reader import Recording
from .sampler import Sampler
from .schema import Change

_LONGEST_VALUE = 80


@dataclass(frozen=True)
class Difference:
    tick: int
    cause: str
    actor: int | None = None
    field: str | None = None


@dataclass(frozen=True)
class Verdict:
    """True if every tick came out as it was recorded."""

    difference: Difference | None
    """The first: its `tick` and `cause`, with the `actor` and `field` where those are known."""
    notes: tuple[str, ...]
    """What could explain one: other content, version or platform, or a hot reload."""
    cpu_seconds: float

    def __bool__(self) -> bool:
        return self.difference is None


def verify(recording: Recording, catalog: Catalog | None = None) -> Verdict:
    """Run a recording's commands through a new match. It reads and writes no save slot on disk."""
    if recording.first_tick:
        raise SheliakError(
            f"{recording.name}: it began at tick {recording.first_tick}, so it cannot be verified"
        )
    catalog = catalog or open_catalog()
    played_with = recording.catalog(catalog)
    notes = list(differences(recording.header, catalog))
    difference, spent = None, 0.0
    with _reopen(recording, played_with) as match:
        sampler = Sampler(match.scene)
        for moment in recording.moments():
            try:
                for change in moment.changes:
                    _apply(match, change, notes)
                commands = {_player(match, key): moment.command(key) for key in moment.commands}
            except ReplayError as error:
                raise ReplayError(f"{recording.name}: {error}") from None
            except SheliakError as error:
                difference = Difference(moment.tick, f"its input cannot be repeated: {error}")
                break
            if moment.tick:
                began = time.process_time()
                match.step({player: one for player, one in commands.items() if one is not None})
                spent += time.process_time() - began
            try:
                difference = _compare(moment, sampler.moment())
            except RecursionError:
                raise ReplayError(f"{recording.name}: a value is nested too deeply") from None
            if difference is not None:
                break
    return Verdict(difference, tuple(dict.fromkeys(notes)), spent)


def _reopen(recording: Recording, catalog: Catalog) -> Match:
    start, saves = recording.header.start, recording.saves()
    luggage = saves.pop("", b"")
    roster = [
        Slot(seat.name, seat.team, seat.controller or _stand_in, seat.skill, seat.pawn_data)
        for seat in start.roster or ()
    ]
    return Match(
        start.experience,
        seed=start.seed,
        bots=start.bots,
        skill=start.skills,
        players=start.players,
        roster=None if start.roster is None else roster,
        saves=saves,
        arrival=Trip(start.experience, luggage) if start.arrived else None,
        tick_rate=start.tick_rate,
        catalog=catalog,
    )


def _stand_in(_player: Player) -> Command:
    """For a function that controlled a player. What it gave is among the commands."""
    return IDLE


def _player(match: Match, key: int) -> Player:
    if (player := match.game.players.get(key)) is None:
        raise SheliakError(f"there is no player {key}")
    return player


def _apply(match: Match, change: Change, notes: list[str]) -> None:
    if change.kind == "join":
        match.join(change.name or "", team=change.team)
    elif change.kind == "leave":
        match.leave(_player(match, change.player))
    elif change.kind == "hand_over":
        player, control = _player(match, change.player), change.controller or _stand_in
        match.hand_over(player, control, name=change.name, skill=change.skill)
    elif change.kind == "rename":
        _player(match, change.player).nickname = change.name or ""
    elif change.kind == "reload":
        notes.append(f"a hot reload changed its content after tick {match.tick}")
    else:
        notes.append(f"it used {change.name}, which a replay cannot hold")


def _compare(recorded: Moment, now: Moment) -> Difference | None:
    tick, unseen = recorded.tick, None
    for key in sorted(recorded.actors.keys() | now.actors.keys()):
        old, new = recorded.actors.get(key), now.actors.get(key)
        if old == new:
            continue
        who = _describe(key, recorded if old else now)
        if old is None or new is None:
            where = "the recording" if new is None else "the new run"
            return Difference(tick, f"{who} is only in {where}", key)
        before, after = _fields(old), _fields(new)
        for name in before | after:
            if name != "hash" and (found := _unlike(name, before.get(name), after.get(name))):
                name, was, is_now = found
                values = f"{was!r:.{_LONGEST_VALUE}}, and is now {is_now!r:.{_LONGEST_VALUE}}"
                return Difference(tick, f"{who}: {name} was {values}", key, name)
        if before["hash"] != after["hash"]:
            cause = f"{who} differs in its place or movement, by less than a frame shows"
            unseen = unseen or Difference(tick, cause, key)
    if unseen is None and recorded.check != now.check:
        return Difference(tick, "every actor agrees, but a random stream does not")
    return unseen


def _fields(sample: Sample) -> dict[str, Any]:
    names = (f"{component}.{name}" if component else name for component, name, _ in sample.keys)
    shape = {"kind": sample.kind, "template": sample.template}
    return shape | dict(zip(names, sample.values, strict=True))


def _unlike(name: str, old: Any, new: Any) -> tuple[str, Any, Any] | None:
    """The innermost named part that differs."""
    # By their text too, since a NaN equals nothing.
    if old == new or repr(old) == repr(new):
        return None
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            if found := _unlike(f"{name}.{key}", old.get(key), new.get(key)):
                return found
    return name, old, new


def _describe(key: int, moment: Moment) -> str:
    sample = moment.actors[key]
    owner = moment.actors.get(sample.values[0]) if isinstance(sample.values[0], int) else None
    name = owner and _fields(owner).get("Player.nickname")
    return f"actor {key} ({sample.template or sample.kind}{f' of {name!s:.40}' if name else ''})"
