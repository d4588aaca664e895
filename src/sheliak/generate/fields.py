"""Bounded types for the fields of bodies and props."""

from typing import Annotated

from pydantic import Field

MAX_SIZE = 10.0

Share = Annotated[float, Field(ge=0, le=1)]
Colour = tuple[Share, Share, Share]
"""Red, green and blue, in sRGB."""
Length = Annotated[float, Field(ge=0.0005, le=MAX_SIZE)]
Coordinate = Annotated[float, Field(ge=-MAX_SIZE, le=MAX_SIZE)]
Position = tuple[Coordinate, Coordinate, Coordinate]
Angle = Annotated[float, Field(ge=-360, le=360)]
