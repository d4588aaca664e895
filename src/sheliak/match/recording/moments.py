"""One tick as a replay knows it: everything that any viewer may see, and what led to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from sheliak.core import Command, Cue, Triple

from ..frames import ActorState, Event, Frame
from .container import ReplayError
from .schema import Change, Key, StoredCue, StoredEvent

OWN_KEYS = tuple(("", name, False) for name in ("owner", "team", "position", "yaw", "hash"))
_FARTHEST = 1e9
_Own = tuple[int | None, int | None, Triple, float, int]


@dataclass(slots=True)
class Sample:
    """An actor or a command. It is shared between ticks for as long as it does not change."""

    kind: str
    template: str
    keys: tuple[Key, ...]
    values: list[Any]
    _states: dict[bool, ActorState] = field(default_factory=dict, compare=False, repr=False)

    def state(self, actor_id: int, viewer: int | None) -> ActorState | None:
        """As a player, or an onlooker, sees it; None if they do not."""
        mine = viewer is not None and self.values[0] == viewer
        if self.kind == "controller" and not mine:
            return None
        if mine not in self._states:
            self._states[mine] = self._build(actor_id, mine)
        return self._states[mine]

    def _build(self, actor_id: int, mine: bool) -> ActorState:
        try:
            owner, team, position, yaw, _ = msgspec.convert(self.values[: len(OWN_KEYS)], _Own)
        except msgspec.ValidationError as error:
            raise ReplayError(f"actor {actor_id} is malformed: {error}") from None
        if not all(abs(number) <= _FARTHEST for number in (*position, yaw)):
            raise ReplayError(f"actor {actor_id} is outside any world")
        components: dict[str, dict[str, Any]] = {}
        for (component, name, private), value in zip(self.keys, self.values, strict=True):
            if component and (mine or not private):
                components.setdefault(component, {})[name] = value
        return ActorState(
            actor_id, self.kind, self.template, owner, team, position, yaw, components
        )


@dataclass(slots=True)
class Moment:
    """The `changes` came first, then a step with the `commands`; the rest is what came of it."""

    tick: int
    actors: dict[int, Sample]
    check: int
    commands: dict[int, Sample] = field(default_factory=dict)
    changes: Sequence[Change] = ()
    cues: Sequence[StoredCue] = ()
    events: Sequence[StoredEvent] = ()
    lasting: Sequence[StoredCue] = ()
    """The cues that have been added and not removed."""

    def frame(self, viewer: int | None = None, *, first: bool = False) -> Frame:
        """A viewer's `first` frame brings the cues that are on, in place of the tick's news."""
        cues, events = (self.lasting, ()) if first else (self.cues, self.events)
        states = (self.actors[key].state(key, viewer) for key in sorted(self.actors))
        return Frame(
            self.tick,
            viewer,
            tuple(state for state in states if state is not None),
            tuple(Cue(**msgspec.structs.asdict(cue)) for cue in cues),
            tuple(Event(e.name, e.fields) for e in events if e.owner in (None, viewer)),
        )

    def command(self, player: int) -> Command | None:
        if (sample := self.commands.get(player)) is None:
            return None
        fields = {key[1]: value for key, value in zip(sample.keys, sample.values, strict=True)}
        try:
            return msgspec.convert(fields, Command)
        except (msgspec.ValidationError, ValueError, OverflowError) as error:
            raise ReplayError(f"a command at tick {self.tick} is malformed: {error}") from None
