"""A player's lasting record."""

from typing import TYPE_CHECKING

from sheliak.abilities import AbilitySystem
from sheliak.core import Actor, Component, Signal, replicated

from .ability_host import Abilities

if TYPE_CHECKING:
    from .bots.skills import Skill
    from .controllers import Controller
    from .pawn_data import PawnData
    from .roster import Slot

MAX_NAME_LENGTH = 24


def clean_name(name: str) -> str:
    """A name that is safe to show anywhere: printable, on one line, and short."""
    printable = "".join(letter if letter.isprintable() else " " for letter in name[:200])
    return " ".join(printable.split())[:MAX_NAME_LENGTH] or "Player"


class Player(Component):
    """The heart of a player state. Its actor's id is the player's id."""

    nickname: str = replicated("")
    bot: bool = replicated(False)
    pawn_id: int | None = replicated(None)
    respawn_tick: int | None = replicated(None)
    """The tick on which a dead player comes back."""
    killer: str = replicated("")
    """The name of whoever ended the last life."""
    kills: int = replicated(0)
    deaths: int = replicated(0)
    assists: int = replicated(0)
    refusal: tuple[str, int] = replicated(("", 0), owner_only=True)
    """Why the last request was refused, and on which tick. An accepted one clears it."""

    def on_attach(self) -> None:
        self.controller: Controller | None = None
        """None in the replicas of other players."""
        self.skill: Skill | None = None
        """A bot's, in the match."""
        self.pawn_data: PawnData | None = None
        self.spawned: Signal[Actor] = Signal()
        self.slot: Slot | None = None
        self._arriving: Actor | None = None
        """A pawn that is announced, but not yet possessed."""
        self._allowances: dict[type, tuple[float, float]] = {}
        """For each kind of request, how many more it could send, and as of when."""

    def __repr__(self) -> str:
        return f"<Player {self.nickname!r}>"

    @property
    def id(self) -> int:
        return self.actor.id

    @property
    def team(self) -> int | None:
        return self.actor.team

    @property
    def pawn(self) -> Actor | None:
        """The pawn, alive or dying; None between lives."""
        return self._arriving if self.pawn_id is None else self.scene.actors.get(self.pawn_id)

    @property
    def abilities(self) -> AbilitySystem:
        return self.actor.get(Abilities).system
