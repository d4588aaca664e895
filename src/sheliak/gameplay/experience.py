"""An experience, with all that a match needs to run it."""

from typing import Annotated, ClassVar

from pydantic import Field

from sheliak import content
from sheliak.ai.navigation import AgentSize
from sheliak.content import ComponentSet, Definition

from .bots.skills import Skill
from .maps import Map
from .pawn_data import ActorTemplate, PawnData
from .teams import Team

MAX_PLAYERS = 128


class Bots(Definition):
    controller: ActorTemplate
    count: Annotated[int, Field(ge=0, le=MAX_PLAYERS)] = 0
    """The player slots that bots fill, less the humans who are there from the start."""
    skill: Skill = Skill()
    names: Annotated[tuple[str, ...], Field(min_length=1)] = ("Bot",)
    agent: AgentSize = AgentSize()
    """The body that the navmesh is baked for."""


class Experience(content.Experience):
    asset_type: ClassVar[str] = "experiences"

    title: str = ""
    map: Map
    pawn_data: PawnData | None = None
    """With none, players get no pawn and only watch."""
    teams: Annotated[tuple[Team, ...], Field(min_length=1, max_length=MAX_PLAYERS)] = (
        Team(name="Players"),
    )
    friendly_fire: bool = False
    rules: ComponentSet = ComponentSet()
    """Components injected into the game state. Unlike actions, `extends` merges their fields."""
    bots: Bots | None = None
    physics: bool = True
    """A scene in which nothing moves or is traced, such as a menu's, loads sooner without."""
