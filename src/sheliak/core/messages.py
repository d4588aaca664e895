"""Messages: plain data sent on dotted channels, between parts that do not know each other."""

import logging
from collections.abc import Callable
from typing import Any

from .clock import Clock
from .handles import Handle, HandleGroup
from .signals import Signal
from .tags import lineage
from .tasks import Wait

log = logging.getLogger("sheliak.messages")


class Message:
    """What was sent, and when. Read a field as `message.amount` or `message["amount"]`."""

    __slots__ = ("event", "fields", "tick", "time")

    def __init__(self, event: str, tick: int, time: float, fields: dict[str, Any]) -> None:
        self.event = event
        self.tick = tick
        self.time = time
        self.fields = fields

    def __getitem__(self, name: str) -> Any:
        return self.fields[name]

    def __getattr__(self, name: str) -> Any:
        if name == "fields" or name not in self.fields:
            raise AttributeError(f"the message has no field {name!r}")
        return self.fields[name]

    def as_dict(self) -> dict[str, Any]:
        return {"tick": self.tick, "time": round(self.time, 6), "event": self.event, **self.fields}

    def __repr__(self) -> str:
        fields = "".join(f" {name}={value!r}" for name, value in self.fields.items())
        return f"<{self.event} at {self.time:.2f} s{fields}>"


class MessageBus:
    """A message goes to its channel's listeners, then to each ancestor's who want descendants.

    A listener that raises is logged, and the others still hear the message.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._own: dict[str, Signal[Message]] = {}
        self._inherited: dict[str, Signal[Message]] = {}
        self._routes: dict[str, tuple[Signal[Message], ...]] = {}
        self.tap: Signal[Message] = Signal()
        """Hears every message before any listener can answer it, so in the order sent."""

    def listen(
        self, channel: str, call: Callable[[Message], object], *, descendants: bool = False
    ) -> Handle:
        self._routes.clear()
        handles = HandleGroup()
        for table in (self._own, self._inherited) if descendants else (self._own,):
            handles.add(table.setdefault(channel.lower(), Signal()).connect(call))
        return Handle(handles.close)

    def wait(self, channel: str, *, descendants: bool = False) -> Wait[Message]:
        return Wait(lambda resume: self.listen(channel, resume, descendants=descendants))

    def send(self, channel: str, /, **fields: Any) -> None:
        """Send now. Fields are plain data (actor ids, not actors), so that they can be stored."""
        route = self._routes.get(channel)
        if route is None:
            route = self._routes[channel] = self._route(channel)
        message = None
        for signal in route:
            for listener in signal.listeners:
                if (call := listener.call) is None:
                    continue
                if message is None:
                    message = Message(channel, self._clock.tick, self._clock.now, fields)
                try:
                    call(message)
                except Exception:
                    log.exception("a listener to %s failed", channel)

    @property
    def listener_count(self) -> int:
        return len(self.tap) + sum(map(len, self._own.values()))

    def clear(self) -> None:
        for signal in (self.tap, *self._own.values(), *self._inherited.values()):
            signal.clear()

    def _route(self, channel: str) -> tuple[Signal[Message], ...]:
        own, *ancestors = lineage(channel)
        signals = [self.tap, self._own.get(own), *map(self._inherited.get, ancestors)]
        return tuple(signal for signal in signals if signal is not None)
