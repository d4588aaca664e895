"""Decodes one viewer's frames in turn, and leaves alone the actors that have not changed."""

import msgspec

from sheliak.core import Cue

from .frames import ActorState, Event, Frame


class _Outline(msgspec.Struct):
    """A `Frame` whose actors are still bytes."""

    tick: int
    viewer: int | None
    actors: tuple[msgspec.Raw, ...]
    cues: tuple[Cue, ...] = ()
    events: tuple[Event, ...] = ()
    acknowledged: int = 0
    accepted: tuple[tuple[int, str], ...] = ()


_decode_outline = msgspec.msgpack.Decoder(_Outline).decode
_decode_actor = msgspec.msgpack.Decoder(ActorState).decode


class FrameReader:
    """An actor that is as it was in the frame before has the very same `ActorState`."""

    def __init__(self) -> None:
        self._known: dict[bytes, ActorState] = {}

    def read(self, data: bytes) -> Frame:
        tick, viewer, actors, *rest = msgspec.structs.astuple(_decode_outline(data))
        known = self._known.get
        self._known = {raw: known(raw) or _decode_actor(raw) for raw in map(bytes, actors)}
        return Frame(tick, viewer, tuple(self._known.values()), *rest)
