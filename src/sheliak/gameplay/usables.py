"""Things that a pawn works by standing near and holding a key, such as levers."""

from math import dist
from typing import Annotated, Any

from pydantic import Field

from sheliak.abilities import Activation, Step
from sheliak.content import Bundle, Of, Ref
from sheliak.core import Actor, Component, Cue, Scene, Signal, Tag, Tracer, Vec3, replicated
from sheliak.motion import Montage

from .models import Model

_CHEST = (0.0, 0.0, 1.0)
_PROMPT_SECONDS = 0.1


class _Usables(list["Usable"]):
    """A scene's, oldest first."""


class Usable(Component):
    """Its actor stands on the floor. Using it emits `used`, and sends `Usable.Used`."""

    reach: Annotated[float, Field(gt=0, le=100)] = 1.8
    hold: Annotated[float, Field(ge=0, le=600)] = 0.0
    """Seconds for which the key must be held."""
    prompt: Annotated[str, Field(max_length=60)] = "Use"
    """What the HUD offers while it is in reach."""
    signal: Annotated[str, Field(max_length=60)] = ""
    """A name that its message carries, for gates and others to listen for."""
    once: bool = True
    """It cannot be used a second time."""
    cue: Tag | None = None
    used_prop: Annotated[Ref[Any] | None, Of("props"), Bundle.CLIENT] = None
    """Its `Model` shows this after the first use, its own after the second, and so on."""

    enabled: bool = replicated(True)
    uses: int = replicated(0)
    user: int | None = replicated(None)
    """The pawn that is holding it."""
    progress: float = replicated(0.0)

    def on_attach(self) -> None:
        self.used: Signal[Actor] = Signal()
        usables = _usables_of(self.scene)
        usables.append(self)
        self.handles.on_close(lambda: usables.remove(self))
        if self.scene.authority:
            self.listen("Match.Reset", lambda _: self._count(0))

    @staticmethod
    def nearest(pawn: Actor) -> "Usable | None":
        """The nearest that the pawn could use now. It works in a replica too."""
        offered = [usable for usable in _usables_of(pawn.scene) if usable.open_to(pawn)]
        return min(offered, key=lambda u: dist(u.actor.position, pawn.position), default=None)

    def open_to(self, pawn: Actor) -> bool:
        """Whether it is free, in reach, and not behind a wall."""
        here: Vec3 = self.actor.position
        if dist(here, pawn.position) > self.reach or not self.enabled:
            return False
        if (self.once and self.uses) or self.user not in (None, pawn.id):
            return False
        tracer = self.scene.find(Tracer)
        return tracer is None or tracer.clear_line(pawn.position + _CHEST, here + _CHEST)

    async def operate(self, use: Activation) -> bool:
        """Hold it for an ability's pawn. Letting go or leaving loses the progress."""
        pawn, clock = use.avatar, self.scene.clock
        if not (use.authority and self.open_to(pawn)):
            return False
        began, ticks = clock.tick, clock.tick_at(self.hold)
        self.user = pawn.id
        try:
            while clock.tick - began < ticks:
                self.progress = (clock.tick - began) / ticks
                await use.wait()
                held = use.input_held or use.grant.input is None
                if not (held and self.attached and self.open_to(pawn)):
                    return False
        finally:
            self.user, self.progress = None, 0.0
        self.trigger(pawn)
        return True

    def trigger(self, pawn: Actor) -> None:
        """Count a use at once, wherever the pawn is."""
        self._count(self.uses + 1)
        actor = self.actor
        if self.cue is not None:
            self.scene.cues.send(Cue(self.cue, "executed", actor.id, pawn.id, actor.position))
        self.scene.messages.send(
            "Usable.Used", actor=actor.id, instigator=pawn.id, signal=self.signal
        )
        self.used.emit(pawn)

    def _count(self, uses: int) -> None:
        self.uses = uses
        if self.used_prop is not None and (model := self.actor.find(Model)):
            model.shown_prop = self.used_prop.id if uses % 2 else ""


class UseNearest(Step):
    """Works the nearest `Usable`. The ability ends here if there is none, or the hold is broken."""

    montage: Montage | None = None

    async def run(self, use: Activation) -> None:
        usable = Usable.nearest(use.avatar)
        if usable is None:
            use.abort()
        if self.montage is not None:
            use.play(self.montage)
        if not await usable.operate(use):
            use.abort()


class UsePrompt(Component):
    """Tells a pawn's owner what it could use, for the HUD."""

    text: str = replicated("", owner_only=True)
    """Empty while nothing is in reach."""
    target_id: int | None = replicated(None, owner_only=True)
    progress: float = replicated(0.0, owner_only=True)

    def on_attach(self) -> None:
        if self.scene.authority and self.actor.owner is not None:
            self.start(self._watch())

    async def _watch(self) -> None:
        while True:
            usable = Usable.nearest(self.actor)
            if usable is None:
                self.text, self.target_id, self.progress = "", None, 0.0
            else:
                self.text, self.target_id = usable.prompt, usable.actor.id
                self.progress = usable.progress
            await self.scene.clock.wait(0.0 if usable else _PROMPT_SECONDS)


def _usables_of(scene: Scene) -> _Usables:
    if (usables := scene.find(_Usables)) is None:
        scene.provide(_Usables, usables := _Usables())
    return usables
