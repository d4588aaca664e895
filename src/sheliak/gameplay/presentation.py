"""What an experience asks a viewer to show, sound and listen to. Only a replica has one."""

from typing import Annotated, Any, Generic, Literal, TypeVar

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

    def play_assets(self, cue: Cue) -> None:
        """Play the sound and the visual that a cue itself names."""
        handler = CueHandler(
            tag=cue.tag,
            sound=Ref(cue.sound) if cue.sound else None,
            visual=Ref(cue.visual) if cue.visual else None,
            only_mine=cue.tag == tags.OWN_ASSET_CUE,
        )
        self.played.emit((handler, cue))
