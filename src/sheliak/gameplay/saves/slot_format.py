"""The layout of a slot, and its bytes."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from sheliak.abilities.loading import check_random, read_json
from sheliak.abilities.save_format import SavedRandom, SavedSystem
from sheliak.abilities.saving import write_json
from sheliak.core import SheliakError

FORMAT = 1
KIND = "sheliak.slot"
MAX_SLOT_BYTES = 16 * 1024 * 1024

PARTS = ("attributes", "effects", "abilities", "items", "fields", "pawn_data", "places", "random")
USUAL_CARRY = ("attributes", "items", "fields")

_Metres = Annotated[float, Meta(ge=-1e6, le=1e6)]
_Count = Annotated[int, Meta(ge=0, le=2**53)]


class SaveError(SheliakError):
    """A slot that cannot be read or written. Its file is as it was."""


class _Part(Struct, omit_defaults=True, forbid_unknown_fields=True):
    pass


class SavedItem(_Part):
    item: str
    count: Annotated[int, Meta(ge=1, le=2**53)] = 1
    counters: dict[Annotated[str, Meta(pattern=r"^\w+(\.\w+)*\Z")], _Count] = {}
    heat: float = 0.0
    idle: float = 1e9
    """Seconds since its last use."""
    in_hand: bool = False


class SavedActor(_Part):
    id: int
    """As it was, for the blackboards that name it."""
    recipe: str = ""
    template: str = ""
    team: int | None = None
    place: tuple[_Metres, _Metres, _Metres, float] | None = None
    """Position and yaw."""
    system: SavedSystem | None = None
    items: list[SavedItem] | None = None
    fields: dict[str, dict[str, Any]] = {}
    """By component."""
    blackboard: dict[str, Any] | None = None
    controller: "SavedActor | None" = None


class SavedPlayer(_Part):
    name: str
    state: SavedActor
    bot: bool = False
    skill: str = ""
    pawn_data: str = ""
    pawn: SavedActor | None = None
    tally: tuple[_Count, _Count, _Count] | None = None
    """Kills, deaths and assists, in a save of the world."""


class Snapshot(_Part):
    """An effect's source counts through `systems()`."""

    experience: str
    parts: list[str] = []
    players: list[SavedPlayer] = []
    game: SavedActor | None = None
    actors: list[SavedActor] | None = None
    scores: dict[int, int] | None = None
    random: SavedRandom | None = None

    def records(self) -> list[SavedActor]:
        """Every actor but the controllers."""
        own = (record for player in self.players for record in (player.state, player.pawn))
        return [record for record in (*own, self.game, *(self.actors or ())) if record]

    def systems(self) -> list[SavedActor]:
        return [record for record in self.records() if record.system is not None]


class SavedSlot(_Part):
    kind: str
    format: int
    state: Snapshot
    label: str = ""
    played: float = 0.0
    data: Any = None


def encode(slot: SavedSlot) -> bytes:
    encoded = f"{write_json(slot)}\n".encode()
    decode(encoded)
    return encoded


def decode(encoded: bytes) -> SavedSlot:
    if len(encoded) > MAX_SLOT_BYTES:
        raise SheliakError(f"it is larger than {MAX_SLOT_BYTES >> 20} MB")
    data = read_json(encoded, KIND, FORMAT, "a save slot")
    try:
        slot = msgspec.convert(data, SavedSlot, str_keys=True)
    except (msgspec.ValidationError, OverflowError, RecursionError) as error:
        raise SheliakError(f"it is damaged: {error}") from None
    if slot.state.random is not None:
        check_random(slot.state.random)
    return slot
