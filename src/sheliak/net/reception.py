"""Who is let into a server."""

import secrets

from sheliak.core import SheliakError
from sheliak.gameplay.players import clean_name

from .guest import Guest
from .passwords import Gate
from .protocol import PROTOCOL, TOKEN_BYTES, Hello, own_version, read_client_message, read_greeting
from .wire import WireError


def admit(guest: Guest, data: bytes, gate: Gate, now: float) -> bytes:
    """Check a guest's first message, and give the token that it claims. Raises to refuse it."""
    greeting = read_greeting(data)
    if (greeting.protocol, greeting.version) != (PROTOCOL, own_version()):
        raise SheliakError(
            f"the server runs Sheliak {own_version()} (protocol {PROTOCOL}), "
            f"and you run {greeting.version} (protocol {greeting.protocol})"
        )
    hello = read_client_message(data)
    if not isinstance(hello, Hello):
        raise WireError("the first message must be a greeting")
    guest.name = clean_name(hello.name)
    if refusal := gate.refusal(hello.password, guest.peer.address[0], now):
        raise SheliakError(refusal)
    return hello.token


def new_token() -> bytes:
    return secrets.token_bytes(TOKEN_BYTES)
