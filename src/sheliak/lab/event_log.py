"""What a scenario's match has sent, and how a test's wishes compare with it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import isclose
from pathlib import Path
from typing import Any

from sheliak.content.merging import matches
from sheliak.core import Actor, Message, did_you_mean
from sheliak.core.tags import lineage, tag_matches
from sheliak.gameplay.players import Player

from .event_names import likely_meant

_SHOWN = 5
_ID_FIELDS = frozenset(("actor", "instigator", "player", "killer", "target"))


class ScenarioFailure(AssertionError):
    """The game did not do what the test expects. The message says what it did."""


@dataclass(frozen=True)
class Wanted:
    """An event, or any of its descendants, with these fields."""

    event: str
    fields: Mapping[str, Any]

    def __str__(self) -> str:
        fields = ", ".join(f"{name}={_spelled(value)}" for name, value in self.fields.items())
        return (self.event or "any event") + (f" with {fields}" if fields else "")

    def names(self, event: str) -> bool:
        return not self.event or tag_matches(event, self.event)


class EventLog:
    def __init__(self, features: Iterable[Path]) -> None:
        self.messages: list[Message] = []
        self._features = tuple(features)
        self._fields: dict[str, dict[str, None]] = {}
        """Every field that each event has had, even in messages since forgotten."""
        self._owners: dict[int, int] = {}
        self._nicknames: dict[int, str] = {}

    def record(self, message: Message) -> None:
        self.messages.append(message)
        fields = message.fields
        known = self._fields.setdefault(message.event, {})
        if not fields.keys() <= known.keys():
            known.update(dict.fromkeys(fields))
        if message.event == "Player.Joined":
            self._nicknames[fields["player"]] = fields["name"]
        elif message.event == "Pawn.Spawned" and fields.get("player") is not None:
            self._owners[fields["actor"]] = fields["player"]

    def positions(self, wanted: Wanted, start: int = 0) -> list[int]:
        return [
            index
            for index, message in enumerate(self.messages[start:], start)
            if wanted.names(message.event) and not self._differences(message, wanted)
        ]

    def misspelling(self, wanted: Wanted) -> str:
        """Why no message could ever match, or "" if one might."""
        sent = [event for event in self._fields if wanted.names(event)]
        if not sent:
            meant = wanted.event and likely_meant(wanted.event, self._fields, self._features)
            return f"nothing sends {wanted.event!r}; did you mean {meant!r}?" if meant else ""
        known = dict.fromkeys(name for event in sent for name in self._fields[event])
        for name in wanted.fields:
            if name not in known:
                listed = ", ".join(known) or "none"
                return (
                    f"{wanted.event or 'an event'} has no field {name!r} "
                    f"(it has {listed}){did_you_mean(name, known)}"
                )
        return ""

    def account(self, wanted: Wanted | None = None) -> str:
        """What did happen: the nearest misses, or else the latest events."""
        lines = []
        if wanted is not None and (typo := self.misspelling(wanted)):
            lines.append(f"Hint: {typo}")
        if wanted is not None and (near := self._near_misses(wanted)):
            lines += ["Nearest:", *near]
        elif self.messages:
            latest = {message.event: message for message in self.messages}.values()
            recent = sorted(latest, key=lambda message: message.tick)[-_SHOWN:]
            lines += ["The latest of each kind:", self.listed(recent)]
        counts = Counter(message.event for message in self.messages)
        tally = ", ".join(f"{event} ×{count}" for event, count in sorted(counts.items()))
        return "\n".join([*lines, f"All events: {tally or 'none'}"])

    def listed(self, messages: Sequence[Message]) -> str:
        more = [f"  and {len(messages) - _SHOWN} more"] if len(messages) > _SHOWN else []
        return "\n".join([*map(self._line, messages[:_SHOWN]), *more])

    def _near_misses(self, wanted: Wanted) -> list[str]:
        named = [message for message in self.messages if wanted.names(message.event)]
        named.sort(key=lambda message: len(self._differences(message, wanted)))
        lines = []
        for message in named[:_SHOWN]:
            wrong = ", ".join(self._differences(message, wanted))
            lines.append(
                f"{self._line(message)}  <- {f'differs in {wrong}' if wrong else 'too early'}"
            )
        if not named and wanted.event:
            family = lineage(wanted.event)[-1]
            kin = [message for message in self.messages if tag_matches(message.event, family)]
            lines += map(self._line, kin[-_SHOWN:])
        return lines

    def _line(self, message: Message) -> str:
        fields = (f"{name}={self._shown(name, value)}" for name, value in message.fields.items())
        return f"  {message.time:6.2f} s  {' '.join((message.event, *fields))}"

    def _shown(self, name: str, value: Any) -> str:
        is_id = name in _ID_FIELDS and isinstance(value, int)
        if is_id and (nickname := self._nicknames.get(self._owners.get(value, value))):
            return f"{value} ({nickname})"
        return f"{value:g}" if isinstance(value, float) else repr(value)

    def _differences(self, message: Message, wanted: Wanted) -> list[str]:
        return [
            name
            for name, value in wanted.fields.items()
            if name not in message.fields or not self._fits(message.fields[name], value)
        ]

    def _fits(self, value: Any, wanted: Any) -> bool:
        if isinstance(wanted, Player):
            return type(value) is int and wanted.id in (value, self._owners.get(value))
        if isinstance(wanted, Actor):
            return bool(value == wanted.id)
        if callable(wanted):
            return bool(wanted(value))
        if isinstance(wanted, list | tuple) and isinstance(value, list | tuple):
            return len(value) == len(wanted) and all(map(self._fits, value, wanted))
        if isinstance(value, float) and isinstance(wanted, int | float):
            return isclose(value, wanted, rel_tol=1e-6, abs_tol=1e-6)
        if isinstance(value, str) and isinstance(wanted, str):
            return len(wanted) <= len(value) and matches(value, wanted)
        return bool(value == wanted)


def _spelled(value: Any) -> str:
    if isinstance(value, Player):
        return value.nickname
    return "<a test of yours>" if callable(value) else repr(value)
