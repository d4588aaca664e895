"""The step that turns a hitbox on between two events of a montage."""

from sheliak.abilities import Activation, Step
from sheliak.core import Tag, TickStage, Vec3

from ..remote import as_seen_by
from .attacks import credit_of
from .hitbox import Hitbox, LiveHitbox

HITBOX_ON = "Event.Hitbox.On"
HITBOX_OFF = "Event.Hitbox.Off"


class Swing(Step):
    """Waits for the last montage's `on`, and hits until `off`. An interruption ends the ability."""

    hitbox: Hitbox
    on: Tag = HITBOX_ON
    off: Tag = HITBOX_OFF
    cue: Tag | None = None
    """Sent as it comes on, whether or not it hits."""

    async def run(self, use: Activation) -> None:
        playing, pawn = use.playing, use.avatar
        if playing is None:
            raise ValueError("Swing needs a PlayMontage before it")
        if not await playing.wait_event(self.on):
            if playing.finished:
                raise ValueError(f"the montage before this Swing never sent {self.on}")
            use.abort()
        if self.cue is not None:
            use.cue(self.cue)
        live = LiveHitbox(self.hitbox, pawn, credit_of(use, None))
        pose = self.hitbox.pose_on(pawn)

        def advance(_dt: float = 0.0) -> None:
            nonlocal pose
            if not use.authority:
                return
            before, pose = pose, self.hitbox.pose_on(pawn)
            with as_seen_by(pawn):
                touches = live.sweep(before, pose)
            for _, victim, point in touches:
                away = Vec3(point.x - pawn.position.x, point.y - pawn.position.y).unit()
                live.hurt(victim, point, away if any(away) else pawn.forward)

        advance()
        ticking = use.hold(use.scene.ticker.add(TickStage.ANIMATION, advance, "hitbox"))
        completed = await playing.wait_event(self.off) or playing.finished
        ticking.close()
        if not completed:
            use.abort()
        # The stretch since the last tick, which for a very quick swing is all of it.
        advance()
