"""A bot's legs."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from sheliak.core import Actor, Command, Component, Signal, wrap_angle
from sheliak.gameplay import Controller, Hero

from .greetings import Metres, Share
from .ground import place_of, yaw_of

_IDLE = Command()
_CORNER = 0.6
_FACING = 3.0
"""Degrees that are not worth turning through."""


class Walker(Component):
    """On a bot's controller. It walks where it faces, so it turns in curves and starts gently."""

    authority_only = True

    pace: tuple[Share, Share] = (0.7, 0.92)
    """Each has its own, as a share of the pawn's speed."""
    turn_speed: Annotated[float, Field(gt=0, le=3600)] = 200.0
    easing: Annotated[float, Field(gt=0, le=100)] = 2.5
    """How much of the pawn's speed it gains or loses in a second."""
    braking_distance: Metres = 0.5

    def on_attach(self) -> None:
        self.pawn: Actor | None = None
        self.arrived: Signal[None] = Signal()
        self.dodge = 0j
        """The crowd's advice, which is added to the way that it wants to go."""
        self._route: list[complex] = []
        self._short = 0.0
        self._facing: complex | None = None
        self._throttle = 0.0
        self._taps: tuple[str, ...] = ()
        self._pace = self.scene.random["paces"].uniform(*self.pace)
        self._controller = self.actor.get(Controller)
        self._controller.pilot = self._command
        self.handles.add(self._controller.possessed.connect(self._board))
        self._board(self._controller.pawn)

    def on_detach(self) -> None:
        self._controller.pilot = None

    def follow(
        self, route: Iterable[complex], *, short: float = 0.3, facing: complex | None = None
    ) -> None:
        """Walk through these places, stop `short` of the last, and turn to face a place."""
        self._route, self._short, self._facing = [*route][::-1], short, facing

    def stand(self) -> None:
        self.follow(())

    def tap(self, tag: str) -> None:
        self._taps = (tag,)

    def _board(self, pawn: Actor | None) -> None:
        self.pawn = pawn
        self.stand()
        if pawn is not None:
            pawn.get(Hero).facing = "view"

    def _command(self, dt: float) -> Command:
        pawn, route = self.pawn, self._route
        if pawn is None:
            return _IDLE
        if not route and self._facing is None and not self._throttle:
            taps, self._taps = self._taps, ()
            # An interaction may have turned the pawn, and the view must not turn it back.
            return Command(yaw=pawn.yaw, pressed=taps)
        here, turn, wanted = place_of(pawn), 0.0, 0.0
        if route:
            way = route[-1] - here
            left, last = abs(way), len(route) == 1
            if left > (self._short if last else _CORNER):
                turn = wrap_angle(yaw_of(way / left + self.dodge) - pawn.yaw)
                wanted = self._pace * max(0.0, 1.0 - (turn / 100.0) ** 2)
                if last:
                    wanted *= min(1.0, 0.4 + (left - self._short) / self.braking_distance)
            else:
                route.pop()
                wanted = 0.0 if last else self._throttle
                if last:
                    self.arrived.emit(None)
        elif self._facing is not None:
            turn = wrap_angle(yaw_of(self._facing - here) - pawn.yaw)
            if abs(turn) < _FACING:
                self._facing = None
        most, ease = self.turn_speed * dt, self.easing * dt
        self._throttle += max(-ease, min(wanted - self._throttle, ease))
        return Command((0.0, self._throttle), pawn.yaw + max(-most, min(turn * 8.0 * dt, most)))
