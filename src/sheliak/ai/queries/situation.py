"""What a query is told about the world."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, Field

from sheliak.core import Scene, SheliakError, Tracer, Triple, Vec3, did_you_mean

from ..navigation.components import Crowd

if TYPE_CHECKING:
    from ..navigation import NavMesh

QUERIER = "querier"


class _NamesPlace:
    """Marks the fields that `places_named` finds."""


Place = Annotated[str, Field(min_length=1, max_length=100), AfterValidator(str.lower), _NamesPlace]
"""A field that names a place of the situation. Names ignore case."""


def places_named(part: Any) -> list[str]:
    fields = type(part).model_fields
    return [getattr(part, name) for name, info in fields.items() if _NamesPlace in info.metadata]


@dataclass(slots=True)
class Situation:
    querier: Triple
    places: Mapping[str, Triple] = field(default_factory=dict)
    """The other points that the query names."""
    random: Random = field(default_factory=lambda: Random(0))
    tracer: Tracer | None = None
    """With none, nothing blocks sight."""
    navmesh: "NavMesh | None" = None
    """With none, every point can be reached, in a straight line."""
    actor: Any = None
    """Whoever asks, for generators and criteria of your own."""

    def __post_init__(self) -> None:
        self.places = {name.lower(): point for name, point in self.places.items()}

    @classmethod
    def of(
        cls, scene: Scene, querier: Triple, places: Mapping[str, Triple], stream: str = "queries"
    ) -> "Situation":
        """With the scene's tracer and navmesh, and one of its random streams."""
        crowd = scene.find(Crowd)
        navmesh = crowd.navmesh if crowd else None
        return cls(querier, places, scene.random[stream], scene.find(Tracer), navmesh)

    def __getitem__(self, name: str) -> Vec3:
        name = name.lower()
        point = self.querier if name == QUERIER else self.places.get(name)
        if point is None:
            hint = did_you_mean(name, (QUERIER, *self.places))
            raise SheliakError(f"the query needs a place named {name!r}{hint}")
        return point if isinstance(point, Vec3) else Vec3(*point)
