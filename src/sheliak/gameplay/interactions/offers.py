"""What a pawn is willing to take part in."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from math import dist
from typing import TYPE_CHECKING, Annotated, Protocol, Self, cast

from pydantic import Field, model_validator

from sheliak.content import Definition, Of
from sheliak.core import Scene, Tag, did_you_mean

if TYPE_CHECKING:
    from sheliak.motion import Clip, Skeleton
    from sheliak.motion.interactions import Availability, InteractionDatabase, Result

_FEW = Field(max_length=16)


class TimedEvent(Protocol):
    time: float
    tag: str
    cue: str | None
    height: float
    roles: tuple[str, ...]


class InteractionAsset(Protocol):
    """What gameplay needs of an asset of the type `interactions`."""

    id: str
    roles: tuple[str, ...]
    stay: tuple[str, ...]
    blend_in: float
    blend_out: float
    capsule_radius: float
    breakable: bool

    def events_of(self, take: str) -> Sequence[TimedEvent]: ...
    def database(self) -> "InteractionDatabase": ...
    def clip(self, take: str, role: str, skeleton: "Skeleton") -> "Clip": ...


class Offer(Definition):
    """Two can meet if each is within the other's radius and offers all that the other requires."""

    interaction: Annotated[Definition, Of("interactions")]
    roles: Annotated[tuple[str, ...], _FEW] = ()
    """Those that it would take; by default, any."""
    radius: float = Field(default=4.0, gt=0, le=100)
    offers: Annotated[tuple[Tag, ...], _FEW] = ()
    requires: Annotated[tuple[Tag, ...], _FEW] = ()

    @model_validator(mode="after")
    def _names_real_roles(self) -> Self:
        if self.interaction.asset_type != "interactions" or not self.interaction.id:
            raise ValueError("interaction must be the id of an asset in an interactions folder")
        for role in self.roles:
            if role not in self.asset.roles:
                hint = did_you_mean(role, self.asset.roles)
                raise ValueError(f"{self.asset.id} has no role {role!r}{hint}")
        return self

    @property
    def asset(self) -> InteractionAsset:
        return cast(InteractionAsset, self.interaction)

    @cached_property
    def availability(self) -> "Availability":
        from sheliak.motion.interactions import Availability

        database = self.asset.database()
        return Availability(database, self.roles, self.radius, self.offers, self.requires)


def continuing(result: "Result", scene: Scene) -> "Availability":
    """Keeps an interaction going. It reaches little past the partners, so islands stay small."""
    from sheliak.motion.interactions import Availability

    database = result.database
    places = [scene.actors[member].position for member in result.members if member in scene.actors]
    gaps = [dist(*pair) for pair in combinations(places, 2)]
    tracks = [
        part.track[int(result.time * part.rate) :, :2] for part in database.parts(result.clip)
    ]
    gaps += [float(((a - b) ** 2).sum(1).max()) ** 0.5 for a, b in combinations(tracks, 2)]
    return Availability(database, (result.role,), max(gaps) + 2 * database.max_slip)
