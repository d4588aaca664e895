"""What passes down the pipes to and from `projector`. It imports no Panda3D."""

from collections.abc import Sequence
from typing import IO, Any

import msgspec


class Setting(msgspec.Struct):
    """Comes first."""

    experience: str
    map: str | None
    content: Sequence[str]
    overrides: Sequence[str]
    size: tuple[int, int]


class Order(msgspec.Struct):
    """Asks for a picture. The answer is its RGB bytes, or a text that says why there is none."""

    new_match: bool
    frames: list[bytes]


def send(pipe: IO[bytes], value: object) -> None:
    data = msgspec.msgpack.encode(value)
    pipe.write(len(data).to_bytes(4, "little") + data)
    pipe.flush()


def receive(pipe: IO[bytes], kind: Any = Any) -> Any:
    size = int.from_bytes(pipe.read(4), "little")
    if not size or len(data := pipe.read(size)) < size:
        raise EOFError
    return msgspec.msgpack.decode(data, type=kind)
