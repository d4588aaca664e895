"""One match of a server, as a session's feed."""

from sheliak.match import Replica
from sheliak.net import Connection, ConnectionState

from ..assets import Assets
from ..feed import Commands, Feed


class RemoteFeed(Feed):
    """The connection loads, feeds and closes the replica, as its owner polls it."""

    pauses = False

    def __init__(
        self, connection: Connection, experience_id: str, replica: Replica, assets: Assets
    ) -> None:
        super().__init__(experience_id, [replica], assets)
        self._connection = connection

    @property
    def status(self) -> str:
        return super().status if self.progress < 1.0 else "Waiting for the match to start"

    def load_more(self, seconds: float) -> bool:
        return self._connection.state is ConnectionState.PLAYING

    def start(self) -> None:
        """It counts as loaded only once a frame has come."""

    def advance(self, dt: float, commands: Commands) -> None:
        for _ in range(self._due_ticks(dt * self._connection.pace)):
            self._connection.send(commands()[0])

    def close(self) -> None:
        """The connection goes on to the next match."""
