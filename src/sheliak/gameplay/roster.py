"""Who plays: each slot's team, pawn data and controller."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, WrapValidator

from sheliak.content import Definition
from sheliak.core import Command

from .bots.skills import Skill
from .pawn_data import ActorTemplate, PawnData
from .players import Player

HUMAN, BOT = "human", "bot"

Control = str | ActorTemplate | Callable[[Player], Command]
"""`human`, `bot`, a controller template or its id, or a function that is called each tick."""


@dataclass(frozen=True)
class Slot:
    """One player's place. What it leaves out comes from the experience."""

    name: str = ""
    team: int | None = None
    controller: Control = BOT
    skill: Skill | str | None = None
    pawn_data: PawnData | str | None = None


def _word_or_template(value: Any, template: Callable[[Any], Any]) -> Any:
    is_word = isinstance(value, str) and value.lower() in (HUMAN, BOT)
    return value.lower() if is_word else template(value)


class RosterSlot(Definition):
    """A row of an experience's `roster`."""

    name: Annotated[str, Field(max_length=24)] = ""
    team: Annotated[int, Field(ge=1)] | None = None
    controller: Annotated[ActorTemplate, WrapValidator(_word_or_template)] = BOT  # type: ignore[assignment]
    """`human`, `bot`, or a controller template."""
    skill: Skill | None = None
    pawn_data: PawnData | None = None

    def as_slot(self) -> Slot:
        return Slot(self.name, self.team, self.controller, self.skill, self.pawn_data)
