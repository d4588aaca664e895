"""Cues: cosmetic happenings. Gameplay sends them and never reads them."""

import logging
from collections.abc import Callable
from typing import Literal

import msgspec

from .handles import Handle
from .signals import Signal
from .tags import lineage
from .vectors import Triple

log = logging.getLogger("sheliak.cues")

CueEvent = Literal["executed", "added", "removed"]


class Cue(msgspec.Struct, frozen=True, omit_defaults=True):
    tag: str
    event: CueEvent = "executed"
    actor: int | None = None
    """The id of the actor that it happens to."""
    instigator: int | None = None
    position: Triple | None = None
    normal: Triple | None = None
    magnitude: float = 0.0
    key: int = 0
    """The prediction key of the activation that sent it, or 0."""
    sound: str = ""
    visual: str = ""
    """The ids of assets to play, for a cue that needs no handler."""


class CueRouter:
    """Gives each cue to the handlers of its tag, or of its nearest ancestor that has any."""

    def __init__(self) -> None:
        self._handlers: dict[str, Signal[Cue]] = {}
        self.tap: Signal[Cue] = Signal()
        """Hears every cue, handled or not."""
        self.lasting: list[Cue] = []
        """Those added and not yet removed, which a viewer who comes late must be sent."""

    @property
    def watched(self) -> bool:
        """Whether anything could hear a cue. If not, senders may skip making one."""
        return bool(self.tap.listeners or self._handlers)

    def handle(self, tag: str, call: Callable[[Cue], object]) -> Handle:
        return self._handlers.setdefault(tag.lower(), Signal()).connect(call)

    def send(self, cue: Cue) -> None:
        if cue.event != "executed":
            self._note_lasting(cue)
        self.tap.emit(cue)
        for key in lineage(cue.tag):
            if handlers := self._handlers.get(key):
                try:
                    handlers.emit(cue)
                except Exception:
                    log.exception("a handler of the cue %s failed", cue.tag)
                return

    @property
    def listener_count(self) -> int:
        return len(self.tap) + sum(map(len, self._handlers.values()))

    def clear(self) -> None:
        for signal in (self.tap, *self._handlers.values()):
            signal.clear()
        self._handlers.clear()
        self.lasting.clear()

    def _note_lasting(self, cue: Cue) -> None:
        if cue.event == "added":
            self.lasting.append(cue)
            return
        for index, added in enumerate(self.lasting):
            if (added.tag, added.actor, added.key) == (cue.tag, cue.actor, cue.key):
                del self.lasting[index]
                return
