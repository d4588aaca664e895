"""Keys that stand in for a gamepad, for a second player who has none."""

from types import MappingProxyType

from sheliak.gameplay.input.controls import key_label

from .gamepads import Feed

_BUTTONS = MappingProxyType(
    {
        "u": "pad_right_trigger",
        "o": "pad_left_trigger",
        "m": "pad_a",
        "n": "pad_b",
        "p": "pad_x",
        "y": "pad_y",
        "h": "pad_left_stick_button",
        "semicolon": "pad_right_stick_button",
        "7": "pad_left_shoulder",
        "8": "pad_right_shoulder",
        "9": "pad_down",
        "0": "pad_back",
        "minus": "pad_up",
        "comma": "pad_left",
        "period": "pad_right",
    }
)
# Up, left, down and right; the label; and the tilt, since a full one turns too fast to aim with.
_STICKS = MappingProxyType(
    {
        "pad_left_stick": (("i", "j", "k", "l"), "I J K L", 1.0),
        "pad_right_stick": (("up", "left", "down", "right"), "Arrows", 0.5),
    }
)


def stand_in_label(pad_key: str) -> str:
    if pad_key in _STICKS:
        return _STICKS[pad_key][1]
    if pad_key == "pad_start":
        return key_label("escape")
    return next((key_label(key) for key, meant in _BUTTONS.items() if meant == pad_key), "")


class StandInPad:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._down: set[str] = set()

    def take(self, key: str, value: float) -> bool:
        """Feed what a key stands for. False if it stands for nothing."""
        if key in _BUTTONS:
            self._feed(_BUTTONS[key], value)
            return True
        for stick, (keys, _, tilt) in _STICKS.items():
            if key in keys:
                (self._down.add if value else self._down.discard)(key)
                up, left, down, right = (one in self._down for one in keys)
                self._feed(stick, ((right - left) * tilt, (up - down) * tilt))
                return True
        return False

    def release_all(self) -> None:
        self._down.clear()
