"""Commands and frames as bytes. What arrives is checked; nothing in it is ever run."""

import msgspec

from sheliak.core import Command, SheliakError
from sheliak.match.frames import Frame, decode_frame, encode

MAX_COMMAND_BYTES = 4096
MAX_FRAME_BYTES = 4 << 20

_decode_command = msgspec.msgpack.Decoder(Command).decode


class WireError(SheliakError):
    """Bytes that are not what they should be."""


def write_command(command: Command) -> bytes:
    return encode(command)


def read_command(data: bytes) -> Command:
    _check_size("command", data, MAX_COMMAND_BYTES)
    try:
        return _decode_command(data)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise WireError(f"a malformed command: {error}") from None


def read_frame(data: bytes) -> Frame:
    _check_size("frame", data, MAX_FRAME_BYTES)
    try:
        return decode_frame(data)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise WireError(f"a malformed frame: {error}") from None


def _check_size(what: str, data: bytes, limit: int) -> None:
    if len(data) > limit:
        raise WireError(f"a {what} takes at most {limit} bytes, not {len(data)}")
