"""The server's jitter buffer: whatever a client sends, one checked command comes out each tick."""

from collections import deque
from collections.abc import Iterable
from itertools import chain, pairwise
from math import dist

from msgspec.structs import replace

from sheliak.core import Command, Request, TagRegistry, Triple
from sheliak.core.command import MAX_INPUTS

from .wire import WireError

MOST_BUFFERED = 12
"""Commands. Past this the oldest are merged, so that a backlog buys no extra ticks."""
MOST_REQUESTS = 128
REQUESTS_A_TICK = 4
CAMERA_REACH = 12.0
"""Metres from the pawn. A camera further off is replaced by the pawn's eye."""
_AFTER_MERGING = 4
_PRIMING_TICKS = 2
_COAST_SECONDS = 0.25
_DEBUG_REQUESTS = ("debug.", "inspector.", "why.")


class CommandQueue:
    """`tags` are the declared ones: a command keeps no others."""

    def __init__(self, tags: TagRegistry, tick_rate: int) -> None:
        self.received = 0
        """The sequence number of the newest command."""
        self.starved = False
        """Whether the last tick found nothing to take."""
        self._tags, self._tick_rate = tags, tick_rate
        self._spellings = frozenset(tags)
        self._commands: deque[Command] = deque()
        self._requests: deque[Request] = deque()
        self._priming = _PRIMING_TICKS
        self._last = Command()
        self._coasted = 0

    def __len__(self) -> int:
        return len(self._commands)

    def add(self, command: Command) -> None:
        """Take a command, unless one with its number or a later one has come."""
        if command.sequence <= self.received:
            return
        self.received, commands = command.sequence, self._commands
        commands.append(self._with_known_tags(command))
        if len(commands) > MOST_BUFFERED:
            backlog = [commands.popleft() for _ in range(len(commands) - _AFTER_MERGING + 1)]
            commands.appendleft(_merged(self._last, backlog))

    def ask(self, request: Request) -> None:
        if len(self._requests) >= MOST_REQUESTS:
            raise WireError("too many requests")
        if not all(name.isprintable() for name in (request.name, *request.values)):
            raise WireError("the names in a request must be printable")
        # These would report what bots think, and where everyone is going.
        if not request.name.lower().startswith(_DEBUG_REQUESTS):
            self._requests.append(request)

    def take(self, tick: int, pawn_at: Triple | None) -> Command:
        """The command for the tick after this one."""
        if self._commands and not self._priming:
            command = self._last = self._commands.popleft()
            self.starved, self._coasted = False, 0
        else:
            self._priming -= bool(self._commands)
            self.starved, command = not self._commands, self._guess()
        if command.camera and (pawn_at is None or dist(command.camera, pawn_at) > CAMERA_REACH):
            command = replace(command, camera=None)
        oldest = max(tick - self._tick_rate, 0)
        if command.view_tick and not oldest <= command.view_tick <= tick:
            command = replace(command, view_tick=min(max(command.view_tick, oldest), tick))
        if requests := self._requests:
            due = [requests.popleft() for _ in range(min(len(requests), REQUESTS_A_TICK))]
            command = replace(command, requests=tuple(due))
        return command

    def _guess(self) -> Command:
        """Hold the same keys for a moment, then let go. With no number, nothing is acknowledged."""
        self._coasted += 1
        if self._coasted > _COAST_SECONDS * self._tick_rate:
            return Command()
        last = self._last
        view_tick = last.view_tick and last.view_tick + self._coasted
        return replace(last, pressed=(), released=(), sequence=0, view_tick=view_tick)

    def _with_known_tags(self, command: Command) -> Command:
        known, inputs = self._tags, (command.held, command.pressed, command.released)
        if not command.requests and self._spellings.issuperset(chain(*inputs)):
            return command
        # Each spelling of a tag would count as another press.
        held, pressed, released = (
            _distinct(known.resolve(tag) for tag in tags if tag in known) for tags in inputs
        )
        return replace(command, held=held, pressed=pressed, released=released, requests=())


def _merged(before: Command, commands: list[Command]) -> Command:
    """The last of them, with every press and release that the others made."""
    pressed, released = list[str](), list[str]()
    for last, command in pairwise([before, *commands]):
        pressed += [*command.pressed, *(tag for tag in command.held if tag not in last.held)]
        released += [*command.released, *(tag for tag in last.held if tag not in command.held)]
    return replace(commands[-1], pressed=_distinct(pressed), released=_distinct(released))


def _distinct(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tags))[:MAX_INPUTS]
