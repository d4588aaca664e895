"""What a map holds besides its brushes."""

from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from sheliak.content import ComponentSet, Definition, Of, Template
from sheliak.geometry import Mesh

from .brushes import Angle, Brush, Position, collision_of, pieces_of

Team = Annotated[int, Field(ge=0, le=255)]


class Start(Definition):
    """Where a pawn may appear. One with a team is for that team's opening."""

    position: Position
    yaw: Angle = 0.0
    team: Team | None = None
    reserved: bool = False
    """No other team spawns here, at any time, while it has another start to take."""


class PlacedActor(Definition):
    """An actor or a pawn that is there from the beginning."""

    template: Annotated[Definition | None, Of("actors")] = None
    pawn: Annotated[Definition | None, Of("pawns")] = None
    position: Position = (0.0, 0.0, 0.0)
    yaw: Angle = 0.0
    team: Team | None = None
    once: bool = False
    """Left out of the map's symmetry."""
    route: str | None = None
    """One of the map's routes, which becomes the `waypoints` of its components."""
    remote: bool = False
    """It is not meant to be walked to, so `check` does not look for a way."""
    components: ComponentSet | None = None
    """Written as changes to its template's components; once loaded, the whole list."""

    @field_validator("components", mode="before")
    @classmethod
    def _over_the_template(cls, changes: Any, info: ValidationInfo) -> ComponentSet | None:
        template = info.data.get("pawn") or info.data.get("template")
        if changes is None or not isinstance(template, Template):
            return None
        return template.components.changed(changes, info.context)

    @model_validator(mode="after")
    def _one_template(self) -> Self:
        if (self.template is None) == (self.pawn is None):
            raise ValueError("a placed actor needs either `template` or `pawn`")
        return self


class Platform(Definition):
    """Brushes whose origin travels along the waypoints and back."""

    brushes: tuple[Brush, ...] = Field(min_length=1, max_length=32)
    waypoints: tuple[Position, ...] = Field(min_length=2, max_length=64)
    speed: float = Field(2.0, gt=0, le=30)
    pause: float = Field(1.0, ge=0, le=600)

    @model_validator(mode="after")
    def _plain_brushes(self) -> Self:
        if any(brush.prefab is not None or brush.spin for brush in self.brushes):
            raise ValueError("a platform's brushes cannot be prefabs, or spin")
        return self

    def collision_mesh(self) -> Mesh:
        """About the platform's own origin."""
        return collision_of(pieces_of(self.brushes, {}))


class View(Definition):
    """A camera position, for menus and pictures."""

    position: Position
    yaw: Angle = 0.0
    pitch: float = Field(0.0, ge=-90, le=90)
    fov: float = Field(80.0, ge=10, le=140)
    """Horizontal."""
