"""What people come together for, and what they stop to look at."""

from typing import Annotated, ClassVar

from pydantic import Field

from sheliak.content import Definition
from sheliak.core import Tag
from sheliak.gameplay.interactions import Offer

Seconds = Annotated[float, Field(ge=0, le=3600)]
Metres = Annotated[float, Field(gt=0, le=100)]
Share = Annotated[float, Field(ge=0, le=1)]
_Coordinate = Annotated[float, Field(ge=-2000, le=2000)]


class Greeting(Definition):
    asset_type: ClassVar[str] = "greetings"

    offers: Annotated[tuple[Offer, ...], Field(min_length=1, max_length=8)]
    """What each of its people publishes."""
    people: Annotated[int, Field(ge=2, le=4)] = 2
    weight: Annotated[float, Field(gt=0, le=1000)] = 1.0
    """How often the crowd picks it, beside the others."""
    notice: Metres = 8.0
    """How far away a partner may be."""
    spacing: Metres = 1.3
    """How far apart they stop, if the search has found nothing by then."""
    patience: Seconds = 7.0


class Sight(Definition):
    """A place where one person at a time stands for a while."""

    at: tuple[_Coordinate, _Coordinate]
    facing: tuple[_Coordinate, _Coordinate] = (0.0, 0.0)
    seconds: tuple[Seconds, Seconds] = (3.0, 7.0)
    input: Tag | None = None
    """What they press once they are there."""
