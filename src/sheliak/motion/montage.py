"""Montages: clips with timed events, which gameplay plays and waits on."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..content import Bundle, Definition, FeatureFile, Of, Ref
from ..core import Tag
from .keyframes import Keyframes

MAX_SECONDS = 600.0
MAX_EVENTS = 256


class MontageEvent(Definition):
    time: float = Field(ge=0)
    """Seconds from the montage's start."""
    tag: Tag


class Montage(Definition):
    """A clip, stretched to `seconds`. A match reads its timing, and its `keyframes` for sockets."""

    asset_type = "montages"

    clip: str = Field(default="", max_length=200)
    """One of the body's clips, or of `file`'s. A file's first is the default."""
    keyframes: Keyframes | None = None
    """A clip written as data, in place of `clip` and `file`."""
    file: FeatureFile | None = None
    """A motion file, whose clip is retargeted to whichever body plays it."""
    start: float = Field(default=0.0, ge=0)
    end: float | None = Field(default=None, gt=0)
    """The part of an imported clip to play, in the clip's own seconds."""
    joints: dict[str, str] = Field(default={}, max_length=21)
    """The file's names for standard joints that are not recognised."""
    seconds: float = Field(gt=0, le=MAX_SECONDS)
    """How long it plays."""
    events: tuple[MontageEvent, ...] = Field(default=(), max_length=MAX_EVENTS)
    """Tags that it sends on the way, for abilities to wait on."""
    slot: Literal["upper", "full"] = "upper"
    """`upper` leaves the legs to locomotion."""
    blend_in: float = Field(default=0.15, ge=0, le=MAX_SECONDS)
    """Seconds to fade in."""
    blend_out: float = Field(default=0.2, ge=0, le=MAX_SECONDS)
    """Seconds to fade out."""
    hold: bool = False
    """Keep showing the last pose until another montage replaces it."""
    prop: Annotated[Ref[Any] | None, Of("props"), Bundle.CLIENT] = None
    """Shown in the hand while it plays, in place of whatever is held."""
    prop_until: float | None = Field(default=None, gt=0)
    """When the prop leaves the hand, if before the end."""

    @cached_property
    def _last_first(self) -> tuple[tuple[float, str], ...]:
        """Each event's time and tag."""
        ordered = sorted(self.events, key=lambda event: event.time)
        return tuple((event.time, event.tag) for event in reversed(ordered))

    @model_validator(mode="after")
    def _names_a_clip(self) -> Self:
        named = bool(self.clip) or self.file is not None
        if self.keyframes is not None and named:
            raise ValueError("a montage with `keyframes` takes no `clip` or `file`")
        if self.keyframes is None and not named:
            raise ValueError("a montage needs a `clip`, a `file` or both, or else `keyframes`")
        if self.prop_until is not None and self.prop is None:
            raise ValueError("`prop_until` needs a `prop`")
        if self.end is not None and self.end <= self.start:
            raise ValueError(f"its `end`, {self.end:g} s, must come after its `start`")
        return self

    @model_validator(mode="after")
    def _events_fit(self) -> Self:
        for event in self.events:
            if event.time > self.seconds:
                raise ValueError(
                    f"the event {event.tag} at {event.time:g} s"
                    f" comes after the montage's end at {self.seconds:g} s"
                )
        return self
