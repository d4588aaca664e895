"""What a server and its clients say to each other, apart from the frames themselves.

    client: Hello     server: Offer     client: Ready     then inputs one way and frames the other

Each new match begins again at `Offer`. A refusal is the reason with which a connection closes.
"""

import struct
from collections.abc import Sequence
from functools import cache
from importlib import metadata
from typing import Annotated, NamedTuple, TypeVar

import msgspec
from msgspec import Meta

from sheliak.core import Command, Request
from sheliak.match.contents import Contents

from .wire import WireError, read_commands, write_commands

PROTOCOL = 2
TOKEN_BYTES = 16
MAX_CLIENT_MESSAGE = 4096
MAX_OFFER = 1 << 20
MAX_SEQUENCE = 2**31 - 1

_Short = Annotated[str, Meta(max_length=256)]
_Token = Annotated[bytes, Meta(max_length=TOKEN_BYTES)]
_Number = Annotated[int, Meta(ge=0, le=255)]
"""Of a match, so that what is left over from the last one is ignored. It wraps round."""
_T = TypeVar("_T")


@cache
def own_version() -> str:
    try:
        return metadata.version("sheliak")
    except metadata.PackageNotFoundError:
        return "unknown"


class Greeting(msgspec.Struct, frozen=True):
    """The part of `Hello` that no version may change."""

    protocol: int
    version: Annotated[str, Meta(max_length=40)]


class Hello(Greeting, frozen=True, tag=True):
    name: _Short
    password: _Short | None = None
    token: _Token = b""


class Ready(msgspec.Struct, frozen=True, tag=True):
    number: _Number
    digest: _Token
    """Of the client's `Contents`."""


class Ask(msgspec.Struct, frozen=True, tag=True):
    number: _Number
    request: Request


class Offer(msgspec.Struct, frozen=True, tag=True):
    number: _Number
    experience: _Short
    map: _Short
    mapped: bool
    """Whether the map takes the place of the experience's own."""
    tick_rate: Annotated[int, Meta(ge=1, le=1000)]
    contents: Contents
    token: _Token


write_message = msgspec.msgpack.Encoder().encode
_GREETINGS = msgspec.msgpack.Decoder(Greeting)
_CLIENT_MESSAGES: "msgspec.msgpack.Decoder[Hello | Ready | Ask]" = msgspec.msgpack.Decoder(
    Hello | Ready | Ask
)
_OFFERS = msgspec.msgpack.Decoder(Offer)


def read_greeting(data: bytes) -> Greeting:
    return _read(_GREETINGS, data, MAX_CLIENT_MESSAGE)


def read_client_message(data: bytes) -> Hello | Ready | Ask:
    return _read(_CLIENT_MESSAGES, data, MAX_CLIENT_MESSAGE)


def read_offer(data: bytes) -> Offer:
    return _read(_OFFERS, data, MAX_OFFER)


def _read(decoder: "msgspec.msgpack.Decoder[_T]", data: bytes, limit: int) -> _T:
    if len(data) > limit:
        raise WireError(f"a message takes at most {limit} bytes, not {len(data)}")
    try:
        return decoder.decode(data)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise WireError(f"a malformed message: {str(error)[:100]}") from None


class Input(NamedTuple):
    """A client's datagram."""

    number: int
    ack: bytes
    commands: Sequence[Command]
    """All that the server is not known to have, oldest first."""


def write_input(number: int, ack: bytes, commands: Sequence[Command]) -> bytes:
    return bytes((number, len(ack))) + ack + (write_commands(list(commands)) if commands else b"")


def read_input(data: bytes, known: int | None = None) -> Input:
    if len(data) < 2 or len(data) < (end := 2 + data[1]):
        raise WireError("an input is cut short")
    commands = read_commands(data[end:], known) if len(data) > end else []
    for command in commands:
        if not 0 < command.sequence <= MAX_SEQUENCE:
            raise WireError("a command's number is out of range")
    return Input(data[0], data[2:end], commands)


class Output(NamedTuple):
    """A server's datagram."""

    number: int
    spare: int
    """The commands left in the buffer after the tick; -1 if it had none."""
    received: int
    """The low 16 bits of the newest command's number."""
    frame: bytes
    """A frame, or a piece of one."""


_OUTPUT = struct.Struct("<BbH")


def write_output(number: int, spare: int, received: int, frame: bytes) -> bytes:
    return _OUTPUT.pack(number, spare, received & 0xFFFF) + frame


def read_output(data: bytes) -> Output:
    if len(data) < _OUTPUT.size:
        raise WireError("a datagram is cut short")
    number, spare, received = _OUTPUT.unpack_from(data)
    return Output(number, spare, received, data[_OUTPUT.size :])


def printable(text: str, most: int = 600) -> str:
    """Words from the other end, fit for a terminal, a log or a screen."""
    return "".join(letter if letter.isprintable() else " " for letter in text[:most])
