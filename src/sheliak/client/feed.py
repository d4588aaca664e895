"""What feeds a session's replicas: a match in this process, a server, or a recording."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from sheliak.core import Command
from sheliak.match import Match, Replica

from .assets import Assets

_MOST_TICKS_A_FRAME = 8
"""Past this, a slow machine plays in slow motion instead of falling ever further behind."""

Commands = Callable[[], Sequence[Command]]
"""Gives one tick's command for each seat."""


class Feed(ABC):
    """It makes the replicas, one for each seat, the first with `jobs=assets.jobs`."""

    match: Match | None = None
    """Only if it runs here. Reloading, the debug views, saves and travel need one."""
    pauses = True
    """Whether a menu stops time."""

    def __init__(self, experience_id: str, replicas: Sequence[Replica], assets: Assets) -> None:
        self.experience_id = experience_id
        self.replicas = replicas
        self.assets = assets
        assets.library = replicas[0].game.library
        self.blend = 0.0
        """How far the next picture lies from the tick before (0) to the last one (1)."""
        self._loaders = [replica.game.loader for replica in replicas]

    @property
    def progress(self) -> float:
        return sum(loader.progress for loader in self._loaders) / len(self._loaders)

    @property
    def status(self) -> str:
        return next((loader.status for loader in self._loaders if loader.progress < 1.0), "Ready")

    def load_more(self, seconds: float) -> bool:
        """Whether all is loaded."""
        return all(replica.game.loader.pump(seconds) for replica in self.replicas)

    @abstractmethod
    def start(self) -> None:
        """Give each loaded replica its first frame."""

    @abstractmethod
    def advance(self, dt: float, commands: Commands) -> None:
        """Let `dt` of real time pass, and set `blend`."""

    @abstractmethod
    def close(self) -> None: ...

    def _due_ticks(self, seconds: float) -> int:
        """How many whole ticks that time completes. What is left over becomes `blend`."""
        ticks = seconds / self.replicas[0].scene.clock.dt
        due, self.blend = divmod(min(self.blend + ticks, _MOST_TICKS_A_FRAME), 1.0)
        return int(due)
