"""A stay on one server, through match after match."""

from collections.abc import Callable

from sheliak.content import Catalog
from sheliak.core import SheliakError, Signal
from sheliak.match import Replica
from sheliak.net import Connection, ConnectionState
from sheliak.net.transport import ServerAddress

from ..assets import Assets
from .feed import RemoteFeed
from .host import Host
from .steady import Dialling, SteadyConnection


class Visit:
    """To a server at an address, or to one's own `Host`, which it closes."""

    def __init__(
        self,
        server: ServerAddress | Host,
        catalog: Catalog,
        new_assets: Callable[[], Assets],
        *,
        name: str,
        password: str | None = None,
        map: str | None = None,
    ) -> None:
        self.offered: Signal[RemoteFeed] = Signal()
        """Emits the next match's feed, while the last one's replica is still open."""
        self.host = server if isinstance(server, Host) else None
        self.address = None if isinstance(server, Host) else server
        self.connection: Connection | None = None
        self.joined = False
        self.join_line = ""
        """What to give to others, if this window is the host."""
        self._catalog, self._new_assets = catalog, new_assets
        self._name, self._map = name, map
        self._dialling: Dialling | None = None
        self.password = password if self.host is None else self.host.password

    @property
    def status(self) -> str:
        """Until a match is offered."""
        return f"Connecting to {self.address.place}" if self.address else "Starting the server"

    def poll(self) -> None:
        """Call for every frame, also while loading. Raises once it is over, to say why."""
        if self.host is not None:
            self.address = self.host.address()
        if self._dialling is None:
            # The handshake, which the server times, thus begins after the window's first frame.
            self._dialling = self._dial(self.address) if self.address else None
            return
        connection = self.connection = self.connection or self._dialling.result()
        if connection is None:
            return
        connection.poll()
        self.joined |= connection.state is ConnectionState.PLAYING
        if connection.state is ConnectionState.CLOSED:
            raise SheliakError(connection.reason)

    def explain(self, error: SheliakError) -> str:
        if self.address is None:
            return f"Could not host: {error}"
        what = "Disconnected from" if self.joined else "Could not join"
        return f"{what} {self.address.place}: {error}"

    def close(self) -> None:
        self.offered.clear()
        try:
            if self._dialling is not None:
                self._dialling.close()
        finally:
            if self.host is not None:
                self.host.close()

    def _dial(self, address: ServerAddress) -> Dialling:
        self.join_line = "" if self.host is None else self.host.join_line()
        return Dialling(
            lambda: SteadyConnection(
                str(address),
                self._catalog,
                name=self._name,
                password=self.password,
                map=self._map,
                remember=True,
                make_replica=self._make_replica,
            )
        )

    def _make_replica(self, catalog: Catalog, experience: str, tick_rate: int) -> Replica:
        assert self.connection is not None
        assets = self._new_assets()
        replica = Replica(
            catalog, experience, tick_rate=tick_rate, predict=True, jobs=assets.jobs, wait=False
        )
        self.offered.emit(RemoteFeed(self.connection, experience, replica, assets))
        return replica
