"""What a match remembers of how it was made and changed, in case anyone records it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from sheliak.content import Definition
from sheliak.core import Command, Signal
from sheliak.gameplay.players import Player, clean_name
from sheliak.gameplay.roster import Control, Slot

from .schema import Change, Seat, Start


class Journal:
    """It keeps only what has happened since the last tick."""

    def __init__(self) -> None:
        self.start: Start
        self.changes: list[Change] = []
        self.asked: dict[int, Command] = {}
        """What the functions that control players gave in this tick."""
        self.stepping: Signal[None] = Signal()
        self.stepped: Signal[None] = Signal()
        self.closing: Signal[None] = Signal()

    def seats(self, slots: Iterable[Slot]) -> tuple[Seat, ...]:
        return tuple(
            Seat(
                slot.name and clean_name(slot.name),
                slot.team,
                self._named(slot.controller),
                self._named(slot.skill),
                self._named(slot.pawn_data),
            )
            for slot in slots
            if isinstance(slot, Slot)
        )

    def heard(self, control: Control) -> Control:
        """The same control; a function's commands are noted, since a replay cannot hold code."""
        if not callable(control):
            return control
        decide: Callable[[Player], Command] = control

        def noting(player: Player) -> Command:
            if isinstance(command := decide(player), Command):
                self.asked[player.id] = command
            return command

        return noting

    def heard_slot(self, slot: Slot) -> Slot:
        if isinstance(slot, Slot) and callable(slot.controller):
            return replace(slot, controller=self.heard(slot.controller))
        return slot

    def hand_over(self, player: Player, control: Control, skill: str | None) -> None:
        controller, skill = self._named(control), self._named(skill)
        self.changes.append(
            Change("hand_over", player.id, player.nickname, None, controller, skill)
        )

    def end_tick(self) -> None:
        self.stepped.emit(None)
        self.changes.clear()
        self.asked.clear()

    def _named(self, given: object) -> str | None:
        if isinstance(given, Definition):
            if not given.id:
                kind = type(given).__name__
                self.changes.append(Change("unrecorded", name=f"a {kind} made in Python"))
            return given.id or None
        return given if isinstance(given, str) else None
