"""What the window says about reloading. It is made here, so that no edit can break it."""

from typing import Any

from sheliak.gameplay.hud import Panel

from .render import Display
from .ui import Screen

_MOST_LINES = 6
_CARDS = {
    "error": ("NOT RELOADED: THE LAST GOOD VERSION IS PLAYING", "#danger"),
    "busy": ("RELOADING", "#accent"),
    "done": ("RELOADED", "#6fe39a"),
    "restart": ("PRESS F5 TO RESTART THE MATCH FOR", "#ffc857"),
    "python": ("PYTHON HAS CHANGED: QUIT AND START AGAIN FOR", "#ffc857"),
}


def _card(name: str, title: str, colour: str) -> dict[str, Any]:
    heading = {"text": title, "size": 13, "weight": "black", "tracking": 0.06, "colour": colour}
    body = {"text": f"{{{name}:lines}}", "size": 15, "weight": "regular", "lines": 14}
    return {
        "type": "Panel",
        "visible": name,
        "layout": "column",
        "padding": (16, 10),
        "gap": 4,
        "radius": 6,
        "background": "#ink @ 0.94",
        "border": f"{colour} @ 0.8",
        "children": [{"type": "Label", **heading}, {"type": "Label", "max_width": 820, **body}],
    }


class Notices:
    """Cards over everything else. They take no keys and do not pause the game."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._values = dict.fromkeys(_CARDS, "")
        self._screen: Screen | None = None

    def say(self, card: str, *lines: str) -> None:
        """With no lines, the card goes."""
        more = [f"and {len(lines) - _MOST_LINES} more"] * (len(lines) > _MOST_LINES)
        self._values[card] = "\n".join((*lines[:_MOST_LINES], *more))

    def texts(self) -> list[str]:
        return [] if self._screen is None else self._screen.texts()

    def update(self, dt: float) -> None:
        if not any(self._values.values()):
            self.close()
            return
        if self._screen is None:
            cards = [_card(name, *look) for name, look in _CARDS.items()]
            column = {"layout": "column", "gap": 8, "offset": (20, 96), "children": cards}
            self._screen = Screen(self._display.base, self._values, lambda *_: None)
            self._screen.add(Panel.model_validate(column))
        self._screen.update(dt)

    def close(self) -> None:
        """The next update makes the cards again, over any screen that has been made since."""
        screen, self._screen = self._screen, None
        if screen is not None:
            screen.close()
