"""Decides where each key goes: to a question, to a menu, or to a player."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sheliak.core import HandleGroup

from .devices import Devices
from .pad_presses import PadPresses
from .session import Session
from .settings import SettingsPage
from .stand_in import StandInPad


class Router:
    """`back` is called with a key pressed in a menu, and says whether it closed something."""

    def __init__(self, base: Any, page: SettingsPage, back: Callable[[str], bool]) -> None:
        self.in_menu = False
        """Nothing reaches the players while a menu is open."""
        self.pad_last = False
        self.intercept: Callable[[str, Any], bool] = lambda _key, _value: False
        """Hears each key first, and says whether it has taken it."""
        self._page, self._back = page, back
        self._session: Session | None = None
        self._time = 0.0
        self._presses = [PadPresses(partial(self._press, player)) for player in range(2)]
        self._stand_in = StandInPad(self._feed_stand_in)
        self._stand_in_presses = PadPresses(self._press_stand_in)
        self._parts = HandleGroup()
        self.devices = self._parts.add(Devices(base, partial(self._feed, 0)))
        self._parts.add(self.devices.typed.connect(page.type))

    def close(self) -> None:
        self._session = None
        self._parts.close()

    def serve(self, session: Session | None) -> None:
        self._session = None
        two = session is not None and len(session.seats) > 1
        self.devices.pads.share(partial(self._feed, 1) if two else None)
        self._session = session
        self.release_all()
        if session is not None:
            session.seats[0].hands = "gamepad" if self.pad_last and not two else "keyboard"

    def release_all(self) -> None:
        self._stand_in.release_all()
        self._stand_in_presses = PadPresses(self._press_stand_in)
        for presses in self._presses:
            presses.stop_repeating()
        for seat in self._session.seats if self._session else ():
            seat.replica.input.release_all()

    def update(self, dt: float) -> None:
        self.devices.hear_mouse = self._page.asking
        self.devices.poll()
        self._time += dt
        if (session := self._session) is None:
            return
        for seat in session.seats[1:]:
            hands = seat.hands
            seat.hands = "stand_in" if self.devices.pads.second is None else "gamepad"
            if hands == "stand_in" != seat.hands:
                self._stand_in.release_all()
                seat.replica.input.release_all()
        for seat, presses in zip(session.seats, self._presses, strict=False):
            presses.update(dt)
            seat.steer(0.0 if self.in_menu else dt, self._time)

    def _feed(self, player: int, key: str, value: Any) -> None:
        if not self._page.asking and self.intercept(key, value):
            return
        stood_in = self._session is not None and self._session.seats[-1].hands == "stand_in"
        # Judged first, so that the key that closes a menu does not reach the game too.
        playing = not self.in_menu
        if key.startswith("pad_"):
            # Even while loading, or the button that started the match would seem held for good.
            self._presses[player].feed(key, value)
        elif playing and stood_in and self._stand_in.take(key, value):
            return
        elif value == 1.0:
            self._press(player, key, key)
        if playing:
            self._play(player, key, value)

    def _feed_stand_in(self, key: str, value: Any) -> None:
        self._stand_in_presses.feed(key, value)
        self._play(1, key, value)

    def _press_stand_in(self, _key: str, meaning: str) -> None:
        if self._session is not None:
            self._session.seats[1].screen.press(meaning)

    def _play(self, player: int, key: str, value: Any) -> None:
        if self._session is not None:
            self._session.seats[player].replica.input.feed(key, value, self._time)

    def _press(self, player: int, key: str, meaning: str) -> None:
        if (session := self._session) is None:
            return
        seat, self.pad_last = session.seats[player], meaning.startswith("pad_")
        if player == 0:
            seat.hands = "gamepad" if self.pad_last else "keyboard"
        if self._page.asking:
            self._page.press(meaning if self._page.spelling else key)
            if not self._page.asking:
                self._presses[player].stop_repeating()
        elif not (self.in_menu and self._back(key)) and self.pad_last:
            # A screen hears the keyboard and the mouse by itself.
            session.press(meaning, seat)
