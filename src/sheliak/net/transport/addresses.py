"""Where a server is, and which certificate it must show: `HOST:PORT[#FINGERPRINT]`."""

import ipaddress
import re
from dataclasses import dataclass

from sheliak.core.errors import SheliakError

_FORM = re.compile(r"(?:\[(?P<v6>[^\]]*)\]|(?P<host>[^:\[\]]*)):(?P<port>[0-9]{1,5})")
_HOST_NAME = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?")


class TransportError(SheliakError):
    """An address, a certificate or a socket that cannot be used."""


def checked_fingerprint(text: str) -> str:
    """A SHA-256 digest as 64 lower-case hex digits. Colons between the digits are allowed."""
    digits = text.replace(":", "").lower()
    if not re.fullmatch(r"[0-9a-f]{64}", digits):
        raise TransportError(
            f"{text[:100]!r} is not a fingerprint: copy all 64 hex digits of the server's join line"
        )
    return digits


@dataclass(frozen=True, slots=True)
class ServerAddress:
    """Its text is a join line. A fingerprint of None leaves the choice to the known servers."""

    host: str
    port: int
    fingerprint: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "host", _checked_host(self.host))
        if not 0 < self.port < 65536:
            raise TransportError(f"the port must be from 1 to 65535, not {self.port}")
        if self.fingerprint is not None:
            object.__setattr__(self, "fingerprint", checked_fingerprint(self.fingerprint))

    @classmethod
    def parse(cls, text: str) -> "ServerAddress":
        place, mark, fingerprint = text.strip().partition("#")
        found = _FORM.fullmatch(place)
        if found is None:
            raise TransportError(
                f"{text[:100]!r} is not a server's address: write HOST:PORT or "
                "HOST:PORT#FINGERPRINT, with an IPv6 host in brackets, as in [::1]:7777"
            )
        host = found["v6"] or found["host"] or ""
        return cls(host, int(found["port"]), fingerprint if mark else None)

    @property
    def place(self) -> str:
        """`HOST:PORT`, spelled one way only."""
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        return f"{self.place}#{self.fingerprint}" if self.fingerprint else self.place


def _checked_host(host: str) -> str:
    if len(host) <= 253 and "%" not in host:
        try:
            return str(ipaddress.ip_address(host))
        except ValueError:
            if _HOST_NAME.fullmatch(host):
                return host.lower().removesuffix(".")
    raise TransportError(f"{host[:100]!r} is not a host name or an IP address")


def origin_of(host: str) -> bytes:
    """What counts as one address: whoever has one IPv6 address has its whole /64."""
    address = ipaddress.ip_address(host)
    if isinstance(address, ipaddress.IPv4Address):
        return address.packed
    return address.ipv4_mapped.packed if address.ipv4_mapped else address.packed[:8]
