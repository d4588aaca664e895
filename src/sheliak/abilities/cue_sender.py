"""Sends one system's cues, and in a replica remembers them, so that none plays twice."""

from collections import deque
from typing import TYPE_CHECKING, Any

from ..core import Cue, Triple
from ..core.cues import CueEvent
from .context import EffectContext
from .guards import log

if TYPE_CHECKING:
    from .system import AbilitySystem

# How many commands a predicted cue is remembered after the server has got past it.
_MEMORY = 64
_MAX_ADOPTED = 256
NEAR_KEYS = 15
"""The server may do what a replica predicted this many commands sooner or later: a round trip."""


def avatar_id(system: "AbilitySystem | None") -> int | None:
    found = None if system is None else getattr(system._avatar, "id", None)
    return found if isinstance(found, int) else None


def _identity(cue: Cue) -> tuple[int, str, str, int | None]:
    return cue.key, cue.tag, cue.event, cue.instigator if cue.actor is None else cue.actor


def _triple(value: Any) -> Triple | None:
    return None if value is None else (float(value[0]), float(value[1]), float(value[2]))


class CueSender:
    __slots__ = ("_adopted", "_played", "_showing", "_system")

    def __init__(self, system: "AbilitySystem") -> None:
        self._system = system
        self._played: list[tuple[int, tuple[int, str, str, int | None]]] = []
        self._showing: list[tuple[int, str, int | None]] = []
        self._adopted: deque[tuple[int, str, int | None]] = deque(maxlen=_MAX_ADOPTED)
        """The server's *added* cues that a prediction stood in for."""

    def send_for(
        self, context: EffectContext, tag: str, event: CueEvent, magnitude: float = 0.0
    ) -> Cue:
        where = context.context
        return self.make(
            tag,
            event,
            avatar_id(context.target),
            avatar_id(context.source),
            where.get("position"),
            where.get("normal"),
            magnitude,
            context.key,
        )

    def make(
        self,
        tag: str,
        event: CueEvent,
        actor: int | None,
        instigator: int | None,
        position: Triple | None,
        normal: Triple | None,
        magnitude: float,
        key: int,
    ) -> Cue:
        cue = Cue(tag, event, actor, instigator, _triple(position), _triple(normal), magnitude, key)
        if event == "added" and not self._system.scene.authority:
            self._showing.append((key, tag, actor))
        self._send(cue)
        return cue

    def remove(self, added: Cue) -> None:
        """Answer an *added* cue, on the same actor even if the avatar has changed since."""
        if self._system.scene.authority or self._stop_showing(added):
            self._send(Cue(added.tag, "removed", added.actor, added.instigator, key=added.key))

    def already_played(self, cue: Cue) -> bool:
        wanted, lasting = _identity(cue), (cue.key, cue.tag, cue.actor)
        match = next((entry for entry in self._played if entry[1] == wanted), None)
        if match is None and cue.event == "executed":
            alike = (entry for entry in self._played if entry[1][1:] == wanted[1:])
            match = next((e for e in alike if abs(e[1][0] - cue.key) <= NEAR_KEYS), None)
        if match is not None:
            self._played.remove(match)
            if cue.event == "added":
                self._adopted.append(lasting)
        if cue.event != "removed":
            return match is not None
        showing = self._stop_showing(cue)
        if lasting in self._adopted:
            # The server's copy may outlast the replica's by any time, such as when it stacks.
            self._adopted.remove(lasting)
            return not showing
        return match is not None

    def forget(self, acknowledged: int) -> None:
        if self._played and self._played[0][0] < acknowledged - _MEMORY:
            self._played = [entry for entry in self._played if entry[0] >= acknowledged - _MEMORY]

    def _stop_showing(self, cue: Cue) -> bool:
        entry = (cue.key, cue.tag, cue.actor)
        if entry not in self._showing:
            return False
        self._showing.remove(entry)
        return True

    def _send(self, cue: Cue) -> None:
        system = self._system
        if cue.key and not system.scene.authority:
            self._played.append((system.prediction_key, _identity(cue)))
        try:
            system.scene.cues.send(cue)
        except Exception:
            log.exception("a listener to the cue %s failed", cue.tag)
