"""The asset: an interaction's roles, takes and events, and how it is searched for."""

from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from ...content import Definition, FeatureFile
from ...core import Tag, did_you_mean

if TYPE_CHECKING:
    from ...motion import Clip, Skeleton
    from ...motion.interactions import InteractionDatabase
    from .reel import Reel

MAX_SECONDS = 600.0

_Name = Annotated[str, Field(min_length=1, max_length=100)]
_Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
_Weight = Annotated[float, Field(ge=0, le=1000)]
_PER_ROLE = Field(max_length=4)


class InteractionEvent(Definition):
    time: _Seconds
    """From the take's start. One that comes before the entry frame is skipped."""
    tag: Tag
    cue: Tag | None = None
    """Sent once, between the members that get the event."""
    height: float = Field(default=0.0, ge=0, le=20)
    """The cue's, above their feet."""
    roles: Annotated[tuple[_Name, ...], _PER_ROLE] = ()
    """Those that get it; by default, all."""


_Events = Annotated[tuple[InteractionEvent, ...], Field(max_length=256)]


class InteractionTake(Definition):
    """Give a `generator`, or `files`."""

    name: _Name
    generator: Literal["handshake", "high_five", "takedown", "cheer"] | None = None
    speeds: Annotated[tuple[Annotated[float, Field(ge=0, le=3)], ...], _PER_ROLE] = ()
    """How fast each role of a generated take walks in. With 0 it waits."""
    turns: Annotated[tuple[Annotated[float, Field(ge=-90, le=90)], ...], _PER_ROLE] = ()
    """How far each turns to its left as it arrives."""
    files: Annotated[tuple[FeatureFile, ...], _PER_ROLE] = ()
    """One for each role, captured together."""
    clips: Annotated[tuple[_Name, ...], _PER_ROLE] = ()
    """The clip in each file; by default, its first."""
    start: _Seconds = 0.0
    end: _Seconds | None = None
    """With `start`, the part of the files to use. Other times count from `start`."""
    entry: tuple[_Seconds, _Seconds] | None = None
    """When a search may enter it; by default, a generated walk-in or a file's first third."""
    events: _Events | None = None
    """In place of the interaction's."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.generator is None) == (not self.files):
            raise ValueError("give either generator or files")
        foreign = ("speeds", "turns") if self.files else ("clips", "start", "end")
        for name in foreign:
            if getattr(self, name):
                raise ValueError(
                    f"{name} does not go with {'files' if self.files else 'generator'}"
                )
        if self.end is not None and self.end <= self.start:
            raise ValueError("end must come after start")
        if self.entry is not None and self.entry[0] > self.entry[1]:
            raise ValueError("entry must be an earlier time and then a later one")
        return self


class SearchWeights(Definition):
    """Those left out keep the defaults of `sheliak.motion.interactions.Weights`."""

    distance: _Weight | None = None
    facing: _Weight | None = None
    velocity: _Weight | None = None
    trajectory: _Weight | None = None
    heading: _Weight | None = None


class Interaction(Definition):
    """Clips that several characters play together, and how one is picked."""

    asset_type = "interactions"

    roles: Annotated[tuple[_Name, ...], Field(min_length=2, max_length=4)]
    takes: Annotated[tuple[InteractionTake, ...], Field(min_length=1, max_length=256)]
    events: _Events = ()
    weights: SearchWeights = SearchWeights()
    cost_limit: float = Field(default=1.0, ge=-1000, le=1000)
    cost_bias: float = Field(default=0.0, ge=-1000, le=1000)
    """Added to every cost, so a negative one favours it over other interactions."""
    warp_weights: Annotated[tuple[_Weight, ...], _PER_ROLE] = ()
    """Each role's share of the correction; by default, equal shares."""
    warp_seconds: float = Field(default=0.4, ge=0.01, le=10)
    blend_in: float = Field(default=0.25, ge=0, le=10)
    blend_out: float = Field(default=0.25, ge=0, le=10)
    capsule_radius: float = Field(default=0.35, ge=0.2, le=10)
    """The most that a member's is while it plays, so that partners can come close."""
    breakable: bool = True
    """Whether a human can walk out of it."""
    stay: Annotated[tuple[_Name, ...], _PER_ROLE] = ()
    """Roles that keep their last pose until they next move: one left on the ground, say."""
    seconds: float | None = Field(default=None, gt=0, le=MAX_SECONDS)
    """Cuts every take short."""

    @model_validator(mode="after")
    def _fits_its_roles(self) -> Self:
        roles, names = self.roles, [take.name for take in self.takes]
        if len(set(roles)) != len(roles) or len(set(names)) != len(names):
            raise ValueError("its roles need different names, and so do its takes")
        lists: list[tuple[str, int]] = [("warp_weights", len(self.warp_weights))]
        named = list(self.stay)
        for take in self.takes:
            for field in ("speeds", "turns", "files", "clips"):
                lists.append((f"{field} of the take {take.name!r}", len(getattr(take, field))))
            named += [role for event in self.events_of(take.name) for role in event.roles]
            if take.generator and (cast := 3 if take.generator == "cheer" else 2) != len(roles):
                raise ValueError(f"a generated {take.generator} has {cast} roles, not {len(roles)}")
        for what, count in lists:
            if count not in (0, len(roles)):
                raise ValueError(f"{what} needs {len(roles)} values, one for each role")
        for role in named:
            if role not in roles:
                raise ValueError(f"there is no role {role!r}{did_you_mean(role, roles)}")
        if self.warp_weights.count(0.0) > 1:
            raise ValueError("at most one of warp_weights may be 0")
        return self

    def events_of(self, take: str) -> tuple[InteractionEvent, ...]:
        own = next((one.events for one in self.takes if one.name == take), None)
        return self.events if own is None else own

    def database(self) -> "InteractionDatabase":
        """What a match searches. It is made once."""
        return self._reel.database

    def clip(self, take: str, role: str, skeleton: "Skeleton") -> "Clip":
        """A role's part, for a body with the mannequin's joints, in its pawn's own frame."""
        return self._reel.clip(take, role, skeleton)

    def fit(self, skeleton: "Skeleton") -> None:
        """Make all of a body's clips now, and not as each is first drawn."""
        for take in self.takes:
            for role in self.roles:
                self.clip(take.name, role, skeleton)

    @cached_property
    def _reel(self) -> "Reel":
        # Imported here, since most matches read this class but never play an interaction.
        from .reel import Reel

        return Reel(self)
