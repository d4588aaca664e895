"""Runs a viewer's own pawn ahead of the frames, and corrects it as they come."""

from collections import deque
from collections.abc import Iterable
from math import dist

from msgspec.structs import replace

from sheliak import physics
from sheliak.core import Command, Scene, TickStage, Vec3
from sheliak.gameplay.players import Player

MAX_AHEAD = 90
"""Commands that may await an answer. Past this, the pawn waits for the match."""
_SNAP_DISTANCE = 3.0
_FADE = 0.75


class Prediction:
    def __init__(self, scene: Scene) -> None:
        self.sequence = 0
        """That of the last command sent."""
        self.acknowledged = 0
        self.correction = 0.0
        """How far the last frame moved the pawn from where it was predicted."""
        self.corrected = 0.0
        """The sum of every correction so far."""
        self.offset = Vec3()
        """What is left of past corrections: drawn, so that they do not show as jumps."""
        self.player: Player | None = None
        self._scene = scene
        self._pawn_id: int | None = None
        self._inputs: deque[tuple[int, physics.MoveInput]] = deque(maxlen=MAX_AHEAD)
        scene.ticker.add(TickStage.MOVEMENT, self._move, "predicted movement")

    @property
    def ahead(self) -> int:
        """How many ticks the replica's clock runs ahead of its last frame."""
        return min(max(self.sequence - self.acknowledged, 0), MAX_AHEAD)

    def number(self, command: Command, view_tick: float) -> Command:
        self.sequence += 1
        return replace(command, sequence=self.sequence, view_tick=view_tick)

    def lift_changes(self) -> None:
        """Take what abilities predicted off the viewer's components, before a frame is written."""
        if self.player is not None and (journal := self.player.abilities._journal):
            journal.lift_changes()

    def settle(self, accepted: Iterable[tuple[int, str]]) -> bool:
        """Confirm or reject the abilities that a frame answers for. True if any was rejected."""
        if self.player is None or (journal := self.player.abilities._journal) is None:
            return False
        before = journal.rejections
        journal.settle(self.acknowledged, accepted)
        return journal.rejections > before

    def remake_changes(self) -> None:
        if self.player is not None and (journal := self.player.abilities._journal):
            journal.remake_changes()

    def correct(self) -> None:
        """Go back to the last frame's state, and run the unanswered commands again."""
        inputs = self._inputs
        while inputs and inputs[0][0] <= self.acknowledged:
            inputs.popleft()
        movement = self._movement()
        self.correction = 0.0
        if movement is None or not movement.predicted:
            return
        before = movement.actor.position
        # The match runs one command a tick from here, whichever ticks they were predicted for.
        start = self._scene.clock.tick - self.sequence
        records = [record._replace(tick=start + sequence) for sequence, record in inputs]
        self._scene.get(physics.Physics).replay(movement, movement.server_state, records)
        self.correction = dist(before, movement.actor.position)
        self.corrected += self.correction
        offset = self.offset + (before - movement.actor.position)
        self.offset = offset if offset.length < _SNAP_DISTANCE else Vec3()

    def _movement(self) -> physics.Movement | None:
        pawn = None if self.player is None else self.player.pawn
        if pawn is not None and pawn.id != self._pawn_id:
            self._pawn_id, self.offset = pawn.id, Vec3()
            self._inputs.clear()
        return None if pawn is None else pawn.find(physics.Movement)

    def _move(self, _dt: float) -> None:
        self.offset *= _FADE
        movement = self._movement()
        if movement is None:
            return
        world = self._scene.get(physics.Physics)
        if not movement.predicted:
            world.replay(movement, movement.server_state, [])
        self._inputs.append((self.sequence, world.predict(movement, self._scene.clock.tick)))
