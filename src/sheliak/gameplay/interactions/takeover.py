"""Leads a pawn for the length of one interaction."""

from math import cos, hypot, radians
from typing import TYPE_CHECKING

from sheliak.core import Actor, HandleGroup
from sheliak.physics import Movement
from sheliak.physics.movement import MAX_LAUNCH_SPEED

from .. import tags
from ..hero import Hero
from ..pawn_extension import PawnExtension
from .capsule import Capsule
from .offers import InteractionAsset

if TYPE_CHECKING:
    from sheliak.motion.interactions import Result

INTERACTING = "Status.Interacting"

# Longer than a tick, so that an owner who predicts carries on between frames.
_HOLD_SECONDS = 0.5
_DEAD_ZONE = 0.3
_SAME_WAY = cos(radians(70.0))


class Takeover:
    """A replica makes one too, so that its pawn keeps the match's size and ignores the view."""

    def __init__(self, pawn: Actor, asset: InteractionAsset, capsule: Capsule) -> None:
        self._pawn = pawn
        self._movement = pawn.get(Movement)
        self._hero = hero = pawn.find(Hero)
        self._undo = undo = HandleGroup()
        extension = pawn.find(PawnExtension)
        self._controller = controller = None if extension is None else extension.controller
        player = None if extension is None else extension.player
        human = player is not None and not player.bot
        self._breakable = asset.breakable and human
        self._held = (0.0, 0.0) if hero is None else hero.move

        undo.add(capsule.shrink(asset.capsule_radius))
        if hero is not None and hero.facing == "view":
            hero.facing = "movement"
            undo.on_close(lambda: setattr(hero, "facing", "view"))
            if controller is not None and not human:
                undo.on_close(lambda: setattr(controller, "yaw", pawn.yaw % 360.0))
        if pawn.scene.authority:
            undo.on_close(self._let_go)
            if extension is not None and extension.abilities is not None:
                undo.add(extension.abilities.tags.grant(INTERACTING, tags.MOVEMENT_STOPPED))

    def close(self) -> None:
        self._undo.close()

    def aim(self, result: "Result") -> None:
        """Have the next step of the physics carry it to the result's next place, if it can."""
        x, y, _ = result.next_position - self._pawn.position
        rate = min(1.0 / self._pawn.scene.clock.dt, MAX_LAUNCH_SPEED / 2 / (hypot(x, y) or 1.0))
        self._movement.launch((x * rate, y * rate, 0.0), _HOLD_SECONDS)

    def walks_off(self) -> bool:
        """Whether its human steers anew. Keeping up the move that led here does not count."""
        if not self._breakable or self._hero is None:
            return False
        (x, y), (held_x, held_y) = self._hero.move, self._held
        size, held = hypot(x, y), hypot(held_x, held_y)
        if size < _DEAD_ZONE:
            self._held = (0.0, 0.0)
            return False
        return held == 0.0 or x * held_x + y * held_y < _SAME_WAY * size * held

    def _let_go(self) -> None:
        if self._movement.attached:
            x, y, _ = self._movement.velocity
            self._movement.launch((x, y, 0.0))
