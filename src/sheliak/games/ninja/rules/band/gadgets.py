"""What thrown gadgets do once they land."""

from typing import Annotated

from pydantic import Field

from sheliak.ai import Perception
from sheliak.core import Component, Cue, Hit, Tag, Vec3
from sheliak.gameplay import ActorTemplate, Game
from sheliak.gameplay.combat import Projectile
from sheliak.physics import Physics

from .surroundings import Seconds

_FLOOR = 0.5
"""The least upward part of a floor's normal."""
_CLEARANCE = 0.2
_Interval = Annotated[float, Field(ge=0.01, le=3600)]


class LeavesBehind(Component):
    """Spawns an actor on the ground under the first thing that its projectile hits."""

    authority_only = True

    template: ActorTemplate | None = None

    def on_attach(self) -> None:
        self._waiting = self.handles.add(self.actor.get(Projectile).impacted.connect(self._burst))

    def _burst(self, hit: Hit) -> None:
        self._waiting.close()
        place = hit.position + hit.normal * _CLEARANCE
        ground = self.scene.get(Physics).trace(place, (0.0, 0.0, -1.0), 3.0, pawns=False)
        place = place if ground is None else ground.position
        self.scene.get(Game).spawn(self.template, place, team=self.actor.team)


class Puffs(Component):
    """Keeps an actor for a time, and renews its look so that a late viewer sees it too."""

    authority_only = True

    seconds: Seconds = 8.0
    first_cue: Tag | None = None
    cue: Tag | None = None
    interval: _Interval = 0.5
    fade: Seconds = 1.5
    """The last cue comes this long before the end, so that its look goes when the actor does."""

    def on_attach(self) -> None:
        self.listen("Match.Reset", lambda _: self.actor.destroy())
        self.start(self._last())

    async def _last(self) -> None:
        clock = self.scene.clock
        end = clock.now + self.seconds
        self._send(self.first_cue)
        while clock.now <= end - self.fade:
            self._send(self.cue)
            await clock.wait(self.interval)
        await clock.wait_until(end)
        self.actor.destroy()

    def _send(self, tag: str | None) -> None:
        if tag is not None:
            self.scene.cues.send(Cue(tag, position=self.actor.position, normal=Vec3(z=1.0)))


class NoiseMaker(Component):
    """Rings a few times where its projectile first lands, then goes."""

    authority_only = True

    loudness: Annotated[float, Field(ge=0, le=100)] = 1.2
    """The share of a listener's hearing range within which it is heard."""
    rings: Annotated[int, Field(ge=1, le=100)] = 3
    interval: _Interval = 1.0
    cue: Tag | None = None

    def on_attach(self) -> None:
        self.start(self._ring())

    async def _ring(self) -> None:
        actor, scene, projectile = self.actor, self.scene, self.actor.get(Projectile)
        await projectile.impacted.wait(lambda hit: hit.normal.z >= _FLOOR)
        # The bounce is worked out after the impact is reported.
        await scene.clock.wait()
        projectile.stuck, projectile.velocity = True, Vec3()
        if ground := scene.get(Physics).trace(actor.position, (0.0, 0.0, -1.0), 1.0, pawns=False):
            actor.position = ground.position + Vec3(z=0.02)
        for _ in range(self.rings):
            Perception.of(scene).report_noise(actor, actor.position, self.loudness)
            scene.messages.send("Ninja.Noise", actor=actor.id, position=tuple(actor.position))
            if self.cue is not None:
                scene.cues.send(Cue(self.cue, position=actor.position, normal=Vec3(z=1.0)))
            await scene.clock.wait(self.interval)
        actor.destroy()
