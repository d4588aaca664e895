"""The keyboard, mouse and gamepads, as the key names and values that input mappings use.

Keys are named by their place on a US keyboard, so WASD is the same shape on every layout.
"""

import os
from collections.abc import Callable
from typing import Any

from panda3d.core import WindowProperties

from sheliak.core import Signal
from sheliak.gameplay.input import KEYS

from .button_events import listen_to_buttons
from .gamepads import Gamepads
from .mouse_look import MouseLook

_KEY_NAMES = {
    "lshift": "left_shift",
    "rshift": "right_shift",
    "lcontrol": "left_ctrl",
    "rcontrol": "right_ctrl",
    "lalt": "left_alt",
    "ralt": "right_alt",
    "-": "minus",
    "=": "equals",
    ",": "comma",
    ".": "period",
    "/": "slash",
    "\\": "backslash",
    ";": "semicolon",
    "'": "apostrophe",
    "`": "backquote",
    "[": "left_bracket",
    "]": "right_bracket",
}
_MOUSE_NAMES = {
    "mouse1": "mouse_left",
    "mouse2": "mouse_middle",
    "mouse3": "mouse_right",
    "mouse4": "mouse_4",
    "mouse5": "mouse_5",
}


class Devices:
    """Keys and pads are always fed. The mouse is fed only while it is captured.

    `SHELIAK_MOUSE=confined` avoids relative mode, for remote desktops and virtual machines
    that claim to support it but report absolute positions.
    """

    def __init__(self, base: Any, feed: Callable[[str, Any], object]) -> None:
        self.focus_lost: Signal[None] = Signal()
        """Emitted after everything that was held has been released."""
        self.typed: Signal[str] = Signal()
        self.pads = Gamepads(base.devices, feed)
        self.hear_mouse = False
        """Feed the mouse's buttons though the pointer is free."""
        self._feed = feed
        self._held: dict[str, None] = {}
        self._wanted = False
        self._focused = True
        self._had_focus = False
        self._window = base.win if hasattr(base.win, "get_pointer") else None
        relative = os.environ.get("SHELIAK_MOUSE", "").lower() != "confined"
        self._mouse = MouseLook(self._window, relative=relative)
        self._events = listen_to_buttons(
            base,
            typed=self.typed.emit,
            raw_down=lambda name: self._on_key(name, down=True),
            raw_up=lambda name: self._on_key(name, down=False),
            down=lambda name: self._on_mouse(name, down=True),
            up=lambda name: self._on_mouse(name, down=False),
        )

    @property
    def captured(self) -> bool:
        return self._mouse.active

    def capture(self, wanted: bool) -> None:
        """Hide and hold the pointer, for as long as the window has the focus."""
        self._wanted = wanted
        wanted = wanted and self._focused and self._window is not None
        if wanted and not self._mouse.active:
            self._mouse.start()
        elif self._mouse.active and not wanted:
            self._mouse.stop()
            for key in _MOUSE_NAMES.values():
                self._set(key, down=False)

    def poll(self) -> None:
        """Call once a frame."""
        if self._window is not None:
            self._follow_focus(self._window.get_properties())
        if self._mouse.active:
            right, down = self._mouse.motion()
            if right or down:
                self._feed("mouse_move", (right, -down))
        self.pads.poll(heard=self._focused)

    def close(self) -> None:
        self.capture(False)
        self._release_all()
        self._events.close()
        self.focus_lost.clear()
        self.typed.clear()
        self._window = None

    def _follow_focus(self, properties: WindowProperties) -> None:
        # With no window manager a window gets input, yet is never told that it has the focus.
        self._had_focus |= bool(properties.foreground)
        focused = (properties.foreground or not self._had_focus) and not properties.minimized
        if focused != self._focused:
            self._focused = focused
            self.capture(self._wanted)
            if not focused:
                self._release_all()
                self.focus_lost.emit(None)

    def _on_key(self, name: str, *, down: bool) -> None:
        key = _KEY_NAMES.get(name) or name.removeprefix("arrow_")
        if key in KEYS:
            self._set(key, down=down)

    def _on_mouse(self, name: str, *, down: bool) -> None:
        if down and not (self._mouse.active or self.hear_mouse):
            return
        if name in _MOUSE_NAMES:
            self._set(_MOUSE_NAMES[name], down=down)
        elif down and name in ("wheel_up", "wheel_down"):
            self._feed(name, 1.0)

    def _set(self, key: str, *, down: bool) -> None:
        if down == (key in self._held):
            return  # A held key repeats.
        if down:
            self._held[key] = None
        else:
            del self._held[key]
        self._feed(key, float(down))

    def _release_all(self) -> None:
        for key in list(self._held):
            self._set(key, down=False)
        self.pads.release_all()
