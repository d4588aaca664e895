"""How things without a body show: as a rigid model in the level, or as a waypoint on the HUD."""

from typing import Annotated, Any

from pydantic import Field

from sheliak.content import Bundle, Of, Ref
from sheliak.core import Component, Triple, replicated

_Metres = Annotated[float, Field(ge=-1000, le=1000)]
_Channel = Annotated[float, Field(ge=0, le=1)]


class Model(Component):
    """A prop drawn at its actor. Its motions here are the window's, and cost a match nothing."""

    prop: Annotated[Ref[Any] | None, Of("props"), Bundle.CLIENT] = None
    base: Annotated[Ref[Any] | None, Of("props"), Bundle.CLIENT] = None
    """A second prop that never moves or hides, such as a pickup's stand."""
    offset: tuple[_Metres, _Metres, _Metres] = (0.0, 0.0, 0.0)
    scale: Annotated[float, Field(gt=0, le=1000)] = 1.0
    spin: Annotated[float, Field(ge=-10_000, le=10_000)] = 0.0
    """Degrees a second about the vertical."""
    tumble: Annotated[float, Field(ge=-10_000, le=10_000)] = 0.0
    """Degrees end over end for each metre that it travels."""
    points: bool = False
    """It pitches up and down along its way, as an arrow does."""
    bob: _Metres = 0.0
    pulse: Annotated[float, Field(ge=0, le=1)] = 0.0
    """How much it swells, twice a second."""
    colour: tuple[_Channel, _Channel, _Channel] | None = None
    """For the prop's team-masked parts; by default its actor's team's."""

    visible: bool = replicated(True)
    shown_prop: str = replicated("")
    """The id of a prop to show in place of `prop`."""
    tint: Triple | None = replicated(None)
    """A colour to show in place of `colour`."""


class Waypoint(Component):
    """Puts its actor in the HUD's `waypoints`, in the colour of its team."""

    label: Annotated[str, Field(max_length=32)] = ""
    height: _Metres = 2.0

    status: str = replicated("")
    progress: float = replicated(0.0)
    progress_team: int | None = replicated(None)
    """Whose colour the progress shows in."""
