"""The component through which a character takes part in interactions."""

import logging
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ...core import Component, HandleGroup, SheliakError, Signal, TickCycleError, TickStage, Triple
from ...core.ticking import TickEntry
from .availability import Availability, Ending, Result

if TYPE_CHECKING:
    from ...geometry.transforms import Floats
    from .island import Island
    from .running import Running

log = logging.getLogger("sheliak.interactions")


class Participant(Component):
    """Its owner says how the character moves, and moves it to where each result says."""

    authority_only = True
    tick_stage = TickStage.ANIMATION

    carried: bool = False
    """Set the actor's position and yaw during an interaction: for one without physics."""

    def __init__(self, **settings: object) -> None:
        super().__init__(**settings)
        self.velocity: Triple = (0.0, 0.0, 0.0)
        self.desired_velocity: Triple = (0.0, 0.0, 0.0)
        self.phase: float | None = None
        """Where the gait is, from 0 to 1. The left foot lands at 0."""
        self.pose: Floats | None = None
        """From `pose_features`. With neither this nor a phase, poses are not compared."""
        self.sense: Callable[[], object] | None = None
        """Called to set the above, after movement, on the ticks when they are needed."""
        self.wanted: Sequence[Availability] = ()
        """Published on every tick, at this member's place in its island's order."""
        self.result: Result | None = None
        self.ending: Ending | None = None
        """How the last interaction ended, until another starts."""
        self.started: Signal[Result] = Signal()
        self.updated: Signal[Result] = Signal()
        """Emits on every tick of an interaction."""
        self.ended: Signal[Ending] = Signal()
        self._published: list[Availability] = []
        self._standing: list[Availability] = []
        self._offers = b""
        self._place = 0
        self._free_at = 0.0
        self._island: Island | None = None
        self._running: Running | None = None
        self._asker: TickEntry | None = None
        self._mover: TickEntry | None = None
        self._prerequisites = HandleGroup()

    def on_attach(self) -> None:
        from .system import Interactions  # Late, since it loads the kernels.

        self._system = self.scene.find(Interactions) or Interactions(self.scene)

    def on_detach(self) -> None:
        self.leave("removed")

    def tick(self, dt: float) -> None:
        if self.wanted:
            self.publish(*self.wanted)

    def publish(self, *availabilities: Availability) -> Result | None:
        """Offer these for the next tick, and get what the last tick's led to. Thread-safe."""
        for one in availabilities:
            if not isinstance(one, Availability):
                raise SheliakError(f"{self.actor} can publish an Availability, but not {one!r}")
        island = self._island
        if island is not None:
            if not island.searched:
                island.search(self)
            elif self._system.trace is not None:
                self._system.note("read", self)
        if availabilities and self.attached:
            self._published.extend(availabilities)
            self._system.publishers[self.actor.id] = self
        return self.result

    def leave(self, reason: str = "left") -> None:
        """Withdraw all that it has published or wants, and end its interaction for everyone."""
        self.wanted = ()
        self._published.clear()
        self._system.publishers.pop(self.actor.id, None)
        self._join(None)
        if (running := self._running) is not None:
            running.end(reason)
            running.announce()

    def asked_by(self, component: Component) -> None:
        """Name the component whose tick calls `publish`, so that islands order that tick."""
        self._asker = component._entry()
        self._join(self._island)

    def moved_by(self, mover: Component | TickEntry) -> None:
        """Name what moves the character, if that ticks after the movement stage."""
        self._mover = mover._entry() if isinstance(mover, Component) else mover
        self._join(self._island)

    def _join(self, island: "Island | None") -> None:
        self._prerequisites.close()
        if self._island is not None:
            self._island.intact = False
        self._island = island
        if island is None:
            return
        keep, asker = self._prerequisites.add, self._asker
        if asker is None or asker.closed:
            asker = self._entry()
        try:
            if self._mover is not None:
                keep(island.prediction.after(self._mover))
            if island.first is self:
                keep(asker.after(island.prediction))
                keep(island.fence.after(asker))
            else:
                keep(asker.after(island.fence))
        except TickCycleError as error:
            # The game's own order wins. Whoever asks first still searches for all.
            log.debug("%s", error)
