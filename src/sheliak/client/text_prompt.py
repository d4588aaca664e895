"""Asks for one line of text: typed, pasted, or spelled on a keyboard on the screen."""

import sys
from collections.abc import Callable
from string import ascii_lowercase, digits
from typing import Any

from . import clipboard

PASTE = "\x16"
"""What Ctrl+V types."""
_TYPED = {
    "\b": "erase",
    "\x7f": "erase" if sys.platform == "darwin" else "delete",
    "\x15": "clear",
    # On Windows, Panda3D types out the clipboard by itself.
    PASTE: "key" if sys.platform == "win32" else "paste",
}
_ROWS = (digits[1:] + "0.:#", ascii_lowercase[:13], ascii_lowercase[13:], "-_[]@!?$%&*+=")
_SHIFTED = ("\"'()/\\,;<>^`~", _ROWS[1].upper(), _ROWS[2].upper(), "-_{}|!?$%&*+=")
_SHOWN = 88
_CLOSING = {"enter": "done", "pad_start": "done", "escape": "cancel", "pad_b": "cancel"}


class TextPrompt:
    """It keeps the HUD's paths under `entry.` in `values`. Its buttons' action is `entry`."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values
        self._accept: Callable[[str], object] | None = None
        self._title = self._before = self._after = ""
        self._limit, self._secret, self._shifted = 0, False, False
        self._show()

    @property
    def open(self) -> bool:
        return self._accept is not None

    def ask(
        self,
        title: str,
        text: str,
        accept: Callable[[str], object],
        *,
        limit: int,
        secret: bool = False,
    ) -> None:
        self._title, self._before, self._after, self._accept = title, text, "", accept
        self._limit, self._secret, self._shifted = limit, secret, False
        self._show()

    def meaning(self, key: str) -> str | None:
        """What to `act` on for a key, if anything."""
        if key in ("left", "right", "home", "end"):
            return key
        return _CLOSING.get(key) or {"pad_x": "erase", "pad_y": "shift"}.get(key)

    def act(self, value: str) -> None:
        """`typed X` is a character from the keyboard, and `key X` one from the screen."""
        what, _, sign = value.partition(" ")
        if what == "typed":
            what = _TYPED.get(sign, "key")
        before, after = self._before, self._after
        text = before + after
        if what in ("key", "space", "paste"):
            new = clipboard.paste().strip() if what == "paste" else sign or " "
            before += "".join(filter(str.isprintable, new[: max(self._limit - len(text), 0)]))
        elif what == "erase":
            before = before[:-1]
        elif what == "delete":
            after = after[1:]
        elif what == "clear":
            before = after = ""
        elif what == "shift":
            self._shifted = not self._shifted
        elif what in ("done", "cancel"):
            accept, self._accept, before, after = self._accept, None, "", ""
            if accept is not None and what == "done":
                accept(text.strip())
        else:
            places = {"left": max(len(before) - 1, 0), "right": len(before) + 1, "home": 0}
            caret = places.get(what, len(text))
            before, after = text[:caret], text[caret:]
        self._before, self._after = before, after
        self._show()

    def _show(self) -> None:
        before, after = self._before, self._after
        if self._secret:
            before, after = "•" * len(before), "•" * len(after)
        room = _SHOWN - min(len(after), _SHOWN // 4)
        before = before if len(before) <= room else f"…{before[1 - room :]}"
        rows = _SHIFTED if self._shifted else _ROWS
        shown = {
            "open": self.open,
            "title": self._title,
            "before": before,
            "after": after[: _SHOWN - len(before)],
            "rows": [{"keys": [{"sign": sign} for sign in row]} for row in rows],
        }
        self._values.update({f"entry.{name}": value for name, value in shown.items()})
