"""A match that a test directs and questions."""

import logging
from collections.abc import Callable, Iterable, Mapping
from math import isfinite
from os import PathLike
from typing import Any, NoReturn

from sheliak.content import Catalog
from sheliak.core import Command, Cue, Message, Request, SheliakError
from sheliak.core.tags import tag_matches
from sheliak.gameplay import Player, PlayerRequest
from sheliak.match.catalog import Folder, open_catalog

from .event_log import EventLog, ScenarioFailure, Wanted
from .floor import floor_overrides
from .orders import Orders, is_near, route_to
from .places import Where, actor_of, point_of
from .stage import Stage

__tracebackhide__ = True
"""Has pytest show the test's line, and none of this file's."""

_LONGEST_WARM_UP = 120.0


class _ErrorTrap(logging.Handler):
    def __init__(self, errors: list[str]) -> None:
        super().__init__(logging.ERROR)
        self._errors = errors

    def emit(self, record: logging.LogRecord) -> None:
        self._errors.append(self.format(record))


class Scenario(Stage):
    """A `Match` with no bots unless asked, which remembers every message.

    `floor` puts a flat floor in place of the map. `phase` plays until that phase starts, and
    forgets what came before. A logged error fails the test unless `allow_errors`. Other options
    are those of `Match`.
    """

    def __init__(
        self,
        experience: str,
        *,
        floor: bool = False,
        phase: str | None = None,
        bots: int | None = 0,
        content: Folder | Iterable[Folder] = (),
        overrides: Iterable[str] = (),
        catalog: Catalog | None = None,
        allow_errors: bool = False,
        **options: Any,
    ) -> None:
        changes = [overrides] if isinstance(overrides, str) else list(overrides)
        if catalog is not None and (floor or changes):
            raise SheliakError("an open catalog cannot take a floor or overrides; give content")
        if floor:
            content = [content] if isinstance(content, str | PathLike) else list(content)
            changes[:0] = floor_overrides(open_catalog(content).resolve(experience, "experiences"))
        catalog = catalog or open_catalog(content, changes)
        super().__init__(experience, bots=bots, catalog=catalog, wait=False, **options)
        self.errors: list[str] = []
        """What has been logged as an error, with `allow_errors`."""
        self._allow_errors = allow_errors
        self._trap = _ErrorTrap(self.errors)
        self._log = EventLog(feature.folder for feature in catalog.features.values())
        self._cues: list[Cue] = []
        self._orders: dict[Player, Orders] = {}
        self._waited = 0
        """How many messages earlier waits have used up."""
        self.listen("", self._log.record)
        self.scene.cues.tap.connect(self._cues.append)
        logging.getLogger("sheliak").addHandler(self._trap)
        try:
            self._open_at(phase)
        except BaseException:
            self._allow_errors = True
            self.close()
            raise

    # Orders

    def press(self, player: Player, *inputs: str) -> None:
        """Tap inputs, which takes one tick."""
        self._orders_of(player).pressed = self._inputs(inputs)
        self.step()

    def request(
        self, player: Player, request: str | PlayerRequest, /, **values: str | int | float | bool
    ) -> None:
        """Send a typed request, or one by its name and values. It takes one tick."""
        sent = Request(request, values) if isinstance(request, str) else request.as_request()
        self._orders_of(player).requests = (sent,)
        self.step()

    def hold(self, player: Player, *inputs: str, seconds: float | None = None) -> None:
        """Keep inputs down from the next tick on; or play for `seconds`, and then let go."""
        orders = self._orders_of(player)
        orders.held = tuple(dict.fromkeys((*orders.held, *self._inputs(inputs))))
        if seconds is not None:
            self._play(seconds)
            self.release(player, *inputs)

    def release(self, player: Player, *inputs: str) -> None:
        """Let go of these inputs, or of all."""
        orders, lifted = self._orders_of(player), self._inputs(inputs)
        orders.held = tuple(tag for tag in orders.held if lifted and tag not in lifted)

    def move(
        self, player: Player, right: float, forward: float, *, seconds: float | None = None
    ) -> None:
        """Push the stick from the next tick on; or play for `seconds`, and then let go."""
        orders = self._orders_of(player)
        orders.move = (right, forward)
        if seconds is not None:
            self._play(seconds)
            orders.move = (0.0, 0.0)

    def look_at(self, player: Player, target: Where) -> None:
        """Keep the view on a point, or on someone's chest, from the next tick on."""
        point_of(target)
        self._orders_of(player).watched = target

    def walk_to(self, player: Player, at: Where, *, reach: float = 0.3, within: float = 20) -> None:
        """Play until the player has walked to within `reach` metres of where that is now."""
        orders, pawn, goal = self._orders_of(player), actor_of(player), point_of(at)
        orders.route = route_to(pawn, goal)
        self._play(within, lambda: pawn.destroyed or is_near(pawn.position, goal, reach))
        orders.route = []
        if not is_near(pawn.position, goal, reach):
            there, here = (tuple(round(n, 1) for n in point) for point in (goal, pawn.position))
            ending = "lost that pawn" if pawn.destroyed else "stands"
            self._fail(
                f"{player.nickname} did not reach {there} in {within:g} s, and {ending} at {here}"
            )

    def stop(self, player: Player) -> None:
        """Drop all of a player's orders."""
        self._orders.pop(player, None)

    # Time

    def step(self, commands: Mapping[Player, Command] | None = None) -> None:
        """Run one tick. A command given here takes the place of that player's orders."""
        given = {
            player: command
            for player, orders in self._orders.items()
            if player.attached and (command := orders.next_command()) is not None
        }
        super().step({**given, **(commands or {})})
        self._raise_errors()

    def run(self, seconds: float | None = None) -> None:
        """Play for this long, or until the match finishes: in an hour at most, by default."""
        if seconds is None:
            self.wait_until(lambda: self.finished, within=3600)
        else:
            self._play(seconds)
            self._waited = len(self._log.messages)

    def wait_until(self, condition: Callable[[], object], *, within: float = 10) -> float:
        """Play until it is true, and return the seconds that took."""
        began = self.time
        if not self._play(within, condition):
            self._fail(f"the condition was still false after {self.time - began:.3g} s")
        self._waited = len(self._log.messages)
        return self.time - began

    def wait_for(self, event: str, /, *, within: float = 10, **fields: Any) -> Message:
        """Play until the next such event, counting from the end of the last wait or `run`."""
        wanted, log, began, unread = Wanted(event, fields), self._log, self.time, self._waited

        def has_come() -> bool:
            nonlocal unread
            found, unread = log.positions(wanted, unread), len(log.messages)
            if found:
                self._waited = found[0] + 1
            return bool(found)

        if not self._play(within, has_come):
            self._fail(f"waited {self.time - began:.3g} s for {wanted}, in vain", wanted)
        return log.messages[self._waited - 1]

    def wait_for_phase(self, tag: str, *, within: float = _LONGEST_WARM_UP) -> None:
        """Play until this phase, or one of its descendants, is running."""
        tag, phases = self.catalog.tags.resolve(tag), self._ready().phases
        if not self._play(
            within if phases.active else min(within, 10), lambda: phases.is_active(tag)
        ):
            running = ", ".join(phases.active) or "no phase"
            self._fail(
                f"{tag} did not start; {running} is running",
                Wanted("Phase.Started", {"phase": tag}),
            )
        self._waited = len(self._log.messages)

    # What happened

    def events(self, event: str = "", /, **fields: Any) -> list[Message]:
        """The messages so far on a channel or its descendants, that have these fields."""
        wanted = Wanted(event, fields)
        if typo := self._log.misspelling(wanted):
            raise ScenarioFailure(typo)
        return [self._log.messages[index] for index in self._log.positions(wanted)]

    def cues(self, tag: str = "Cue") -> list[Cue]:
        """The cues so far with this tag, or one of its descendants."""
        tag = self.catalog.tags.resolve(tag)
        return [cue for cue in self._cues if tag_matches(cue.tag, tag)]

    def expect(self, event: str, /, *, times: int | None = None, **fields: Any) -> Message:
        """Assert that it has happened, exactly `times` times if given, and return the first."""
        if times is not None and times < 1:
            raise SheliakError(f"times is at least 1, not {times}; for none, use expect_no")
        wanted, found = Wanted(event, fields), self.events(event, **fields)
        if not found:
            self._fail(f"expected {wanted}, but there was none", wanted)
        if times not in (None, len(found)):
            listed = self._log.listed(found)
            raise ScenarioFailure(f"expected {times} of {wanted}, not {len(found)}:\n{listed}")
        return found[0]

    def expect_no(self, event: str, /, **fields: Any) -> None:
        if found := self.events(event, **fields):
            listed = self._log.listed(found)
            raise ScenarioFailure(f"expected no {Wanted(event, fields)}, but:\n{listed}")

    def expect_order(self, *events: str | tuple[str, Mapping[str, Any]]) -> list[Message]:
        """Assert that these happened in this order, whatever came between them."""
        found: list[Message] = []
        start = 0
        for entry in events:
            wanted = Wanted(entry, {}) if isinstance(entry, str) else Wanted(*entry)
            if not (later := self._log.positions(wanted, start)):
                after = f" after\n{self._log.listed(found[-1:])}\n" if found else ", "
                self._fail(f"expected {wanted}{after}but there was none", wanted)
            found.append(self._log.messages[later[0]])
            start = later[0] + 1
        return found

    def forget(self) -> None:
        """Leave the events and cues so far out of what is asked later."""
        self._log.messages.clear()
        self._cues.clear()
        self._waited = 0

    def close(self) -> None:
        try:
            super().close()
        finally:
            logging.getLogger("sheliak").removeHandler(self._trap)
        self._raise_errors()

    def _open_at(self, phase: str | None) -> None:
        self._ready()
        self._raise_errors()
        if phase is not None:
            self.wait_for_phase(phase)
            self._log.messages[:] = [m for m in self._log.messages if m.tick == self.tick]
            self._cues.clear()
        self._waited = len(self._log.messages)

    def _play(self, seconds: float, done: Callable[[], object] = lambda: False) -> bool:
        if not (isfinite(seconds) and seconds >= 0):
            raise SheliakError(f"a time is a finite number of seconds from 0 up, not {seconds}")
        last = self.scene.clock.tick_at(self.time + seconds)
        while not done():
            if self.tick >= last or self.finished:
                return False
            self.step()
        return True

    def _orders_of(self, player: Player) -> Orders:
        if player not in self.players:
            raise SheliakError(f"only a player in this scenario takes orders, not {player!r}")
        return self._orders.setdefault(player, Orders(player))

    def _inputs(self, inputs: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.catalog.tags.resolve, inputs))

    def _fail(self, headline: str, wanted: Wanted | None = None) -> NoReturn:
        self._raise_errors()
        over = " The match has finished." if self.finished else ""
        raise ScenarioFailure(
            f"{headline}. It is {self.time:.2f} s.{over}\n{self._log.account(wanted)}"
        )

    def _raise_errors(self) -> None:
        if self.errors and not self._allow_errors:
            first = self.errors[0]
            self.errors.clear()
            raise ScenarioFailure(f"the match logged an error by {self.time:.2f} s:\n{first}")
