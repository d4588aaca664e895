"""A recording as the feed of one replica, from one tick onward."""

from sheliak.content import Catalog
from sheliak.core import wrap_angle
from sheliak.gameplay import Hero
from sheliak.match import Recording, Replica

from ..assets import Assets
from ..feed import Commands, Feed

_MOST_TICKS_A_FRAME = 32


class ReplayFeed(Feed):
    """It only goes forward. A seek makes a new one, so that nothing of the future is left over."""

    def __init__(
        self, assets: Assets, catalog: Catalog, recording: Recording, tick: int, player: int | None
    ) -> None:
        self.player = player
        self._moments = recording.moments(tick)
        self.moment = self._before = next(self._moments)
        self.ended = self.moment.tick == recording.last_tick
        self._recording = recording
        self._replica = Replica(
            catalog,
            recording.experience,
            tick_rate=recording.tick_rate,
            jobs=assets.jobs if assets.art is None else None,
            wait=False,
        )
        super().__init__(recording.experience, [self._replica], assets)

    def start(self) -> None:
        self._replica.apply(self.moment.frame(self.player, first=True))
        self.blend = 1.0
        self._look()

    def advance(self, dt: float, commands: Commands) -> None:
        owed = min(self.blend + dt * self._recording.tick_rate, _MOST_TICKS_A_FRAME)
        while owed > 1.0 + 1e-6 and not self.ended:
            owed -= 1.0
            self._before, self.moment = self.moment, next(self._moments)
            self._replica.apply(self.moment.frame(self.player))
            self.ended = self.moment.tick == self._recording.last_tick
        self.blend = min(owed, 1.0)
        self._look()

    def close(self) -> None:
        self._replica.close()

    def _look(self) -> None:
        """Turn the view as the player did: by their commands, or as a bot's pawn faces."""
        replica, blend = self._replica, self.blend
        player, pawn = replica.player, replica.pawn
        if player is None or player.controller is None or pawn is None:
            return
        player.controller.local = True
        yaw, pitch = replica.pose(pawn, blend)[1], hero.pitch if (hero := pawn.find(Hero)) else 0.0
        last, now = self._before.command(player.id), self.moment.command(player.id)
        if last and now and last.yaw is not None and now.yaw is not None:
            yaw = last.yaw + wrap_angle(now.yaw - last.yaw) * blend
        if last and now and last.pitch is not None and now.pitch is not None:
            pitch = last.pitch + (now.pitch - last.pitch) * blend
        replica.input.yaw, replica.input.pitch = yaw, pitch
