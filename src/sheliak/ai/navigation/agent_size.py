"""The body that a navmesh is baked for."""

from typing import Self

from pydantic import Field, model_validator

from sheliak.content.definition import Definition


class AgentSize(Definition):
    radius: float = Field(default=0.4, ge=0.05, le=10.0)
    """How far the mesh keeps from walls and ledges."""
    height: float = Field(default=1.8, ge=0.1, le=50.0)
    climb: float = Field(default=0.45, ge=0.0)
    """The tallest step that it walks up."""
    slope: float = Field(default=45.0, ge=0.0, le=80.0)
    max_drop: float = Field(default=0.0, ge=0.0, le=100.0)
    """The tallest ledge that it may walk off; 0 for none."""
    cell_size: float | None = Field(default=None, ge=0.01, le=10.0)
    """The width of a voxel; half the radius unless given. Heights are exact."""

    @property
    def cell(self) -> float:
        return self.cell_size or self.radius / 2.0

    @model_validator(mode="after")
    def _check_proportions(self) -> Self:
        if self.climb >= self.height:
            raise ValueError(f"climb ({self.climb:g}) must be less than height ({self.height:g})")
        if not self.radius / 16.0 <= self.cell <= self.radius:
            raise ValueError(
                f"cell_size must be from a sixteenth of the radius ({self.radius / 16.0:g}) "
                f"to the radius ({self.radius:g})"
            )
        return self
