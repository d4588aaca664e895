"""Montages: clips with timed events, which gameplay plays and waits on."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ..content import Definition
from ..core import Tag

MAX_SECONDS = 600.0
MAX_EVENTS = 256


class MontageEvent(Definition):
    time: float = Field(ge=0)
    """Seconds from the montage's start."""
    tag: Tag


class Montage(Definition):
    """A body's clip, stretched to `seconds`. The match needs only its timing, never the clip."""

    asset_type = "montages"

    clip: str = Field(min_length=1, max_length=200)
    seconds: float = Field(gt=0, le=MAX_SECONDS)
    events: tuple[MontageEvent, ...] = Field(default=(), max_length=MAX_EVENTS)
    slot: Literal["upper", "full"] = "upper"
    """`upper` leaves the legs to locomotion."""
    blend_in: float = Field(default=0.15, ge=0, le=MAX_SECONDS)
    blend_out: float = Field(default=0.2, ge=0, le=MAX_SECONDS)
    hold: bool = False
    """Keep showing the last pose until another montage replaces it."""

    @model_validator(mode="after")
    def _events_fit(self) -> Self:
        for event in self.events:
            if event.time > self.seconds:
                raise ValueError(
                    f"the event {event.tag} at {event.time:g} s"
                    f" comes after the montage's end at {self.seconds:g} s"
                )
        return self
