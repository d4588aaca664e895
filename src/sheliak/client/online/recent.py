"""The last servers that were joined. Passwords are never kept."""

import logging
from typing import Literal

import msgspec

from sheliak.core.storage import atomic_write
from sheliak.net.transport.identity import network_folder

_MOST = 4
_MAX_FILE_BYTES = 1 << 16

log = logging.getLogger("sheliak.settings")


class Recent(msgspec.Struct, frozen=True):
    address: str
    title: str

    @property
    def place(self) -> str:
        return self.address.partition("#")[0]


class _Stored(msgspec.Struct):
    version: Literal[1]
    servers: list[Recent]


class RecentServers:
    """Newest first. A file that cannot be understood is reported and left alone."""

    def __init__(self) -> None:
        self.path = network_folder() / "recent_servers.json"

    def read(self) -> list[Recent]:
        return self._read() or []

    def remember(self, server: Recent) -> None:
        if (before := self._read()) is None:
            return
        servers = [server, *(one for one in before if one.place != server.place)][:_MOST]
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with atomic_write(self.path) as stream:
                stream.write(msgspec.json.format(msgspec.json.encode(_Stored(1, servers))))
        except OSError as error:
            log.warning("%s: cannot be written: %s", self.path, error.strerror)

    def _read(self) -> list[Recent] | None:
        try:
            with self.path.open("rb") as stream:
                text = stream.read(_MAX_FILE_BYTES).decode("utf-8-sig")
            return msgspec.json.decode(text, type=_Stored).servers[:_MOST]
        except FileNotFoundError:
            return []
        except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
            log.warning("%s: %s; mend or remove it to have servers remembered", self.path, error)
            return None
