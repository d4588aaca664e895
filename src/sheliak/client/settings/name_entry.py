"""Spelling a name, with a keyboard or a gamepad."""

from string import ascii_lowercase, ascii_uppercase, digits

from .options import MAX_NAME, is_letter

_WHEEL = f"{ascii_uppercase}{ascii_lowercase}{digits}-"


class NameEntry:
    def __init__(self, text: str) -> None:
        self.text = text

    def type(self, character: str) -> None:
        if character in "\b\x7f":
            self.text = self.text[:-1]
        elif is_letter(character):
            self.text = (self.text + character)[:MAX_NAME]

    def press(self, key: str) -> None:
        """A pad's right adds a letter and its left removes one. Up and down change the last."""
        if key == "pad_right":
            self.type("a" if self.text else "A")
        elif key == "pad_left":
            self.type("\b")
        elif key in ("pad_up", "pad_down"):
            place = _WHEEL.find(self.text[-1:] or "-") + (1 if key == "pad_down" else -1)
            self.text = self.text[:-1] + _WHEEL[place % len(_WHEEL)]
