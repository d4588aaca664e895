"""Scripts: the components in which a game's rules are written."""

from collections.abc import Callable, Coroutine
from functools import cached_property
from inspect import iscoroutine, iscoroutinefunction
from typing import Any, ClassVar, TypeVar, get_type_hints

from sheliak.core import Component, Handle, SheliakError, Wait

from .game import Game
from .requests import PlayerRequest

_F = TypeVar("_F", bound=Callable[[Any, Any, Any], object])


def on_request(method: _F) -> _F:
    """Marks a script's method as a handler: `def buy(self, request: Buy, player: Player)`.

    On a player's state or pawn it hears only that player; anywhere else, everyone.
    """
    hints = get_type_hints(method).values()
    kinds = [hint for hint in hints if isinstance(hint, type) and issubclass(hint, PlayerRequest)]
    if len(kinds) != 1 or method.__code__.co_argcount != 3 or iscoroutinefunction(method):
        raise SheliakError(
            f"write the handler as `def {method.__name__}(self, request: Kind, player: Player)`, "
            "where Kind is a subclass of PlayerRequest"
        )
    vars(method)["request_kind"] = kinds[0]
    return method


class Script(Component):
    """Its code runs only in the match. Viewers get its settings and its `replicated` fields."""

    authority_only = True
    _requests: ClassVar[dict[str, type[PlayerRequest]]] = {}
    _begun = _reset_owed = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._requests = {
            name: value.request_kind
            for base in reversed(cls.__mro__)
            for name, value in vars(base).items()
            if callable(value) and hasattr(value, "request_kind")
        }

    @cached_property
    def game(self) -> Game:
        return self.scene.get(Game)

    def on_start(self) -> Coroutine[Any, Any, None] | None:
        """Called once its actor is whole and the match has loaded. It may be `async def`."""
        return None

    def on_reset(self) -> None:
        """Called as a new round starts, and never before its own class's `on_start`."""

    def wait(self, seconds: float = 0.0) -> Wait[None]:
        """Await it to sleep, at least until the next tick."""
        return self.scene.clock.wait(seconds)

    def after(self, seconds: float, call: Callable[[], object]) -> Handle:
        """Call once, unless the handle closes or the script goes first."""

        async def later() -> None:
            await self.wait(seconds)
            call()

        return Handle(self.start(later()).close)

    def every(self, seconds: float, call: Callable[[], object]) -> Handle:
        """Call at this interval without drifting, until the handle closes or the script goes."""
        if not seconds > 0:
            raise SheliakError(f"an interval must be above 0 seconds, not {seconds}")
        clock = self.scene.clock

        async def repeat(due: float) -> None:
            while True:
                due += max(seconds, clock.dt)
                await clock.wait_until(due)
                call()

        return Handle(self.start(repeat(clock.now)).close)

    def _assembled(self) -> None:
        if not self.scene.authority:
            return
        if type(self).on_reset is not Script.on_reset:
            self.listen("Match.Reset", lambda _: self._reset_script())
        self.game._starts.add(self._begin_script)

    def _reset_script(self) -> None:
        # A first phase may reset before scripts start. Then `on_reset` waits for what it may need.
        author: Any = next(kind for kind in type(self).__mro__ if "on_reset" in vars(kind))
        if self._begun or getattr(author, "on_start", None) is Script.on_start:
            self.on_reset()
        else:
            self._reset_owed = True

    def _begin_script(self) -> None:
        if not self.attached:
            return
        actor = self.actor
        owner = None if actor.kind == "actor" else actor.owner
        for name, kind in self._requests.items():
            self.handles.add(self.game.requests.handle(kind, getattr(self, name), owner=owner))
        self._begun = True
        if iscoroutine(started := self.on_start()):
            self.start(started)
        if self._reset_owed and self.attached:
            self.on_reset()
