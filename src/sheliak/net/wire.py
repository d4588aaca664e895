"""Commands and frames as bytes. What arrives is checked; nothing in it is ever run."""

from collections.abc import Callable, Sequence
from typing import Annotated

import msgspec

from sheliak.core import Command
from sheliak.match.deltas import MAX_FRAME_BYTES, WireError
from sheliak.match.deltas.bounds import check_size, expand, refusing, squeeze
from sheliak.match.frames import Frame, decode_frame, encode

__all__ = [
    "WireError",
    "read_command",
    "read_commands",
    "read_frame",
    "write_command",
    "write_commands",
]

MAX_COMMAND_BYTES = 4096
MAX_COMMANDS = 64
MAX_BATCH_BYTES = 32 << 10

_decode_command = msgspec.msgpack.Decoder(Command).decode
_decode_batch = msgspec.msgpack.Decoder(
    Annotated[list[msgspec.Raw], msgspec.Meta(max_length=MAX_COMMANDS)]
).decode


def write_command(command: Command) -> bytes:
    return encode(command)


def read_command(data: bytes) -> Command:
    check_size("command", len(data), MAX_COMMAND_BYTES)
    with refusing("command"):
        return _decode_command(data)


def write_commands(commands: Sequence[Command]) -> bytes:
    """Up to `MAX_COMMANDS`, compressed: each costs little more than what it changes."""
    return squeeze(encode(commands))


def read_commands(data: bytes, known: int | None = None) -> list[Command]:
    """A client repeats its commands, so they are read only back to the `known` sequence number."""
    check_size("batch of commands", len(data), MAX_BATCH_BYTES)
    commands = []
    with refusing("command"):
        for raw in reversed(_decode_batch(expand(data, MAX_BATCH_BYTES))):
            check_size("command", len(raw), MAX_COMMAND_BYTES)
            commands.append(command := _decode_command(raw))
            if known is not None and command.sequence <= known + 1:
                break
    return commands[::-1]


def read_frame(data: bytes, decode: Callable[[bytes], Frame] = decode_frame) -> Frame:
    """A whole frame from a match in this process. Those that travel are deltas."""
    check_size("frame", len(data), MAX_FRAME_BYTES)
    with refusing("frame"):
        return decode(data)
