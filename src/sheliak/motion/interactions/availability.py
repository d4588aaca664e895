"""What a character publishes, and what it gets back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ...core import SheliakError, Vec3

if TYPE_CHECKING:
    from .database import InteractionDatabase

MAX_RADIUS = 1000.0


@dataclass(frozen=True, slots=True)
class Availability:
    """Two can meet if each is within the other's radius and offers all that the other requires."""

    database: "InteractionDatabase"
    roles: Sequence[str] = ()
    """The roles that it would take. None named means any."""
    radius: float = 3.0
    offers: Sequence[str] = ()
    requires: Sequence[str] = ()
    role_mask: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not 0.0 < self.radius <= MAX_RADIUS:
            raise SheliakError(
                f"an availability's radius must be above 0 and at most {MAX_RADIUS:g}, "
                f"not {self.radius}"
            )
        for name in ("roles", "offers", "requires"):
            names = getattr(self, name)
            object.__setattr__(self, name, (names,) if isinstance(names, str) else tuple(names))
        mask = 0
        for role in self.roles or self.database.roles:
            mask |= 1 << self.database.role_index(role)
        object.__setattr__(self, "role_mask", mask)


class Result(NamedTuple):
    """One member's share of a running interaction, on one tick."""

    database: "InteractionDatabase"
    clip: str
    """The take's name."""
    time: float
    role: str
    partners: tuple[int, ...]
    """The other members' actor ids."""
    members: tuple[int, ...]
    """Every member's actor id, by role."""
    cost: float
    """On the first tick what the search found; then what it costs to continue."""
    interaction: int
    """Shared by the partners, and never used again in the scene."""
    position: Vec3
    """Where the root should be now."""
    yaw: float
    next_position: Vec3
    """Where the next tick's movement should take it."""
    next_yaw: float


class Ending(NamedTuple):
    """How an interaction ended for one member."""

    result: Result
    """Its last."""
    reason: str
    """`finished`, `left`, `died`, `removed`, `lapsed`, `blocked` or `replaced`."""
    blend_out: float
    at: float

    def weight(self, now: float) -> float:
        """How much of the clip still shows: from 1 down to 0 over the blend-out."""
        if now >= self.at + self.blend_out:
            return 0.0
        return 1.0 if now <= self.at else 1.0 - eased((now - self.at) / self.blend_out)


def eased(share: float) -> float:
    """From 0 to 1, starting and stopping gently."""
    return 1.0 if share >= 1.0 else share * share * (3.0 - 2.0 * share)
