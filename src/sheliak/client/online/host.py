"""A server in a child process, which ends with the window."""

import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import msgspec

from sheliak.content import Catalog, Listing
from sheliak.core import SheliakError
from sheliak.net.transport import ServerAddress

from . import child
from .child import News, Order

_LOOPBACK = "127.0.0.1"
_PATIENCE = 3.0


class Host:
    """Poll `address` until the server has loaded."""

    def __init__(
        self,
        catalog: Catalog,
        listing: Listing,
        *,
        public: bool = False,
        password: str | None = None,
        skill: str | None = None,
        saves: Path | None = None,
    ) -> None:
        self.listing, self.public, self.password = listing, public, password
        self._news = News()
        order = Order(
            features=[str(feature.folder) for feature in catalog.features.values()],
            overrides=[override.text for override in catalog.overrides],
            experience=listing.experience.id,
            map=None if listing.map is None else listing.map.id,
            # A listing counts the bots beside one player, and the host takes a bot's slot.
            bots=listing.bots and listing.bots + 1,
            skill=skill,
            saves=None if saves is None else str(saves),
            password=password,
            public=public,
        )
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", child.__name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        except OSError as error:
            raise SheliakError(f"the server could not be started: {error.strerror}") from None
        assert self.process.stdin is not None
        self._input = self.process.stdin
        with suppress(OSError):
            self._input.write(msgspec.json.encode(order) + b"\n")
            self._input.flush()
        self._listening = threading.Thread(target=self._listen, daemon=True)
        self._listening.start()

    def address(self) -> ServerAddress | None:
        """Where this computer reaches it, once it can. Raises if the server has ended."""
        alive, news = self._listening.is_alive(), self._news
        if news.error or not alive:
            raise SheliakError(news.error or "your server has stopped: the terminal may say why")
        return ServerAddress(_LOOPBACK, news.port, news.fingerprint) if news.port else None

    def join_line(self) -> str:
        """For others, once there is an `address`."""
        host = own_address() if self.public else _LOOPBACK
        return str(ServerAddress(host, self._news.port, self._news.fingerprint))

    def close(self) -> None:
        with suppress(OSError):
            self._input.close()
        try:
            # One that is still loading has nobody to tell.
            self.process.wait(_PATIENCE if self._news.port else 0)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def _listen(self) -> None:
        assert self.process.stdout is not None
        with self.process.stdout as lines:
            for line in lines:
                with suppress(msgspec.DecodeError):
                    self._news = msgspec.json.decode(line, type=News)


def own_address() -> str:
    """This computer's on its network, or the loopback's if it is on none."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        # This sends nothing: it only picks a route, to an address that is reserved for examples.
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return _LOOPBACK
