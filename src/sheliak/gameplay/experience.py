"""An experience, with all that a match needs to run it."""

from functools import cached_property
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from sheliak import content
from sheliak.ai.navigation import AgentSize
from sheliak.content import ComponentSet, Definition
from sheliak.content.faults import Fault, InvalidError

from .bots.skills import Skill
from .environment import Environment
from .maps import Map
from .pawn_data import ActorTemplate, PawnData
from .roster import BOT, RosterSlot, Slot
from .teams import Team

MAX_PLAYERS = 128


class Bots(Definition):
    controller: ActorTemplate
    count: Annotated[int, Field(ge=0, le=MAX_PLAYERS)] = 0
    """The player slots that bots fill, less the humans who are there from the start."""
    with_humans: bool = True
    """If false, bots play unasked only where no human does."""
    skill: Skill = Skill()
    names: Annotated[tuple[str, ...], Field(min_length=1)] = ("Bot",)
    navmesh: bool = True
    """Bots that find their own way, as on a grid, need none."""
    agent: AgentSize = AgentSize()
    """The body that the navmesh is baked for."""

    def wanted(self, humans: int) -> int:
        """How many join when nobody asks for a number."""
        return 0 if humans and not self.with_humans else max(0, self.count - humans)


class Experience(content.Experience):
    """A game mode: its map, teams, pawns, rules and bots."""

    asset_type: ClassVar[str] = "experiences"

    title: str = ""
    map: Map
    pawn_data: PawnData | None = None
    """With none, players get no pawn and only watch."""
    teams: Annotated[tuple[Team, ...], Field(min_length=1, max_length=MAX_PLAYERS)] = (
        Team(name="Players"),
    )
    player_teams: Annotated[int, Field(ge=1, le=MAX_PLAYERS)] = MAX_PLAYERS
    """Players join only the first so many teams. The rest are for the map's own pawns."""
    max_players: Annotated[int, Field(ge=1, le=MAX_PLAYERS)] = MAX_PLAYERS
    friendly_fire: bool = False
    max_rewind: Annotated[float, Field(ge=0, le=1)] = 0.5
    """Seconds into the past that a remote player's hits may be judged, to match what they saw."""
    rules: ComponentSet = ComponentSet()
    """Components injected into the game state. Unlike actions, `extends` merges their fields."""
    bots: Bots | None = None
    roster: Annotated[tuple[RosterSlot, ...], Field(max_length=MAX_PLAYERS)] = ()
    """Players' places, each with its own team, controller, skill and pawn data."""
    physics: bool = True
    """A scene in which nothing moves or is traced, such as a menu's, loads sooner without."""
    environment: Environment | None = None
    """What learning agents do, sense and earn in it, if not the usual."""

    @property
    def joinable_teams(self) -> int:
        return min(self.player_teams, len(self.teams))

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(row.as_slot() for row in self.roster)

    @model_validator(mode="after")
    def _check_roster(self) -> Self:
        faults = []
        if len(self.slots) > self.max_players:
            faults.append(Fault(("roster",), f"is longer than max_players, {self.max_players}"))
        for index, slot in enumerate(self.slots):
            if (slot.team or 1) > self.joinable_teams:
                cause = f"players can join only teams 1 to {self.joinable_teams}"
                faults.append(Fault(("roster", index, "team"), cause))
            if slot.controller == BOT and self.bots is None:
                faults.append(Fault(("roster", index), "a bot's slot needs a [bots] table"))
        if faults:
            raise InvalidError(*faults)
        return self

    @model_validator(mode="after")
    def _check_pawns_can_spawn(self) -> Self:
        if self.pawn_data is None:
            return self
        faults = []
        if not (self.map.starts or self.map.mesh):
            cause = f"{self.map.id or 'it'} has no starts for a pawn to spawn at"
            faults.append(Fault(("map",), cause))
        # By name, since these classes import this module.
        names = [
            kind.__name__ for cls, _ in self.pawn_data.template.components for kind in cls.mro()
        ]
        if "PawnExtension" not in names:
            cause = "its template needs a PawnExtension component"
            faults.append(Fault(("pawn_data",), cause))
        if "Movement" in names and not self.physics:
            faults.append(Fault(("physics",), "must be true, since its pawns have Movement"))
        if faults:
            raise InvalidError(*faults)
        return self
