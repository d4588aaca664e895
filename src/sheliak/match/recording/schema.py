"""What the chunks hold. This is the stored format: a field may be added, with a default, and
anything else needs a new format number and a reader for the old one.
"""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from .container import ReplayError

MAX_CHUNK_SECONDS = 5
MAX_CHUNK_TICKS = 300
MAX_ACTORS = 8192
"""At one time."""
MAX_FIELDS = 512
MAX_VALUES = 500_000
"""Of all the fields in one chunk."""
MAX_TICK_RATE = 1000

_T = TypeVar("_T")
_Text = Annotated[str, Meta(max_length=1024)]
_Count = Annotated[int, Meta(ge=0, le=1 << 40)]
_Offset = Annotated[int, Meta(ge=0, le=MAX_CHUNK_TICKS)]
_Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
_Point = tuple[_Number, _Number, _Number]

Key = tuple[_Text, _Text, bool]
"""A component, a field, and whether only the owner sees it. An actor's own have no component."""


class Seat(Struct, frozen=True, omit_defaults=True):
    name: _Text = ""
    team: int | None = None
    controller: _Text | None = None
    """`human`, `bot` or a template's id. None is a function, whose commands are stored."""
    skill: _Text | None = None
    pawn_data: _Text | None = None


class Start(Struct, frozen=True):
    """What the match was made with."""

    experience: _Text
    seed: int
    tick_rate: Annotated[int, Meta(ge=1, le=MAX_TICK_RATE)]
    bots: int | None = None
    skills: Annotated[tuple[_Text, ...], Meta(max_length=1024)] = ()
    players: Annotated[tuple[_Text, ...], Meta(max_length=1024)] = ()
    roster: Annotated[tuple[Seat, ...], Meta(max_length=1024)] | None = None
    arrived: bool = False
    """By travel, whose luggage is stored as the save with no name."""


class Header(Struct, frozen=True):
    start: Start
    version: _Text
    platform: dict[_Text, _Text]
    map: _Text
    teams: Annotated[tuple[_Text, ...], Meta(max_length=1024)]
    overrides: Annotated[tuple[str, ...], Meta(max_length=1024)]
    features: Annotated[dict[_Text, dict[_Text, bytes]], Meta(max_length=1024)]
    """A digest of each file, by feature. The paths are only ever compared, never opened."""


class Change(Struct, frozen=True, omit_defaults=True):
    """Something done to a match between ticks."""

    kind: Literal["join", "leave", "hand_over", "rename", "reload", "unrecorded"]
    player: int = 0
    name: _Text | None = None
    team: int | None = None
    controller: _Text | None = None
    skill: _Text | None = None


class PlayerRow(Struct, frozen=True):
    id: int
    name: _Text
    team: int | None
    kills: int
    deaths: int
    assists: int


class Standing(Struct, frozen=True):
    """The match at the end of a chunk."""

    finished: bool
    winner: int | None
    scores: dict[int, int | _Number]
    hash: _Text
    players: Annotated[tuple[PlayerRow, ...], Meta(max_length=1024)]
    travel: _Text | None = None


class Column(Struct, frozen=True, array_like=True):
    divisor: Annotated[int, Meta(ge=0, le=1_000_000)]
    """0 for whole numbers."""
    order: Annotated[int, Meta(ge=0, le=2)]
    """How many times each number was replaced by its difference from the one before."""
    numbers: list[int]


class Track(Struct, frozen=True, array_like=True):
    """One field through time. Its values are written out, or are in columns of numbers."""

    gaps: list[_Offset]
    """For each value after the first, the ticks since the one before."""
    values: list[Any]
    columns: Annotated[list[Column], Meta(max_length=16)]
    scalar: bool
    """Whether a value is the one column's number, or a list with one from each column."""


class Life(Struct, frozen=True, array_like=True):
    """An actor, or a player's commands, for as long in the chunk as it has the same fields."""

    id: _Count
    kind: _Text
    template: _Text
    first: _Offset
    ticks: _Offset
    keys: Annotated[tuple[Key, ...], Meta(max_length=MAX_FIELDS)]
    tracks: list[Track]


class StoredCue(Struct, frozen=True, omit_defaults=True):
    tag: _Text
    event: Literal["executed", "added", "removed"] = "executed"
    actor: int | None = None
    instigator: int | None = None
    position: _Point | None = None
    normal: _Point | None = None
    magnitude: _Number = 0.0
    key: int = 0
    sound: _Text = ""
    visual: _Text = ""


class StoredEvent(Struct, frozen=True, array_like=True):
    name: _Text
    owner: int | None
    """The only player who hears it, if it is private."""
    fields: dict[str, Any]


class Play(Struct, frozen=True):
    """A few seconds, which need no other chunk. Offsets count ticks from the chunk's first."""

    standing: Standing
    actors: list[Life]
    commands: list[Life]
    changes: list[tuple[_Offset, Change]]
    cues: list[tuple[_Offset, StoredCue]]
    lasting: list[tuple[_Offset, list[StoredCue]]]
    """The cues that are on, each time that changes, for a viewer who starts there."""
    events: list[tuple[_Offset, StoredEvent]]
    checks: list[int]
    """For each tick, a checksum of every actor and random stream."""


def read_as(contents: bytes, kind: type[_T]) -> _T:
    try:
        if kind is Header:
            return msgspec.json.decode(contents, type=kind)
        return msgspec.msgpack.decode(contents, type=kind)
    except (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise ReplayError(f"a chunk is malformed: {str(error)[:200]}") from None
