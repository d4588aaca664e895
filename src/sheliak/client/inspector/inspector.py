"""The inspector's keys, and its life beside one session."""

from functools import partial
from typing import Any

from sheliak.core import HandleGroup, Vec3, direction_of
from sheliak.match.why.feed import InspectorFeed

from ..render import Display
from ..session import Session
from ..ui import Screen
from .browser import Browser
from .widgets import inspector_widgets

KEY = "f4"
_REPEATING = ("up", "down", "left", "right", "page_up", "page_down", "period")
_KEYS = (*_REPEATING, "left_bracket", "right_bracket", "enter", "p", "escape")
_REFRESH_SECONDS = 0.2
_REPEAT_DELAY, _REPEAT_SECONDS = 0.4, 0.07
_AIM_METRES = 3.0
_FAR_PENALTY = 0.02
_CHEST, _ABOVE_HEAD = Vec3(z=1.0), Vec3(z=2.0)


class Inspector:
    """Nothing is made until it first opens. From then on the match records, open or not."""

    def __init__(self, display: Display) -> None:
        self.paused = False
        self.screen: Screen | None = None
        self._display = display
        self._session: Session | None = None
        self._browser: Browser | None = None
        self._recording, self._showing = HandleGroup(), HandleGroup()
        self._model: dict[str, Any] = {}
        self._held, self._repeat_in, self._refresh_in = "", 0.0, 0.0

    def close(self) -> None:
        self.serve(None)

    def serve(self, session: Session | None) -> None:
        if session is self._session:
            return
        self._hide()
        self._recording.close()
        self._session, self._browser = session, None

    def take(self, key: str, value: Any) -> bool:
        """Whether a key is the inspector's. Releases also go on to the game, so none sticks."""
        if self._session is None or not (key == KEY or (self.screen and key in _KEYS)):
            return False
        if not value:
            self._held = "" if key == self._held else self._held
            return False
        if self.screen is None:
            self._show(self._session)
        elif key in (KEY, "escape"):
            self._hide()
        else:
            self._held, self._repeat_in = key if key in _REPEATING else "", _REPEAT_DELAY
            self._press(key)
        return True

    def update(self, dt: float) -> None:
        session, browser = self._session, self._browser
        if self.screen is None or session is None or browser is None:
            return
        self._repeat_in -= dt
        if self._held and self._repeat_in <= 0:
            self._repeat_in = _REPEAT_SECONDS
            self._press(self._held)
        self._refresh_in -= dt
        if self._refresh_in <= 0:
            self._refresh_in = _REFRESH_SECONDS
            browser.refresh()
        places = self._places(session, browser)
        aimed = self._aimed_at(session, places)
        marked = [] if browser.actor not in places else [(browser.actor, "")]
        marked += [] if aimed in (None, browser.actor) else [(aimed or 0, "Enter: ")]
        share = 0.5 if session.seats[0].halved else 1.0
        tags = [
            {
                "x": share * (at[0] + 1) / 2,
                "y": (1 - at[1]) / 2,
                "text": hint + browser.name_of(actor),
            }
            | {"chosen": not hint}
            for actor, hint in marked
            if (at := session.world.stage.project(places[actor] + _ABOVE_HEAD))
        ]
        self._model.update(browser.model, tags=tags, paused=self.paused)
        self.screen.update(dt)

    def _show(self, session: Session) -> None:
        if self._browser is None:
            feed = self._recording.add(InspectorFeed(session.match.game))
            self._browser = Browser(feed.report, getattr(session.replica.player, "id", None))
        screen = Screen(self._display.base, self._model, lambda *_: None)
        self.screen = self._showing.add(screen)
        for widget in inspector_widgets():
            screen.add(widget)
        # A menu beneath would follow the same arrows.
        for under in (session.screen, session.seats[0].screen):
            under.hears_keyboard = False
            self._showing.on_close(partial(setattr, under, "hears_keyboard", True))
        self._refresh_in = 0.0

    def _hide(self) -> None:
        self._showing.close()
        self.screen, self.paused, self._held = None, False, ""

    def _press(self, key: str) -> None:
        session, browser = self._session, self._browser
        assert session is not None and browser is not None
        if key == "p":
            self.paused = not self.paused
        elif key == "period":
            self.paused = True
            session.update(session.match.scene.clock.dt)
        elif key == "enter":
            if (aimed := self._aimed_at(session, self._places(session, browser))) is not None:
                browser.choose(aimed)
        else:
            browser.press(key)
        self._refresh_in = 0.0

    def _places(self, session: Session, browser: Browser) -> dict[int, Vec3]:
        replica, blend = session.replica, session.seats[0].hud.blend
        bodies = ((one["id"], replica.scene.actors.get(one["body"])) for one in browser.actors)
        return {key: replica.pose(body, blend)[0] for key, body in bodies if body is not None}

    def _aimed_at(self, session: Session, places: dict[int, Vec3]) -> int | None:
        """Whoever is nearest to the line of aim; the far count as farther off it."""
        if (view := session.world.view) is None:
            return None
        aim, me = direction_of(view.yaw, view.pitch), session.replica.player
        misses = [
            (line.cross(aim).length + _FAR_PENALTY * line.length, key)
            for key, place in places.items()
            if (line := place + _CHEST - view.position).dot(aim) > 0 and not (me and key == me.id)
        ]
        miss, key = min(misses, default=(_AIM_METRES, None))
        return key if miss < _AIM_METRES else None
