"""What a map marks out for a mission: its goals and its checkpoints."""

from typing import Annotated, Any, Literal

from pydantic import Field

from sheliak.content import Bundle, Of, Ref
from sheliak.core import Component, Vec3
from sheliak.gameplay import Usable, Zone
from sheliak.gameplay.maps import Start

_Order = Annotated[int, Field(ge=0, le=1000)]
_Text = Annotated[str, Field(max_length=80)]


class Goal(Component):
    """One step of a mission: use this actor, reach its zone, or, with neither, defeat it."""

    authority_only = True

    order: _Order = 0
    text: _Text = ""
    news: _Text = ""
    """The banner that greets it, once it is done."""

    def on_attach(self) -> None:
        self.done = False

    @property
    def kind(self) -> Literal["use", "reach", "defeat"]:
        if self.actor.find(Usable):
            return "use"
        return "reach" if self.actor.find(Zone) else "defeat"

    @property
    def position(self) -> Vec3:
        return self.actor.position


class Checkpoint(Component):
    """A zone that a beaten band comes back to, if it is the farthest that they have reached."""

    authority_only = True

    order: _Order = 0
    title: _Text = ""
    spacing: Annotated[float, Field(ge=0, le=10)] = 2.4
    """Ninjas come back in a row through it, this far apart, and facing as it does."""
    lit_prop: Annotated[Ref[Any] | None, Of("props"), Bundle.CLIENT] = None

    def start_for(self, number: int, count: int) -> Start:
        actor = self.actor
        ahead = actor.forward
        aside = (number - (max(count, 2) - 1) / 2) * self.spacing
        x, y, z = actor.position + Vec3(ahead.y, -ahead.x, 0.0) * aside
        return Start(position=(x, y, z), yaw=actor.yaw)
