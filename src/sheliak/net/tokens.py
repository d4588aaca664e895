"""Keeps a client's token on disk, so that a restarted game gets its player back."""

import logging
from hashlib import sha256

from sheliak.core.storage import atomic_write

from .protocol import TOKEN_BYTES
from .transport.identity import network_folder

log = logging.getLogger("sheliak.net")


class TokenStore:
    """One file for each certificate and name. A token means nothing once its match is over."""

    def __init__(self, fingerprint: str, name: str) -> None:
        key = sha256(f"{fingerprint} {name}".encode()).hexdigest()[:32]
        self._path = network_folder() / "tokens" / key

    def read(self) -> bytes:
        try:
            with self._path.open("rb") as file:
                return file.read(TOKEN_BYTES)
        except OSError:
            return b""

    def write(self, token: bytes) -> None:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with atomic_write(self._path) as file:
                file.write(token)
        except OSError as error:
            log.warning("%s: cannot keep the token for rejoining: %s", self._path, error.strerror)
