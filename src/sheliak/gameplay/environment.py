"""What a learning agent may do in an experience, what it senses, and what it is paid for."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from sheliak.content import Definition
from sheliak.content.faults import Fault, InvalidError
from sheliak.core import Request, Tag

MAX_SECONDS = 86_400
MAX_FRAME_SKIP = 1000

_Plain = str | int | float | bool
_Name = Annotated[str, Field(min_length=1, max_length=64)]
_Metres = Annotated[float, Field(gt=0, le=10_000)]
_Turns = Annotated[tuple[Annotated[float, Field(gt=0, le=180)], ...], Field(max_length=16)]


class Reward(Definition):
    """A weight on a message."""

    event: _Name
    """The message's channel."""
    weight: Annotated[float, Field(ge=-1e6, le=1e6)] = 1.0
    who: _Name | None = None
    """The field that names who did it: a player, an actor of theirs, or a list of those."""
    team: _Name | None = None
    """In place of `who`, a field that names a team. With neither, everyone is paid."""
    to: Literal["self", "team", "rivals"] = "self"
    """Who is paid: whoever is named, all of their team, or every other team."""
    enemy: _Name | None = None
    """It counts only if this field names an actor that is not of their team."""
    times: _Name | None = None
    """A field to multiply the weight by."""
    where: dict[str, _Plain] = Field(default_factory=dict)
    """It counts only if these fields have these values."""

    @model_validator(mode="after")
    def _check_subject(self) -> Self:
        if self.who and self.team:
            raise InvalidError(Fault(("team",), "give `who` or `team`, not both"))
        if not (self.who or self.team) and (self.enemy or self.to != "self"):
            key = "enemy" if self.enemy else "to"
            raise InvalidError(Fault((key,), "needs `who` or `team` to say whose side is meant"))
        return self


class Rays(Definition):
    """A fan of rays that turns with the view, and measures the distance to the level."""

    count: Annotated[int, Field(ge=0, le=1024)] = 12
    spread: Annotated[float, Field(gt=0, le=360)] = 360.0
    """Degrees that it covers, centred on the view."""
    height: Annotated[float, Field(ge=0, le=100)] = 0.7
    """Metres above the feet."""
    pitch: Annotated[float, Field(ge=-90, le=90)] = 0.0
    """Below 0, it finds ledges."""
    range: _Metres = 12.0


class Sighting(Definition):
    """The nearest actors of one sort that are in view."""

    count: Annotated[int, Field(ge=0, le=64)] = 3
    of: _Name = "pawn"
    """`pawn` for living pawns, or the name of a component that other actors have."""
    side: Literal["any", "enemy", "ally"] = "any"
    range: _Metres = 50.0
    marked: bool = False
    """They need not be in view. For what the HUD or the camera shows to a human anyway."""


class AgentRequest(Definition):
    """A request, as a button would send it."""

    name: _Name
    values: dict[str, _Plain] = Field(default_factory=dict)

    def as_request(self) -> Request:
        return Request(self.name, dict(self.values))


_REWARDS = {
    "kill": Reward(event="Death.Started", who="killer", enemy="actor"),
    "death": Reward(event="Death.Started", who="player", weight=-0.5),
    "damage": Reward(event="Damage", who="instigator", enemy="actor", times="amount", weight=0.005),
    "score": Reward(event="Score", team="team"),
    "concede": Reward(event="Score", team="team", to="rivals", weight=-1),
    "win": Reward(event="Match.Decided", team="winner", weight=5),
    "loss": Reward(event="Match.Decided", team="winner", to="rivals", weight=-5),
}
_RAYS = {"wall": Rays()}
_SIGHTINGS = {
    "enemy": Sighting(side="enemy"),
    "ally": Sighting(side="ally", count=2),
    "object": Sighting(of="Model", range=20),
}


class Environment(Definition):
    """An experience's `environment`. With every field left out, it suits most games."""

    asset_type: ClassVar[str] = "environments"

    frame_skip: Annotated[int, Field(ge=1, le=MAX_FRAME_SKIP)] = 4
    """Ticks in each step."""
    max_seconds: Annotated[float, Field(gt=0, le=MAX_SECONDS)] = 600.0
    """An episode that is undecided after this long is truncated."""
    skip_phases: tuple[_Name, ...] = ("Game.Warmup",)
    """A reset runs on, with idle agents, while one of these is active."""
    opening_requests: Annotated[tuple[AgentRequest, ...], Field(max_length=16)] = ()
    """Each agent sends these at a reset, such as a choice of character."""

    buttons: tuple[Tag, ...] | None = None
    """By default, every input tag that the pawn's input configs name, but those under `UI`."""
    ignored_buttons: tuple[Tag, ...] = ()
    turns: _Turns = (1.0, 3.0, 9.0, 27.0)
    """The degrees by which one step may turn the view, either way."""
    tilts: _Turns = (1.0, 3.0, 9.0)
    """Likewise, up and down."""
    requests: Annotated[tuple[AgentRequest, ...], Field(max_length=256)] = ()
    """An action may send one of these, such as a purchase."""

    field_of_view: Annotated[float, Field(gt=0, le=360)] = 130.0
    """Degrees from left to right. A pawn that cannot turn its view sees all round."""
    rays: Annotated[dict[_Name, Rays], Field(max_length=16)] = _RAYS
    sees: Annotated[dict[_Name, Sighting], Field(max_length=16)] = _SIGHTINGS
    tags: Annotated[tuple[Tag, ...], Field(max_length=64)] = ()
    """Whether it has each of these is observed."""

    rewards: Annotated[dict[_Name, Reward], Field(max_length=256)] = _REWARDS
    """By name. Giving any replaces all of the usual ones."""
