"""The fingerprint that each server showed before: trust on first use."""

from pathlib import Path

from sheliak.core.storage import atomic_write

from .addresses import ServerAddress, TransportError
from .identity import network_folder

_HEADING = "sheliak known servers"
_VERSION = 1
_MAX_FILE_BYTES = 1 << 20


class KnownServers:
    """A text file: a heading with its version, then a join line for each server.

    It is read afresh at each use, since several clients may share it. A damaged one is reported
    and left alone, as starting again would trust anyone.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or network_folder() / "known_servers.txt"

    def fingerprint_of(self, address: ServerAddress) -> str | None:
        known = self._read().get(address.place)
        return known.fingerprint if known else None

    def remember(self, address: ServerAddress) -> None:
        """Pin the address's fingerprint, in place of any other."""
        if address.fingerprint is None:
            raise ValueError("there is no fingerprint to remember")
        servers = self._read()
        if servers.get(address.place) == address:
            return
        servers[address.place] = address
        lines = [f"{_HEADING} {_VERSION}", *map(str, servers.values()), ""]
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with atomic_write(self.path) as stream:
                stream.write("\n".join(lines).encode())
        except OSError as error:
            raise TransportError(f"{self.path}: cannot be written: {error.strerror}") from error

    def _read(self) -> dict[str, ServerAddress]:
        try:
            with self.path.open("rb") as stream:
                content = stream.read(_MAX_FILE_BYTES + 1)
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise TransportError(f"{self.path}: cannot be read: {error.strerror}") from error
        if len(content) > _MAX_FILE_BYTES:
            raise TransportError(
                f"{self.path}: larger than 1 MiB; remove the servers that are gone"
            )
        heading, *lines = content.decode("utf-8-sig", "replace").split("\n")
        self._check_heading(heading)
        servers: dict[str, ServerAddress] = {}
        for number, line in enumerate(lines, start=2):
            if not line.strip():
                continue
            try:
                address = ServerAddress.parse(line)
                if address.fingerprint is None:
                    raise TransportError(f"{address} has no fingerprint")
                if servers.setdefault(address.place, address) != address:
                    raise TransportError(f"{address.place} has another fingerprint above")
            except TransportError as error:
                raise TransportError(f"{self.path}:{number}: {error}; mend or remove it") from error
        return servers

    def _check_heading(self, heading: str) -> None:
        name, _, version = heading.strip().lower().rpartition(" ")
        if name != _HEADING:
            raise TransportError(f"{self.path}:1: the first line must be '{_HEADING} {_VERSION}'")
        if version != str(_VERSION):
            raise TransportError(
                f"{self.path}:1: this is version {version[:20]!r}, and this Sheliak reads version "
                f"{_VERSION}; upgrade Sheliak"
            )
