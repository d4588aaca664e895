"""A server's password: reading it, and checking guesses."""

import hmac
import ipaddress
import unicodedata
from hashlib import sha256
from os import PathLike

from sheliak.core import SheliakError

from .allowance import Allowance

MAX_PASSWORD_BYTES = 256
_FREE_GUESSES = 5
_SECONDS_A_GUESS = 10.0
_MOST_GUESSERS = 4096


def read_password(path: str | PathLike[str]) -> str:
    """The first line of a file, without the spaces around it."""
    try:
        with open(path, "rb") as file:
            data = file.read(16 * MAX_PASSWORD_BYTES)
    except OSError as error:
        raise SheliakError(f"{path}: cannot be read: {error.strerror}") from None
    # Windows' shell writes UTF-16.
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    try:
        password = next(iter(data.decode(encoding).splitlines()), "").strip()
        check_password(password)
    except UnicodeDecodeError:
        raise SheliakError(f"{path}:1: a password file must be UTF-8 text") from None
    except SheliakError as error:
        raise SheliakError(f"{path}:1: {error}") from None
    return password


def check_password(password: str) -> None:
    if not 0 < len(password.encode(errors="replace")) <= MAX_PASSWORD_BYTES:
        raise SheliakError(f"a password has 1 to {MAX_PASSWORD_BYTES} bytes")


class Gate:
    """Each address gets a few wrong guesses, and then one every ten seconds."""

    def __init__(self, password: str | None) -> None:
        if password is not None:
            check_password(password)
        self._digest = None if password is None else _digest(password)
        self._guessers: dict[str, Allowance] = {}

    def refusal(self, guess: str | None, host: str, now: float) -> str | None:
        """Why this client may not pass, if it may not."""
        if self._digest is None:
            return None
        if guess is None:
            return "this server needs a password"
        guesser = _network_of(host)
        guesses = self._guessers.get(guesser) or Allowance(1 / _SECONDS_A_GUESS, _FREE_GUESSES, now)
        if guesses.left(now) < 1:
            # Not even compared, or the answer would still tell a right guess from a wrong one.
            return f"too many wrong passwords: wait {_SECONDS_A_GUESS:.0f} seconds"
        if hmac.compare_digest(_digest(guess), self._digest):
            return None
        guesses.spend(now)
        self._guessers.pop(guesser, None)
        self._guessers[guesser] = guesses
        if len(self._guessers) > _MOST_GUESSERS:
            del self._guessers[next(iter(self._guessers))]
        return "the password is wrong"


def _digest(password: str) -> bytes:
    """Of one length, so that the time to compare tells nothing."""
    return sha256(unicodedata.normalize("NFC", password).encode(errors="replace")).digest()


def _network_of(host: str) -> str:
    """One machine may hold a whole /64 of IPv6 addresses."""
    address = ipaddress.ip_address(host.partition("%")[0])
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or address.packed[:8].hex())
