"""A game's save slots, as its rules see them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, overload

from sheliak.core import SheliakError

from ..players import Player
from .capture import Capture, checked_parts
from .fields import from_plain, to_plain
from .restore import Restoration, check
from .slot_format import FORMAT, KIND, PARTS, SavedSlot, SaveError, decode, encode
from .store import SaveStore, slot_name

if TYPE_CHECKING:
    from ..game import Game

_T = TypeVar("_T")


@dataclass(frozen=True)
class SlotInfo:
    name: str
    label: str = ""
    experience: str = ""
    played: float = 0.0
    """The match's time when it was saved, in seconds."""
    problem: str = ""
    """Why it would be refused, if it would."""


class Saves:
    """`game.saves`. The slots belong to the feature that the experience is in."""

    def __init__(self, game: "Game") -> None:
        self.store = SaveStore()
        self._game = game
        self._restorations: list[Restoration] = []
        self._early: list[Restoration] = []
        """Those made as the match loaded, which its first round must not undo."""
        self._opened = self._round_started = False
        self._refused: dict[str, tuple[bytes, str]] = {}
        game.joined.connect(self._admit)

    @property
    def inputs(self) -> Mapping[str, bytes]:
        """What this match has read. `Match(saves=inputs)` gives it to a replay."""
        return dict(self.store.inputs)

    def slots(self) -> list[SlotInfo]:
        """In the order of their names."""
        return [self._info(name) for name in self.store.names(self._owner)]

    def save(
        self,
        name: str,
        data: Any = None,
        *,
        players: Iterable[Player] | Player = (),
        world: bool = False,
        parts: Iterable[str] = PARTS,
        label: str = "",
        overwrite: bool = False,
    ) -> None:
        """Write `data`, with the `parts` of some players, or of the world and all its players.

        A slot that would be refused is replaced only with `overwrite`.
        """
        game, name = self._game, slot_name(name)
        chosen = [players] if isinstance(players, Player) else list(players)
        for player in chosen:
            if not isinstance(player, Player) or game.players.get(player.id) is not player:
                raise SaveError(f"{player!r} is not a player in this match")
        if not overwrite:
            self._protect(name, data)
        with self._blaming(name, "cannot be saved"):
            chosen = list(dict.fromkeys(chosen or (game.players.values() if world else ())))
            kept = checked_parts(parts) if chosen or world else []
            state = Capture(game, chosen, kept, rules=world, world=world).take()
            check(game, state)
            plain = to_plain(data, type(data), "its data")
            encoded = encode(SavedSlot(KIND, FORMAT, state, label, game.scene.clock.now, plain))
        self.store.write(self._owner, name, encoded)
        game.scene.messages.send("Save.Written", slot=name)

    @overload
    def load(self, name: str, kind: type[_T], *, restore: bool = True) -> _T | None: ...
    @overload
    def load(self, name: str, *, restore: bool = True) -> Any: ...
    def load(self, name: str, kind: Any = Any, *, restore: bool = True) -> Any:
        """A slot's data as a `kind`, or None if there is no such slot.

        The players and the world that it holds are put back, unless `restore` is false.
        """
        name = slot_name(name)
        encoded = self.store.read(self._owner, name)
        if encoded is None:
            return None
        with self._blaming(name, "cannot be loaded"):
            try:
                slot = self._checked(encoded)
                data = None if slot.data is None else from_plain(slot.data, kind, "its data")
            except SheliakError as error:
                self._refused[name] = encoded, str(error)
                raise
        if restore and slot.state.parts:
            restoration = self.follow(Restoration(self._game, slot.state))
            restoration.begin()
            if self._opened:
                restoration.admit(strangers=True)
        self._game.scene.messages.send("Save.Loaded", slot=name)
        return data

    def exists(self, name: str) -> bool:
        return self.store.read(self._owner, slot_name(name)) is not None

    def delete(self, name: str) -> bool:
        """Whether there was such a slot."""
        existed = self.exists(name)
        if existed:
            self.store.write(self._owner, slot_name(name), None)
        return existed

    def follow(self, restoration: Restoration) -> Restoration:
        """Keep a restoration going for players who join later."""
        self._restorations = [*(r for r in self._restorations if r.waiting), restoration][-16:]
        if self._game.scene.clock.tick == 0 and not self._round_started:
            self._early.append(restoration)
        return restoration

    def open(self) -> None:
        """The match has loaded, and its first players have joined."""
        self._opened = True
        for restoration in self._restorations:
            restoration.admit(strangers=True)

    def start_round(self) -> None:
        early, self._early, self._round_started = self._early, [], True
        for restoration in early:
            restoration.repeat()

    @property
    def _owner(self) -> str:
        if not self._game.scene.authority:
            raise SaveError("only the match has saves: show viewers a replicated field instead")
        return self._game.experience.id.partition(":")[0]

    def _admit(self, _player: Player) -> None:
        for restoration in self._restorations:
            restoration.admit()

    def _checked(self, encoded: bytes) -> SavedSlot:
        slot = decode(encoded)
        check(self._game, slot.state)
        return slot

    def _info(self, name: str) -> SlotInfo:
        try:
            slot = self._checked(self.store.read(self._owner, name) or b"")
        except SheliakError as error:
            return SlotInfo(name, problem=str(error))
        return SlotInfo(name, slot.label, slot.state.experience, slot.played)

    def _protect(self, name: str, data: Any) -> None:
        """Refuse to write over what this version cannot read."""
        self.store.read(self._owner, name)
        old = self.store.read_afresh(self._owner, name)
        if old is None:
            return
        with self._blaming(name, "is left as it is, unless it is deleted or overwrite=True"):
            refused, cause = self._refused.get(name, (None, ""))
            if old == refused:
                raise SheliakError(cause)
            slot = self._checked(old)
            if slot.data is not None and data is not None:
                from_plain(slot.data, type(data), "its data")

    @contextmanager
    def _blaming(self, name: str, what: str) -> Iterator[None]:
        place = self.store.describe(self._owner, name)
        try:
            yield
        except SheliakError as error:
            raise SaveError(f"{place} {what}: {error}") from None
