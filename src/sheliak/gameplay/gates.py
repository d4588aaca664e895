"""Gates: slabs that slide open, and bar the way while they are not."""

from typing import Annotated

from pydantic import Field

from sheliak import physics
from sheliak.ai.navigation.components import Crowd
from sheliak.core import Component, Cue, Handle, Message, Tag, Task, Triple, Vec3, replicated
from sheliak.geometry.shapes import box, cos_sin

_Extent = Annotated[float, Field(ge=0.05, le=1000)]
_Offset = Annotated[float, Field(ge=-1000, le=1000)]


class Gate(Component):
    """A box that stands on its actor. It stops pawns, sight and shots, wherever it has slid to.

    Where it is follows from the time of its last order, so a replica predicts against it exactly.
    Paths avoid the doorway until it is wide open.
    """

    size: tuple[_Extent, _Extent, _Extent] = (4.0, 0.4, 3.0)
    travel: tuple[_Offset, _Offset, _Offset] | None = None
    """From shut to open: right, forward and up. By default it rises by its height."""
    seconds: Annotated[float, Field(ge=0.1, le=600)] = 1.5
    signal: Annotated[str, Field(max_length=60)] = ""
    """Each use of a `Usable` with this signal opens or shuts it."""
    material: Annotated[str, Field(max_length=64)] = "default"
    cue: Tag | None = None
    """Sent as it starts to move."""

    origin: Triple | None = replicated(None)
    """Where it stands when shut."""
    opening: bool = replicated(False)
    """Whether it is open, or on its way there."""
    since: tuple[float, float] = replicated((0.0, 0.0))
    """The time of its last order, and how far open it was then."""

    _solid: Handle | None = None
    _barrier: Handle | None = None
    _motion: Task | None = None

    def on_attach(self) -> None:
        self._home = self.origin = self.origin or self.actor.position[:]
        right, forward, up = self.travel or (0.0, 0.0, self.size[2])
        cos, sin = cos_sin(self.actor.yaw)
        self._travel = Vec3(cos * right - sin * forward, sin * right + cos * forward, up)
        self._mesh = box(self.size).placed((0.0, 0.0, 0.0), self.actor.yaw).mesh(self.material)
        self._renew_solid()
        if self.scene.authority:
            self._bar_paths()
            self.listen("Usable.Used", self._on_used)
            self.listen("Trigger.Entered", self._on_triggered)
            self.listen("Match.Reset", lambda _: self._order(False, 0.0))

    def on_replicated(self, changed: tuple[str, ...]) -> None:
        if self.attached:
            self._home = self.origin or self._home
            self._renew_solid()

    @property
    def openness(self) -> float:
        """From 0, shut, to 1."""
        return self._openness_at(self.scene.clock.now)

    def open(self) -> None:
        if not self.opening:
            self._order(True, self.openness)

    def shut(self) -> None:
        if self.opening:
            self._order(False, self.openness)

    def position_at(self, time: float) -> Vec3:
        share = self._openness_at(time)
        return self._travel * (share * share * (3.0 - 2.0 * share)) + self._home

    def _openness_at(self, time: float) -> float:
        began, openness = self.since
        moved = max(time - began, 0.0) / self.seconds
        return min(openness + moved, 1.0) if self.opening else max(openness - moved, 0.0)

    def _on_used(self, message: Message) -> None:
        if self.signal and message.signal.casefold() == self.signal.casefold():
            self._order(not self.opening, self.openness)

    def _on_triggered(self, message: Message) -> None:
        if self.signal and message.signal.casefold() == self.signal.casefold():
            self.open()

    def _order(self, opening: bool, openness: float) -> None:
        self.opening, self.since = opening, (self.scene.clock.now, openness)
        self._renew_solid()
        self._bar_paths()
        if self._motion is not None:
            self._motion.close()
        self.actor.position = self.position_at(self.scene.clock.now)
        if openness != float(opening):
            self._motion = self.start(self._slide())

    async def _slide(self) -> None:
        scene, actor = self.scene, self.actor
        if self.cue is not None:
            scene.cues.send(Cue(self.cue, actor=actor.id, position=self.origin))
        while self.openness != float(self.opening):
            await scene.clock.wait(0.0)
            actor.position = self.position_at(scene.clock.now)
        if self.opening and self._barrier is not None:
            barrier, self._barrier = self._barrier, None
            barrier.close()
        scene.messages.send("Gate.Opened" if self.opening else "Gate.Shut", actor=actor.id)

    def _renew_solid(self) -> None:
        """Physics remembers where a platform was, which a new order may have made untrue."""
        if self._solid is not None:
            self._solid.close()
        world = self.scene.get(physics.Physics)
        self._solid = self.handles.add(world.add_platform(self._mesh, self))

    def _bar_paths(self) -> None:
        paths = self.scene.find(Crowd)
        if paths is not None and self._barrier is None:
            corners = self._mesh.vertices + self._home
            low, high = Vec3(*corners.min(axis=0).tolist()), Vec3(*corners.max(axis=0).tolist())
            self._barrier = self.handles.add(paths.block(low, high))
