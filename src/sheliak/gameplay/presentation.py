"""What an experience asks a viewer to show, sound and listen to. Only a replica has one."""

from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import Field, model_validator

from sheliak.content import Bundle, Definition, Of, Ref
from sheliak.core import Cue, Handle, Signal, Tag

from . import tags
from .hud import Widget
from .input import InputSource
from .visuals import Visual

_T = TypeVar("_T")


class CueHandler(Definition):
    """What a cue looks and sounds like."""

    tag: Tag
    on: Literal["executed", "added", "removed"] = "executed"
    """Whether it plays for a one-off cue, or as a lasting one starts or ends."""
    visual: Annotated[Ref[Visual] | None, Bundle.CLIENT] = None
    sound: Annotated[Ref[Any] | None, Of("sounds"), Bundle.CLIENT] = None
    at: Literal["position", "muzzle"] = "position"
    """Where it plays. A cue with no position plays at its actor's feet."""
    only_mine: bool = False
    """Plays only for the player whom the cue happens to."""
    reaction: Literal["none", "recoil", "flinch"] = "none"
    """What the actor's body does."""
    prop: Annotated[Ref[Any] | None, Of("props"), Bundle.CLIENT] = None
    """Drawn at the actor's feet, and goes with it, for as long as the cue lasts."""
    spin: Annotated[float, Field(ge=-10_000, le=10_000)] = 0.0
    """Degrees a second that the prop turns."""
    every: Annotated[float, Field(ge=0.02, le=3600)] | None = None
    """Seconds between repeats of the visual, for as long as the cue lasts."""

    @model_validator(mode="after")
    def _lasts_only_with_a_lasting_cue(self) -> Self:
        if self.on != "added" and (self.prop is not None or self.every is not None):
            raise ValueError('prop and every are for a lasting cue: give on = "added"')
        if self.every is not None and self.visual is None:
            raise ValueError("every needs a visual to repeat")
        return self


class Roster(Generic[_T]):
    """Things that come and go with handles."""

    def __init__(self) -> None:
        self.members: list[_T] = []
        self.changed: Signal[None] = Signal()

    def add(self, member: _T) -> Handle:
        def remove() -> None:
            self.members.remove(member)
            self.changed.emit(None)

        self.members.append(member)
        self.changed.emit(None)
        return Handle(remove)


class Presentation:
    def __init__(self) -> None:
        self.input = InputSource()
        self.widgets: Roster[Widget] = Roster()
        self.ambience: Roster[Ref[Any]] = Roster()
        """Sounds that loop."""
        self.played: Signal[tuple[CueHandler, Cue]] = Signal()
        """Emits each cue with each handler that takes it."""
        self.lasting: list[tuple[CueHandler, Cue]] = []
        """The cues that are on, with each handler that shows something meanwhile."""

    def note_lasting(self, handler: CueHandler, cue: Cue) -> None:
        if cue.event == "added":
            self.lasting.append((handler, cue))
        elif cue.event == "removed":
            for index, (owner, added) in enumerate(self.lasting):
                same = (added.tag, added.actor, added.key) == (cue.tag, cue.actor, cue.key)
                if same and owner is handler:
                    del self.lasting[index]
                    return

    def play_assets(self, cue: Cue) -> None:
        """Play the sound and the visual that a cue itself names."""
        handler = CueHandler(
            tag=cue.tag,
            sound=Ref(cue.sound) if cue.sound else None,
            visual=Ref(cue.visual) if cue.visual else None,
            only_mine=cue.tag == tags.OWN_ASSET_CUE,
        )
        self.played.emit((handler, cue))
