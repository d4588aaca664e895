"""What a batch stores, and what passes between it and its workers.

This is the journal's format: a field may be added, with a default. Any other change needs a
new number.
"""

from math import prod
from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = 1

Status = Literal["finished", "stopped", "endless", "failed", "crashed", "hung"]
_Metres = Annotated[float, Meta(ge=-1e6, le=1e6)]


class Settings(Struct, frozen=True):
    """All that decides a batch's rows, but for its content."""

    experience: str
    matches: int
    seed: int
    bots: int | None
    seconds: float | None
    overrides: tuple[str, ...]
    sides: dict[str, str]
    sweeps: tuple[tuple[str, tuple[str, ...]], ...]

    @property
    def total(self) -> int:
        return self.matches * prod(len(values) for _, values in self.sweeps)


class Header(Struct, frozen=True):
    format: int
    version: str
    settings: Settings
    content: dict[str, str]
    """A digest of each file, by `feature/path`."""


class Job(Struct, frozen=True):
    """One match to play."""

    number: int
    seed: int
    bots: int | None
    overrides: tuple[str, ...]
    a_team: int


class Death(Struct, frozen=True, array_like=True):
    x: _Metres
    y: _Metres
    z: _Metres
    of_a: bool


class Weapon(Struct, array_like=True):
    damage_by_a: float = 0.0
    damage_by_others: float = 0.0
    kills: int = 0


class Outcome(Struct, frozen=True, omit_defaults=True):
    """How one match went. It holds nothing that depends on where or when it ran."""

    number: int
    status: Status
    error: str = ""
    decided_at: float | None = None
    winner: int | None = None
    scores: dict[int, int | float] = {}
    ticks: int | None = None
    seconds: float | None = None
    hash: str = ""
    weapons: dict[str, Weapon] = {}
    deaths: tuple[Death, ...] = ()

    @property
    def sound(self) -> bool:
        """Whether it counts in the statistics."""
        return self.status in ("finished", "stopped")


class Setup(Struct, frozen=True):
    """What a worker needs before its first job."""

    experience: str
    seconds: float | None
    folders: tuple[str, ...]
    """The user's own features."""
    features: tuple[str, ...]
    content: dict[str, str]
    version: str
    logs: tuple[str, ...]


class Answer(Struct, frozen=True, omit_defaults=True):
    """A worker's, to a setup or a job. A refusal stops the batch."""

    outcome: Outcome | None = None
    refusal: str = ""
