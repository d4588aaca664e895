"""How well a bot plays."""

from typing import Annotated, ClassVar

from pydantic import Field

from sheliak.content import Definition


class Skill(Definition):
    """How well a bot plays."""

    asset_type: ClassVar[str] = "skills"

    title: str = ""
    rank: int = 0
    """Orders the skills in a menu."""
    reaction_time: Annotated[float, Field(ge=0, le=60)] = 0.4
    """From seeing an enemy to the first shot."""
    aim_error: Annotated[float, Field(ge=0, le=90)] = 2.5
    """The standard deviation of its aim, in degrees."""
    turn_speed: Annotated[float, Field(gt=0, le=100_000)] = 360.0
    tracking_lag: Annotated[float, Field(ge=0, le=10)] = 0.05
    """It aims at where a moving target was this long ago."""
    agility: Annotated[float, Field(ge=0, le=1)] = 0.15
    """The chance of a jump or a dash at each change of direction in a fight."""
    grenade_chance: Annotated[float, Field(ge=0, le=1)] = 0.3
    """The chance of taking each opening for a throw."""
