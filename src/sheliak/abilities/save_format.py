"""The layout of a save. Times are seconds from the moment of saving."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from .fields import MAX_SECONDS, MAX_STACKS, MIN_PERIOD

FORMAT = 1
KIND = "sheliak.world"
MAX_SAVE_BYTES = 256 * 1024 * 1024

_Seconds = Annotated[float, Meta(ge=-1.0, le=2 * MAX_SECONDS)]
_Index = Annotated[int, Meta(ge=0, le=2**53)]
_Tag = Annotated[str, Meta(pattern=r"^\w+(\.\w+)*\Z", max_length=1000)]


class _Part(Struct, omit_defaults=True, forbid_unknown_fields=True):
    pass


class SavedAttribute(_Part):
    base: float
    min: float | str | None = None
    max: float | str | None = None


class SavedEffect(_Part):
    effect: str
    amounts: list[float] = []
    """What each modifier came to, so that a snapshot stays frozen."""
    duration: Annotated[float, Meta(gt=0, le=MAX_SECONDS)] | None = None
    remaining: _Seconds | None = None
    period: Annotated[float, Meta(ge=MIN_PERIOD, le=MAX_SECONDS)] | None = None
    next_tick: _Seconds | None = None
    stacks: Annotated[int, Meta(ge=1, le=MAX_STACKS)] = 1
    level: float = 1.0
    source: _Index | None = None
    source_gone: bool = False
    suspended: bool = False
    values: dict[str, float] = {}
    context: dict[str, Any] = {}
    from_globals: list[_Index] = []


class SavedCooldown(_Part):
    tag: _Tag
    duration: _Seconds
    remaining: _Seconds


class SavedGrant(_Part):
    ability: str
    level: float = 1.0
    input: str | None = None
    source: int | str | None = None


class SavedSystem(_Part):
    name: str = ""
    player: bool = False
    embodied: bool = False
    relationships: str | None = None
    attributes: dict[str, SavedAttribute] = {}
    tags: dict[_Tag, Annotated[int, Meta(ge=1, le=2**53)]] = {}
    effects: list[SavedEffect] = []
    cooldowns: list[SavedCooldown] = []
    grants: list[SavedGrant] = []
    sections: dict[str, Any] = {}


class SavedGlobal(_Part):
    effect: str
    level: float = 1.0
    values: dict[str, float] = {}


class SavedRandom(_Part):
    seed: int
    streams: dict[str, tuple[int, list[int], float | None]]


class SavedWorld(_Part):
    kind: str
    format: int
    tick_rate: int
    tick: _Index
    remainder: Annotated[float, Meta(ge=-1.0, le=1.0)]
    systems: list[SavedSystem]
    random: SavedRandom
    globals: list[SavedGlobal] = []
    sections: dict[str, Any] = {}
    extras: Any = None
